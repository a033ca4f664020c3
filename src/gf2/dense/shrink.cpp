#include "gf2/dense/shrink.hpp"

#include <algorithm>
#include <utility>

#include "core/for_each_task.hpp"

namespace pivotry::gf2::dense {
namespace {

using core::Range;

// The lists, their transpose and the queues of the search.
void take_room(HostBudget& budget, const Operand& a, double entries) {
  budget.take("shrinking a sparse matrix",
              16 * entries + 48 * static_cast<double>(rows_of(a) + columns_of(a)));
}

std::optional<RowLists> lists_of_bits(BitView a, double most, HostBudget& budget) {
  Index ones = 0;
  for (Index row = 0; row < a.rows; ++row) {
    for (Index word = 0; word < a.width(); ++word) {
      if (a.row(row)[word] == 0) continue;
      ones += std::popcount(a.row(row)[word] & low_bits(a.columns - word * kWordBits));
    }
    if (static_cast<double>(ones) > most) return std::nullopt;
  }
  take_room(budget, a, static_cast<double>(ones));
  RowLists lists{a.columns};
  lists.indices.reserve(ones);
  for (Index row = 0; row < a.rows; ++row) {
    for_each_one(a.row(row), a.columns, [&](Index column) {
      lists.indices.push_back(static_cast<std::uint32_t>(column));
    });
    lists.offsets.push_back(std::ssize(lists.indices));
  }
  return lists;
}

// Sorts each row, and cancels its entries in pairs.
void normalize(RowLists& lists) {
  std::uint32_t* const indices = lists.indices.data();
  Index kept = 0;
  for (Index row = 0, first = 0; row < lists.rows(); ++row) {
    const Index last = lists.offsets[row + 1];
    std::sort(indices + first, indices + last);
    for (; first < last; ++first) {
      if (kept > lists.offsets[row] && indices[kept - 1] == indices[first]) {
        --kept;
      } else {
        indices[kept++] = indices[first];
      }
    }
    lists.offsets[row + 1] = kept;
  }
  lists.indices.resize(kept);
}

// Rows by their numbers of unknown columns. A row waits under each number that it has had, and only
// the latest holds. One that is not in the queue has none.
class RowQueue {
 public:
  explicit RowQueue(Index rows) : unknowns_(rows) {}

  void set(std::uint32_t row, std::size_t unknowns) {
    unknowns_[row] = unknowns;
    if (unknowns == 0) return;
    if (unknowns >= waiting_.size()) waiting_.resize(unknowns + 1);
    waiting_[unknowns].push_back(row);
    fewest_ = std::min(fewest_, unknowns);
  }

  // Takes an unknown from a row that is in the queue.
  bool loses_its_last(std::uint32_t row) {
    if (unknowns_[row] == 0) return false;
    set(row, unknowns_[row] - 1);
    return unknowns_[row] == 0;
  }

