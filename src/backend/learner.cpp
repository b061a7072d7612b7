#include "clinicface/backend/learner.h"

#include <optional>

#include <ATen/ops/_foreach_lerp.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

#include "clinicface/backend/inference.h"
#include "feed.h"
#include "interpreter.h"
#include "losses.h"
#include "step_replayer.h"

namespace clinicface {
namespace {

/// Adam's usual constants.
constexpr double beta1 = 0.9;
constexpr double beta2 = 0.999;
constexpr double epsilon = 1e-8;

std::vector<at::Tensor> values_of(const TensorMap& tensors) {
  std::vector<at::Tensor> values;
  for (const auto& [name, tensor] : tensors) values.push_back(tensor);
  return values;
}

class TorchLearner : public Learner {
 public:
  TorchLearner(const Network& network, const SplitInputs& inputs, const Recipe& recipe, at::Device device,
               const GpuOptions& gpu)
      : graph_(network.graph),
        train_(inputs.train, graph_.front().shape, device),
        validation_(inputs.validation, graph_.front().shape, device),
        validation_examples_(stored_examples(inputs.validation)),
        recipe_(recipe),
        device_(device),
        current_(to_torch(network.weights, device)),
        kept_(recipe.average_steps > 1 ? to_torch(network.weights, device) : current_),
        steps_(at::zeros({}, device)) {
    for (auto& [name, tensor] : current_) {
      if (name.find(".running_") != std::string::npos) continue;
      first_moments_[name] = at::zeros_like(tensor);
      second_moments_[name] = at::zeros_like(tensor);
      parameters_.push_back(tensor.requires_grad_());
    }
    const bool is_bfloat16 = recipe.precision == Precision::auto_
                                 ? device.is_cpu() && has_fast_bfloat16(Device::cpu)
                                 : recipe.precision == Precision::bfloat16;
    mode_ = {.batch_statistics = recipe.batch_statistics,
             .feature_type = is_bfloat16 ? at::kBFloat16 : at::kFloat};
    if (gpu.resident) {
      train_.make_resident();
      validation_.make_resident();
    }
    if (gpu.graphs && !has_varying_shapes(recipe.loss.kind)) replayer_.emplace(device);
  }

  double step(const Batch& batch, double learning_rate) override {
    std::vector<at::Tensor> inputs{train_.batch(batch.examples), at::tensor(batch.labels).to(device_)};
    if (recipe_.dropout) {
      const at::Tensor mask = draw_dropout_mask(graph_, std::ssize(batch.examples), batch.seed);
      if (mask.defined()) inputs.push_back(mask.to(device_));
    }
    const auto descend = [this, learning_rate](const std::vector<at::Tensor>& tensors) {
      const at::Tensor loss = loss_on(tensors);
      update(torch::autograd::grad({loss}, parameters_), learning_rate);
      return loss.detach();
    };
    return (replayer_ ? replayer_->run(inputs, learning_rate, descend) : descend(inputs)).item<double>();
  }

  Embeddings embed_validation() override {
    return validation_.run(validation_examples_,
                           [this](const at::Tensor& batch) { return run_graph(graph_, kept_, batch); });
  }

  Weights weights() const override {
    Weights copy;
    for (const auto& [name, tensor] : kept_) copy[name] = from_torch(tensor);
    return copy;
  }

  Weights state() const override {
    Weights copy;
    for (const auto& [name, tensor] : state_tensors()) copy[name] = from_torch(tensor);
    return copy;
  }

  void restore(const Weights& state) override {
    const c10::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : state_tensors()) tensor.copy_(to_torch(state.at(name), device_));
  }

 private:
  /// `inputs` are the examples, their labels and, if there is one, dropout's mask.
  at::Tensor loss_on(const std::vector<at::Tensor>& inputs) const {
    Mode mode = mode_;
    if (inputs.size() > 2) mode.dropout_mask = inputs[2];
    const at::Tensor centres = uses_centres(recipe_.loss.kind) ? current_.at(centres_name) : at::Tensor();
    return batch_loss(run_graph(graph_, current_, inputs[0], mode), inputs[1],
                      recipe_.batch.sampling == Sampling::triplets, recipe_.loss, centres);
  }

  void update(std::vector<at::Tensor> gradients, double learning_rate) {
    const c10::NoGradGuard no_gradients;
    // The fused kernel walks raw memory, so each gradient must be laid out as its parameter is.
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      const auto format =
          parameters_[i].dim() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
      gradients[i] = gradients[i].contiguous(format);
    }
    steps_.add_(1);
    at::_fused_adam_(parameters_, gradients, values_of(first_moments_), values_of(second_moments_), {},
                     std::vector<at::Tensor>(parameters_.size(), steps_), learning_rate, beta1, beta2, 0,
                     epsilon, false, false);
    if (recipe_.average_steps > 1)
      at::_foreach_lerp_(values_of(kept_), values_of(current_), 1.0 / recipe_.average_steps);
  }

  TensorMap state_tensors() const {
    TensorMap all{{"adam/steps", steps_}};
    const auto add = [&all](const std::string& prefix, const TensorMap& tensors) {
      for (const auto& [name, tensor] : tensors) all[prefix + name] = tensor;
    };
    add("current/", current_);
    add("adam.first/", first_moments_);
    add("adam.second/", second_moments_);
    if (recipe_.average_steps > 1) add("average/", kept_);
    return all;
  }

  Graph graph_;
  Feed train_;
  Feed validation_;
  std::vector<Example> validation_examples_;
  Recipe recipe_;
  at::Device device_;
  Mode mode_;
  TensorMap current_;
  /// The moving average, or without averaging the very tensors of `current_`.
  TensorMap kept_;
  at::Tensor steps_;
  /// In the order of their names, as the moments are.
  std::vector<at::Tensor> parameters_;
  TensorMap first_moments_;
  TensorMap second_moments_;
  std::optional<StepReplayer> replayer_;
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Network& network, const SplitInputs& inputs, const Recipe& recipe,
                                      Device device, int threads, const GpuOptions& gpu) {
  try {
    return std::make_unique<TorchLearner>(network, inputs, recipe, start_torch(device, threads), gpu);
  } catch (const c10::OutOfMemoryError&) {
    throw InputError(
        "the device has too little free memory for this phase. Free some, or add --set "
        "train.gpu.resident=false.");
  }
}

}  // namespace clinicface
