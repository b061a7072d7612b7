#include "clinicface/matching/scores.h"

#include <algorithm>
#include <stdexcept>

#include "clinicface/core/blas_threads.h"
#include "clinicface/core/matrix.h"
#include "clinicface/core/parallel.h"

namespace clinicface {
namespace {

// A tile of scores is still in the second-level cache when it is visited.
constexpr std::size_t tile_probes = 192;
constexpr std::size_t tile_templates = 768;

void score_tiles(const Embeddings& probes, const Embeddings& templates, bool only_later, int threads,
                 const ScoreVisitor& visit) {
  if (probes.size() == 0 || templates.size() == 0) return;
  if (probes.width != templates.width) throw std::invalid_argument("embeddings differ in length");
  parallel_for((probes.size() + tile_probes - 1) / tile_probes, threads, [&](std::size_t stripe, int worker) {
    const BlasThreads serial(1);
    const std::size_t top = stripe * tile_probes;
    const std::size_t height = std::min(tile_probes, probes.size() - top);
    RowMatrix tile;
    for (std::size_t left = only_later ? top : 0; left < templates.size(); left += tile_templates) {
      const std::size_t width = std::min(tile_templates, templates.size() - left);
      tile.noalias() = matrix_of(probes).middleRows(top, height) *
                       matrix_of(templates).middleRows(left, width).transpose();
      for (std::size_t row = 0; row < height; ++row) {
        const std::size_t skipped = only_later && left == top ? row + 1 : 0;
        visit({top + row, left + skipped, {tile.data() + row * width + skipped, width - skipped}, worker});
      }
    }
  });
}

}  // namespace

float exact_score(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size()) throw std::invalid_argument("embeddings differ in length");
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(a[i]) * b[i];
  return static_cast<float>(sum);
}

void score_all(const Embeddings& probes, const Embeddings& templates, int threads,
               const ScoreVisitor& visit) {
  score_tiles(probes, templates, false, threads, visit);
}

void score_all_pairs(const Embeddings& vectors, int threads, const ScoreVisitor& visit) {
  score_tiles(vectors, vectors, true, threads, visit);
}

}  // namespace clinicface
