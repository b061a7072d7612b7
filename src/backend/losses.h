#pragma once

#include <ATen/core/Tensor.h>

#include "clinicface/training/batches.h"

namespace clinicface {

/// The loss of a batch from its unit embeddings, [examples, width], in float32, and its labels. `centres` is
/// [patients, width], and is read only by the losses that use centres.
at::Tensor batch_loss(const at::Tensor& embeddings, const at::Tensor& labels, bool is_triplets,
                      const LossOptions& loss, const at::Tensor& centres);

/// Whether the shapes of the loss's tensors depend on the embeddings, so that it has to wait for the device.
inline bool has_varying_shapes(LossKind kind) { return kind == LossKind::semi_hard_triplet; }

}  // namespace clinicface
