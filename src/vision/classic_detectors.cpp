#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>
#include <dlib/opencv/cv_image.h>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include "clinicface/core/error.h"
#include "detectors.h"
#include "photo.h"

namespace clinicface {
namespace {

using GreyView = dlib::cv_image<unsigned char>;

// Installing a conda package rewrites these paths, so the compiler must not fix their lengths.
const char* const volatile landmarks_file = DLIB_LANDMARKS;
const char* const volatile cascade_file = HAAR_CASCADE;

std::string installed(const char* path) {
  if (std::filesystem::is_regular_file(path)) return path;
  throw InputError("{} is missing. Install clinicface and its libraries again.", path);
}

cv::Mat grey_of(const RgbView& image) {
  cv::Mat grey;
  cv::cvtColor(mat_of(image), grey, cv::COLOR_RGB2GRAY);
  return grey;
}

/// 100 MB that no call changes, so all threads share them.
const dlib::shape_predictor& landmark_model() {
  static const dlib::shape_predictor model = [] {
    dlib::shape_predictor loaded;
    dlib::deserialize(installed(landmarks_file)) >> loaded;
    return loaded;
  }();
  return model;
}

Face face_in(const cv::Mat& grey, const dlib::rectangle& box, double score) {
  const dlib::full_object_detection shape = landmark_model()(GreyView(grey), box);
  const auto mean = [&shape](unsigned first, unsigned count) {
    dlib::dpoint sum;
    for (unsigned i = first; i < first + count; ++i) sum += shape.part(i);
    return Point{sum.x() / count, sum.y() / count};
  };
  const dlib::dpoint centre = dlib::dcenter(box);
  return {score,
          {centre.x(), centre.y()},
          static_cast<double>(box.height()),
          {mean(36, 6), mean(42, 6), mean(30, 1), mean(48, 1), mean(54, 1)}};
}

/// Both detectors need a face of 60 to 80 pixels.
const std::vector<Framing> framings{{320}, {.side = 200, .border = 0.2, .brighten = true}, {800}};

}  // namespace

FaceDetector make_hog() {
  // Unpacking the filters is slow, and a detector changes as it scans, so each thread gets a copy.
  static const dlib::frontal_face_detector unpacked = dlib::get_frontal_face_detector();
  const auto detect = [detector = unpacked](const RgbView& image) mutable {
    const cv::Mat grey = grey_of(image);
    std::vector<dlib::rect_detection> boxes;
    detector(GreyView(grey), boxes);
    std::vector<Face> faces;
    faces.reserve(boxes.size());
    for (const auto& box : boxes) faces.push_back(face_in(grey, box.rect, box.detection_confidence));
    return faces;
  };
  return {.detect = detect, .framings = framings, .convincing_score = 0.3};
}

FaceDetector make_viola_jones() {
  const auto detect = [cascade =
                           cv::CascadeClassifier(installed(cascade_file))](const RgbView& image) mutable {
    constexpr double scale_step = 1.1;
    constexpr int min_votes = 4;
    const cv::Size min_face(48, 48);
    const cv::Mat grey = grey_of(image);
    std::vector<cv::Rect> boxes;
    std::vector<int> votes;
    cascade.detectMultiScale(grey, boxes, votes, scale_step, min_votes, 0, min_face);
    std::vector<Face> faces;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      // The landmark model was trained on HOG's boxes, which sit lower and tighter.
      const cv::Rect& box = boxes[i];
      const dlib::point centre(box.x + box.width / 2, box.y + box.height * 56 / 100);
      faces.push_back(
          face_in(grey, dlib::centered_rect(centre, box.width * 9 / 10, box.height * 9 / 10), votes[i]));
    }
    return faces;
  };
  return {.detect = detect, .framings = framings, .convincing_score = 10};
}

}  // namespace clinicface
