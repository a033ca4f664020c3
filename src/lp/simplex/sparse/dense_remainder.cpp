#include "lp/simplex/sparse/dense_remainder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/blas.hpp"

namespace pivotry::lp::sparse {
namespace {

constexpr Index kPanel = 48;

// Each row of the block is a column of the matrix.
core::Block<double> block_of(std::vector<double>& columns, Index height) {
  return {columns.data(), std::ssize(columns) / height, height, height};
}

}  // namespace

DenseRemainder::DenseRemainder(std::vector<int> rows, double smallest_pivot, Lu& lu)
    : row_names_(std::move(rows)),
      smallest_pivot_(smallest_pivot),
      lu_(lu),
      height_(std::ssize(row_names_)),
      order_(height_) {
  std::iota(order_.begin(), order_.end(), 0);
}

std::span<double> DenseRemainder::add_column(int name) {
  if (std::ssize(panel_names_) == kPanel) finish();
  panel_names_.push_back(name);
  panel_.resize(panel_.size() + height_);
  return std::span(panel_).last(height_);
}

void DenseRemainder::finish() {
  const core::Block<double> panel = block_of(panel_, height_);
  std::vector<double> given(height_);
  for (Index waiting = 0; waiting < panel.rows; ++waiting) {
    std::copy_n(&panel(waiting, 0), height_, given.begin());
    for (Index i = 0; i < height_; ++i) panel(waiting, i) = given[order_[i]];
  }
  const Index earlier = rank_;
  for (Index first = 0; first < earlier && rank_ < height_; first += kPanel) {
    apply_to_panel(core::Range{first, earlier}.head(kPanel));
  }
  for (Index waiting = 0; waiting < panel.rows && rank_ < height_; ++waiting) {
    apply({earlier, rank_}, height_, &panel(waiting, 0));
    pivot(waiting);
  }
  panel_names_.clear();
  panel_.clear();
}

// The pivots' own rows go by substitution, and those below them by one product.
void DenseRemainder::apply_to_panel(core::Range pivots) {
  const core::Block<double> panel = block_of(panel_, height_);
  const core::Range all{0, panel.rows};
  const core::Range below{pivots.last, height_};
  for (Index waiting = 0; waiting < panel.rows; ++waiting) {
    apply(pivots, pivots.last, &panel(waiting, 0));
  }
  core::blas::multiply_add<double>(-1, panel(all, pivots), block_of(lower_, height_)(pivots, below),
                                   panel(all, below));
  lu_.work += panel.rows * pivots.size() * below.size() / 32;
}

// Eliminates with these pivots, in the rows before `end`.
void DenseRemainder::apply(core::Range pivots, Index end, double* column) {
  for (Index k = pivots.first; k < pivots.last; ++k) {
    if (std::abs(column[k]) < kCancelled) continue;
    const double* const multipliers = lower_.data() + k * height_;
    core::blas::add_multiple(end - k - 1, -column[k], multipliers + k + 1, column + k + 1);
    lu_.work += (end - k) / 8 + 4;
  }
}

void DenseRemainder::pivot(Index waiting) {
  double* const column = panel_.data() + waiting * height_;
  const Index best = rank_ + core::blas::index_of_largest(height_ - rank_, column + rank_);
  const double pivot = column[best];
  if (!(std::abs(pivot) >= smallest_pivot_)) return;
  std::swap(order_[rank_], order_[best]);
  for (const core::Block<double>& block : {block_of(lower_, height_), block_of(panel_, height_)}) {
    for (Index k = 0; k < block.rows; ++k) std::swap(block(k, rank_), block(k, best));
  }

  const auto element = [&](Index i) {
    return Element{row_names_[order_[i]], panel_names_[waiting], column[i]};
  };
  for (Index i = 0; i < rank_; ++i) {
    if (std::abs(column[i]) >= kCancelled) lu_.upper.push_back(element(i));
  }
  lu_.pivots.push_back(element(rank_));
  for (Index i = ++rank_; i < height_; ++i) {
    column[i] = std::abs(column[i]) < kCancelled ? 0 : column[i] / pivot;
    if (column[i] != 0) lu_.lower.push_back(element(i));
  }
  lower_.insert(lower_.end(), column, column + height_);
}

}  // namespace pivotry::lp::sparse
