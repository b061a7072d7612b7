#pragma once

#include <memory>

#include "clinicface/core/device.h"
#include "clinicface/training/trainer.h"

namespace clinicface {

/// Trains every layer of `network` with Adam. A loss that uses centres finds them among its weights.
std::unique_ptr<Learner> make_learner(const Network& network, const SplitInputs& inputs, const Recipe& recipe,
                                      Device device, int threads, const GpuOptions& gpu = {});

/// The loss of a batch whose examples' rows are rows of `embeddings`. `loss` is resolved, and `centres`
/// is needed only by a loss that uses them.
double loss_of(const Embeddings& embeddings, const Batch& batch, const LossOptions& loss,
               const Tensor& centres = {});

}  // namespace clinicface
