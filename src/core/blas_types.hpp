// What the CPU's and the GPU's BLAS wrappers have in common.
#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>

#include "core/block.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {

/// A triangle of a square block. A unit one has a diagonal of ones that is not stored. The first
/// two are the factors that LU leaves.
enum class Triangle : std::uint8_t { unit_lower, upper, lower, unit_upper };

PIVOTRY_HOST_DEVICE constexpr bool is_upper(Triangle triangle) {
  return triangle == Triangle::upper || triangle == Triangle::unit_upper;
}

PIVOTRY_HOST_DEVICE constexpr bool is_unit(Triangle triangle) {
  return triangle == Triangle::unit_lower || triangle == Triangle::unit_upper;
}

constexpr Triangle triangle_of(bool upper, bool unit) {
  if (upper) return unit ? Triangle::unit_upper : Triangle::upper;
  return unit ? Triangle::unit_lower : Triangle::lower;
}

constexpr Triangle transposed(Triangle triangle) {
  return triangle_of(!is_upper(triangle), is_unit(triangle));
}

enum class Operation : std::uint8_t { none, transpose };

/// Whether a substitution is one of the two that follow LU, which have kernels of their own.
constexpr bool follows_lu(Triangle triangle, Operation operation = Operation::none) {
  return operation == Operation::none && is_upper(triangle) != is_unit(triangle);
}

/// Picks T's routine from BLAS's s, d, c and z versions.
template <class T, class S, class D, class C, class Z>
constexpr auto for_type(S s, D d, C c, Z z) {
  constexpr int kPlace = std::is_same_v<T, float>                 ? 0
                         : std::is_same_v<T, double>              ? 1
                         : std::is_same_v<T, std::complex<float>> ? 2
                                                                  : 3;
  return std::get<kPlace>(std::tuple(s, d, c, z));
}

/// BLAS takes dimensions and strides as 32-bit integers, though it forms offsets in 64 bits.
inline int blas_size(Index size) {
  if (size > std::numeric_limits<int>::max()) {
    throw UsageError("a dimension or stride of " + std::to_string(size) + " is too large for BLAS");
  }
  return static_cast<int>(size);
}

}  // namespace pivotry::core
