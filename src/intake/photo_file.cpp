#include "clinicface/intake/photo_file.h"

#include <algorithm>

#include <sys/stat.h>
#include <zip.h>

#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "zip_archive.h"

namespace clinicface {
namespace {

/// Photos hardly compress, and tables about twentyfold. A small zip may grow further.
constexpr double max_growth = 200;
constexpr double always_allowed_bytes = 10'000'000;

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
  throw InputError("cannot read the zip {}: {}. Download it again, or unpack it and give its contents.",
                   path.string(), cause);
}

zip_stat_t describe(zip_t* handle, std::uint64_t entry, const fs::path& path) {
  zip_stat_t description;
  if (zip_stat_index(handle, entry, 0, &description) != 0) fail(path, zip_strerror(handle));
  return description;
}

}  // namespace

std::shared_ptr<zip> ZipArchive::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    int code = 0;
    zip_t* opened = zip_open(path_.c_str(), ZIP_RDONLY, &code);
    if (opened == nullptr) fail(path_, "it is damaged or cut off");
    idle_.emplace_back(opened, zip_discard);
  }
  const std::shared_ptr<zip> handle = idle_.back();
  idle_.pop_back();
  return {handle.get(), [this, handle](zip_t*) {
            const std::scoped_lock giving_back(mutex_);
            idle_.push_back(handle);
          }};
}

std::vector<std::string> ZipArchive::names() {
  const std::shared_ptr<zip> handle = borrow();
  std::vector<std::string> names(zip_get_num_entries(handle.get(), 0));
  double unpacked_bytes = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const zip_stat_t description = describe(handle.get(), i, path_);
    names[i] = description.name;
    unpacked_bytes += static_cast<double>(description.size);
  }
  if (unpacked_bytes > std::max(always_allowed_bytes, max_growth * static_cast<double>(fs::file_size(path_))))
    fail(path_, std::format("it unpacks to more than the limit of {} times its size", max_growth));
  return names;
}

PhotoFile::Status ZipArchive::status(std::uint64_t entry) {
  const std::shared_ptr<zip> handle = borrow();
  const zip_stat_t description = describe(handle.get(), entry, path_);
  return {description.size,
          Fingerprint().add(description.name).add(description.size).add(description.crc).hex()};
}

std::string ZipArchive::read(std::uint64_t entry) {
  const std::shared_ptr<zip> handle = borrow();
  const std::uint64_t size = describe(handle.get(), entry, path_).size;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(handle.get(), entry, 0),
                                                               zip_fclose);
  if (!file) fail(path_, zip_strerror(handle.get()));
  std::string bytes(size, '\0');
  // Only a read past the end checks the CRC.
  char beyond = 0;
  if (!std::cmp_equal(zip_fread(file.get(), bytes.data(), size), size) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    fail(path_, "a file in it is damaged");
  }
  return bytes;
}

PhotoFile::Status PhotoFile::status() const {
  if (archive) return archive->status(entry);
  struct stat found{};
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(path, error);
  if (error || stat(path.c_str(), &found) != 0) {
    throw InputError("cannot read {}: {}. Check the path.", path.string(), error.message());
  }
  // A copy can keep the size and the time of writing, but not the inode's time of change.
  Fingerprint stamp;
  stamp.add(fs::absolute(path).string()).add(found.st_size).add(found.st_ino).add(found.st_ctime);
  stamp.add(static_cast<std::uint64_t>(written.time_since_epoch().count()));
  return {static_cast<std::uint64_t>(found.st_size), stamp.hex()};
}

std::string PhotoFile::read() const { return archive ? archive->read(entry) : read_file(path); }

}  // namespace clinicface
