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

/// When the products of double and complex double may run in fixed point on integer tensor cores.
/// cuBLAS then takes as many bits as the operands need to keep double's accuracy.
enum class DoubleEmulation : std::uint8_t { never, where_faster, wherever_possible };

/// A cuBLAS handle bound to one stream. Its calls mean what those of core/blas.hpp do.
class Cublas {
 public:
  Cublas(cudaStream_t stream, DoubleEmulation emulation);
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas();

  /// Whether emulation was asked for, and both the header and the loaded library have it.
  [[nodiscard]] bool emulates_doubles() const { return emulates_doubles_; }

  template <class T>
  void multiply_add(int sign, core::Block<const T> a, core::Block<const T> b, core::Block<T> c);

  /// y ← operation(A)·x.
  void multiply_vector(core::Operation operation, core::Block<const double> a, const double* x,
                       double* y);
  /// C += Aᵀ·A, in the upper triangle.
  void add_gram(core::Block<const double> a, core::Block<double> c);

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
  bool emulates_doubles_ = false;
};

}  // namespace pivotry::cuda
