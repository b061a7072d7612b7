#include "photo_forms.h"

#include <cstdio>
#include <cstdlib>

#include <catch2/catch_test_macros.hpp>
#include <jpeglib.h>
#include <libheif/heif.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "clinicface/synthetic/photos.h"

namespace clinicface::test {
namespace {

/// The pixels that a camera stores so that the tag turns them into `image`, from EXIF's own table.
cv::Mat stored_for(const cv::Mat& image, int orientation) {
  cv::Mat stored = image.clone();
  if (orientation == 2) cv::flip(image, stored, 1);
  if (orientation == 3) cv::rotate(image, stored, cv::ROTATE_180);
  if (orientation == 4) cv::flip(image, stored, 0);
  if (orientation == 5) cv::transpose(image, stored);
  if (orientation == 6) cv::rotate(image, stored, cv::ROTATE_90_COUNTERCLOCKWISE);
  if (orientation == 7) cv::rotate(image.t(), stored, cv::ROTATE_180);
  if (orientation == 8) cv::rotate(image, stored, cv::ROTATE_90_CLOCKWISE);
  return stored;
}

std::string cmyk_jpeg_of(const cv::Mat& image) {
  // Adobe's inks are inverted, so RGB with a full fourth channel has no black ink.
  cv::Mat inks;
  cv::cvtColor(image, inks, cv::COLOR_BGR2RGBA);
  jpeg_compress_struct info{};
  jpeg_error_mgr errors{};
  info.err = jpeg_std_error(&errors);
  jpeg_create_compress(&info);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&info, &buffer, &size);
  info.image_width = inks.cols;
  info.image_height = inks.rows;
  info.input_components = 4;
  info.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&info);
  jpeg_start_compress(&info, TRUE);
  for (int y = 0; y < inks.rows; ++y) {
    JSAMPROW row = inks.ptr(y);
    jpeg_write_scanlines(&info, &row, 1);
  }
  jpeg_finish_compress(&info);
  jpeg_destroy_compress(&info);
  std::string bytes(reinterpret_cast<const char*>(buffer), size);
  std::free(buffer);
  return bytes;
}

}  // namespace

Portrait drawn_portrait(int width, int height) {
  DrawnPhoto photo = draw_photo(plan_clinic({.patients = 2, .bad_photo_share = 0}), 0, {width, height});
  Portrait portrait{.landmarks = photo.landmarks};
  cv::cvtColor(cv::Mat(height, width, CV_8UC3, photo.pixels.data()), portrait.image, cv::COLOR_RGB2BGR);
  return portrait;
}

std::string encoded(const cv::Mat& image, const std::string& extension, const std::vector<int>& parameters) {
  std::vector<uchar> bytes;
  REQUIRE(cv::imencode(extension, image, bytes, parameters));
  return {bytes.begin(), bytes.end()};
}

std::string with_orientation(const std::string& jpeg, int orientation, bool big_endian) {
  using namespace std::string_literals;
  const char value = static_cast<char>(orientation);
  const std::string tiff = big_endian
                               ? "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + value + "\0\0\0\0\0\0"s
                               : "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s + value + "\0\0\0\0\0\0\0"s;
  return jpeg.substr(0, 2) + "\xFF\xE1\0"s + static_cast<char>(tiff.size() + 8) + "Exif\0\0"s + tiff +
         jpeg.substr(2);
}

std::string heic_of(const cv::Mat& image, int orientation) {
  heif_image* picture = nullptr;
  heif_image_create(image.cols, image.rows, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &picture);
  heif_image_add_plane(picture, heif_channel_interleaved, image.cols, image.rows, 8);
  int row_bytes = 0;
  std::uint8_t* pixels = heif_image_get_plane(picture, heif_channel_interleaved, &row_bytes);
  cv::cvtColor(image, cv::Mat(image.size(), CV_8UC3, pixels, row_bytes), cv::COLOR_BGR2RGB);
  heif_context* context = heif_context_alloc();
  heif_encoder* encoder = nullptr;
  REQUIRE(heif_context_get_encoder_for_format(context, heif_compression_HEVC, &encoder).code ==
          heif_error_Ok);
  heif_encoder_set_parameter(encoder, "preset", "ultrafast");
  heif_encoding_options* options = heif_encoding_options_alloc();
  options->image_orientation = static_cast<heif_orientation>(orientation);
  REQUIRE(heif_context_encode_image(context, picture, encoder, options, nullptr).code == heif_error_Ok);
  heif_encoding_options_free(options);
  std::string bytes;
  heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* text) {
                       static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
                       return heif_error_success;
                     }};
  heif_context_write(context, &writer, &bytes);
  heif_encoder_release(encoder);
  heif_context_free(context);
  heif_image_release(picture);
  return bytes;
}

std::map<std::string, std::string> forms_of(const cv::Mat& image) {
  cv::Mat with_alpha;
  cv::Mat deep;
  cv::cvtColor(image, with_alpha, cv::COLOR_BGR2BGRA);
  image.convertTo(deep, CV_16U, 257);
  const std::string plain = encoded(image, ".jpg");
  const std::size_t scan = plain.find("\xFF\xDA");
  std::map<std::string, std::string> forms{
      {"plain", plain},
      {"progressive", encoded(image, ".jpg", {cv::IMWRITE_JPEG_PROGRESSIVE, 1})},
      {"trailing bytes", plain + "a motion photo's video"},
      {"stray bytes between markers", plain.substr(0, scan) + "abc" + plain.substr(scan)},
      {"cmyk", cmyk_jpeg_of(image)},
      {"alpha", encoded(with_alpha, ".png")},
      {"16 bits", encoded(deep, ".png")},
      {"webp", encoded(image, ".webp", {cv::IMWRITE_WEBP_QUALITY, 90})},
      {"tiff", encoded(image, ".tiff")},
      {"bmp", encoded(image, ".bmp")},
      {"heic", heic_of(image)}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    forms["exif " + std::to_string(orientation)] =
        with_orientation(encoded(stored_for(image, orientation), ".jpg"), orientation, orientation % 2 == 0);
  }
  for (const int orientation : {2, 3, 4, 5, 6, 7, 8})
    forms["heic " + std::to_string(orientation)] = heic_of(stored_for(image, orientation), orientation);
  return forms;
}

double difference(const Crop& a, const Crop& b) { return cv::norm(a, b, cv::NORM_L1) / crop_bytes; }

double landmark_error(const Landmarks& found, const Landmarks& truth) {
  const auto distance = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); };
  double sum = 0;
  for (std::size_t i = 0; i < found.size(); ++i) sum += distance(found[i], truth[i]);
  return sum / static_cast<double>(found.size()) / distance(truth[0], truth[1]);
}

}  // namespace clinicface::test
