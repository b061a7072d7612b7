#include "clinicface/gallery/key.h"

#include <sodium.h>

#include "clinicface/core/error.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/text.h"
#include "creation_lock.h"

namespace clinicface {
namespace {

constexpr std::string_view key_prefix = "clinicface-gallery-key-1:";
constexpr std::size_t max_key_file_bytes = 1024;

}  // namespace

GalleryKey read_gallery_key(const fs::path& file) {
  const MappedFile contents(file);
  const std::string_view text = trimmed(contents.bytes().substr(0, max_key_file_bytes));
  GalleryKey key{.file = file};
  const std::size_t digits = 2 * key.bytes.size();
  if (!text.starts_with(key_prefix) || text.size() != key_prefix.size() + digits ||
      sodium_hex2bin(key.bytes.data(), key.bytes.size(), &text[key_prefix.size()], digits, nullptr, nullptr,
                     nullptr) != 0) {
    throw InputError(
        "{} is not a gallery's key file. Name the file that `gallery init` or `gallery rekey` made.",
        file.string());
  }
  if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
    throw InputError("others on this machine may read the key in {0}. Close it with: chmod 600 {0}",
                     file.string());
  }
  return key;
}

GalleryKey read_or_create_gallery_key(const fs::path& file) {
  if (!fs::exists(file)) {
    const gallery::CreationLock lock(file);
    if (!fs::exists(file))
      write_file(file, std::format("{}{}\n", key_prefix, random_secret(sizeof(GalleryKey::bytes))));
  }
  return read_gallery_key(file);
}

}  // namespace clinicface
