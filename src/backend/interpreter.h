#pragma once

#include "tensors.h"

namespace clinicface {

/// How a graph runs. The defaults are inference in float32.
struct Mode {
  /// Batch norm uses the batch's own statistics, and updates its running ones.
  bool batch_statistics = false;
  /// From `draw_dropout_mask`. While it is undefined, dropout does nothing.
  at::Tensor dropout_mask;
  /// The type of feature maps. Vectors, and so the last layers and the loss, are always float32.
  at::ScalarType feature_type = at::kFloat;
};

at::Tensor run_graph(const Graph& graph, const TensorMap& tensors, const at::Tensor& input,
                     const Mode& mode = {});

/// The factors by which the graph's one dropout node scales a batch; undefined when nothing is dropped.
/// They are drawn on the CPU, so that every device gets the same.
at::Tensor draw_dropout_mask(const Graph& graph, std::int64_t examples, std::uint64_t seed);

/// Each row scaled to unit length.
at::Tensor unit_rows(const at::Tensor& rows);

}  // namespace clinicface
