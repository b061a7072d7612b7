#include "clinicface/baselines/subspace.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "clinicface/core/error.h"
#include "clinicface/core/matrix.h"

// LAPACK finds the few largest eigenvectors many times faster than Eigen finds them all.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void ssyevr_(const char* job, const char* range, const char* triangle, const int* size,
                        float* matrix, const int* stride, const float* least, const float* most,
                        const int* first, const int* last, const float* tolerance, int* found, float* values,
                        float* vectors, const int* vector_stride, int* support, float* work,
                        const int* work_size, int* integer_work, const int* integer_work_size, int* status);

namespace clinicface {
namespace {

RowMatrix centred(const Embeddings& images, const std::vector<float>& mean) {
  return matrix_of(images).rowwise() -
         Eigen::Map<const Eigen::RowVectorXf>(mean.data(), static_cast<Eigen::Index>(mean.size()));
}

/// Largest first, with a vector in each row.
struct EigenPairs {
  Eigen::VectorXf values;
  RowMatrix vectors;
};

EigenPairs largest_eigenpairs(RowMatrix symmetric, std::size_t wanted) {
  const auto size = static_cast<int>(symmetric.rows());
  const int count = std::min(static_cast<int>(wanted), size);
  const int first = size - count + 1;
  const int work_size = 100 * size;
  const float unset = 0;
  Eigen::VectorXf values(size);
  RowMatrix vectors(count, size);
  std::vector<float> work(work_size);
  std::vector<int> integer_work(work_size);
  std::vector<int> support(2 * size);
  int found = 0;
  int status = 0;
  ssyevr_("V", "I", "L", &size, symmetric.data(), &size, &unset, &unset, &first, &size, &unset, &found,
          values.data(), vectors.data(), &size, support.data(), work.data(), &work_size, integer_work.data(),
          &work_size, &status);
  if (status != 0 || found != count) throw std::runtime_error("the eigenvalue solver did not converge");
  return {values.head(count).reverse(), vectors.colwise().reverse()};
}

}  // namespace

Embeddings project(const Subspace& subspace, const Embeddings& images) {
  return rows_of(centred(images, subspace.mean) * matrix_of(subspace.directions).transpose());
}

Eigenfaces fit_eigenfaces(const Embeddings& images, std::size_t components) {
  if (images.size() < 2 || std::ranges::equal(images.values.begin() + images.width, images.values.end(),
                                              images.values.begin(), images.values.end() - images.width)) {
    throw InputError("eigenfaces need at least two different training photos.");
  }
  Eigenfaces faces;
  faces.subspace.mean = rows_of(matrix_of(images).colwise().mean()).values;
  const RowMatrix data = centred(images, faces.subspace.mean);
  const RowMatrix gram = data * data.transpose();
  const EigenPairs pairs = largest_eigenpairs(gram, components);
  const RowMatrix directions = pairs.vectors * data;
  for (Eigen::Index i = 0; i < directions.rows() && pairs.values[i] > 1e-5F * pairs.values[0]; ++i) {
    faces.subspace.directions.push_back(rows_of(directions.row(i).normalized()).values);
    faces.variances.push_back(pairs.values[i] / static_cast<double>(images.size() - 1));
    faces.explained.push_back(pairs.values[i] / gram.trace());
  }
  return faces;
}

Subspace whitened(const Eigenfaces& eigenfaces) {
  Subspace scaled = eigenfaces.subspace;
  for (std::size_t i = 0; i < scaled.directions.size(); ++i) {
    for (float& value : scaled.directions[i]) value /= static_cast<float>(std::sqrt(eigenfaces.variances[i]));
  }
  return scaled;
}

Subspace fit_fisherfaces(const Eigenfaces& eigenfaces, const Embeddings& images,
                         std::span<const int> patients, double shrinkage) {
  std::map<int, std::vector<Eigen::Index>> rows;
  for (std::size_t row = 0; row < patients.size(); ++row) rows[patients[row]].push_back(row);
  if (rows.size() < 2) throw InputError("Fisherfaces need at least two training patients.");

  const RowMatrix coordinates = matrix_of(project(eigenfaces.subspace, images));
  RowMatrix centres(coordinates.rows(), coordinates.cols());
  for (const auto& [patient, own] : rows) {
    Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(coordinates.cols());
    for (const Eigen::Index row : own) sum += coordinates.row(row);
    for (const Eigen::Index row : own) centres.row(row) = sum / static_cast<float>(own.size());
  }
  const RowMatrix departures = coordinates - centres;
  const EigenPairs within = largest_eigenpairs(departures.transpose() * departures, coordinates.cols());
  // The second term keeps the scale finite when no patient has a second photo.
  const auto floor =
      static_cast<float>(shrinkage * within.values.mean() + 1e-6 * eigenfaces.variances.front());
  const RowMatrix whitening =
      (within.values.array().max(0) + floor).rsqrt().matrix().asDiagonal() * within.vectors;
  const RowMatrix spread = centres * whitening.transpose();
  const EigenPairs between = largest_eigenpairs(spread.transpose() * spread, rows.size() - 1);
  const RowMatrix discriminants = between.vectors * whitening;
  return {eigenfaces.subspace.mean, rows_of(discriminants * matrix_of(eigenfaces.subspace.directions))};
}

}  // namespace clinicface
