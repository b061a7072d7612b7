#pragma once

#include <map>
#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "clinicface/vision/face_cropper.h"

namespace clinicface::test {

// Images here are BGR, as OpenCV's encoders want them.

struct Portrait {
  cv::Mat image;
  Landmarks landmarks;
};

/// A generated child with no defect.
Portrait drawn_portrait(int width = 240, int height = 320);

std::string encoded(const cv::Mat& image, const std::string& extension,
                    const std::vector<int>& parameters = {});
std::string with_orientation(const std::string& jpeg, int orientation, bool big_endian = false);
/// Phones store the pixels as the sensor saw them, and the turn and mirroring beside them.
std::string heic_of(const cv::Mat& image, int orientation = 1);

/// The same upright picture as phones and field tools deliver it, by name.
std::map<std::string, std::string> forms_of(const cv::Mat& image);

/// The mean absolute difference of the bytes.
double difference(const Crop& a, const Crop& b);
/// The mean distance between the points, as a share of the distance between the eyes.
double landmark_error(const Landmarks& found, const Landmarks& truth);

}  // namespace clinicface::test
