#include "lp/check/products.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "core/staging.hpp"

namespace pivotry::lp::checking {
namespace {

using Dense = core::Operand<const double>;

// Lines that lie across the memory are taken many at a time, to read long runs of it.
Index lines_per_part(Dense a) {
  return a.transposed ? 64 : 8;
}

template <class Real>
std::vector<Sum<Real>> dense_times(Dense a, const std::vector<Real>& v) {
  std::vector<Index> support;
  for (Index index = 0; index < a.columns(); ++index) {
    if (!is_zero(v[index])) support.push_back(index);
  }
  const Index line_step = a.transposed ? 1 : a.stored.stride;
  const Index index_step = a.transposed ? a.stored.stride : 1;

  // The lines of a part take turns, so that their chains of additions run side by side.
  std::vector<Sum<Real>> sums(a.rows());
  const Index entries = a.rows() * std::ssize(support);
  core::for_each_part(a.rows(), lines_per_part(a), entries, [&](core::Range part) {
    for (const Index index : support) {
      for (Index line = part.first; line < part.last; ++line) {
        sums[line].add(v[index], a.stored.data[line * line_step + index * index_step]);
      }
    }
  });
  return sums;
}

double largest_of(const double* entries, Index count) {
  double largest = 0;
#pragma omp simd reduction(max : largest)
  for (Index at = 0; at < count; ++at) {
    const double size = std::abs(entries[at]);
    largest = size > largest ? size : largest;
  }
  return largest;
}

std::vector<double> dense_maxima(Dense a) {
  std::vector<double> maxima(a.rows());
  if (a.stored.empty()) return maxima;
  core::for_each_part(a.rows(), lines_per_part(a), a.rows() * a.columns(), [&](core::Range part) {
    if (!a.transposed) {
      for (Index line = part.first; line < part.last; ++line) {
        maxima[line] = largest_of(&a.stored(line, 0), a.columns());
      }
      return;
    }
    for (Index index = 0; index < a.columns(); ++index) {
      const double* const run = &a.stored(index, 0);
      for (Index line = part.first; line < part.last; ++line) {
        maxima[line] = std::max(maxima[line], std::abs(run[line]));
      }
    }
  });
  return maxima;
}

// Calls visit(line, index, entry) with the repeats added up, so that those that cancel loosen no
// tolerance.
template <class Visit>
void for_each_entry(const core::Lines& lines, std::span<const double> values, Visit visit) {
  const Index part_size = std::max<Index>(lines.count / 256, 1);
  core::for_each_part(lines.count, part_size, lines.entries(), [&](core::Range part) {
    for (Index line = part.first; line < part.last; ++line) {
      const Index end = lines.offsets[line + 1];
      for (Index at = lines.offsets[line]; at < end;) {
        const std::uint32_t index = lines.indices[at];
        double entry = values[at++];
        for (DoubleDouble sum = entry; at < end && lines.indices[at] == index; ++at)
          entry = to_double(sum += values[at]);
        visit(line, index, entry);
      }
    }
  });
}

}  // namespace

MatrixLines::MatrixLines(const core::Lines& crossing, std::span<const double> values)
    : values_(values.size()),
      sparse_(std::in_place, crossing, [&](Index from, Index to) { values_[to] = values[from]; }) {}

template <class Real>
std::vector<Sum<Real>> MatrixLines::times(const std::vector<Real>& v) const {
  if (!sparse_) return dense_times(dense_, v);
  std::vector<Sum<Real>> sums(sparse_->lines().count);
  for_each_entry(sparse_->lines(), values_,
                 [&](Index line, Index index, double entry) { sums[line].add(v[index], entry); });
  return sums;
}

template std::vector<Sum<DoubleDouble>> MatrixLines::times(const std::vector<DoubleDouble>&) const;
template std::vector<Sum<BigFloat>> MatrixLines::times(const std::vector<BigFloat>&) const;

std::vector<double> MatrixLines::scales() const {
  std::vector<double> maxima;
  if (sparse_) {
    maxima.resize(sparse_->lines().count);
    for_each_entry(sparse_->lines(), values_, [&](Index line, Index /*index*/, double entry) {
      maxima[line] = std::max(maxima[line], std::abs(entry));
    });
  } else {
    maxima = dense_maxima(dense_);
  }
  std::ranges::replace(maxima, 0.0, 1.0);
  return maxima;
}

Matrix Matrix::of(const Model& model) {
  const auto* const sparse = std::get_if<SparseView>(&model.matrix);
  if (sparse == nullptr) {
    const Dense a = core::operand_of(std::get<MatrixView<const double>>(model.matrix));
    return {MatrixLines(a), MatrixLines(a.transpose())};
  }
  MatrixLines across(core::Lines::of(sparse->pattern), sparse->values);
  MatrixLines along = across.crossing();
  if (sparse->pattern.layout == Layout::row_major) return {std::move(along), std::move(across)};
  return {std::move(across), std::move(along)};
}

}  // namespace pivotry::lp::checking
