#pragma once

#include <Eigen/Core>

#include "clinicface/core/embeddings.h"

namespace clinicface {

/// Laid out as Embeddings and tensors are.
using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Borrows the values.
inline Eigen::Map<const RowMatrix> matrix_of(const Embeddings& rows) {
  return {rows.values.data(), static_cast<Eigen::Index>(rows.size()), static_cast<Eigen::Index>(rows.width)};
}

inline Embeddings rows_of(const RowMatrix& matrix) {
  return {static_cast<std::size_t>(matrix.cols()), {matrix.data(), matrix.data() + matrix.size()}};
}

}  // namespace clinicface
