#include <algorithm>

#include "clinicface/network/passes.h"
#include "frozen_layers.h"

namespace clinicface {
namespace {

/// Three checkpoints exist while one is written, and each holds five copies of the weights.
constexpr std::size_t copies_of_weights = 15;

/// What `folder` will grow by when it comes to hold `bytes`.
std::size_t growth(const fs::path& folder, std::size_t bytes) {
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
    if (entry.is_regular_file()) bytes -= std::min<std::size_t>(bytes, entry.file_size());
  }
  return bytes;
}

}  // namespace

std::size_t disk_bytes_needed(const TrainingJob& job) {
  std::size_t weight_bytes = 0;
  for (const auto& [name, tensor] : job.untuned.weights) weight_bytes += bytes_of(tensor.values).size();
  const Node& trunk_end = job.untuned.graph[find_cut(job.untuned.graph, job.recipe.top_layer) - 1];
  const bool has_cache = start_uses_cache(job.recipe) || job.recipe.top.learning_rate > 0;
  const std::size_t cached = has_cache ? cached_views(job) * job.train.size() + job.validation.size() : 0;
  return growth(job.run_folder, copies_of_weights * weight_bytes) +
         growth(job.cache_folder, cached * FeatureCache::row_bytes(trunk_end.shape));
}

}  // namespace clinicface
