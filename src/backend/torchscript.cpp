#include "clinicface/backend/torchscript.h"

#include <algorithm>
#include <format>
#include <sstream>

#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/serialization/import.h>

#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "clinicface/network/passes.h"
#include "feed.h"
#include "tensors.h"

namespace clinicface {
namespace {

std::string attribute_name(std::string tensor_name) {
  std::ranges::replace(tensor_name, '.', '_');
  return tensor_name;
}

/// The TorchScript expression for a node, in which node 7's output is `x7`.
std::string expression(const Node& node) {
  std::vector<std::string> inputs;
  inputs.reserve(node.inputs.size());
  for (const std::size_t input : node.inputs) inputs.push_back(std::format("x{}", input));
  const std::string in = inputs.empty() ? "image" : inputs[0];
  const auto tensor = [&node](const char* part) { return "self." + attribute_name(node.name + part); };
  const auto layer = [&](bool bias) {
    return std::format("{}, {}, {}", in, tensor(".weight"), bias ? tensor(".bias") : "None");
  };
  const Overloaded spell{
      [&](const op::ScalePixels& scale) {
        return std::format("({}.permute([0, 3, 1, 2]) - {}) * {}", in, scale.offset, scale.factor);
      },
      [&](const op::Conv& conv) {
        return std::format("torch.conv2d({0}, [{1}, {1}], [{2}, {3}])", layer(conv.bias), conv.stride,
                           conv.padding[0], conv.padding[1]);
      },
      [&](const op::Linear& linear) { return std::format("torch.linear({})", layer(linear.bias)); },
      [&](const op::BatchNorm& norm) {
        return std::format("torch.batch_norm({}, {}, {}, False, 0.0, {}, True)", layer(true),
                           tensor(".running_mean"), tensor(".running_var"), norm.epsilon);
      },
      [&](const op::Relu&) { return std::format("torch.relu({})", in); },
      [&](const op::MaxPool& pool) {
        return std::format("torch.max_pool2d({0}, [{1}, {1}], [{2}, {2}])", in, pool.kernel, pool.stride);
      },
      [&](const op::Concat&) { return std::format("torch.cat([{}], 1)", joined(inputs)); },
      [&](const op::Residual& residual) {
        return std::format("torch.add({}, alpha={})", joined(inputs), residual.scale);
      },
      [&](const op::GlobalAverage&) { return std::format("{}.mean([2, 3])", in); },
      [&](const op::Normalize&) { return std::format("{0} / {0}.norm(2, [1], True).clamp_min(1e-12)", in); },
      [&](const op::Input&) { return std::string(in); },
      [&](const op::Dropout&) { return std::string(in); }};
  return std::visit(spell, node.operation);
}

}  // namespace

void write_torchscript(const Network& network, const fs::path& path) {
  const Network folded = fold_for_inference(network);
  torch::jit::Module module("FaceEmbedder");
  module.register_attribute("training", c10::BoolType::get(), false);
  for (const auto& [name, tensor] : folded.weights)
    module.register_buffer(attribute_name(name), to_torch(tensor, at::kCPU));

  std::string source = "def forward(self, image: Tensor) -> Tensor:\n";
  for (std::size_t i = 0; i < folded.graph.size(); ++i)
    source += std::format("  x{} = {}\n", i, expression(folded.graph[i]));
  module.define(source + std::format("  return x{}\n", folded.graph.size() - 1));

  std::ostringstream bytes;
  module.save(bytes);
  write_file(path, bytes.view());
}

EmbedFunction load_torchscript(const fs::path& path, int threads) {
  return
      [module = torch::jit::load(path.string(), at::kCPU), threads](std::span<const CropView> crops) mutable {
        const at::Device cpu = start_torch(Device::cpu, threads);
        // Profiling and specialising the graph would cost more than these few calls.
        const torch::jit::GraphOptimizerEnabledGuard unoptimised(false);
        return Feed(crops, cpu).run(plain_examples(0, crops.size()), [&module](const at::Tensor& batch) {
          return module.forward({batch.to(at::kFloat)}).toTensor();
        });
      };
}

}  // namespace clinicface
