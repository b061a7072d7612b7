#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "clinicface/core/crop.h"
#include "clinicface/release/onnx_input.h"

namespace clinicface {

/// An ONNX model that takes images, loaded in ONNX Runtime on the CPU.
class OnnxModel {
 public:
  /// `bytes` is the serialised model, and need not outlive the call. Throws an InputError that names
  /// `source` when it is no ONNX model or its input does not fit `input`.
  OnnxModel(std::string_view bytes, int threads, const OnnxInput& input = {},
            std::string_view source = "the model");

  /// Each crop's first output, flattened and not rescaled. Takes any number of crops, and gives the
  /// same rows whatever the number of threads. Safe to call from several threads.
  Embeddings run(std::span<const CropView> crops) const;
  /// The same rows scaled to unit length, which a quantised model's are only nearly.
  Embeddings embed(std::span<const CropView> crops) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace clinicface
