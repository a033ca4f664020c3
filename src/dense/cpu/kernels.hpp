// The vector kernels of the dense steps. They are for double precision, and see a complex number as
// two reals side by side.
#pragma once

#include <cstdint>
#include <optional>

#include "core/operand.hpp"
#include "dense/row_reductions.hpp"
#include "pivotry/status.hpp"

namespace pivotry::dense::cpu {

/// A stored matrix of reals, whose entry (i, j) is multiplied by row_factors[i]·column_factors[j].
struct Reals {
  core::Block<const double> stored;
  const double* row_factors;
  const double* column_factors;
};

/// What is added up along a line, for each part of its numbers.
enum class Sums : std::uint8_t {
  largest,   ///< The largest size, and then 0, or NaN if an entry is not finite.
  moduli,    ///< The moduli, which both parts get.
  probes,    ///< The products with kProbeCount lists of weights for each part.
  residual,  ///< Those with one list for each part, and that of the sizes with one more.
};

constexpr int count_of(Sums sums, int parts) {
  if (sums == Sums::probes) return kProbeCount * parts;
  if (sums == Sums::residual) return parts + 1;
  return sums == Sums::largest ? 2 : 1;
}

struct Summation {
  Sums kind;
  Reals a;
  /// Whether the lines are the stored columns.
  bool is_transposed;
  /// The part of a square whose rows are the lines, or nothing for all. A unit diagonal is left
  /// out.
  std::optional<core::Triangle> triangle;
  /// Both have a row for each sum, and a real for each part of each number.
  core::Block<const double> weights;
  core::Block<double> sums;
};

inline constexpr Index kMostShortOrder = 1024;
inline constexpr Index kMostShortSides = 6;

enum class Wanted : std::uint8_t { solution, determinant, inverse };

template <class T>
struct ShortTask {
  Wanted wanted;
  core::Block<const T> a;
  /// The sides, which their solutions replace, or the place of the inverse, which may be A's.
  core::Operand<T> x;
  /// For ‖Â‖₁·Σ‖y‖₁, as in core/screening.hpp.
  double most_condition;
};

template <class T>
struct ShortAnswer {
  /// The componentwise backward error.
  double residual = 0;
  /// The determinant is mantissa · 2^exponent.
  T mantissa = 1;
  Index exponent = 0;
};

inline constexpr Index kMostHermitianLeaf = 2048;

/// Whether one leaf, which has one thread, is faster than blocked elimination in Cholesky's form.
template <class T>
[[nodiscard]] constexpr bool suits_one_hermitian_leaf(Index order, int threads) {
  if (threads > 2) return order <= (core::kIsComplex<T> ? 512 : 768);
  return order <= (threads == 1 ? kMostHermitianLeaf : 1536);
}

/// Consecutive row-major matrices, and their Cholesky factors, which may be the same.
template <class T>
struct ShortCholeskyTask {
  const T* a;
  T* factors;
  Index order;
  bool is_upper;
  /// Whether the other triangle must mirror that one.
  bool reads_both;
  /// ok, or check_failed for a matrix that is left as it was.
  Status* status;
};

template <class T>
struct Kernels {
  void (*sum)(const Summation& summation, core::Range lines) = nullptr;
  /// Writes a scaled row of `a`, or any other row as if it were that. Returns whether it is finite.
  bool (*scale_row)(const Reals& a, Index row, const double* from, double* to) = nullptr;
  /// The first entry with the largest |re| + |im|, or any if there is a NaN.
  Index (*index_of_largest)(const T* x, Index size) = nullptr;
  /// In the entries `within` of the rows of `lines`: multiplies row `own` by `scale`, and adds
  /// multiples[j] times that to each other row j from `first` on. The rows start on cache lines.
  void (*add_multiples)(core::Block<T> lines, core::Range within, Index own, T scale, Index first,
                        const T* multiples) = nullptr;
  /// B ← L⁻¹·B, for the unit lower triangle of a small matrix.
  void (*solve_unit_lower)(core::Block<const T> l, core::Block<T> b) = nullptr;
  /// y −= A·x, and y −= Aᵀ·x.
  void (*subtract_product)(core::Block<const T> a, const T* x, T* y) = nullptr;
  void (*subtract_transposed_product)(core::Block<const T> a, const T* x, T* y) = nullptr;
  /// Gives nothing, and writes nothing, unless the answer passes its check.
  std::optional<ShortAnswer<T>> (*short_path)(const ShortTask<T>& task) = nullptr;
  /// Steps::eliminate_hermitian_leaf, for the whole block.
  void (*eliminate_hermitian)(core::Block<T> a, T* reciprocals) = nullptr;
  void (*short_cholesky)(const ShortCholeskyTask<T>& task, core::Range items) = nullptr;

  explicit operator bool() const { return sum != nullptr; }
};

/// For the best instruction set that this CPU has. There are none in single precision, nor without
/// vectors.
template <class T>
Kernels<T> best_kernels();

}  // namespace pivotry::dense::cpu
