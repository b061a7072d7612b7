#include "clinicface/core/blas_threads.h"

#ifdef EIGEN_USE_BLAS
#include <omp.h>
#endif

namespace clinicface {

#ifdef EIGEN_USE_BLAS
BlasThreads::BlasThreads(int threads) : before_(omp_get_max_threads()) { omp_set_num_threads(threads); }
BlasThreads::~BlasThreads() { omp_set_num_threads(before_); }
#else
// Eigen's own products take one thread.
BlasThreads::BlasThreads(int /*threads*/) : before_(1) {}
BlasThreads::~BlasThreads() = default;
#endif

}  // namespace clinicface
