#include "lp/sparse/pricing.hpp"

#include <cmath>
#include <utility>

#include "lp/sparse/knob.hpp"

namespace pivotry::lp::sparse {
const double kPriceSwitch = knob("PRICE", 0.5);

Pricing::Pricing(const ColumnsView& a)
    : a_(a),
      rows_(a.rows + 1),
      entries_(a.entries()),
      place_of_(a.entries()),
      origin_of_(a.entries()),
      is_admitted_(a.columns, 1),
      sums_(a.columns) {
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

void Pricing::change_sides(int j) {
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

void Pricing::price(const State& state, std::span<const Entry> weights, Shortlist<Entry>& row) {
  constexpr double kNegligible = 1e-14;
  const auto admitted = [&](int i) {
    return std::span(entries_.data() + rows_[i].first, rows_[i].admitted);
  };
  Index work = 0;
  for (const Entry weight : weights) work += rows_[weight.index].admitted;
  sums_.is_dense = static_cast<double>(work) > kPriceSwitch * a_.columns;

  double* const sums = sums_.values.data();
  for (const auto [i, weight] : weights) {
    if (sums_.is_dense) {
      for (const Entry& entry : admitted(i)) sums[entry.index] += weight * entry.value;
    } else {
      for (const Entry& entry : admitted(i)) sums_.add(entry.index, weight * entry.value);
    }
  }
  row.refill([&](auto offer) {
    sums_.drain(a_.columns,
                [&](int j, double sum) { offer({j, sum}, std::abs(sum) > kNegligible); });
    for (const auto [i, weight] : weights) {
      offer({a_.columns + i, -weight}, state.place[a_.columns + i] != Place::basic);
    }
  });
}

}  // namespace pivotry::lp::sparse
