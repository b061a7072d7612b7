#include "torch_zip.h"

#include <zip.h>

#include "pickle.h"

namespace clinicface {

TorchZip::TorchZip(const std::filesystem::path& path)
    : zip_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard),
      dictionary_(zip_ ? zip_name_locate(zip_.get(), "data.pkl", ZIP_FL_NODIR) : -1) {
  if (dictionary_ < 0) throw PickleError("it is cut off, or is a zip of something else");
}

double TorchZip::unpacked_bytes() const {
  double bytes = 0;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index)
    bytes += static_cast<double>(unpacked_size(index));
  return bytes;
}

std::string_view TorchZip::storage(std::string_view key) {
  const auto name =
      std::filesystem::path(zip_get_name(zip_.get(), dictionary_, 0)).parent_path() / "data" / key;
  return unpack(zip_name_locate(zip_.get(), name.c_str(), 0));
}

std::uint64_t TorchZip::unpacked_size(std::int64_t index) const {
  zip_stat_t status;
  if (zip_stat_index(zip_.get(), index, 0, &status) != 0) throw PickleError("a storage is missing");
  return status.size;
}

std::string_view TorchZip::unpack(std::int64_t index) {
  if (unpacked_.contains(index)) return unpacked_.at(index);
  std::string bytes(unpacked_size(index), '\0');
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip_.get(), index, 0),
                                                               zip_fclose);
  // The read past the end makes libzip check the entry's CRC.
  char extra = 0;
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &extra, 1) != 0) {
    throw PickleError("a checksum is wrong");
  }
  return unpacked_[index] = std::move(bytes);
}

}  // namespace clinicface
