#include "step_replayer.h"

#include <algorithm>
#include <memory>

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#ifdef CLINICFACE_CUDA_GRAPHS
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/StreamGuard.h>
#endif

#include "clinicface/core/error.h"

namespace clinicface {
namespace {

using Work = std::function<void()>;

/// The libraries choose their kernels and take their memory in the first steps, which cannot be recorded.
constexpr int warm_up_steps = 3;

#ifdef CLINICFACE_CUDA_GRAPHS

constexpr bool has_cuda_graphs = true;

/// CUDA records no work on the default stream, and the warm-up must use the stream that is recorded.
void run_aside(at::Device device, const Work& work) {
  if (!device.is_cuda()) return work();
  static const c10::Stream aside = c10::cuda::getStreamFromPool().unwrap();
  c10::cuda::getCurrentCUDAStream().unwrap().synchronize();
  const c10::StreamGuard guard(aside);
  work();
  aside.synchronize();
}

Work record(at::Device device, const Work& work) {
  if (!device.is_cuda()) return work;
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  run_aside(device, [&] {
    graph->capture_begin();
    work();
    graph->capture_end();
  });
  return [graph] { graph->replay(); };
}

#else

constexpr bool has_cuda_graphs = false;
void run_aside(at::Device /*device*/, const Work& work) { work(); }
Work record(at::Device /*device*/, const Work& work) { return work; }

#endif

}  // namespace

StepReplayer::StepReplayer(at::Device device) : device_(device), loss_(at::empty({}, device)) {
  if (device.is_cuda() && !has_cuda_graphs) {
    throw InputError("this program was built without CUDA's headers. Add --set train.gpu.graphs=false.");
  }
}

at::Tensor StepReplayer::run(const std::vector<at::Tensor>& inputs, double learning_rate, const Step& step) {
  const auto same_shape = [](const at::Tensor& a, const at::Tensor& b) { return a.sizes() == b.sizes(); };
  if (!std::ranges::equal(inputs, inputs_, same_shape)) {
    replay_ = nullptr;
    plain_steps_ = 0;
    inputs_.clear();
    for (const at::Tensor& input : inputs) inputs_.push_back(at::empty_like(input));
  }
  if (std::exchange(learning_rate_, learning_rate) != learning_rate) replay_ = nullptr;
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs_[i].copy_(inputs[i]);

  const Work work = [step, inputs = inputs_, loss = loss_] { loss.copy_(step(inputs)); };
  if (plain_steps_ < warm_up_steps) {
    ++plain_steps_;
    run_aside(device_, work);
  } else {
    if (!replay_) replay_ = record(device_, work);
    replay_();
  }
  return loss_;
}

}  // namespace clinicface
