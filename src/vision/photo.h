#pragma once

#include <map>
#include <string_view>

#include "decoders.h"

namespace clinicface {

inline RgbView view_of(const cv::Mat& rgb) { return {rgb.data, rgb.cols, rgb.rows, rgb.step}; }

/// Borrows the pixels, which must not be written through it.
inline cv::Mat mat_of(const RgbView& image) {
  return {image.height, image.width, CV_8UC3, const_cast<std::uint8_t*>(image.pixels), image.row_bytes};
}

/// `first`, then `second`.
inline Similarity chained(const Similarity& first, const Similarity& second) {
  return {first.a * second.a - first.b * second.b, first.a * second.b + first.b * second.a,
          second(first.shift)};
}

/// Scales and turns clockwise about `from`, which lands in the middle of an image of `size`.
Similarity centred_on(Point from, double scale, double radians, cv::Size size);

/// A photo whose pixels are decoded no finer than they are asked for. Coordinates are those of the
/// full-sized photo, turned as its tag says. Any call may throw BadPhoto.
class Photo {
 public:
  /// `bytes` must outlive the photo.
  explicit Photo(std::string_view bytes);

  /// The whole photo at a power-of-two reduction.
  struct Level {
    cv::Mat rgb;
    Similarity from_photo;
  };

  cv::Size size() const { return size_; }
  int long_side() const { return std::max(size_.width, size_.height); }
  Point centre() const { return {(size_.width - 1) / 2.0, (size_.height - 1) / 2.0}; }

  /// The smallest level with about `scale` pixels for each of the photo's, or more.
  const Level& level_for(double scale);
  /// An image of `size`, black beyond the photo. It may share the photo's pixels.
  cv::Mat render(const Similarity& image_from_photo, cv::Size size);

 private:
  const Level& level(int reduction);
  Level decode_level(int reduction) const;

  std::string_view bytes_;
  std::optional<JpegHeader> jpeg_;
  cv::Size size_;
  std::map<int, Level> levels_;
};

}  // namespace clinicface
