#pragma once

#include <functional>
#include <span>

#include <ATen/core/Tensor.h>

#include "clinicface/core/crop.h"
#include "clinicface/network/graph.h"
#include "clinicface/training/inputs.h"

namespace clinicface {

/// Brings examples to the device as batches, for an input node of one shape.
class Feed {
 public:
  Feed(Inputs inputs, Shape shape, at::Device device);
  /// Plain crops, which must outlive the feed.
  Feed(std::span<const CropView> crops, at::Device device);

  /// Copies every stored example to the device. Batches are then picked, and views of crops drawn, there.
  void make_resident();

  /// In the stored type.
  at::Tensor batch(std::span<const Example> examples) const;

  /// Runs `forward` over the examples a batch at a time, without gradients.
  Embeddings run(std::span<const Example> examples,
                 const std::function<at::Tensor(const at::Tensor&)>& forward) const;

 private:
  /// Both give a row of values for each example.
  at::Tensor read(std::span<const Example> examples) const;
  at::Tensor pick(std::span<const Example> examples) const;

  Inputs inputs_;
  Shape shape_;
  at::Device device_;
  /// View after view. Undefined until `make_resident`.
  at::Tensor resident_;
};

}  // namespace clinicface
