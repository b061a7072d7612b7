#pragma once

#include <span>
#include <string>

#include "clinicface/core/files.h"

namespace clinicface {

struct FileContents {
  fs::path path;
  std::string bytes;
};

/// Replaces files that belong together. All are first written beside their places, so a full disk leaves
/// every old one. The last vouches for the rest: it is missing while they are being renamed.
void write_together(std::span<const FileContents> files);

/// After a `write_together` of these paths was killed, completes it if all was written, and else undoes it.
void settle_write(std::span<const fs::path> paths);

/// The empty folder TARGET.part. It is gone again however the work ends, or at the next try after a kill.
struct StagingFolder {
  explicit StagingFolder(const fs::path& target);
  ~StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  fs::path path;
};

}  // namespace clinicface
