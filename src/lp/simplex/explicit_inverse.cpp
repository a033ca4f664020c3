#include "lp/simplex/explicit_inverse.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pivotry/dense.hpp"

namespace pivotry::lp {

Index ExplicitInverse::stride_for(const Program& program) {
  const Index stride = core::round_up(std::min(program.rows(), program.columns()) + 1, 16);
  return stride % 128 == 0 ? stride + 16 : stride;  // Or the rows would share a few cache sets.
}

ExplicitInverse::ExplicitInverse(Context& context, const Program& program, double other_bytes)
    : backend_(core::Backend::of(context)),
      program_(program),
      permutation_(2 * std::size_t{1} * program.rows()),
      slots_{permutation_.data(), permutation_.data() + program.rows(), 0},
      context_(context) {
  const Index m = program.rows();
  const Index stride = stride_for(program);
  const Index copies = program.matrix.view().dense() ? program.columns() : 0;
  // Inverting takes the inactive rows of the basic columns, and a panel.
  const Index half = std::min<Index>(m / 2, program.columns());
  const auto scratch = static_cast<double>(half) * static_cast<double>(m - half) +
                       static_cast<double>(std::min<Index>(stride, 1024) * stride);
  const double entries =
      static_cast<double>(m + copies + kSpareCopies) * static_cast<double>(stride) + scratch;
  backend_.require_memory(
      fmt::format("solving a linear program of {} rows and {} columns", m, program.columns()),
      (entries + 4 * static_cast<double>(m)) * sizeof(double) + other_bytes);

  entries_ = core::Buffer<double>(backend_, (m + copies + kSpareCopies) * stride);
  weights_ = core::Buffer<double>(backend_, m);
  inverse_ = {entries_.data(), m, stride, stride};
  active_columns_ = {entries_.data() + m * stride, copies, stride, stride};
}

// The basic columns come first. Each basic logical takes the position that equals its row's slot.
void ExplicitInverse::assign_positions(const State& state) {
  const int n = program_.columns();
  slots_.active = 0;
  for (int j = 0; j < n; ++j) {
    if (state.place[j] == Place::basic) state.basic[slots_.active++] = j;
  }
  int next_active = 0;
  int next_inactive = slots_.active;
  for (int row = 0; row < state.rows; ++row) {
    const bool is_basic = state.place[n + row] == Place::basic;
    const int slot = is_basic ? next_inactive++ : next_active++;
    slots_.row_at[slot] = row;
    slots_.slot_of[row] = slot;
    if (is_basic) state.basic[slot] = n + row;
  }
}

// With the active rows first, B = [K 0; C −I] and B⁻¹ = [K⁻¹ 0; C·K⁻¹ −I].
bool ExplicitInverse::invert(const State& state) {
  assign_positions(state);
  const Index k = slots_.active;
  const Index m = state.rows;
  const core::Buffer<double> scratch(backend_, (m - k) * k);
  const core::Block<double> inactive{scratch.data(), m - k, k, k};
  gather(state, inactive);
  if (k > 0) {
    // The iterations measure the inverse's error themselves.
    const MatrixView<double> kernel(inverse_.data, k, k, Layout::row_major, backend_.memory(),
                                    inverse_.stride);
    if (pivotry::invert(context_, kernel, {.check = false}).status != Status::ok) return false;
    if (k < m) multiply_add(inactive, inverse_({0, k}, {0, k}), inverse_({k, m}, {0, k}));
  }
  weigh_rows();
  return true;
}

core::Block<const double> ExplicitInverse::stored() const {
  return inverse_({0, inverse_.rows}, {0, slots_.active});
}

void ExplicitInverse::ftran(const State& state, std::span<double> v) {
  const int n = program_.columns();
  const Index k = slots_.active;
  const Index m = state.rows;
  // The result, which starts as the logicals' part, and then the operand.
  std::vector<double> both(m + k);
  for (Index i = 0; i < m; ++i) both[i] = state.basic[i] < n ? 0 : -v[state.basic[i] - n];
  for (Index slot = 0; slot < k; ++slot) both[m + slot] = v[slots_.row_at[slot]];
  if (k > 0) {
    const core::Buffer<double> staged(backend_, both);
    multiply_add(stored(), {staged.data() + m, k, 1, 1}, {staged.data(), m, 1, 1});
    both = staged.to_host();
  }
  std::copy_n(both.begin(), m, v.begin());
}

void ExplicitInverse::btran(const State& state, std::span<double> v) {
  const int n = program_.columns();
  const Index k = slots_.active;
  const Index m = state.rows;
  // The operand, and then the active part of the result.
  std::vector<double> both(v.begin(), v.end());
  both.resize(m + k);
  if (k > 0) {
    const core::Buffer<double> staged(backend_, both);
    multiply_add({staged.data(), 1, m, m}, stored(), {staged.data() + m, 1, k, k});
    both = staged.to_host();
  }
  for (Index slot = 0; slot < k; ++slot) v[slots_.row_at[slot]] = both[m + slot];
  for (Index i = 0; i < m; ++i) {
    if (state.basic[i] >= n) v[state.basic[i] - n] = -both[i];
  }
}

}  // namespace pivotry::lp
