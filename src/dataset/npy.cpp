#include "clinicface/dataset/npy.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <format>
#include <string>
#include <vector>

#include <Eigen/Core>

#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/core/text.h"

namespace clinicface {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t header_alignment = 64;
constexpr std::size_t max_header_bytes = 65'535;
constexpr std::size_t max_npy_bytes = 4'000'000'000;

/// The text between `before` and the next `after`, or "".
std::string_view between(std::string_view text, std::string_view before, char after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

/// Removes the header from the front of `bytes`, and returns it without spaces.
std::string take_header(std::string_view& bytes, const fs::path& path) {
  if (bytes.size() < 12 || !bytes.starts_with(magic)) {
    throw InputError("{} is not a NumPy array. Save it with numpy.save.", path.string());
  }
  const std::size_t length_bytes = bytes[magic.size()] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + magic.size() + 2, length_bytes);
  bytes.remove_prefix(magic.size() + 2 + length_bytes);
  if (length > max_header_bytes)
    throw InputError("{} has a header of more than {} bytes. Save it with numpy.save.", path.string(),
                     max_header_bytes);
  std::string header(bytes.substr(0, length));
  bytes.remove_prefix(header.size());
  std::erase(header, ' ');
  return header;
}

template <typename Stored>
Embeddings decode(std::string_view bytes, std::size_t rows, std::size_t width, bool by_columns,
                  const fs::path& path) {
  const std::size_t count = bytes.size() / sizeof(Stored);
  if (bytes.size() % sizeof(Stored) != 0 || count % width != 0 || count / width != rows) {
    throw InputError("{} does not hold the {} by {} numbers that its header promises. Copy it again.",
                     path.string(), rows, width);
  }
  Embeddings vectors{width, std::vector<float>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    Stored value{};
    std::memcpy(static_cast<void*>(&value), bytes.data() + i * sizeof value, sizeof value);
    vectors.values[by_columns ? i % rows * width + i / rows : i] = static_cast<float>(value);
  }
  return vectors;
}

}  // namespace

void write_npy(const fs::path& path, const Embeddings& vectors) {
  std::string header = std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                   vectors.size(), vectors.width);
  header.append(header_alignment - (magic.size() + 5 + header.size()) % header_alignment, ' ') += '\n';
  AtomicFile file(path);
  file.write(std::string(magic) + std::string{1, 0, static_cast<char>(header.size()), 0} + header);
  file.write(bytes_of(vectors.values));
  file.commit();
}

Embeddings read_npy(const fs::path& path) {
  const MappedFile file(path);
  std::string_view bytes = file.bytes();
  if (bytes.size() > max_npy_bytes) {
    throw InputError("{} is larger than the limit of {} bytes for an array. Divide it.", path.string(),
                     max_npy_bytes);
  }
  const std::string header = take_header(bytes, path);
  const std::string_view shape = between(header, "'shape':(", ')');
  const std::size_t comma = std::min(shape.find(','), shape.size());
  const auto rows = parse_number<std::size_t>(shape.substr(0, comma));
  const std::size_t width =
      parse_number<std::size_t>(shape.substr(std::min(comma + 1, shape.size()))).value_or(0);
  if (!rows || width == 0) {
    throw InputError("{} is not a matrix. Save it with one row for each photo.", path.string());
  }
  const bool by_columns = between(header, "'fortran_order':", ',') == "True";
  const std::string_view type = between(header, "'descr':'", '\'');
  if (type == "<f2") return decode<Eigen::half>(bytes, *rows, width, by_columns, path);
  if (type == "<f4") return decode<float>(bytes, *rows, width, by_columns, path);
  if (type == "<f8") return decode<double>(bytes, *rows, width, by_columns, path);
  throw InputError("{} does not hold little-endian floats. Save it after .astype(\"<f4\").", path.string());
}

}  // namespace clinicface
