#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace clinicface {

struct ListedPair {
  /// Positions in PairList::photos.
  std::size_t first = 0;
  std::size_t second = 0;
  bool same = false;
  int fold = 0;
};

struct PairList {
  /// Each once.
  std::vector<std::filesystem::path> photos;
  std::vector<ListedPair> pairs;
};

/// Reads a list in the form of LFW's pairs.txt, with at least two folds. Photo 4 of NAME is
/// `images`/NAME/NAME_0004.jpg, and must exist.
PairList read_pair_list(const std::filesystem::path& path, const std::filesystem::path& images);

}  // namespace clinicface
