#include "interpreter.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/mkldnn_linear.h>

#include "clinicface/backend/inference.h"
#include "feed.h"

namespace clinicface {
namespace {

/// PyTorch's default.
constexpr double batch_norm_momentum = 0.1;

/// One pass through a graph: a visitor of its operations.
class Interpreter {
 public:
  Interpreter(const Graph& graph, const TensorMap& tensors, const Mode& mode)
      : graph_(graph), tensors_(tensors), mode_(mode), outputs_(graph.size()), readers_(graph.size()) {
    for (const Node& node : graph) {
      for (const std::size_t input : node.inputs) ++readers_[input];
    }
  }

  at::Tensor run(const at::Tensor& input) {
    outputs_[0] = input;
    for (position_ = 0; position_ < graph_.size(); ++position_) {
      outputs_[position_] = std::visit(*this, node().operation);
      for (const std::size_t used : node().inputs) {
        if (--readers_[used] == 0) outputs_[used].reset();
      }
    }
    return outputs_.back();
  }

  at::Tensor operator()(const op::Input&) const {
    const at::Tensor& input = outputs_[0];
    return input.to(input.dim() == 4 ? mode_.feature_type : at::kFloat);
  }

  at::Tensor operator()(const op::ScalePixels& scale) const {
    return (in().permute({0, 3, 1, 2}) - scale.offset).mul_(scale.factor);
  }

  at::Tensor operator()(const op::Conv& conv) {
    at::Tensor weight = tensor(node(), ".weight");
    at::Tensor bias = conv.bias ? tensor(node(), ".bias") : at::Tensor();
    norm_is_folded_ = !conv.bias && is_cheaper_to_fold(weight);
    if (norm_is_folded_) {
      const Node& norm = graph_[position_ + 1];
      const double epsilon = std::get<op::BatchNorm>(norm.operation).epsilon;
      const at::Tensor factors = tensor(norm, ".weight") * (tensor(norm, ".running_var") + epsilon).rsqrt();
      weight = weight * factors.view({-1, 1, 1, 1});
      bias = tensor(norm, ".bias") - tensor(norm, ".running_mean") * factors;
    }
    if (bias.defined()) bias = bias.to(mode_.feature_type);
    return at::conv2d(in(), weight.to(mode_.feature_type), bias, conv.stride, conv.padding);
  }

  at::Tensor operator()(const op::Linear& linear) const {
    const at::Tensor& weight = tensor(node(), ".weight");
    const at::Tensor bias = linear.bias ? tensor(node(), ".bias") : at::Tensor();
    // MKL leaves the widest instructions unused on AMD's processors, and oneDNN does not.
    if (weight.is_cpu() && at::hasMKL() && at::hasMKLDNN())
      return at::mkldnn_linear(in().to_mkldnn(), weight, bias).to_dense();
    return at::linear(in(), weight, bias);
  }

  at::Tensor operator()(const op::BatchNorm& norm) {
    if (std::exchange(norm_is_folded_, false)) return in();
    return at::batch_norm(in(), tensor(node(), ".weight"), tensor(node(), ".bias"),
                          tensor(node(), ".running_mean"), tensor(node(), ".running_var"),
                          mode_.batch_statistics, batch_norm_momentum, norm.epsilon, true);
  }

  at::Tensor operator()(const op::Relu&) const { return may_overwrite(0) ? in().relu_() : in().relu(); }

  at::Tensor operator()(const op::MaxPool& pool) const {
    return at::max_pool2d(in(), pool.kernel, pool.stride);
  }

  at::Tensor operator()(const op::Concat&) const {
    std::vector<at::Tensor> parts;
    for (const std::size_t input : node().inputs) parts.push_back(outputs_[input]);
    return at::cat(parts, 1);
  }

  at::Tensor operator()(const op::Residual& residual) const { return in(0).add(in(1), residual.scale); }

  at::Tensor operator()(const op::GlobalAverage&) const {
    return in().permute({0, 2, 3, 1}).mean({1, 2}, false, at::kFloat);
  }

  at::Tensor operator()(const op::Dropout&) const {
    return mode_.dropout_mask.defined() ? in() * mode_.dropout_mask : in();
  }

  at::Tensor operator()(const op::Normalize&) const { return unit_rows(in()); }

 private:
  const Node& node() const { return graph_[position_]; }
  const at::Tensor& in(std::size_t which = 0) const { return outputs_[node().inputs[which]]; }
  const at::Tensor& tensor(const Node& owner, const char* part) const {
    return tensors_.at(owner.name + part);
  }
  bool may_overwrite(std::size_t which) const {
    return node().inputs[which] > 0 && readers_[node().inputs[which]] == 1;
  }

  /// A batch norm with fixed statistics may scale the kernel instead of the feature map. Gradients are
  /// the same either way, so the smaller of the two is chosen. A GPU would lose more to the extra kernels.
  bool is_cheaper_to_fold(const at::Tensor& weight) const {
    if (!weight.is_cpu() || mode_.batch_statistics) return false;
    if (position_ + 1 == graph_.size() || readers_[position_] != 1) return false;
    const Node& next = graph_[position_ + 1];
    return std::holds_alternative<op::BatchNorm>(next.operation) && next.inputs[0] == position_ &&
           weight.numel() < in().size(0) * static_cast<std::int64_t>(element_count(node().shape));
  }

  const Graph& graph_;
  const TensorMap& tensors_;
  const Mode& mode_;
  std::vector<at::Tensor> outputs_;
  std::vector<int> readers_;
  std::size_t position_ = 0;
  bool norm_is_folded_ = false;
};

}  // namespace

at::Tensor unit_rows(const at::Tensor& rows) { return rows / rows.norm(2, 1, true).clamp_min(1e-12); }

at::Tensor draw_dropout_mask(const Graph& graph, std::int64_t examples, std::uint64_t seed) {
  for (const Node& node : graph) {
    const auto* dropout = std::get_if<op::Dropout>(&node.operation);
    if (dropout == nullptr || dropout->probability == 0) continue;
    const double kept = 1 - dropout->probability;
    return at::empty({examples, node.shape[0]})
        .bernoulli_(kept, at::detail::createCPUGenerator(seed))
        .div_(kept);
  }
  return {};
}

at::Tensor run_graph(const Graph& graph, const TensorMap& tensors, const at::Tensor& input,
                     const Mode& mode) {
  return Interpreter(graph, tensors, mode).run(input);
}

Embeddings run_network(const Network& network, const Inputs& inputs, std::span<const Example> examples,
                       Device device, int threads) {
  const at::Device place = start_torch(device, threads);
  const TensorMap tensors = to_torch(network.weights, place);
  return Feed(inputs, network.graph.front().shape, place).run(examples, [&](const at::Tensor& batch) {
    return run_graph(network.graph, tensors, batch);
  });
}

EmbedFunction torch_runner(const Network& network, Device device, int threads) {
  const TensorMap tensors = to_torch(network.weights, start_torch(device, threads));
  return [graph = network.graph, tensors, device, threads](std::span<const CropView> crops) {
    return Feed(crops, start_torch(device, threads))
        .run(plain_examples(0, crops.size()),
             [&](const at::Tensor& batch) { return run_graph(graph, tensors, batch); });
  };
}

}  // namespace clinicface
