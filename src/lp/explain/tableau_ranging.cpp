#include "lp/explain/tableau_ranging.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lp/explain/refined_btran.hpp"
#include "lp/simplex/sparse/elimination.hpp"

namespace pivotry::lp::explain {
namespace {

// Whether room / rate may be below the step, for a rate up to this one.
bool may_shorten(const dd_real& step, const dd_real& room, double rate) {
  constexpr double kAboveRounding = 1 + 1e-14;
  return rate > 0 && to_double(room) < to_double(step) * rate * kAboveRounding;
}

// Whether limit() may narrow the leeway, for a rate from `least` to `most`.
bool may_limit(const Leeway& leeway, const Leeway& room, double least, double most) {
  return may_shorten(leeway.up, room.up, most) || may_shorten(leeway.down, room.down, most) ||
         may_shorten(leeway.up, room.down, -least) || may_shorten(leeway.down, room.up, -least);
}

// Keeps δ where δ·rate is within `room`.
void limit(Leeway& leeway, const Leeway& room, const dd_real& rate) {
  const auto shorten = [size = abs(rate)](dd_real& step, const dd_real& distance) {
    if (may_shorten(step, distance, to_double(size))) step = std::min(step, distance / size);
  };
  shorten(leeway.up, rate.is_negative() ? room.down : room.up);
  shorten(leeway.down, rate.is_negative() ? room.up : room.down);
}

class Tableau {
 public:
  Tableau(const Program& program, std::span<const Place> places, std::span<const int> basic,
          const sparse::Lu& lu)
      : program_(program),
        places_(places),
        basic_(basic),
        y_(program, basic, lu),
        movable_rows_(program.rows()),
        right_side_(program.rows()),
        dual_room_(program.variables()),
        prices_(program.variables()),
        priced_(program.variables()),
        found_{std::vector<Leeway>(program.columns()), std::vector<Leeway>(program.rows())} {
    for (int j = 0; j < program.variables(); ++j) {
      if (places[j] != Place::basic) add_nonbasic(j);
    }
  }

  std::optional<Leeways> range(const Progress& progress) {
    if (!find_reduced_costs()) return std::nullopt;
    for (int position = 0; position < program_.rows(); ++position) {
      if (progress && !progress(static_cast<double>(position) / program_.rows())) throw Cancelled();
      const Coefficient unit{position, 0, 1};
      if (!y_.solve({&unit, 1})) return std::nullopt;
      const int j = basic_[position];
      limit_activities(j);
      if (j < program_.columns()) limit_cost(found_.costs[j]);
    }
    return std::move(found_);
  }

 private:
  // An entry of −N·v, which B⁻¹ turns into the basic values.
  struct RightSide {
    dd_real value = 0.0;
    double error = 0;
  };
  // An entry of the tableau's row in double, and the sum of its terms' sizes.
  struct Price {
    double value = 0;
    double size = 0;
  };

  [[nodiscard]] bool is_movable(int j) const {
    return places_[j] != Place::basic && program_.lower[j] != program_.upper[j];
  }
  [[nodiscard]] double rounding_of_cost(int j) const {
    return rounding_of(program_.cost[j] * program_.objective_unit / program_.units[j]);
  }
  [[nodiscard]] double rounding_of_bound(int j, double bound) const {
    return rounding_of(bound * program_.units[j]);
  }

  void add_nonbasic(int j) {
    const double value = places_[j] == Place::at_lower   ? program_.lower[j]
                         : places_[j] == Place::at_upper ? program_.upper[j]
                                                         : 0;
    for_each_coefficient(program_, j, [&](const Coefficient& entry) {
      if (is_movable(j)) movable_rows_[entry.index].push_back({j, entry.rounding, entry.value});
      RightSide& side = right_side_[entry.index];
      side.value -= dd_real::mul(entry.value, value);
      side.error += std::abs(entry.value * value) * (entry.rounding + rounding_of_bound(j, value));
    });
  }

  // Entry j of [A −I]ᵀ·y.
  [[nodiscard]] BlurredSum price(int j) const {
    BlurredSum sum(y_.scale());
    for_each_coefficient(program_, j, [&](const Coefficient& entry) {
      sum.add(y_[entry.index], entry.value, std::abs(entry.value) * entry.rounding);
    });
    return sum;
  }

