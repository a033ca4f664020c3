// Independent judges of dense answers: LAPACK and whole products, in double precision.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <typeinfo>

#include "core/blas.hpp"
#include "dense/lapack.hpp"
#include "dense/matrices.hpp"

namespace pivotry::test {

template <class T>
using Double = std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>;

template <class T>
inline constexpr double kRoundoff = std::numeric_limits<RealOf<T>>::epsilon() / 2;

/// Calls body.operator()<T>() for the four scalar types.
template <class Body>
void for_each_scalar(Body body) {
  const auto run = [&]<class T>(const char* name, T /*type*/) {
    SCOPED_TRACE(name);
    body.template operator()<T>();
  };
  run("f32", float{});
  run("f64", double{});
  run("c64", std::complex<float>{});
  run("c128", std::complex<double>{});
}

template <class T>
double column_norm(const Matrix<T>& a, Index column) {
  double sum = 0;
  for (Index i = 0; i < a.rows; ++i) sum += std::abs(a.view()(i, column));
  return std::isnan(sum) ? std::numeric_limits<double>::infinity() : sum;
}

template <class T>
double norm1(const Matrix<T>& a) {
  double largest = 0;
  for (Index j = 0; j < a.columns; ++j) largest = std::max(largest, column_norm(a, j));
  return largest;
}

/// C − A·B.
template <class T>
Matrix<Double<T>> residual(const Matrix<T>& c, const Matrix<T>& a, const Matrix<T>& b) {
  const auto widen = [](const Matrix<T>& m) { return copy_as<Double<T>>(m, Layout::row_major); };
  const auto block = [](Matrix<Double<T>>& m) {
    return core::Block<Double<T>>{m.entries.data(), m.rows, m.columns, m.columns};
  };
  auto result = widen(c);
  auto left = widen(a);
  auto right = widen(b);
  core::blas::multiply_add<Double<T>>(-1, block(left), block(right), block(result));
  return result;
}

/// ‖I − X·A‖₁ / (n·‖A‖₁·‖X‖₁·u), which LAPACK's tests hold under 30.
template <class T>
double left_residual_ratio(const Matrix<T>& a, const Matrix<T>& x) {
  const auto identity =
      generate<T>(a.rows, a.rows, Layout::row_major, [](Index i, Index j) { return T(i == j); });
  return norm1(residual(identity, x, a)) / norm1(a) / norm1(x) / kRoundoff<T> /
         static_cast<double>(a.rows);
}

/// The largest ‖b − A·x‖₁ / (‖A‖₁·‖x‖₁·u) of any column, which LAPACK's tests hold under 30.
template <class T>
double solve_residual_ratio(const Matrix<T>& a, const Matrix<T>& x, const Matrix<T>& b) {
  const auto difference = residual(b, a, x);
  double worst = 0;
  for (Index j = 0; j < b.columns; ++j) {
    const double ratio = column_norm(difference, j) / column_norm(x, j);
    if (!(ratio <= worst))
      worst = std::isnan(ratio) ? std::numeric_limits<double>::infinity() : ratio;
  }
  return worst / norm1(a) / kRoundoff<T>;
}

template <class T>
Matrix<Double<T>> lapack_inverse(const Matrix<T>& a) {
  auto x = copy_as<Double<T>>(a, Layout::column_major);
  const int n = static_cast<int>(a.rows);
  EXPECT_TRUE(lapack::getri(n, x.entries.data(), lapack::getrf(n, x.entries.data())));
  return x;
}

template <class T>
double lapack_condition(const Matrix<T>& a) {
  return norm1(a) * norm1(lapack_inverse(a));
}

/// log det A: the real part is log |det A|, and the imaginary part is the phase's angle.
template <class T>
std::complex<double> lapack_log_determinant(const Matrix<T>& a) {
  auto lu = copy_as<Double<T>>(a, Layout::column_major);
  const std::vector<int> pivots = lapack::getrf(static_cast<int>(a.rows), lu.entries.data());
  std::complex<double> sum = 0;
  for (Index k = 0; k < a.rows; ++k) {
    sum += std::log(std::complex<double>(lu.view()(k, k)) * (pivots[k] == k + 1 ? 1.0 : -1.0));
  }
  return sum;
}

/// ‖actual − expected‖₁ / ‖expected‖₁.
template <class T, class U>
double distance(const Matrix<T>& actual, const Matrix<U>& expected) {
  const auto difference =
      generate<Double<T>>(actual.rows, actual.columns, Layout::row_major, [&](Index i, Index j) {
        return Double<T>(actual.view()(i, j)) - Double<T>(expected.view()(i, j));
      });
  return norm1(difference) / norm1(expected);
}

/// Expects every entry to be right relative to its own size, which norms cannot see.
template <class T>
void expect_entries_near(const Matrix<T>& actual, const Matrix<T>& expected,
                         double tolerance = 1e-14) {
  ASSERT_EQ(actual.rows, expected.rows);
  for (Index i = 0; i < expected.rows; ++i) {
    for (Index j = 0; j < expected.columns; ++j) {
      EXPECT_LE(std::abs(actual.view()(i, j) - expected.view()(i, j)),
                tolerance * std::abs(expected.view()(i, j)))
          << "entry (" << i << ", " << j << ") is " << actual.view()(i, j);
    }
  }
}

/// The largest |b − A·x| / (|A|·|x| + |b|) of any row and column.
template <class T>
double componentwise_error(const Matrix<T>& a, const Matrix<T>& x, const Matrix<T>& b) {
  using Long = std::complex<long double>;
  long double worst = 0;
  for (Index i = 0; i < b.rows; ++i) {
    for (Index j = 0; j < b.columns; ++j) {
      Long residual = b.view()(i, j);
      long double size = std::abs(residual);
      for (Index k = 0; k < a.columns; ++k) {
        if (a.view()(i, k) == T(0)) continue;
        const Long term = Long(a.view()(i, k)) * Long(x.view()(k, j));
        residual -= term;
        size += std::abs(term);
      }
      if (size != 0 && !(std::abs(residual) <= worst * size)) worst = std::abs(residual) / size;
    }
  }
  return static_cast<double>(worst);
}

}  // namespace pivotry::test
