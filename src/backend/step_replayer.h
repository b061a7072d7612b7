#pragma once

#include <functional>
#include <vector>

#include <ATen/core/Tensor.h>

namespace clinicface {

/// Runs a training step from a recording, so that its thousands of small kernels cost one launch. On a CUDA
/// device the recording is a CUDA graph. Elsewhere it is the function itself, held to the same terms.
class StepReplayer {
 public:
  /// Takes the step on these tensors, and returns the loss. It may not wait for the device.
  using Step = std::function<at::Tensor(const std::vector<at::Tensor>&)>;

  /// Throws when this build cannot record on the device.
  explicit StepReplayer(at::Device device);

  /// A recording fixes the inputs' shapes and all that `step` captures by value, which may be the learning
  /// rate alone. When either changes, a new one is made.
  at::Tensor run(const std::vector<at::Tensor>& inputs, double learning_rate, const Step& step);

 private:
  at::Device device_;
  /// Where the recording reads and writes.
  std::vector<at::Tensor> inputs_;
  at::Tensor loss_;
  double learning_rate_ = 0;
  int plain_steps_ = 0;
  std::function<void()> replay_;
};

}  // namespace clinicface
