#include <catch2/catch_test_macros.hpp>
#include <fcntl.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <unistd.h>

#include "clinicface/core/files.h"
#include "clinicface/vision/image.h"
#include "photo_forms.h"
#include "support/files.h"

namespace clinicface::test {
namespace {

/// With landmarks no detector runs, so nothing can make up for a wrong decode.
CropResult crop_at(std::string_view bytes, const Landmarks& landmarks) {
  return FaceCropper({}).crop(bytes, {landmarks});
}

std::optional<Rejection> rejection_of(std::string_view bytes) {
  return crop_at(bytes, crop_landmarks).rejection;
}

TEST_CASE("every form of a photo gives the same crop") {
  const Portrait portrait = drawn_portrait();
  const Crop expected = crop_at(encoded(portrait.image, ".png"), portrait.landmarks).crop;
  for (const auto& [name, bytes] : forms_of(portrait.image)) {
    INFO(name);
    const CropResult result = crop_at(bytes, portrait.landmarks);
    REQUIRE(!result.rejection);
    CHECK(difference(result.crop, expected) < 4);
  }
}

TEST_CASE("a reduced decode of a flipped JPEG with odd sides keeps its place") {
  cv::Mat image = cv::Mat::zeros(1601, 1601, CV_8UC3);
  cv::rectangle(image, cv::Rect(641, 641, 320, 320), cv::Scalar::all(255), cv::FILLED);
  Landmarks landmarks = crop_landmarks;
  for (Point& point : landmarks) point = {8 * point.x + 164.5, 8 * point.y + 164.5};
  cv::Mat turned;
  cv::rotate(image, turned, cv::ROTATE_180);
  const Crop crop = crop_at(with_orientation(encoded(turned, ".jpg"), 3), landmarks).crop;
  // The square covers crop pixels 60 to 99.
  const auto level = [&crop](int x, int y) { return crop[3 * (y * crop_side + x)]; };
  CHECK((level(59, 80) < 20 && level(60, 80) > 235 && level(99, 80) > 235 && level(100, 80) < 20));
  CHECK((level(80, 59) < 20 && level(80, 60) > 235 && level(80, 99) > 235 && level(80, 100) < 20));
}

TEST_CASE("red stays red through encoding, decoding and cropping") {
  Crop crop{};
  for (std::size_t i = 0; i < crop.size(); i += 3) crop[i + (i / 3 % crop_side < 80 ? 0 : 2)] = 255;
  const std::string png = encode_png(view_of(crop));
  CHECK(cv::imdecode(std::vector<uchar>(png.begin(), png.end()), cv::IMREAD_COLOR).at<cv::Vec3b>(0, 0) ==
        cv::Vec3b(0, 0, 255));
  CHECK(bytes_of(decode_image(png).value().pixels) == bytes_of(crop));
  CHECK(difference(FaceCropper({.cropped = true}).crop(png).crop, crop) == 0);
  CHECK(difference(crop_at(encode_jpeg(view_of(crop)), crop_landmarks).crop, crop) < 3);
}

TEST_CASE("a fine chequerboard reduced tenfold is flat grey") {
  cv::Mat board;
  cv::repeat(cv::Mat_<uchar>({2, 2}, {0, 255, 255, 0}), 800, 800, board);
  Landmarks landmarks = crop_landmarks;
  for (Point& point : landmarks) point = {10 * point.x, 10 * point.y};
  for (const char* format : {".png", ".jpg"}) {
    const auto [darkest, lightest] = std::ranges::minmax(crop_at(encoded(board, format), landmarks).crop);
    CHECK((darkest >= 124 && lightest <= 131));
  }
}

TEST_CASE("a file that is cut off or no photo is rejected by name") {
  for (const auto& [name, bytes] : forms_of(drawn_portrait().image)) {
    INFO(name);
    const std::optional<Rejection> rejection = rejection_of(bytes.substr(0, bytes.size() * 9 / 10));
    REQUIRE(rejection);
    if (bytes.starts_with("\xFF\xD8") || bytes.starts_with("\x89PNG")) CHECK(rejection == Rejection::cut_off);
  }
  CHECK(rejection_of("") == Rejection::empty_file);
  CHECK(rejection_of("<html>Please sign in</html>") == Rejection::not_a_photo);
  CHECK(!decode_image("\xFF\xD8\xFF"));
}

TEST_CASE("a cut-off PNG is rejected without a word from libpng") {
  const std::string png = encoded(drawn_portrait().image, ".png");
  const ScratchFolder folder;
  const int usual = dup(STDERR_FILENO);
  const int file = creat((folder / "errors").c_str(), S_IRUSR | S_IWUSR);
  dup2(file, STDERR_FILENO);
  std::size_t cut_off = 0;
  for (const std::size_t length : {std::size_t{8}, std::size_t{20}, png.size() / 2, png.size() - 1})
    cut_off += rejection_of(png.substr(0, length)) == Rejection::cut_off;
  dup2(usual, STDERR_FILENO);
  close(usual);
  close(file);
  CHECK(cut_off == 4);
  CHECK(read_file(folder / "errors").empty());
  CHECK_FALSE(crop_at(png + "trailing bytes", drawn_portrait().landmarks).rejection);
}

TEST_CASE("more than 200 megapixels is refused from the header alone") {
  std::string jpeg = encoded(drawn_portrait().image, ".jpg");
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, ":::;");
  CHECK(rejection_of(jpeg) == Rejection::too_large);
  CHECK(rejection_of(encoded(drawn_portrait().image, ".png").replace(16, 8, "\0\0::\0\0:;", 8)) ==
        Rejection::too_large);
  CHECK(rejection_of("P5 15000 15000 255\n..") == Rejection::too_large);
  CHECK(rejection_of("P5 60000 60000 255\n..") == Rejection::too_large);
  CHECK(rejection_of("P5 1500 1500 255\n..") == Rejection::cut_off);
}

TEST_CASE("the app's landmarks are taken in either order, and bad ones are refused") {
  const Portrait portrait = drawn_portrait();
  const std::string png = encoded(portrait.image, ".png");
  Landmarks points = portrait.landmarks;
  std::swap(points[0], points[1]);
  CHECK(difference(crop_at(png, points).crop, crop_at(png, portrait.landmarks).crop) == 0);
  for (Point& point : points) point.y += 200;
  CHECK(crop_at(png, points).rejection == Rejection::face_outside_photo);
  for (Point& point : points) point = {point.x / 1000, point.y / 1000};
  CHECK(crop_at(png, points).rejection == Rejection::unusable_landmarks);
  CHECK(crop_at(png, {}).rejection == Rejection::unusable_landmarks);
  CHECK(FaceCropper({.cropped = true}).crop(png).rejection == Rejection::not_a_crop);
}

TEST_CASE("quality tells blur from darkness, and measures size and pose") {
  const Portrait portrait = drawn_portrait();
  const auto quality = [](const cv::Mat& image, const Landmarks& points) {
    return crop_at(encoded(image, ".png"), points).quality;
  };
  cv::Mat blurred;
  cv::GaussianBlur(portrait.image, blurred, {}, 3);
  const FaceQuality plain = quality(portrait.image, portrait.landmarks);
  const FaceQuality dark = quality(portrait.image / 2, portrait.landmarks);
  CHECK(quality(blurred, portrait.landmarks).sharpness < 0.6 * plain.sharpness);
  CHECK(dark.sharpness > 0.95 * plain.sharpness);
  CHECK(std::abs(dark.brightness - plain.brightness / 2) < 0.01);

  Landmarks points = crop_landmarks;
  for (Point& point : points) point = {200 - point.y, point.x};
  const FaceQuality sideways = quality(portrait.image, points);
  CHECK(std::abs(*sideways.roll - 90) < 0.01);
  CHECK(std::abs(*sideways.yaw) < 0.01);
  CHECK(std::abs(*sideways.eye_distance - 47.3) < 0.01);
  points[2].y += 10;
  CHECK(*quality(portrait.image, points).yaw > 15);
}

}  // namespace
}  // namespace clinicface::test
