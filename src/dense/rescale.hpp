// Better scalings than equilibration's one pass, for the rare matrix that needs them.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "dense/factorization.hpp"

namespace pivotry::dense {

/// No scaling gains much on a condition number near n, as an orthogonal matrix has. In like units a
/// random matrix has one near n².
inline double most_ordinary_condition(bool has_like_units, Index order) {
  const auto n = static_cast<double>(order);
  return core::kWorthRescaling * (has_like_units ? 8 * n * n : n);
}

/// Whether it is worth asking if another scaling would do better.
inline bool may_gain(const core::Units& units, double rcond, Index order) {
  return rcond * most_ordinary_condition(units.are_alike(), order) < 1;
}

struct Matched {
  Equilibration scaling;
  /// The order that makes A block upper triangular, or none if it is so as it stands.
  ColumnOrder columns;
};

/// What a maximum-product matching gives, which is found on the host. There is none if A's zeros
/// alone make it singular.
template <class T>
std::optional<Matched> match(core::Backend& backend, Operand<const T> a);

/// Gives |Â⁻¹|·v, or an estimate of it. The largest entry of v is 1, and the result may be beyond
/// the range of double.
using InverseSizes = std::function<std::vector<long double>(const std::vector<double>& v)>;

/// Gives |Â|·v. A lower bound will do if it is exact for a constant v.
using MatrixSizes = std::function<std::vector<double>(const std::vector<double>& v)>;

/// The factors for Â's columns of one step towards Bauer's scaling, which core/criteria.hpp
/// describes, if that is worth taking. With lower bounds, if it may be.
template <class T>
std::optional<std::vector<long double>> bauer_step(Index n, const MatrixSizes& matrix_sizes,
                                                   const InverseSizes& inverse_sizes);

/// The scaling that such a step from `scaling` leads to.
template <class T>
std::optional<Equilibration> scale_towards_bauer(Steps<T>& steps, Operand<const T> a,
                                                 const Equilibration& scaling,
                                                 const InverseSizes& inverse_sizes);

/// A·v and |A|·|v|, on the host. A may be a triangle of the matrix.
template <class T>
struct Product {
  std::vector<T> values;
  std::vector<double> sizes;
};

template <class T>
Product<T> multiply(Steps<T>& steps, Scaled<T> a, const std::vector<T>& v,
                    std::optional<core::Triangle> triangle = {});

/// |A|·v.
template <class T>
std::vector<double> multiply_sizes(Steps<T>& steps, Scaled<T> a, const std::vector<double>& v) {
  return multiply(steps, a, std::vector<T>(v.begin(), v.end())).sizes;
}

/// |Â⁻¹|·v, from the solutions for v with random signs.
template <class T>
std::vector<long double> estimate_inverse_sizes(Steps<T>& steps, const Factorization<T>& factors,
                                                const std::vector<double>& v);

/// The same from Â⁻¹ itself.
template <class T>
InverseSizes sizes_of_inverse(Steps<T>& steps, Scaled<T> x) {
  return [&steps, x](const std::vector<double>& v) {
    const std::vector<double> sizes = multiply_sizes(steps, x, v);
    return std::vector<long double>(sizes.begin(), sizes.end());
  };
}

}  // namespace pivotry::dense
