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

/// The two factors that share a square block after LU. L's diagonal of ones is not stored.
enum class Triangle : std::uint8_t { unit_lower, upper };

enum class Operation : std::uint8_t { none, transpose };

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
