#include "gf2/matrix/prepared.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "core/pattern.hpp"

namespace pivotry::gf2 {
namespace {

struct Heavy {
  std::vector<std::uint32_t> rows;
  Index entries = 0;
};

Heavy heavy_rows(const core::Lines& rows, const Packing& packing) {
  std::vector<std::uint32_t> order(rows.count);
  std::iota(order.begin(), order.end(), 0);
  const Index most = std::min(rows.count, packing.dense_rows);
  std::ranges::partial_sort(order, order.begin() + most, std::greater(),
                            [&](std::uint32_t row) { return rows.size(row); });

  const double least = packing.dense_density * kWordBits * static_cast<double>(rows.bound);
  Heavy heavy;
  for (Index first = 0; first < most; first += kWordBits) {
    const std::span group(order.data() + first, std::min<Index>(kWordBits, most - first));
    Index entries = 0;
    for (const std::uint32_t row : group) entries += rows.size(row);
    if (entries == 0 || static_cast<double>(entries) < least) break;
    heavy.rows.insert(heavy.rows.end(), group.begin(), group.end());
    heavy.entries += entries;
  }
  return heavy.entries >= packing.dense_entries ? heavy : Heavy{};
}

// `marks` hold one more than the bit of each dense row.
std::vector<Word> pack_dense(const core::Lines& columns, std::span<const std::uint16_t> marks,
                             Index words) {
  std::vector<Word> dense(columns.count * words);
  core::for_each_part(columns.count, 4096, columns.entries(), [&](core::Range part) {
    for (Index column = part.first; column < part.last; ++column) {
      for (const std::uint32_t row : columns[column]) {
        const int bit = marks[row] - 1;
        if (bit >= 0) dense[column * words + bit / kWordBits] ^= Word{1} << bit % kWordBits;
      }
    }
  });
  return dense;
}

}  // namespace

std::unique_ptr<Steps> make_steps(core::Backend& backend) {
  return core::dispatch(backend, make_cpu_steps, [](auto& gpu) { return make_cuda_steps(gpu); });
}

Prepared::Prepared(core::Backend& backend, const SparsePattern& pattern, const Purpose& purpose,
                   const Tuning& tuning)
    : device_(backend.device()), rows_(pattern.rows), columns_(pattern.columns) {
  const core::Lines given = core::Lines::of(pattern);
  Packing packing = make_steps(backend)->packing(given, purpose.words);
  if (tuning.repack) tuning.repack(packing);

  const core::Transposition other(given);
  const core::Lines rows = pattern.layout == Layout::row_major ? given : other.lines();
  const core::Lines columns = pattern.layout == Layout::row_major ? other.lines() : given;
  const Heavy heavy = heavy_rows(rows, packing);
  dense_count_ = std::ssize(heavy.rows);
  const Index dense_words = core::divide_up(dense_count_, kWordBits);

  const Index light_entries = given.entries() - heavy.entries;
  backend.require_memory(
      fmt::format("a {} by {} matrix over GF(2)", rows_, columns_),
      slices_bytes(rows, light_entries, packing.slicing) +
          (purpose.transposed_too ? slices_bytes(columns, light_entries, packing.slicing) : 0) +
          8 * static_cast<double>(columns_ * dense_words) + purpose.spare_bytes);

  std::vector<std::uint16_t> marks;
  if (dense_count_ > 0) {
    marks.resize(rows_);
    for (Index bit = 0; bit < dense_count_; ++bit) {
      marks[heavy.rows[bit]] = static_cast<std::uint16_t>(bit + 1);
    }
    dense_rows_ = {backend, heavy.rows};
    dense_ = {backend, pack_dense(columns, marks, dense_words)};
  }
  by_rows_ = make_slices(backend, rows, {.lines = marks}, packing.slicing);
  if (purpose.transposed_too)
    by_columns_ = make_slices(backend, columns, {.indices = marks}, packing.slicing);
}

ConstWords Prepared::dense() const {
  return packed<const Word>(dense_.data(), columns_, core::divide_up(dense_count_, kWordBits));
}

void Prepared::multiply(Steps& steps, ConstWords x, Words y) const {
  steps.clear(y);
  if (dense_count_ > 0) steps.add_inner(dense(), x, {y, dense_count_, dense_rows_.data()});
  steps.add_gathered(by_rows_, x, y);
}

void Prepared::multiply_transposed(Steps& steps, ConstWords x, Words y) const {
  if (dense_count_ > 0) {
    steps.combine(y, nullptr, {dense(), {x, dense_count_, dense_rows_.data()}}, {});
  } else {
    steps.clear(y);
  }
  steps.add_gathered(by_columns_, x, y);
}

}  // namespace pivotry::gf2
