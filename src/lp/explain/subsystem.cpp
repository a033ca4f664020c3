#include "lp/explain/subsystem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/model/columns.hpp"
#include "lp/model/validated_model.hpp"

namespace pivotry::lp::explain {
namespace {

constexpr std::array kNoBound = {-kInfinity, kInfinity};

}  // namespace

Subsystem::Subsystem(Context& context, const Model& model) : epsilons_(model.epsilons) {
  core::Backend& backend = core::Backend::of(context);
  backend.run([&] {
    const ValidatedModel validated(backend, model);
    const Model& full = validated.model();
    const Columns matrix(full);
    core::require_host_memory(backend, "explaining an infeasible linear program",
                              36 * static_cast<double>(matrix.view().entries()));
    all_columns_ = validated.columns();
    for (Index j = 0; j < all_columns_; ++j) {
      matrix.view().for_each(j, [&](int row, double value) {
        if (value == 0) return;
        indices_.push_back(row);
        values_.push_back(value);
      });
      offsets_.push_back(std::ssize(values_));
    }
    auto& [lower, upper] = bounds_;
    lower.assign(full.column_lower.begin(), full.column_lower.end());
    lower.insert(lower.end(), full.row_lower.begin(), full.row_lower.end());
    upper.assign(full.column_upper.begin(), full.column_upper.end());
    upper.insert(upper.end(), full.row_upper.begin(), full.row_upper.end());
  });
  zero_costs_.resize(all_columns_);
  origins_.resize(bounds_[0].size());
  std::iota(origins_.begin(), origins_.end(), 0);
}

Model Subsystem::model() const {
  const std::span<const double> lower = bounds_[0];
  const std::span<const double> upper = bounds_[1];
  return {
      .matrix = SparseView{{rows(), columns(), offsets_, indices_, Layout::column_major}, values_},
      .costs = zero_costs_,
      .row_lower = lower.last(rows()),
      .row_upper = upper.last(rows()),
      .column_lower = lower.first(columns()),
      .column_upper = upper.first(columns()),
      .epsilons = epsilons_};
}

std::vector<Index> Subsystem::members() const {
  std::vector<Index> members;
  for (Index member = 0; member < 2 * std::ssize(origins_); ++member) {
    if (std::isfinite(bounds_[member % 2][member / 2])) members.push_back(member);
  }
  return members;
}

Inequality Subsystem::describe(Index member, double weight) const {
  const Index variable = origins_[member / 2];
  const bool is_row = variable >= all_columns_;
  return {.kind = is_row ? Inequality::Kind::row : Inequality::Kind::column,
          .index = is_row ? variable - all_columns_ : variable,
          .side = member % 2 == 0 ? Inequality::Side::lower : Inequality::Side::upper,
          .bound = bounds_[member % 2][member / 2],
          .weight = weight};
}

double Subsystem::relax(Index member) {
  return std::exchange(bounds_[member % 2][member / 2], kNoBound[member % 2]);
}

// The multipliers are y for the rows and −Aᵀ·y for the columns. A positive one uses a lower bound.
std::vector<double> Subsystem::weights(std::span<const double> farkas) const {
  // In epsilons of its terms: an entry of Aᵀ·y that the rounding of A and of y explains.
  constexpr double kCancelled = 8;
  if (std::ranges::all_of(farkas, [](double y) { return y == 0; })) return weights_of_crossing();
  std::vector<double> weights(2 * origins_.size());
  const auto use = [&](Index variable, double multiplier) {
    const Index side = multiplier > 0 ? 0 : 1;
    if (std::isfinite(bounds_[side][variable])) weights[2 * variable + side] = std::abs(multiplier);
  };
  std::vector<double> row_sizes(rows());
  for (Index j = 0; j < columns(); ++j) {
    long double sum = 0;
    double size = 0;
    for (Index at = offsets_[j]; at < offsets_[j + 1]; ++at) {
      const Index i = indices_[at];
      sum += static_cast<long double>(farkas[i]) * values_[at];
      size += std::abs(farkas[i] * values_[at]);
      row_sizes[i] = std::max(row_sizes[i], std::abs(values_[at]));
    }
    if (std::abs(sum) > kCancelled * epsilons_.matrix * size) use(j, -static_cast<double>(sum));
  }
  for (Index i = 0; i < rows(); ++i)
    use(columns() + i, farkas[i] * (row_sizes[i] == 0 ? 1 : row_sizes[i]));
  if (const double largest = std::ranges::max(weights); largest > 0) {
    for (double& weight : weights) weight /= largest;
  }
  return weights;
}

std::vector<double> Subsystem::weights_of_crossing() const {
  std::vector<double> weights(2 * origins_.size());
  std::vector<double> crossings(origins_.size());
  std::ranges::transform(bounds_[0], bounds_[1], crossings.begin(), std::minus());
  const auto widest = std::ranges::max_element(crossings);
  if (widest != crossings.end() && *widest > 0)
    std::fill_n(weights.begin() + 2 * (widest - crossings.begin()), 2, 1);
  return weights;
}

std::vector<bool> Subsystem::variables_needed_by(std::span<const Index> members) const {
  std::vector<bool> is_needed(origins_.size());
  for (const Index member : members) is_needed[member / 2] = true;
  for (Index j = 0; j < columns(); ++j) {
    for (Index at = offsets_[j]; at < offsets_[j + 1] && !is_needed[j]; ++at)
      is_needed[j] = is_needed[columns() + indices_[at]];
  }
  return is_needed;
}

Subsystem Subsystem::restricted_to(std::span<const Index> members, Basis& basis) const {
  const std::vector<bool> is_needed = variables_needed_by(members);
  Subsystem part;
  part.all_columns_ = all_columns_;
  part.epsilons_ = epsilons_;
  const Basis old = std::exchange(basis, {});
  std::vector<Index> numbers(origins_.size());
  for (Index j = 0; j < std::ssize(origins_); ++j) {
    if (!is_needed[j]) continue;
    numbers[j] = std::ssize(part.origins_);
    part.origins_.push_back(origins_[j]);
    if (is_empty(old)) continue;
    if (j < columns()) basis.columns.push_back(old.columns[j]);
    if (j >= columns()) basis.rows.push_back(old.rows[j - columns()]);
  }
  for (const Index side : {0, 1}) part.bounds_[side].assign(part.origins_.size(), kNoBound[side]);
  for (const Index member : members)
    part.bounds_[member % 2][numbers[member / 2]] = bounds_[member % 2][member / 2];

  const Index kept_columns = std::count(is_needed.begin(), is_needed.begin() + columns(), true);
  part.zero_costs_.resize(kept_columns);
  for (Index j = 0; j < columns(); ++j) {
    if (!is_needed[j]) continue;
    for (Index at = offsets_[j]; at < offsets_[j + 1]; ++at) {
      const Index row = columns() + indices_[at];
      if (!is_needed[row]) continue;
      part.indices_.push_back(static_cast<std::uint32_t>(numbers[row] - kept_columns));
      part.values_.push_back(values_[at]);
    }
    part.offsets_.push_back(std::ssize(part.values_));
  }
  return part;
}

}  // namespace pivotry::lp::explain
