#include "lp/sparse/dense_remainder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/blas.hpp"

namespace pivotry::lp::sparse {

DenseRemainder::DenseRemainder(std::vector<int> rows, double smallest_pivot)
    : names_(std::move(rows)),
      smallest_pivot_(smallest_pivot),
      height_(std::ssize(names_)),
      order_(height_),
      given_(height_) {
  std::iota(order_.begin(), order_.end(), 0);
}

std::span<double> DenseRemainder::blank_column() {
  std::ranges::fill(given_, 0.0);
  return given_;
}

void DenseRemainder::eliminate(int name, Lu& lu) {
  if (rank_ == height_) return;
  columns_.resize((rank_ + 1) * height_);
  const auto column_of = [&](Index k) { return columns_.data() + k * height_; };
  double* const column = column_of(rank_);
  for (Index i = 0; i < height_; ++i) column[i] = given_[order_[i]];

  for (Index k = 0; k < rank_; ++k) {
    if (std::abs(column[k]) < kCancelled) continue;
    lu.upper.push_back({names_[order_[k]], name, column[k]});
    core::blas::add_multiple(height_ - k - 1, -column[k], column_of(k) + k + 1, column + k + 1);
    lu.work += (height_ - k) / 8 + 4;
  }

  const Index best = rank_ + core::blas::index_of_largest(height_ - rank_, column + rank_);
  const double pivot = column[best];
  if (!(std::abs(pivot) >= smallest_pivot_)) return;
  std::swap(order_[rank_], order_[best]);
  for (Index k = 0; k <= rank_; ++k) std::swap(column_of(k)[rank_], column_of(k)[best]);
  lu.pivots.push_back({names_[order_[rank_]], name, pivot});
  for (Index i = ++rank_; i < height_; ++i) {
    column[i] = std::abs(column[i]) < kCancelled ? 0 : column[i] / pivot;
    if (column[i] != 0) lu.lower.push_back({names_[order_[i]], name, column[i]});
  }
}

}  // namespace pivotry::lp::sparse
