#include "clinicface/vision/image.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "photo.h"

namespace clinicface {
namespace {

std::string encode(const RgbView& image, const char* extension, const std::vector<int>& parameters) {
  cv::Mat bgr;
  cv::cvtColor(mat_of(image), bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> bytes;
  cv::imencode(extension, bgr, bytes, parameters);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::string encode_png(const RgbView& image) { return encode(image, ".png", {}); }

std::string encode_jpeg(const RgbView& image, int quality) {
  return encode(image, ".jpg", {cv::IMWRITE_JPEG_QUALITY, quality});
}

std::optional<RgbImage> decode_image(std::string_view bytes) {
  try {
    const cv::Mat rgb = Photo(bytes).level_for(1).rgb;
    return RgbImage{rgb.cols, rgb.rows, {rgb.datastart, rgb.dataend}};
  } catch (const BadPhoto&) {
    return std::nullopt;
  }
}

}  // namespace clinicface
