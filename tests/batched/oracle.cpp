#include "batched/oracle.hpp"

#include <cmath>
#include <utility>

namespace pivotry::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

long double column_norm(const ExactMatrix& a, Index column) {
  long double sum = 0;
  for (Index i = 0; i < a.rows; ++i) sum += std::sqrt(std::norm(a.view()(i, column)));
  return std::isnan(sum) ? kInfinity : sum;
}

long double norm(const ExactMatrix& a) {
  long double largest = 0;
  for (Index j = 0; j < a.columns; ++j) largest = std::max(largest, column_norm(a, j));
  return largest;
}

// No error is small against any scale, even zero.
double ratio(long double error, long double scale) {
  if (error == 0) return 0;
  return std::isinf(error) ? kInfinity : static_cast<double>(error / scale);
}

ExactMatrix difference(const ExactMatrix& a, const ExactMatrix& b) {
  return generate<Exact>(a.rows, a.columns, Layout::row_major,
                         [&](Index i, Index j) { return a.view()(i, j) - b.view()(i, j); });
}

// The position of the largest entry outside the first k rows and columns.
std::pair<Index, Index> largest_from(MatrixView<const Exact> a, Index k) {
  std::pair position(k, k);
  long double largest = 0;
  for (Index i = k; i < a.rows(); ++i) {
    for (Index j = k; j < a.columns(); ++j) {
      if (std::norm(a(i, j)) <= largest) continue;
      largest = std::norm(a(i, j));
      position = {i, j};
    }
  }
  return position;
}

void swap_rows(MatrixView<Exact> a, Index first, Index second) {
  for (Index j = 0; j < a.columns(); ++j) std::swap(a(first, j), a(second, j));
}

void swap_columns(MatrixView<Exact> a, Index first, Index second) {
  for (Index i = 0; i < a.rows(); ++i) std::swap(a(i, first), a(i, second));
}

// One step of the inversion in place, about the pivot (k, k).
void eliminate(MatrixView<Exact> a, Index k) {
  const Exact reciprocal = 1.0L / std::exchange(a(k, k), 1);
  for (Index j = 0; j < a.columns(); ++j) a(k, j) *= reciprocal;
  for (Index i = 0; i < a.rows(); ++i) {
    if (i == k) continue;
    const Exact factor = std::exchange(a(i, k), 0);
    for (Index j = 0; j < a.columns(); ++j) a(i, j) -= factor * a(k, j);
  }
}

}  // namespace

Exact NumberType::round(Exact x) const {
  const auto round_part = [this](long double part) -> long double {
    return is_single ? static_cast<float>(part) : static_cast<double>(part);
  };
  return {round_part(x.real()), is_complex ? round_part(x.imag()) : 0};
}

Truth truth_of(const ExactMatrix& a) {
  Truth truth{.phase = 1, .log_abs = 0, .inverse = a, .condition = 1};
  const MatrixView<Exact> x = truth.inverse.view();
  std::vector<std::pair<Index, Index>> pivots;
  for (Index k = 0; k < a.rows; ++k) {
    const auto [row, column] = pivots.emplace_back(largest_from(x, k));
    const Exact pivot = x(row, column);
    if (pivot == Exact(0)) return {0, -kInfinity, {}, kInfinity};
    truth.phase *= ((row == k) == (column == k) ? pivot : -pivot) / std::abs(pivot);
    truth.log_abs += std::log(std::abs(pivot));
    swap_rows(x, k, row);
    swap_columns(x, k, column);
    eliminate(x, k);
  }
  // A⁻¹ = Q·(P·A·Q)⁻¹·P.
  for (Index k = a.rows - 1; k >= 0; --k) {
    swap_columns(x, k, pivots[k].first);
    swap_rows(x, k, pivots[k].second);
  }
  if (a.rows > 0) truth.condition = static_cast<double>(norm(a) * norm(truth.inverse));
  return truth;
}

ExactMatrix identity(Index n) {
  return generate<Exact>(n, n, Layout::row_major, [](Index i, Index j) { return i == j ? 1 : 0; });
}

ExactMatrix product(const ExactMatrix& a, const ExactMatrix& b) {
  return generate<Exact>(a.rows, b.columns, Layout::row_major,
                         [left = a.view(), right = b.view()](Index i, Index j) {
                           Exact sum = 0;
                           for (Index k = 0; k < left.columns(); ++k)
                             sum += left(i, k) * right(k, j);
                           return sum;
                         });
}

ExactMatrix adjoint(const ExactMatrix& a) {
  return generate<Exact>(a.columns, a.rows, Layout::row_major,
                         [&](Index i, Index j) { return std::conj(a.view()(j, i)); });
}

double relative_error(const ExactMatrix& actual, const ExactMatrix& expected) {
  return ratio(norm(difference(actual, expected)), norm(expected));
}

double inverse_error(const ExactMatrix& a, const ExactMatrix& x) {
  return ratio(norm(difference(product(x, a), identity(a.rows))), norm(a) * norm(x));
}

double backward_error(const ExactMatrix& a, const ExactMatrix& x, const ExactMatrix& b) {
  const ExactMatrix residual = difference(product(a, x), b);
  const long double size = norm(a);
  double worst = 0;
  for (Index j = 0; j < b.columns; ++j) {
    worst = std::max(worst, ratio(column_norm(residual, j), size * column_norm(x, j)));
  }
  return worst;
}

double cholesky_error(const ExactMatrix& a, const ExactMatrix& l) {
  return relative_error(product(l, adjoint(l)), a);
}

}  // namespace pivotry::test