  // sign·sum, which is not negative at an optimum.
  dd_real room(const BlurredSum& sum, double sign) {
    const dd_real value = sum.value() * sign;
    found_.violation = std::max(found_.violation, -to_double(value) / (1 + sum.yardstick()));
    return std::max(value, dd_real(0.0));
  }

  // A nonbasic column's cost moves its own reduced cost alone.
  bool find_reduced_costs() {
    std::vector<Coefficient> costs;
    for (int position = 0; const int j : basic_) {
      if (program_.cost[j] != 0)
        costs.push_back({position, static_cast<float>(rounding_of_cost(j)), program_.cost[j]});
      ++position;
    }
    if (!y_.solve(costs)) return false;
    for (int j = 0; j < program_.variables(); ++j) {
      if (!is_movable(j)) continue;
      BlurredSum minus_reduced = price(j);
      minus_reduced.add_constant(-program_.cost[j], rounding_of_cost(j));
      if (places_[j] != Place::at_upper) dual_room_[j].down = room(minus_reduced, -1);
      if (places_[j] != Place::at_lower) dual_room_[j].up = room(minus_reduced, 1);
      if (j < program_.columns()) found_.costs[j] = dual_room_[j];
    }
    return true;
  }

  // For the basic variable j, whose row of B⁻¹ is y.
  void limit_activities(int j) {
    const double lower = program_.lower[j];
    const double upper = program_.upper[j];
    if (std::isinf(lower) && std::isinf(upper)) return;
    BlurredSum value(y_.scale());
    for (const int i : y_.support()) value.add(y_[i], right_side_[i].value, right_side_[i].error);
    const auto room_to = [&](double bound, double sign) {
      if (std::isinf(bound)) return dd_real(kInfinity);
      BlurredSum excess = value;
      excess.add_constant(-bound, rounding_of_bound(j, bound));
      return room(excess, sign);
    };
    const Leeway primal_room{room_to(lower, 1), room_to(upper, -1)};
    for (const int i : y_.support()) {
      const int logical = program_.columns() + i;
      if (places_[logical] != Place::basic)
        limit(found_.activities[i], primal_room, -price(logical).value());
    }
  }

  // Double prices the row, and only the entries that could narrow the range are summed with care.
  void limit_cost(Leeway& leeway) {
    // Of the terms' sizes: more than a sum in double can lose.
    constexpr double kPricingError = 1e-9;
    for (const int i : y_.support()) {
      const double y = to_double(y_[i].value);
      if (y == 0) continue;
      for (const Coefficient& entry : movable_rows_[i]) {
        prices_[entry.index].value += y * entry.value;
        prices_[entry.index].size += std::abs(y * entry.value);
        priced_.insert(entry.index);
      }
    }
    priced_.drain_up([&](int j) {
      const auto [alpha, size] = std::exchange(prices_[j], {});
      const double error = kPricingError * size;
      if (may_limit(leeway, dual_room_[j], -alpha - error, -alpha + error))
        limit(leeway, dual_room_[j], -price(j).value());
    });
  }

  const Program& program_;
  std::span<const Place> places_;
  std::span<const int> basic_;
  RefinedBtran y_;
  /// The rows of [A −I], in the nonbasic variables that are not fixed.
  std::vector<std::vector<Coefficient>> movable_rows_;
  std::vector<RightSide> right_side_;
  /// How far each reduced cost may fall and rise.
  std::vector<Leeway> dual_room_;
  /// Zero, and empty, between the rows.
  std::vector<Price> prices_;
  IndexSet priced_;
  Leeways found_;
};

}  // namespace

std::optional<Leeways> range_tableau(const Program& program, std::span<const Place> places,
                                     const sparse::RequireRoom& require_room,
                                     const Progress& progress) {
  std::vector<int> basic;
  for (int j = 0; j < program.variables(); ++j) {
    if (places[j] == Place::basic) basic.push_back(j);
  }
  sparse::Elimination elimination(program.matrix.view(), require_room);
  // Any pivot will do if the refinement converges.
  const sparse::Lu& lu =
      elimination.run(basic, {.smallest_pivot = std::numeric_limits<double>::min()});
  if (lu.pivots.size() < basic.size()) return std::nullopt;
  return Tableau(program, places, basic, lu).range(progress);
}

}  // namespace pivotry::lp::explain