  std::optional<std::uint32_t> take_lightest() {
    for (; fewest_ < waiting_.size(); ++fewest_) {
      for (std::vector<std::uint32_t>& rows = waiting_[fewest_]; !rows.empty(); rows.pop_back()) {
        if (unknowns_[rows.back()] != fewest_) continue;
        unknowns_[rows.back()] = 0;
        return rows.back();
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::size_t> unknowns_;
  std::vector<std::vector<std::uint32_t>> waiting_;
  std::size_t fewest_ = 1;
};

int threads_for(Index tasks, int threads) {
  return static_cast<int>(std::clamp<Index>(tasks, 1, threads));
}

Words words_of(BitMatrix& x) {
  return packed(x.row(0), x.rows(), x.width());
}

ConstWords words_of(BitView x) {
  return {x.words, x.rows, x.width(), x.stride};
}

}  // namespace

RowLists RowLists::copy_of(const core::Lines& lines) {
  RowLists lists{lines.bound,
                 {lines.offsets, lines.offsets + lines.count + 1},
                 {lines.indices + lines.offsets[0], lines.indices + lines.entries()}};
  for (Index& offset : lists.offsets) offset -= lines.offsets[0];
  return lists;
}

std::optional<RowLists> RowLists::of(const Operand& a, double most, HostBudget& budget) {
  if (const auto* const bits = std::get_if<BitView>(&a)) return lists_of_bits(*bits, most, budget);
  const auto& pattern = std::get<SparsePattern>(a);
  const core::Lines lines = core::Lines::of(pattern);
  if (static_cast<double>(lines.entries()) > most) return std::nullopt;
  take_room(budget, a, static_cast<double>(lines.entries()));
  RowLists lists = pattern.layout == Layout::row_major
                       ? copy_of(lines)
                       : copy_of(core::Transposition(lines).lines());
  normalize(lists);
  return lists;
}

Shrunk::Shrunk(RowLists a) : a_(std::move(a)) {
  const core::Transposition transposition(core::Lines::of(a_.pattern()));
  std::vector<bool> is_row_taken(a_.rows());
  std::vector<bool> is_column_taken(a_.columns);
  take_light_columns(transposition.lines(), is_row_taken, is_column_taken);
  take_light_rows(transposition.lines(), is_row_taken, is_column_taken);
  for (Index column = 0; column < a_.columns; ++column) {
    if (!is_column_taken[column]) loose_columns_.push_back(column);
  }
  std::ranges::sort(core_columns_);
  drop_zero_rows();
}

void Shrunk::take_light_columns(const core::Lines& by_columns, std::vector<bool>& is_row_taken,
                                std::vector<bool>& is_column_taken) {
  const core::Lines by_rows = core::Lines::of(a_.pattern());
  std::vector<Index> weights(a_.columns);
  std::vector<std::uint32_t> singles;
  for (std::uint32_t column = 0; column < a_.columns; ++column) {
    weights[column] = by_columns.size(column);
    if (weights[column] == 1) singles.push_back(column);
  }
  for (std::size_t next = 0; next < singles.size(); ++next) {
    const std::uint32_t column = singles[next];
    if (weights[column] != 1) continue;
    const std::uint32_t row =
        *std::ranges::find_if(by_columns[column], [&](Index at) { return !is_row_taken[at]; });
    is_row_taken[row] = true;
    is_column_taken[column] = true;
    late_.push_back({row, column});
    for (const std::uint32_t other : by_rows[row]) {
      if (--weights[other] == 1) singles.push_back(other);
    }
  }
  std::ranges::reverse(late_);
}

void Shrunk::take_light_rows(const core::Lines& by_columns, const std::vector<bool>& is_row_taken,
                             std::vector<bool>& is_column_taken) {
  const core::Lines by_rows = core::Lines::of(a_.pattern());
  RowQueue queue(a_.rows());
  for (std::uint32_t row = 0; row < a_.rows(); ++row) {
    if (!is_row_taken[row]) queue.set(row, by_rows[row].size());
  }
  while (const std::optional<std::uint32_t> row = queue.take_lightest()) {
    bool has_pivot = false;
    for (const std::uint32_t column : by_rows[*row]) {
      if (is_column_taken[column]) continue;
      is_column_taken[column] = true;
      if (std::exchange(has_pivot, true)) {
        core_columns_.push_back(column);
      } else {
        early_.push_back({*row, column});
      }
      for (const std::uint32_t other : by_columns[column]) {
        if (queue.loses_its_last(other)) core_rows_.push_back(other);
      }
    }
  }
}

// A graph's incidence matrix leaves one for each component. They are told by their products with 64
// random vectors, and the answer's check would see a mistake.
void Shrunk::drop_zero_rows() {
  const RandomWords random(0x636f7265);
  std::vector<Word> x(a_.columns);
  for (const Index column : core_columns_) x[column] = random[column];
  std::vector<Word> residuals(core_rows());
  find_residuals(packed(residuals.data(), core_rows(), 1), packed(x.data(), a_.columns, 1), {});
  Index kept = 0;
  for (Index i = 0; i < core_rows(); ++i) {
    if (residuals[i] != 0) core_rows_[kept++] = core_rows_[i];
  }
  core_rows_.resize(kept);
}

// sum += A[row]·x, but for one column.
void Shrunk::add_row(Word* __restrict sum, Index row, ConstWords x, Index but) const {
  for (Index at = a_.offsets[row]; at < a_.offsets[row + 1]; ++at) {
    if (a_.indices[at] == but) continue;
    const Word* const term = &x(a_.indices[at], 0);
    for (Index word = 0; word < x.columns; ++word) sum[word] ^= term[word];
  }
}

void Shrunk::solve_for(const std::vector<Pivot>& pivots, Words x, ConstWords b) const {
  for (const auto [row, column] : pivots) {
    if (b.data != nullptr) std::copy_n(&b(row, 0), x.columns, &x(column, 0));
    add_row(&x(column, 0), row, x, column);
  }
}

// Solves for the early pivots, and adds what is then left of the core's equations.
void Shrunk::find_residuals(Words residuals, Words x, ConstWords b) const {
  solve_for(early_, x, b);
  for (Index i = 0; i < core_rows(); ++i) {
    if (b.data != nullptr) std::copy_n(&b(core_rows_[i], 0), x.columns, &residuals(i, 0));
    add_row(&residuals(i, 0), core_rows_[i], x, -1);
  }
}

BitMatrix Shrunk::core(int threads, const Progress& progress) const {
  constexpr Index kWordsAtOnce = 8;
  BitMatrix result(core_rows(), std::ssize(core_columns_));
  const Index tasks = core_rows() == 0 ? 0 : core::divide_up(result.width(), kWordsAtOnce);
  core::for_each_task(
      threads_for(tasks, threads), tasks, progress, [&](int /*thread*/, Index task) {
        const Range words = Range{task * kWordsAtOnce, result.width()}.head(kWordsAtOnce);
        const Range columns = Range{words.first * kWordBits, result.columns()}.head(512);
        BitMatrix units(a_.columns, columns.size());
        for (Index j = 0; j < columns.size(); ++j) units.flip(core_columns_[columns.first + j], j);
        find_residuals(words_of(result)({0, core_rows()}, words), words_of(units), {});
        return true;
      });
  return result;
}

BitMatrix Shrunk::core_sides(BitView b) const {
  BitMatrix sides(core_rows(), b.columns);
  BitMatrix x(a_.columns, b.columns);
  find_residuals(words_of(sides), words_of(x), words_of(b));
  return sides;
}

void Shrunk::substitute(BitMatrix& x, BitView b, int threads, const Progress& progress) const {
  constexpr Index kWordsAtOnce = 32;
  const Index tasks = core::divide_up(x.width(), kWordsAtOnce);
  core::for_each_task(
      threads_for(tasks, threads), tasks, progress, [&](int /*thread*/, Index task) {
        const Range words = Range{task * kWordsAtOnce, x.width()}.head(kWordsAtOnce);
        const ConstWords sides =
            b.words != nullptr ? words_of(b)({0, b.rows}, words) : ConstWords{};
        solve_for(early_, words_of(x)({0, x.rows()}, words), sides);
        solve_for(late_, words_of(x)({0, x.rows()}, words), sides);
        return true;
      });
}

}  // namespace pivotry::gf2::dense
