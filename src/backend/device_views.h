#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "clinicface/training/views.h"

namespace clinicface {

/// What `render_view` draws, to within rounding, for a whole batch on the device that holds it.
/// `crops` and the result are bytes, [N, 160, 160, 3].
at::Tensor render_views(const at::Tensor& crops, std::span<const ViewPlan> plans);

}  // namespace clinicface
