#include "gf2/wiedemann/square.hpp"

#include "core/parallel.hpp"
#include "core/pattern.hpp"

namespace pivotry::gf2::wiedemann {
namespace {

// y += Aᵀ·x
void add_transposed_product(const SparsePattern& a, std::span<const Word> x, std::span<Word> y) {
  const core::Lines lines = core::Lines::of(a);
  if (a.layout == Layout::row_major) {
    for (Index row = 0; row < lines.count; ++row) {
      for (const Index column : lines[row]) y[column] ^= x[row];
    }
    return;
  }
  core::for_each_part(lines.count, 4096, lines.entries(), [&](core::Range part) {
    for (Index column = part.first; column < part.last; ++column) {
      for (const Index row : lines[column]) y[column] ^= x[row];
    }
  });
}

}  // namespace

Square::Square(const Job& job, const Operator& a, Index words, Index spread,
               const RandomWords& random)
    : job_(job), a_(a), spread_(spread), random_(random), steps_(make_steps(job.backend)) {
  if (!is_folded()) return;
  std::vector<Index> offsets = {0};
  std::vector<std::uint32_t> indices;
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index at = 0; at <= spread; ++at) {
      indices.push_back(static_cast<std::uint32_t>(target(i, at)));
    }
    offsets.push_back(std::ssize(indices));
  }
  const SparsePattern fold{a.columns(), a.rows(), offsets, indices, Layout::column_major};
  fold_ = job.team.prepare(job.backend, fold, {words, false}, job.tuning);
  unfolded_ = {job.backend, job.team.held(a.rows()) * words};
}

Index Square::target(Index i, Index at) const {
  const Word drawn = at == 0 ? static_cast<Word>(i) : random_[i * spread_ + at];
  return static_cast<Index>(drawn % static_cast<Word>(a_.columns()));
}

ConstWords Square::multiply(ConstWords x, Words y) const {
  const Index rows = job_.team.held(a_.rows());
  const Words image = packed(is_folded() ? unfolded_.data() : y.data, rows, y.columns);
  a_.multiply(*steps_, x, image);
  if (is_folded()) {
    fold_->multiply(*steps_, image, y);
  } else if (rows < y.rows) {
    steps_->clear(packed(y.data + rows * y.columns, y.rows - rows, y.columns));
  }
  return image;
}

std::vector<Word> Square::transposed_times(const RandomWords& random, Index stride) const {
  std::vector<Word> by_row(a_.rows());
  for (Index i = 0; i < a_.rows(); ++i) {
    for (Index at = 0; at <= (is_folded() ? spread_ : 0); ++at) {
      by_row[i] ^= random[target(i, at) * stride];
    }
  }
  std::vector<Word> whole(a_.columns());
  add_transposed_product(job_.pattern, by_row, whole);
  job_.team.sum(whole);
  std::vector<Word> part(held());
  for (Index at = 0; at < held(); ++at) part[at] = whole[job_.team.position(at)];
  return part;
}

}  // namespace pivotry::gf2::wiedemann
