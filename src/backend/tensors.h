#pragma once

#include <map>
#include <string>

#include <ATen/core/Tensor.h>

#include "clinicface/core/device.h"
#include "clinicface/network/graph.h"

namespace clinicface {

using TensorMap = std::map<std::string, at::Tensor>;

/// Sets LibTorch's thread count, and returns the device to work on.
at::Device start_torch(Device requested, int threads);

/// A copy on the device. Convolution kernels are stored channels-last.
at::Tensor to_torch(const Tensor& tensor, at::Device device);
TensorMap to_torch(const Weights& weights, at::Device device);
/// A copy that shares no memory with the tensor.
Tensor from_torch(const at::Tensor& tensor);

}  // namespace clinicface
