#include "tensors.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <torch/version.h>

#include "clinicface/backend/inference.h"

namespace clinicface {
namespace {

at::Tensor borrowed(const std::vector<float>& values, at::IntArrayRef shape) {
  return at::from_blob(const_cast<float*>(values.data()), shape, at::kFloat);
}

}  // namespace

std::string libtorch_version() { return TORCH_VERSION; }

Device resolve_device(Device requested) {
  const bool has_cuda = at::hasCUDA() && at::getNumGPUs() > 0;
  if (requested == Device::auto_) return has_cuda ? Device::cuda : Device::cpu;
  if ((requested == Device::cuda && !has_cuda) || (requested == Device::mps && !at::hasMPS())) {
    throw InputError("--device {}: this machine or this build of LibTorch has none. Use --device cpu.",
                     enum_name(requested));
  }
  return requested;
}

at::Device start_torch(Device requested, int threads) {
  if (at::get_num_threads() != threads) at::set_num_threads(threads);
  // cuDNN otherwise keeps only ten bits of a float32, and embeddings would depend on the device.
  at::globalContext().setAllowTF32CuDNN(false);
  return {enum_name(resolve_device(requested))};
}

bool has_fast_bfloat16([[maybe_unused]] Device device) {
#ifdef __x86_64__
  return resolve_device(device) == Device::cpu && __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

at::Tensor to_torch(const Tensor& tensor, at::Device device) {
  const auto format =
      tensor.shape.size() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
  return at::empty(tensor.shape, at::TensorOptions(device), format)
      .copy_(borrowed(tensor.values, tensor.shape));
}

TensorMap to_torch(const Weights& weights, at::Device device) {
  TensorMap tensors;
  for (const auto& [name, tensor] : weights) tensors[name] = to_torch(tensor, device);
  return tensors;
}

Tensor from_torch(const at::Tensor& tensor) {
  Tensor copy{tensor.sizes().vec(), std::vector<float>(tensor.numel())};
  borrowed(copy.values, copy.shape).copy_(tensor.detach());
  return copy;
}

}  // namespace clinicface
