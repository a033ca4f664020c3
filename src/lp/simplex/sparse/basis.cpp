#include "lp/simplex/sparse/basis.hpp"

#include <algorithm>

namespace pivotry::lp::sparse {

Basis::Basis(const ColumnsView& a, const RequireRoom& require_room)
    : a_(a),
      factors_(a, require_room),
      weights_(a.rows, 1),
      inverse_row_(a.rows),
      row_(a),
      column_(a.rows),
      flipped_(a.rows) {}

// A variable that was basic keeps its weight. Any other starts with 1, which is exact for a basis
// of logicals, and is otherwise put right when it is first chosen to leave.
bool Basis::invert(const State& state) {
  std::vector<double> weight_of(state.variables, 1);
  for (int i = 0; i < state.rows; ++i) weight_of[state.basic[i]] = weights_[i];
  for (int j = 0, i = 0; j < state.variables; ++j) {
    if (state.place[j] != Place::basic) continue;
    weights_[i] = std::isfinite(weight_of[j]) ? weight_of[j] : 1;
    state.basic[i++] = j;
  }
  is_singular_ = !factors_.factor({state.basic, state.basic + state.rows});
  return !is_singular_;
}

void Basis::begin_run(const State& state) {
  measured_ = -1;
  for (int j = 0; j < a_.columns; ++j) {
    row_.admit(j,
               (int{state.place[j] != Place::basic} & int{state.lower[j] != state.upper[j]}) != 0);
  }
}

double Basis::measure_weight(int position) {
  if (std::exchange(measured_, position) != position) {
    factors_.btran_row(position, inverse_row_);
    double sum = 0;
    for (const Entry entry : inverse_row_) sum += entry.value * entry.value;
    weights_[position] = sum;
  }
  return weights_[position];
}

void Basis::price(const State& state) {
  row_.price(state, inverse_row_);
}

void Basis::ftran_column(int j, bool with_tau) {
  factors_.ftran_column(j, with_tau ? inverse_row_ : std::span<const Entry>(), column_);
}

const Shortlist<Entry>& Basis::ftran_flips(std::span<const Entry> flips) {
  factors_.ftran_sum(flips, flipped_);
  return flipped_;
}

double Basis::column_entry(int position) const {
  const ColumnEntry* const found = std::ranges::find(column_, position, &ColumnEntry::position);
  return found == column_.end() ? 0 : found->alpha;
}

void Basis::update(const State& state, const Swap& swap) {
  measured_ = -1;
  row_.admit(swap.entering, false);
  row_.admit(swap.leaving, state.lower[swap.leaving] != state.upper[swap.leaving]);
  if (factors_.update(swap.pivot)) return;
  is_singular_ = !factors_.factor({state.basic, state.basic + state.rows});
}

}  // namespace pivotry::lp::sparse
