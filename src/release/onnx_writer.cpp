#include "clinicface/release/onnx_writer.h"

#include <cmath>

#include "clinicface/network/passes.h"
#include "onnx_operations.h"

namespace clinicface {
namespace {

/// Weight decay leaves weights so small that their products are denormal, which many processors are slow at.
bool negligible(float weight) { return std::abs(weight) < 1e-20F; }

std::string write_float_model(const Network& network, bool as_float16) {
  Network folded = fold_for_inference(network);
  OnnxBuilder builder(folded.graph.front().shape);
  add_graph(builder, folded.graph, [&](const std::string& name) {
    // Each tensor is freed once it is written, so that the weights are not held three times over.
    Tensor tensor = std::move(folded.weights.at(name));
    for (float& weight : tensor.values) weight = negligible(weight) ? 0 : weight;
    return as_float16 ? add_as_float16(builder, name, tensor) : builder.constant(name, tensor);
  });
  return builder.finish(folded.graph.back().shape);
}

}  // namespace

std::string write_onnx(const Network& network) { return write_float_model(network, false); }

std::string write_onnx_float16(const Network& network) { return write_float_model(network, true); }

}  // namespace clinicface
