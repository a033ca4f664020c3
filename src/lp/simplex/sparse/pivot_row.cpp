#include "lp/simplex/sparse/pivot_row.hpp"

#include <cmath>
#include <utility>

namespace pivotry::lp::sparse {

PivotRow::PivotRow(const ColumnsView& a)
    : a_(a),
      variables_(a.rows + a.columns),
      rows_(a.rows + 1),
      entries_(a.entries()),
      place_of_(a.entries()),
      origin_of_(a.entries()),
      is_admitted_(a.columns, 1),
      sums_(variables_),
      listed_(variables_) {
  for (int j = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int i, double /*value*/) { ++rows_[i + 1].first; });
  }
  for (int i = 0; i < a.rows; ++i) rows_[i + 1].first += rows_[i].first;
  for (int j = 0, origin = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int i, double value) {
      const int place = rows_[i].first + rows_[i].admitted++;
      entries_[place] = {j, value};
      origin_of_[place] = origin;
      place_of_[origin++] = place;
    });
  }
}

void PivotRow::change_sides(int j) {
  is_admitted_[j] ^= 1;
  auto origin = static_cast<int>(a_.start(j));
  a_.for_each(j, [&](int i, double /*value*/) {
    Row& row = rows_[i];
    const int from = place_of_[origin++];
    const int to = row.first + (is_admitted_[j] != 0 ? row.admitted++ : --row.admitted);
    std::swap(entries_[from], entries_[to]);
    std::swap(origin_of_[from], origin_of_[to]);
    place_of_[origin_of_[from]] = from;
    place_of_[origin_of_[to]] = to;
  });
}

void PivotRow::clear() {
  if (std::exchange(sums_.is_dense, false)) std::ranges::fill(sums_.values, 0.0);
  for (const int j : listed_) sums_.values[j] = 0;
  listed_.clear();
}

void PivotRow::price(const State& state, std::span<const Entry> weights) {
  clear();
  const auto admitted = [&](int i) {
    return std::span(entries_.data() + rows_[i].first, rows_[i].admitted);
  };
  Index work = 0;
  for (const Entry weight : weights) work += rows_[weight.index].admitted + 1;
  // A vectorised pass takes about ten entries in the time that a list takes one.
  sums_.is_dense = 10 * work > variables_;
  work_ += work + 4 * std::ssize(weights) + std::min<Index>(variables_ / 2, 5 * work);

  double* const sums = sums_.values.data();
  for (std::size_t at = 0; at < weights.size(); ++at) {
    // In a large model a row's entries, and the sums that they add to, are far apart in memory.
    if (constexpr std::size_t kAhead = 5;
        variables_ > kCachedSums && at + kAhead < weights.size()) {
      __builtin_prefetch(entries_.data() + rows_[weights[at + kAhead].index].first);
      for (const PackedEntry& entry :
           admitted(weights[at + 2].index)
               .first(std::min(rows_[weights[at + 2].index].admitted, 16)))
        __builtin_prefetch(sums + entry.index);
    }
    const auto [i, weight] = weights[at];
    const int logical = a_.columns + i;
    sums[logical] = -weight * int{state.place[logical] != Place::basic};
    if (sums_.is_dense) {
      for (const auto& [j, value] : admitted(i)) sums[j] += weight * value;
    } else {
      for (const auto& [j, value] : admitted(i)) sums_.add(j, weight * value);
      sums_.mark(logical);
    }
  }
  if (sums_.is_dense) return;
  listed_.refill([&](auto offer) {
    sums_.for_each(variables_, [&](int j, double sum) { offer(j, sum != 0); });
  });
  sums_.unmark(variables_);
}

void PivotRow::subtract_from(double* reduced, double step) const {
  if (sums_.is_dense) kernels_.subtract(reduced, step, sums_.values.data(), variables_);
  for (const int j : listed_) reduced[j] -= step * sums_.values[j];
}

}  // namespace pivotry::lp::sparse
