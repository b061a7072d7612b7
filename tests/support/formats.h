// Binary files put together by hand, so that they can say what no writer would.
#pragma once

#include <array>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/portable/clinicface.h"

namespace clinicface::test {

template <typename Number>
std::string bytes_of_number(Number value) {
  return std::string(bytes_of(std::array{value}));
}

inline std::string pickled(std::string_view text) {
  return 'X' + bytes_of_number<std::uint32_t>(text.size()) + std::string(text);
}

inline std::string pickled(const std::vector<std::int32_t>& numbers) {
  std::string tuple = "(";
  for (const std::int32_t number : numbers) tuple += 'J' + bytes_of_number(number);
  return tuple + 't';
}

/// A state dictionary with one tensor, "w", which is a window on the storage "0".
inline std::string tensor_pickle(const std::vector<std::int32_t>& shape,
                                 const std::vector<std::int32_t>& strides, std::string_view type = "Float") {
  return std::format(
      "ccollections\nOrderedDict\n)R{}ctorch._utils\n_rebuild_tensor_v2\n(({}ctorch\n{}Storage\n{}tQJ{}{}{}"
      "tRs.",
      pickled("w"), pickled("storage"), type, pickled("0"), bytes_of_number(0), pickled(shape),
      pickled(strides));
}

/// PyTorch's earlier format around a pickle, with these floats as the storage "0".
inline std::string pre_zip_file(std::string_view pickle, const std::vector<float>& storage) {
  return std::format("N.N.N.{}]{}a.{}{}", pickle, pickled("0"),
                     bytes_of_number<std::uint64_t>(storage.size()), bytes_of(storage));
}

inline std::string safetensors_file(std::string_view header, std::string_view data) {
  return std::format("{}{}{}", bytes_of_number<std::uint64_t>(header.size()), header, data);
}

inline std::string npy_file(std::string_view header, std::string_view data) {
  return std::string("\x93NUMPY\1\0", 8) + bytes_of_number<std::uint16_t>(header.size()) +
         std::string(header) + std::string(data);
}

/// A pack of the crop store with a right hash, whatever its index says.
inline std::string crop_pack(std::string_view index, std::size_t crops) {
  return std::format("clinicface-crops 1 {} {}\n{}", index.size(), stable_hash(index), index) +
         std::string(crops * crop_bytes, 'c');
}

}  // namespace clinicface::test
