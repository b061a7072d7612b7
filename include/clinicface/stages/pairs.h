#pragma once

#include <string>
#include <vector>

#include "clinicface/stages/models.h"
#include "clinicface/vision/face_cropper.h"

namespace clinicface {

struct PairsSummary {
  std::string model;
  std::size_t pairs = 0;
  std::size_t photos = 0;
  /// Pairs with a photo that gave no face. Each counts as an error.
  std::size_t pairs_without_face = 0;
  /// The mean over the folds, and its standard error.
  double accuracy = 0;
  double standard_error = 0;
  std::vector<double> fold_accuracies;
  std::vector<double> fold_thresholds;
};
CLINICFACE_JSON(PairsSummary, model, pairs, photos, pairs_without_face, accuracy, standard_error,
                fold_accuracies, fold_thresholds)

/// Runs LFW's protocol on each photo's central face. `list` is in the form of LFW's pairs.txt, and photo
/// 4 of NAME is `images`/NAME/NAME_0004.jpg.
PairsSummary judge_pairs(const fs::path& list, const fs::path& images, const Model& model, FaceOptions faces,
                         const Runtime& runtime);

}  // namespace clinicface
