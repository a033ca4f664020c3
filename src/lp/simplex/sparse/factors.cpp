#include "lp/simplex/sparse/factors.hpp"

#include <algorithm>
#include <cmath>

namespace pivotry::lp::sparse {
namespace {

// The iterations take a smaller entry for the rounding error of a zero.
constexpr double kDropped = 1e-14;

// Factoring takes a pass over the rows however sparse the basis is.
int most_updates(int rows) {
  return std::max(std::min(1000, 64 + rows), rows / 8);
}

}  // namespace

Factors::Factors(const ColumnsView& a, const RequireRoom& require_room)
    : a_(a),
      capacity_(a.rows + most_updates(a.rows)),
      elimination_(a, require_room),
      slots_(capacity_),
      row_at_(capacity_),
      slot_of_row_(a.rows),
      slot_of_position_(a.rows),
      single_(capacity_),
      pair_(capacity_),
      row_weights_(capacity_),
      spike_(capacity_) {}

bool Factors::factor(std::span<const int> basic) {
  const Lu& lu = elimination_.run(basic, {});
  if (std::ssize(lu.pivots) < a_.rows) return false;
  size_ = a_.rows;
  retired_.clear();
  for (int slot = 0; const auto& [row, position, pivot] : lu.pivots) {
    slots_[slot] = {position, 1 / pivot};
    row_at_[slot] = row;
    slot_of_row_[row] = slot_of_position_[position] = slot++;
  }
  lower_.assign(size_, capacity_, [&](auto link) {
    for (const auto& [row, position, value] : lu.lower) {
      link(slot_of_position_[position], slot_of_row_[row], value);
    }
  });
  upper_.assign(size_, capacity_, [&](auto link) {
    for (const auto& [row, position, value] : lu.upper) {
      const int slot = slot_of_position_[position];
      link(slot_of_row_[row], slot, value * slots_[slot].scale);
    }
  });
  factoring_work_ = 2 * lu.work + 20 * (size_ + std::ssize(lu.lower) + std::ssize(lu.upper));
  work_ += factoring_work_ / 2;
  return true;
}

template <class T>
void Factors::add_column(int j, T factor, MarkedVector<T>& x) const {
  if (j >= a_.columns) {
    x.add(slot_of_row_[j - a_.columns], -factor);
  } else {
    a_.for_each(j, [&](int row, double value) { x.add(slot_of_row_[row], value * factor); });
  }
}

void Factors::forget_retired(MarkedVector<double>& x) const {
  for (const int slot : retired_) x.values[slot] = 0;
}

void Factors::ftran(std::span<double> v) {
  for (int slot = 0; slot < a_.rows; ++slot) single_.values[slot] = v[row_at_[slot]];
  single_.is_dense = true;
  lower_.solve_up(single_, 0);
  upper_.solve_down(single_, 0);
  // A position's later slot overwrites its retired ones.
  single_.drain(size_, [&](int slot, double value) {
    v[slots_[slot].position] = value * slots_[slot].scale;
  });
}

void Factors::btran(std::span<double> v) {
  for (int slot = 0; slot < size_; ++slot) {
    single_.values[slot] = v[slots_[slot].position] * slots_[slot].scale;
  }
  single_.is_dense = true;
  upper_.solve_up(single_, 0);
  forget_retired(single_);
  lower_.solve_down(single_, 0);
  single_.drain(size_, [&](int slot, double value) {
    if (slot < a_.rows) v[row_at_[slot]] = value;
  });
}

// Finds z, and leaves D⁻¹·z for the rest of the solve.
void Factors::weigh_rows(int position) {
  leaving_slot_ = slot_of_position_[position];
  single_.add(leaving_slot_, 1);
  upper_.solve_up(single_, kDropped);
  const double scale = slots_[leaving_slot_].scale;
  row_weights_.refill([&](auto offer) {
    single_.for_each(size_, [&](int slot, double& value) {
      const bool counts = (int{std::abs(value) > kDropped} & int{slots_[slot].scale != 0}) != 0;
      offer({slot, value}, counts);
      value = value * scale * counts;
    });
  });
}

template <class T>
void Factors::find_spike(MarkedVector<T>& x) {
  lower_.solve_up(x, kDropped);
  spike_.refill([&](auto offer) {
    x.for_each(size_, [&](int slot, T values) {
      const double value = first_of(values);
      offer({slot, value}, (int{std::abs(value) > kDropped} & int{slots_[slot].scale != 0}) != 0);
    });
  });
}

void Factors::prepare_leaving(int position) {
  weigh_rows(position);
  single_.drain(size_, [](int, double) {});
}

void Factors::prepare_entering(int j) {
  add_column(j, 1.0, single_);
  find_spike(single_);
  single_.drain(size_, [](int, double) {});
}

void Factors::btran_row(int position, Shortlist<Entry>& row) {
  weigh_rows(position);
  lower_.solve_down(single_, kDropped);
  row.refill([&](auto offer) {
    single_.drain(size_, [&](int slot, double value) {
      offer({row_at_[slot], value}, (int{std::abs(value) > kDropped} & int{slot < a_.rows}) != 0);
    });
  });
}

template <class T>
void Factors::finish_column(MarkedVector<T>& x, Shortlist<ColumnEntry>& column) {
  find_spike(x);
  upper_.solve_down(x, kDropped);

  column.refill([&](auto offer) {
    x.drain(size_, [&](int slot, T values) {
      values *= slots_[slot].scale;
      offer({slots_[slot].position, first_of(values), second_of(values)},
            std::abs(first_of(values)) > kDropped);
    });
  });
}

void Factors::ftran_column(int j, std::span<const Entry> row, Shortlist<ColumnEntry>& column) {
  if (row.empty()) {
    add_column(j, 1.0, single_);
    finish_column(single_, column);
    return;
  }
  add_column(j, Pair{1, 0}, pair_);
  for (const auto [i, value] : row) pair_.add(slot_of_row_[i], Pair{0, value});
  finish_column(pair_, column);
}

void Factors::ftran_sum(std::span<const Entry> terms, Shortlist<Entry>& sum) {
  for (const auto [j, factor] : terms) add_column(j, factor, single_);
  lower_.solve_up(single_, kDropped);
  upper_.solve_down(single_, kDropped);
  sum.refill([&](auto offer) {
    single_.drain(size_, [&](int slot, double value) {
      value *= slots_[slot].scale;
      offer({slots_[slot].position, value}, std::abs(value) > kDropped);
    });
  });
}

// z·s. Both lists are in the order of the slots.
double Factors::new_pivot() {
  for (const auto [slot, value] : spike_) single_.values[slot] = value;
  double sum = 0;
  for (const auto [slot, weight] : row_weights_) sum += weight * single_.values[slot];
  for (const Entry entry : spike_) single_.values[entry.index] = 0;
  return sum;
}

bool Factors::update(double pivot) {
  // If a solve's time grows evenly, the mean is least when the borders have cost as much as the
  // factors did.
  const Index border_work = lower_.border_work() + upper_.border_work();
  if (size_ == capacity_ || border_work > factoring_work_) return false;

  // The determinant changes by the factor `pivot`, which tests the update.
  Slot& leaving = slots_[leaving_slot_];
  const double diagonal = new_pivot();
  if (!(std::abs(diagonal * leaving.scale - pivot) <= 1e-8 * std::abs(pivot))) return false;

  lower_.border(row_weights_, -1);
  upper_.border(spike_, 1 / diagonal);
  upper_.retire(leaving_slot_);
  retired_.push_back(leaving_slot_);
  slots_[size_] = {leaving.position, 1 / diagonal};
  slot_of_position_[leaving.position] = size_++;
  leaving.scale = 0;
  return true;
}

}  // namespace pivotry::lp::sparse
