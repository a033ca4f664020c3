// cuBLAS, opened on first use. Linked directly, it would cost every run 200 MB and a program would
// not start without it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "core/blas_types.hpp"

struct cublasContext;

namespace pivotry::cuda {

/// The bits of an IEEE half-precision number.
enum class Half : std::uint16_t {};

/// A cuBLAS handle bound to one stream. Its calls mean what those of core/blas.hpp do.
class Cublas {
 public:
  explicit Cublas(cudaStream_t stream);
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas();

  template <class T>
  void multiply_add(int sign, core::Block<const T> a, core::Block<const T> b, core::Block<T> c);

  /// C ← alpha·A·B + beta·C, summed in float. The two factors are in the device's memory.
  void multiply_halves(const float* alpha, core::Block<const Half> a, core::Block<const Half> b,
                       const float* beta, core::Block<float> c);

  template <class T>
  void solve_triangular(core::Triangle triangle, core::Operation operation, core::Block<const T> a,
                        core::Block<T> b);

  template <class T>
  void solve_vector(core::Triangle triangle, core::Operation operation, core::Block<const T> a,
                    T* x);

 private:
  cublasContext* handle_ = nullptr;
};

}  // namespace pivotry::cuda
