#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <span>

#include "clinicface/gallery/gallery.h"
#include "clinicface/intake/register.h"
#include "clinicface/release/onnx_model.h"
#include "clinicface/stages/runtime.h"
#include "clinicface/vision/face_cropper.h"

namespace clinicface {

/// Keeps a batch's crops to about 20 MB.
inline constexpr std::size_t faces_per_batch = 256;

/// A row for a photo, or for each file in a folder and below it that is not hidden, in natural order.
std::vector<RegisterRow> rows_at(const fs::path& path);

struct ReadFace {
  /// Why the row gave no face, or "".
  std::string rejected;
  std::uint64_t file_hash = 0;
  /// After a rejection it is a thumbnail.
  Crop crop{};
  /// Empty for a row that was rejected or skipped.
  std::vector<float> embedding;
};

/// Takes photos to embeddings with a gallery's own model and detector.
class FaceReader {
 public:
  /// Says, on any thread, that a file need not be decoded.
  using Skip = std::function<bool(const RegisterRow& row, std::uint64_t file_hash)>;

  /// Starts to load the model, which takes longer than finding a face.
  FaceReader(Gallery& gallery, FaceOptions options, const Runtime& runtime);

  std::vector<ReadFace> read(std::span<const RegisterRow> rows, const Skip& skip = {});

 private:
  int threads_;
  double min_confidence_;
  std::vector<FaceCropper> croppers_;
  std::shared_future<OnnxModel> model_;
};

/// Throws the InputError for a command none of whose photos gave a face, naming the first.
[[noreturn]] void fail_for_want_of_a_face(std::string_view photo, std::string_view reason);

}  // namespace clinicface
