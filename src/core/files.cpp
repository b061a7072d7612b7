#include "clinicface/core/files.h"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clinicface/core/error.h"

namespace clinicface {
namespace {

[[noreturn]] void fail(std::string_view action, const fs::path& path, int cause = errno) {
  std::string_view remedy = "Check the path.";
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
    remedy = "Free some space and run the command again.";
  if (cause == EACCES || cause == EROFS || cause == EPERM)
    remedy = "Check the permissions, or choose another place.";
  throw InputError("cannot {} {}: {}. {}", action, path.string(), std::generic_category().message(cause),
                   remedy);
}

/// An open regular file and its size.
struct OpenFile {
  explicit OpenFile(const fs::path& path)
      : descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor < 0) fail("read", path);
    struct stat status{};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
      close(descriptor);
      throw InputError("cannot read {}: it is not a file. Check the path.", path.string());
    }
    size = static_cast<std::size_t>(status.st_size);
  }
  ~OpenFile() { close(descriptor); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int descriptor;
  std::size_t size = 0;
};

bool flush(int descriptor) {
#ifdef __APPLE__
  // A Mac's fsync leaves the bytes in the drive's cache, but is all that a network disk has.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
  return fsync(descriptor) == 0;
}

/// A rename survives a power cut only once its folder is on the disk.
void flush_folder_of(const fs::path& path) {
  const int folder = open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  flush(folder);
  close(folder);
}

bool swap_paths(const fs::path& a, const fs::path& b) {
#ifdef __APPLE__
  return renamex_np(a.c_str(), b.c_str(), RENAME_SWAP) == 0;
#else
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#endif
}

}  // namespace

std::string read_file(const fs::path& path) {
  const OpenFile file(path);
  std::string contents(file.size, '\0');
  std::size_t done = 0;
  while (done < contents.size()) {
    const ssize_t count = read(file.descriptor, contents.data() + done, contents.size() - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read", path);
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  contents.resize(done);
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(contents);
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code ignored;
  if (path.empty() || fs::is_directory(path, ignored)) return;
  make_folder(path.parent_path());
  if (mkdir(path.c_str(), S_IRWXU) == 0) return;
  const int cause = errno;
  if (!fs::is_directory(path, ignored)) fail("make the folder", path, cause);
}

void replace_folder(const fs::path& staged, const fs::path& target) {
  fs::path old = staged;
  if (!swap_paths(staged, target)) {
    // There is nothing to swap with, or the file system cannot swap.
    old = fs::path(target) += ".old";
    if (fs::exists(target)) {
      fs::remove_all(old);
      if (std::rename(target.c_str(), old.c_str()) != 0) fail("replace", target);
    }
    if (std::rename(staged.c_str(), target.c_str()) != 0) fail("write", target);
  }
  flush_folder_of(target);
  fs::remove_all(old);
}

void require_disk_space(const fs::path& folder, std::size_t bytes, std::string_view purpose) {
  std::error_code unknown;
  const std::uintmax_t available = fs::space(folder, unknown).available;
  if (unknown || available >= bytes) return;
  throw InputError(
      "{} has {} MB free, and {} MB are needed for {}. Free some space and run the command again.",
      folder.string(), available / 1'000'000, bytes / 1'000'000 + 1, purpose);
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)), part_(fs::path(path_) += ".part") {
  make_folder(path_.parent_path());
  unlink(part_.c_str());
  descriptor_ = open(part_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) fail("write", path_);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  unlink(part_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail("write", path_);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void AtomicFile::commit() {
  if (!flush(descriptor_)) fail("write", path_);
  commit_without_flush();
  flush_folder_of(path_);
}

void AtomicFile::commit_without_flush() {
  if (std::rename(part_.c_str(), path_.c_str()) != 0) fail("write", path_);
  close(std::exchange(descriptor_, -1));
}

MappedFile::MappedFile(const fs::path& path) {
  const OpenFile file(path);
  if (file.size == 0) return;
  const void* address = mmap(nullptr, file.size, PROT_READ, MAP_SHARED, file.descriptor, 0);
  if (address == MAP_FAILED) fail("read", path);
  bytes_ = {static_cast<const char*>(address), file.size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

MappedFile::MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

MappedFile& MappedFile::operator=(MappedFile&& other) noexcept {
  std::swap(bytes_, other.bytes_);
  return *this;
}

FileLock::FileLock(const fs::path& lock_file, std::string_view what)
    : descriptor_(open(lock_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) fail("write", lock_file);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int cause = errno;
  close(descriptor_);
  if (cause != EWOULDBLOCK) fail("lock", lock_file, cause);
  throw InputError("another clinicface process is writing to {}. Wait for it to end, or stop it.", what);
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace clinicface
