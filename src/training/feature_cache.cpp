#include "clinicface/training/feature_cache.h"

#include <algorithm>

#include <Eigen/Core>

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/progress.h"
#include "clinicface/network/safetensors.h"

namespace clinicface {
namespace {

constexpr std::uint64_t cache_format = 1;
constexpr std::size_t rows_per_file = 256;

std::string checksum(std::string_view bytes) { return Fingerprint().add(bytes).hex(); }

bool is_whole(const fs::path& path, std::size_t data_bytes) {
  if (!fs::exists(path)) return false;
  const MappedFile file(path);
  return file.bytes().size() > data_bytes &&
         file.bytes().substr(data_bytes) == checksum(file.bytes().substr(0, data_bytes));
}

/// From rows of [C, H, W] in float32 to rows of [H, W, C] in float16.
std::vector<Eigen::half> compact(const Embeddings& features, std::size_t channels) {
  std::vector<Eigen::half> values;
  values.reserve(features.values.size());
  const std::size_t places = features.width / channels;
  for (std::size_t row = 0; row < features.size(); ++row) {
    for (std::size_t place = 0; place < places; ++place) {
      for (std::size_t c = 0; c < channels; ++c) values.emplace_back(features[row][c * places + place]);
    }
  }
  return values;
}

void fill_file(const fs::path& path, const Shape& shape, const EmbedFunction& run, const Inputs& photos,
               std::span<const Example> examples) {
  std::vector<Crop> crops(examples.size());
  for (std::size_t i = 0; i < crops.size(); ++i)
    photos.read(examples[i], {reinterpret_cast<char*>(crops[i].data()), crop_bytes});
  const std::vector<Eigen::half> values =
      compact(run(std::vector<CropView>(crops.begin(), crops.end())), shape[0]);
  AtomicFile file(path);
  file.write(bytes_of(values));
  file.write(checksum(bytes_of(values)));
  file.commit();
}

}  // namespace

FeatureCache::FeatureCache(const fs::path& folder, const Network& frozen, const EmbedFunction& run,
                           const PhotoSet& photos, std::size_t views)
    : rows_(photos.size()),
      row_bytes_(row_bytes(frozen.graph.back().shape)),
      files_per_view_((photos.size() + rows_per_file - 1) / rows_per_file) {
  const std::string network = fingerprint_of(frozen.weights) + frozen.graph.back().name;
  std::vector<std::pair<fs::path, std::vector<Example>>> missing;
  std::vector<fs::path> paths;
  std::size_t missing_rows = 0;
  for (std::size_t view = 0; view < views; ++view) {
    for (std::size_t first = 0; first < photos.size(); first += rows_per_file) {
      std::vector<Example> examples = plain_examples(first, std::min(rows_per_file, photos.size() - first));
      for (Example& example : examples) example.view = view;
      const auto hashes = std::span(photos.crop_hashes).subspan(first, examples.size());
      paths.push_back(folder /
                      Fingerprint().add(cache_format).add(network).add(view).add(bytes_of(hashes)).hex());
      if (is_whole(paths.back(), examples.size() * row_bytes_)) continue;
      missing_rows += examples.size();
      missing.emplace_back(paths.back(), std::move(examples));
    }
  }
  make_folder(folder);
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (std::ranges::find(paths, path) == paths.end()) fs::remove(path);
  }
  Progress progress("frozen layers", missing_rows, "images");
  for (const auto& [path, examples] : missing) {
    fill_file(path, frozen.graph.back().shape, run, photos.inputs(), examples);
    progress.advance(examples.size());
  }
  for (const fs::path& path : paths) maps_.emplace_back(path);
}

Inputs FeatureCache::inputs() const {
  return {Inputs::Type::float16,
          [this](Example example, std::span<char> out) {
            const MappedFile& file = maps_[example.view * files_per_view_ + example.row / rows_per_file];
            file.bytes().copy(out.data(), row_bytes_, example.row % rows_per_file * row_bytes_);
          },
          rows_, maps_.size() / files_per_view_};
}

std::size_t FeatureCache::row_bytes(const Shape& features) {
  return element_count(features) * sizeof(Eigen::half);
}

}  // namespace clinicface
