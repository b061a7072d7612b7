#include "clinicface/core/staging.h"

#include <vector>

namespace clinicface {
namespace {

fs::path staged(fs::path path) { return path += ".staged"; }

void discard(std::span<const fs::path> paths) {
  // The last goes first, since it says that the others are whole.
  for (std::size_t i = paths.size(); i-- > 0;) {
    std::error_code absent;
    fs::remove(staged(paths[i]), absent);
    fs::remove(staged(paths[i]) += ".part", absent);
  }
}

}  // namespace

void write_together(std::span<const FileContents> files) {
  std::vector<fs::path> paths;
  for (const FileContents& file : files) paths.push_back(file.path);
  discard(paths);
  try {
    for (const FileContents& file : files) write_file(staged(file.path), file.bytes);
  } catch (...) {
    discard(paths);
    throw;
  }
  settle_write(paths);
}

void settle_write(std::span<const fs::path> paths) {
  if (!fs::exists(staged(paths.back()))) return discard(paths);
  fs::remove(paths.back());
  for (const fs::path& path : paths) {
    if (fs::exists(staged(path))) fs::rename(staged(path), path);
  }
}

StagingFolder::StagingFolder(const fs::path& target) : path(fs::path(target) += ".part") {
  fs::remove_all(path);
  make_folder(path);
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

}  // namespace clinicface
