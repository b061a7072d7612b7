#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct zip;

namespace clinicface {

/// The zip that `torch.save` writes: FOLDER/data.pkl is the dictionary, and FOLDER/data/KEY a storage.
/// Any fault is a PickleError.
class TorchZip {
 public:
  explicit TorchZip(const std::filesystem::path& path);

  /// Of all entries, as the zip states it.
  double unpacked_bytes() const;

  /// Both are valid while this lives.
  std::string_view pickle() { return unpack(dictionary_); }
  std::string_view storage(std::string_view key);

 private:
  std::uint64_t unpacked_size(std::int64_t index) const;
  std::string_view unpack(std::int64_t index);

  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::int64_t dictionary_;
  std::map<std::int64_t, std::string> unpacked_;
};

}  // namespace clinicface
