#pragma once

#include <string>
#include <vector>

#include "clinicface/core/files.h"
#include "clinicface/network/graph.h"
#include "clinicface/training/photos.h"

namespace clinicface {

/// The output of frozen layers for every view of every photo, so that those layers run once.
/// It is float16 with the channels last, in memory-mapped files that each hold a few hundred photos.
/// A file is named by all that made it and ends with a checksum, so a killed fill carries on.
class FeatureCache {
 public:
  /// Reads what `folder` has, and gets the rest from `run`, which computes `frozen`. Whatever else
  /// is in the folder is removed, so that it holds one run's features at most.
  FeatureCache(const fs::path& folder, const Network& frozen, const EmbedFunction& run,
               const PhotoSet& photos, std::size_t views);

  /// Valid while the cache lives.
  Inputs inputs() const;

  /// On the disk, for one view of one photo.
  static std::size_t row_bytes(const Shape& features);

 private:
  std::size_t rows_;
  std::size_t row_bytes_;
  std::size_t files_per_view_;
  std::vector<MappedFile> maps_;
};

}  // namespace clinicface
