// Real sparse matrices times vectors. docs/gf2.md has the method, beside its twin over GF(2).
#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "pivotry/context.hpp"
#include "pivotry/pattern.hpp"
#include "pivotry/view.hpp"

namespace pivotry::sparse {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
class Prepared;

/// A matrix prepared for products, kept on the device of the context that made it. It never
/// changes, so copies share it. It may outlive its arrays and the context, but not the context's
/// stream. On a GPU, destroying the last copy is a call on that context, which waits for the
/// stream. Products in any other stream must be finished by then.
template <Real T>
class Matrix {
 public:
  /// `values` are in host memory, one for each of the pattern's indices. Throws UsageError for
  /// arrays that describe no matrix, and MemoryError if it cannot fit. It keeps both A and Aᵀ.
  Matrix(Context& context, const SparsePattern& pattern, std::span<const T> values);

  [[nodiscard]] Index rows() const;
  [[nodiscard]] Index columns() const;

 private:
  friend class Prepared<T>;
  explicit Matrix(std::shared_ptr<const Prepared<T>> prepared) : prepared_(std::move(prepared)) {}

  std::shared_ptr<const Prepared<T>> prepared_;
};

/// y = A·x for each column of `x`, with the same bits on every run, on the CPU and on the GPU. The
/// two do not overlap, and the context is on the matrix's device. A NaN or an infinity in x reaches
/// only the rows that have an entry in its column. If both are in device memory the call only adds
/// work to the context's stream, and a CUDA graph can capture it. Otherwise it waits.
template <Real T>
void multiply(Context& context, const Matrix<T>& a, MatrixView<const std::type_identity_t<T>> x,
              MatrixView<T> y);

/// y = Aᵀ·x, on the same terms.
template <Real T>
void multiply_transposed(Context& context, const Matrix<T>& a,
                         MatrixView<const std::type_identity_t<T>> x, MatrixView<T> y);

}  // namespace pivotry::sparse
