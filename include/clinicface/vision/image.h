#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clinicface/core/crop.h"

namespace clinicface {

/// RGB pixels, row after row.
struct RgbImage {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;

  RgbView view() const { return {pixels.data(), width, height, static_cast<std::size_t>(width) * 3}; }
};

/// The bytes of a file with no metadata. The pixels must be three bytes each.
std::string encode_png(const RgbView& image);
std::string encode_jpeg(const RgbView& image, int quality = 90);

/// A whole photo, turned as its tag says. Empty when the bytes are not a sound photo.
std::optional<RgbImage> decode_image(std::string_view bytes);

}  // namespace clinicface
