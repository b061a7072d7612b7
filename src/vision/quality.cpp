#include "quality.h"

#include <numbers>

#include <opencv2/imgproc.hpp>

#include "photo.h"

namespace clinicface {
namespace {

double degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// From the middle of the eyes and mouth corners to the nose.
Point nose_offset(const Landmarks& points) {
  return {points[2].x - (points[0].x + points[1].x + points[3].x + points[4].x) / 4,
          points[2].y - (points[0].y + points[1].y + points[3].y + points[4].y) / 4};
}

}  // namespace

FaceQuality measure_crop(CropView crop) {
  constexpr int black = 3;
  constexpr int white = 252;
  const cv::Rect inner_face(40, 56, 80, 88);
  cv::Mat grey;
  cv::cvtColor(mat_of(view_of(crop))(inner_face), grey, cv::COLOR_RGB2GRAY);
  cv::Mat detail;
  cv::Laplacian(grey, detail, CV_16S);
  cv::Scalar mean;
  cv::Scalar contrast;
  cv::meanStdDev(grey, mean, contrast);
  const auto pixels = static_cast<double>(grey.total());
  return {.sharpness = cv::norm(detail) / std::sqrt(pixels) / std::max(contrast[0], 1.0),
          .brightness = mean[0] / 255,
          .clipped = (cv::countNonZero(grey <= black) + cv::countNonZero(grey >= white)) / pixels};
}

void measure_pose(const Landmarks& landmarks, const Similarity& crop_from_photo, FaceQuality& quality) {
  // How far the nose's tip stands before the plane of the eyes and mouth, in pixels of the crop.
  constexpr double nose_depth = 24;
  Landmarks aligned = landmarks;
  for (Point& point : aligned) point = crop_from_photo(point);
  const Point nose = nose_offset(aligned);
  const Point frontal = nose_offset(crop_landmarks);
  quality.eye_distance = std::hypot(landmarks[1].x - landmarks[0].x, landmarks[1].y - landmarks[0].y);
  quality.yaw = degrees(std::atan((nose.x - frontal.x) / nose_depth));
  quality.pitch = degrees(std::atan((frontal.y - nose.y) / nose_depth));
  quality.roll = degrees(std::atan2(-crop_from_photo.b, crop_from_photo.a));
}

}  // namespace clinicface
