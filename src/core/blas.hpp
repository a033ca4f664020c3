// CBLAS for the four scalar types, on row-major blocks.
#pragma once

#include <algorithm>
#include <mutex>

#include "config/blas.hpp"
#include "core/blas_runtime.hpp"
#include "core/blas_types.hpp"

// T's routine, whose name has the type's letter between `head` and `tail`.
#define PIVOTRY_CBLAS(T, head, tail)                                                \
  for_type<T>(PIVOTRY_CBLAS_NAME(head##s##tail), PIVOTRY_CBLAS_NAME(head##d##tail), \
              PIVOTRY_CBLAS_NAME(head##c##tail), PIVOTRY_CBLAS_NAME(head##z##tail))

namespace pivotry::core::blas {

// CBLAS takes real scalars by value and complex ones by address.
template <class T>
auto scalar(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return &value;
  }
}

/// Calls body(rows, columns) for tiles of a block, one for each of blas_callers(), or fewer if the
/// multiply-adds, `depth` for an entry, would not repay them. Each tile packs its own operands, so
/// they are as square as can be, unless the rows must stay together.
template <class Body>
void for_each_tile(Index rows, Index columns, Index depth, bool may_split_rows, Body body) {
  constexpr Index kWorthAThread = Index{1} << 18;
  constexpr Index kGrain = 16;  // Whole register tiles, and whole cache lines.
  const Index tiles = std::clamp<Index>(rows * columns * depth / kWorthAThread, 1, blas_callers());
  const std::unique_lock turn = take_blas_turn();
  if (tiles == 1) return body(Range{0, rows}, Range{0, columns});
  const auto perimeter = [&](Index down) { return rows / down + columns / (tiles / down); };
  Index down = 1;
  for (Index other = 2; may_split_rows && other <= tiles; ++other) {
    if (tiles % other == 0 && perimeter(other) <= perimeter(down)) down = other;
  }
  const auto share = [](Index count, Index parts, Index part) {
    const auto start = [&](Index i) {
      return std::min(count, round_up(count * i / parts, kGrain));
    };
    return Range{start(part), start(part + 1)};
  };
#pragma omp parallel for schedule(static)
  for (Index tile = 0; tile < tiles; ++tile) {
    const Range tile_rows = share(rows, down, tile % down);
    const Range tile_columns = share(columns, tiles / down, tile / down);
    if (!tile_rows.empty() && !tile_columns.empty()) body(tile_rows, tile_columns);
  }
}

/// C += sign · A·B.
template <class T>
void multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) {
  if (c.empty() || a.empty()) return;
  const T alpha = sign < 0 ? T(-1) : T(1);
  const T beta = 1;
  // Nothing may throw among the threads. No block is wider than its stride.
  const int depth = blas_size(a.columns);
  const int a_stride = blas_size(a.stride);
  const int b_stride = blas_size(b.stride);
  const int c_stride = blas_size(c.stride);
  for_each_tile(blas_size(c.rows), c.columns, depth, true, [&](Range rows, Range columns) {
    PIVOTRY_CBLAS(T, , gemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans,
                             static_cast<int>(rows.size()), static_cast<int>(columns.size()), depth,
                             scalar(alpha), &a(rows.first, 0), a_stride, &b(0, columns.first),
                             b_stride, scalar(beta), &c(rows.first, columns.first), c_stride);
  });
}

inline auto half_of(Triangle triangle) {
  return is_upper(triangle) ? CblasUpper : CblasLower;
}

inline auto diagonal_of(Triangle triangle) {
  return is_unit(triangle) ? CblasUnit : CblasNonUnit;
}

inline auto transposition_of(Operation operation) {
  return operation == Operation::none ? CblasNoTrans : CblasTrans;
}

/// B ← operation(triangle of A)⁻¹ · B, by substitution.
template <class T>
void solve_triangular(Triangle triangle, Operation operation, Block<const T> a, Block<T> b) {
  if (b.empty()) return;
  const T alpha = 1;
  const int order = blas_size(b.rows);
  const int a_stride = blas_size(a.stride);
  const int b_stride = blas_size(b.stride);
  for_each_tile(order, b.columns, order / 2, false, [&](Range /*rows*/, Range columns) {
    PIVOTRY_CBLAS(T, , trsm)(CblasRowMajor, CblasLeft, half_of(triangle),
                             transposition_of(operation), diagonal_of(triangle), order,
                             static_cast<int>(columns.size()), scalar(alpha), a.data, a_stride,
                             &b(0, columns.first), b_stride);
  });
}

/// x ← operation(triangle of A)⁻¹ · x.
template <class T>
void solve_vector(Triangle triangle, Operation operation, Block<const T> a, T* x) {
  const std::unique_lock turn = take_blas_turn();
  PIVOTRY_CBLAS(T, , trsv)(CblasRowMajor, half_of(triangle), transposition_of(operation),
                           diagonal_of(triangle), blas_size(a.rows), a.data, blas_size(a.stride), x,
                           1);
}

/// y += alpha · x, for contiguous vectors.
template <class T>
void add_multiple(Index size, T alpha, const T* x, T* y) {
  constexpr Index kNeverShared = 10'000;  // OpenBLAS's own threshold.
  const auto turn = size > kNeverShared ? take_blas_turn() : std::unique_lock<std::mutex>();
  PIVOTRY_CBLAS(T, , axpy)(blas_size(size), scalar(alpha), x, 1, y, 1);
}

/// The index of the first entry with the largest |re| + |im|, of one or more. BLAS promises nothing
/// about NaN, not even an index inside the vector.
template <class T>
Index index_of_largest(Index size, const T* x) {
  const auto found = static_cast<Index>(PIVOTRY_CBLAS(T, i, amax)(blas_size(size), x, 1));
  return std::clamp<Index>(found, 0, size - 1);
}

}  // namespace pivotry::core::blas
