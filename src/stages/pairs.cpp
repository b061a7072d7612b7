#include "clinicface/stages/pairs.h"

#include <algorithm>

#include "clinicface/core/progress.h"
#include "clinicface/evaluation/folds.h"
#include "clinicface/intake/pair_list.h"
#include "clinicface/stages/crop_photos.h"

namespace clinicface {
namespace {

constexpr std::size_t photos_per_part = 512;

/// Empty for a photo that gives no face.
std::vector<std::vector<float>> embed_photos(std::span<const fs::path> photos, const Model& model,
                                             const FaceOptions& faces, const Runtime& runtime) {
  std::vector<std::vector<float>> embeddings(photos.size());
  Progress progress("pairs", photos.size());
  for (std::size_t first = 0; first < photos.size(); first += photos_per_part) {
    const std::vector<CropResult> results =
        crop_photos(photos.subspan(first, std::min(photos_per_part, photos.size() - first)), faces, runtime);
    std::vector<CropView> crops;
    for (const CropResult& result : results) {
      if (!result.rejection) crops.emplace_back(result.crop);
    }
    const Embeddings rows = model.embed(crops);
    for (std::size_t i = 0, row = 0; i < results.size(); ++i) {
      if (results[i].rejection) continue;
      embeddings[first + i].assign(rows[row].begin(), rows[row].end());
      ++row;
    }
    progress.advance(results.size());
  }
  return embeddings;
}

}  // namespace

PairsSummary judge_pairs(const fs::path& list, const fs::path& images, const Model& model, FaceOptions faces,
                         const Runtime& runtime) {
  const PairList read = read_pair_list(list, images);
  faces.faces = FaceChoice::central;
  const auto embeddings = embed_photos(read.photos, model, faces, runtime);
  std::size_t without_face = 0;
  std::vector<FoldPair> scored;
  for (const ListedPair& pair : read.pairs) {
    const std::vector<float>& a = embeddings[pair.first];
    const std::vector<float>& b = embeddings[pair.second];
    const bool has_faces = !a.empty() && !b.empty();
    const float always_wrong = pair.same ? -1 : 1;
    scored.push_back({has_faces ? score({a, 1}, b) : always_wrong, pair.same, pair.fold});
    without_face += has_faces ? 0 : 1;
  }
  const FoldAccuracy result = cross_validated_accuracy(scored).value();
  return {model.name,      read.pairs.size(),     read.photos.size(), without_face,
          result.accuracy, result.standard_error, result.accuracies,  result.thresholds};
}

}  // namespace clinicface
