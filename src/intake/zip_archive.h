#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "clinicface/intake/photo_file.h"

struct zip;

namespace clinicface {

/// A zip that is read in place, by many threads at once. Nothing is ever unpacked to the disk.
class ZipArchive {
 public:
  explicit ZipArchive(std::filesystem::path path) : path_(std::move(path)) {}

  /// One for each entry, in order. Throws when the entries claim far more bytes than the zip can hold.
  std::vector<std::string> names();
  PhotoFile::Status status(std::uint64_t entry);
  std::string read(std::uint64_t entry);

 private:
  /// A handle that no other thread is using, since libzip's serve one at a time.
  std::shared_ptr<zip> borrow();

  std::filesystem::path path_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<zip>> idle_;
};

}  // namespace clinicface
