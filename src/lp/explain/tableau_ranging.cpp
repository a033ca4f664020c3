#include "lp/explain/tableau_ranging.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <limits>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/explain/big_btran.hpp"
#include "lp/explain/modular_btran.hpp"
#include "lp/explain/refined_btran.hpp"
#include "lp/simplex/sparse/elimination.hpp"

namespace pivotry::lp::explain {
namespace {

// In operations on the narrowest BigFloats, for all precisions together.
constexpr double kMostWork = 1e9;

// What a row of the tableau is charged for each entry of [A −I], beside its solves.
constexpr double kOperationsOnEntry = 4;

struct OutOfWork : std::exception {};

template <class Btran>
class Tableau {
 public:
  Tableau(const Program& program, std::span<const Place> places, std::span<const int> basic,
          ModularBtran& residues, Btran btran)
      : program_(program),
        places_(places),
        basic_(basic),
        residues_(residues),
        btran_(std::move(btran)),
        y_(program.rows()),
        movable_rows_(program.rows()),
        right_side_(program.rows()),
        dual_room_(program.variables()),
        prices_(program.variables()),
        priced_(program.variables()) {
    for (int j = 0; j < program.variables(); ++j) {
      if (places[j] != Place::basic) add_nonbasic(j);
      (j < program.columns() ? found_.costs : found_.activities).push_back({own(j) * unit(j)});
    }
  }

  /// Calls on_row(position) before each row.
  TableauRanges range(const std::function<void(int)>& on_row) {
    find_reduced_costs();
    for (int position = 0; position < program_.rows(); ++position) {
      on_row(position);
      const Coefficient one{position, 0, 1};
      solve({&one, 1});
      const int j = basic_[position];
      limit_activities(j);
      if (j < program_.columns()) limit_cost(j);
    }
    return std::move(found_);
  }

 private:
  using Real = Btran::Real;
  using Magnitude = Size<Real>;
  using Number = Blurred<Real>;

  // How far a reduced cost or a basic value may fall and rise, if there is a limit.
  struct Room {
    std::optional<Number> down;
    std::optional<Number> up;
  };
  // A rough entry of the tableau's row.
  struct Price {
    Magnitude value = 0.0;
    Magnitude error = 0.0;
  };

  static Magnitude rough(const Real& a) { return is_negative(a) ? -size_of(a) : size_of(a); }

  // The number that is ranged, which is a column's cost or a row's activity, and its unit.
  [[nodiscard]] double own(int j) const {
    return j < program_.columns() ? program_.cost[j] : nonbasic_value(j);
  }
  [[nodiscard]] double unit(int j) const {
    return j < program_.columns() ? std::abs(program_.objective_unit) / program_.units[j]
                                  : program_.units[j];
  }
  [[nodiscard]] Range& range_of(int j) {
    return j < program_.columns() ? found_.costs[j] : found_.activities[j - program_.columns()];
  }
  [[nodiscard]] double nonbasic_value(int j) const {
    if (places_[j] == Place::at_lower) return program_.lower[j];
    return places_[j] == Place::at_upper ? program_.upper[j] : 0;
  }
  [[nodiscard]] bool is_movable(int j) const {
    return places_[j] != Place::basic && program_.lower[j] != program_.upper[j];
  }
  [[nodiscard]] double rounding_of_own(int j) const { return rounding_of(own(j) * unit(j)); }
  [[nodiscard]] Number bound_of(int j, double bound) const {
    return Number::given(bound, rounding_of(bound * program_.units[j]));
  }

  void add_nonbasic(int j) {
    const Number value = bound_of(j, nonbasic_value(j));
    for_each_coefficient(program_, j, [&](const Coefficient& entry) {
      if (is_movable(j)) movable_rows_[entry.index].push_back({j, entry.rounding, entry.value});
      if (!is_zero(value.value)) right_side_[entry.index].add(value, -entry.value, entry.rounding);
    });
  }

  void solve(std::span<const Coefficient> targets) {
    for (const auto& entry : support_) y_[entry.index] = {};
    btran_.solve(targets);
    support_ = residues_.solve(targets);
    for (const auto& [row, residue] : support_) {
      y_[row] = btran_[row];
      y_[row].residue = residue;
      if (is_zero(y_[row].value) && is_zero(y_[row].error)) throw OutOfBits();
    }
  }

  // Σ yᵢ·aᵢ. The yardstick is what it would be if each yᵢ were the largest, and nothing cancelled.
  struct Sum {
    Number number = {};
    Magnitude yardstick = 0.0;

    // In an ill-conditioned basis rounding could explain anything, so there the data count as
    // given.
    [[nodiscard]] Number settled() const {
      constexpr double kMostBlur = 1e-12;
      return number.settled(yardstick * kMostBlur);
    }
    [[nodiscard]] Sum less(const Number& constant) const {
      Sum sum{number, yardstick + size_of(constant.value)};
      sum.number.add(constant, -1);
      return sum;
    }
  };

  // Entry j of [A −I]ᵀ·y.
  [[nodiscard]] Sum price(int j) const {
    Sum sum;
    for_each_coefficient(program_, j, [&](const Coefficient& entry) {
      const Number& y = y_[entry.index];
      if (is_zero(y.residue)) return;
      sum.number.add(y, entry.value, entry.rounding);
      sum.yardstick += btran_.scale() * std::abs(entry.value);
    });
    return sum;
  }

  // sign·sum, which is not negative at an optimum.
  Number room(const Sum& sum, int sign) {
    Number number = sign < 0 ? -sum.settled() : sum.settled();
    if (!(rough(number.value) + number.error < 0.0)) return number;
    found_.violation =
        std::max(found_.violation, to_double(size_of(number.value) / (sum.yardstick + 1.0)));
    return {};
  }

  // Whether a rate of up to this size may use up the room before j's range ends on that side.
  bool may_end(int j, int side, const std::optional<Number>& room, const Magnitude& rate) {
    constexpr double kAboveRounding = 1 + 1e-11;
    if (!room || rate <= 0.0) return false;
    const Range& range = range_of(j);
    const double step = side < 0 ? range.value - range.lower : range.upper - range.value;
    return step > 0 && !((rough(room->value) - room->error) / rate * unit(j) >=
                         Magnitude(step * kAboveRounding));
  }

  // The same for either side, and a rate within `error` of this one.
  bool may_limit(int j, const Room& room, const Magnitude& rate, const Magnitude& error) {
    return may_end(j, 1, room.up, error + rate) || may_end(j, -1, room.down, error + rate) ||
           may_end(j, 1, room.down, error - rate) || may_end(j, -1, room.up, error - rate);
  }

  // Keeps j's number where its change times the rate is within the room. An end is a sum of its
  // own, since it may be far nearer to 0 than the number, as a penalty's is.
  void limit(int j, const Room& room, const Number& rate) {
    if (!may_limit(j, room, rough(rate.value), rate.error)) return;
    const bool falls = is_negative(rate.known());
    const Number speed = falls ? -rate : rate;
    Range& range = range_of(j);
    for (const int side : {-1, 1}) {
      const std::optional<Number>& distance = falls == (side < 0) ? room.up : room.down;
      if (!distance || !may_end(j, side, distance, size_of(speed.value))) continue;
      Number sum;
      sum.add(*distance, side);
      sum.add(speed, own(j), rounding_of_own(j));
      const double end = to_double(sum.known() / speed.value * unit(j));
      if (std::isnan(end)) throw OutOfBits();
      if (side < 0) range.lower = std::clamp(end, range.lower, range.value);
      if (side > 0) range.upper = std::clamp(end, range.value, range.upper);
    }
  }

  // A nonbasic column's cost moves its own reduced cost alone.
  void find_reduced_costs() {
    std::vector<Coefficient> costs;
    for (int position = 0; const int j : basic_) {
      if (program_.cost[j] != 0)
        costs.push_back({position, static_cast<float>(rounding_of_own(j)), program_.cost[j]});
      ++position;
    }
    solve(costs);
    for (int j = 0; j < program_.variables(); ++j) {
      if (!is_movable(j)) continue;
      const Sum minus_reduced = price(j).less(Number::given(program_.cost[j], rounding_of_own(j)));
      if (places_[j] != Place::at_upper) dual_room_[j].down = room(minus_reduced, -1);
      if (places_[j] != Place::at_lower) dual_room_[j].up = room(minus_reduced, 1);
      if (j < program_.columns()) limit(j, dual_room_[j], Number::given(1));
    }
  }

  // For the basic variable j, whose row of B⁻¹ is y.
  void limit_activities(int j) {
    const double lower = program_.lower[j];
    const double upper = program_.upper[j];
    if (std::isinf(lower) && std::isinf(upper)) return;
    Sum value;
    for (const auto& [i, residue] : support_) {
      if (is_zero(right_side_[i].error)) continue;
      value.number.add(y_[i], right_side_[i]);
      value.yardstick += btran_.scale() * size_of(right_side_[i].value);
    }
    if (j >= program_.columns()) range_of(j).value = to_double(value.settled().known() * unit(j));
    Room primal_room;
    if (std::isfinite(lower)) primal_room.down = room(value.less(bound_of(j, lower)), 1);
    if (std::isfinite(upper)) primal_room.up = room(value.less(bound_of(j, upper)), -1);
    for (const auto& [i, residue] : support_) {
      const int logical = program_.columns() + i;
      if (places_[logical] != Place::basic &&
          may_limit(logical, primal_room, rough(y_[i].value), y_[i].error)) {
        limit(logical, primal_room, -price(logical).settled());
      }
    }
  }

  // The row is priced roughly, and only the entries that could narrow the range with care.
  void limit_cost(int basic) {
    // Of the terms' sizes: more than a sum in double can lose.
    constexpr double kPricingError = 1e-9;
    for (const auto& [i, residue] : support_) {
      const Magnitude y = rough(y_[i].value);
      const Magnitude error = size_of(y_[i].value) * kPricingError + y_[i].error;
      for (const Coefficient& entry : movable_rows_[i]) {
        prices_[entry.index].value += y * entry.value;
        prices_[entry.index].error += error * std::abs(entry.value);
        priced_.insert(entry.index);
      }
    }
    priced_.drain_up([&](int j) {
      const auto [alpha, error] = std::exchange(prices_[j], {});
      if (may_limit(basic, dual_room_[j], -alpha, error))
        limit(basic, dual_room_[j], -price(j).settled());
    });
  }

  const Program& program_;
  std::span<const Place> places_;
  std::span<const int> basic_;
  ModularBtran& residues_;
  Btran btran_;
  /// The last solution, and its exact nonzeros.
  std::vector<Number> y_;
  ModularBtran::Line support_;
  /// The rows of [A −I], in the nonbasic variables that are not fixed.
  std::vector<std::vector<Coefficient>> movable_rows_;
  /// −N·v, which B⁻¹ turns into the basic values.
  std::vector<Number> right_side_;
  std::vector<Room> dual_room_;
  /// Zero, and empty, between the rows.
  std::vector<Price> prices_;
  IndexSet priced_;
  TableauRanges found_;
};

}  // namespace

std::optional<TableauRanges> range_tableau(const Program& program, std::span<const Place> places,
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
  ModularBtran residues(program, basic, lu.pivots);
  if (residues.is_singular()) return std::nullopt;

  int furthest = 0;
  const auto report = [&](int position) {
    furthest = std::max(furthest, position);
    if (progress && !progress(static_cast<double>(furthest) / program.rows())) throw Cancelled();
  };
  const auto entries = static_cast<double>(program.matrix.view().entries() + program.variables());
  double work = 0;
  // No bits stand for double-double, which needs the factors in double.
  for (Index bits = lu.pivots.size() == basic.size() ? 0 : BigFloat::kLeastBits;;
       bits = std::max(2 * bits, BigFloat::kLeastBits)) {
    const double width = static_cast<double>(bits) / BigFloat::kLeastBits;
    const auto spend = [&](auto operations) {
      work += static_cast<double>(operations) * width * std::sqrt(width);
      if (work > kMostWork) throw OutOfWork();
    };
    try {
      if (bits == 0) {
        return Tableau(program, places, basic, residues, RefinedBtran(program, basic, lu))
            .range(report);
      }
      spend(kOperationsOnEntry * entries * program.rows());
      constexpr double kNumbersOfVariable = 12;
      core::require_host_memory("ranging in high precision", kNumbersOfVariable * sizeof(BigFloat) *
                                                                 width * program.variables());
      const BigFloat::Precision precision(bits);
      return Tableau(program, places, basic, residues, BigBtran(program, basic, spend))
          .range(report);
    } catch (const OutOfBits&) {
      continue;
    } catch (const OutOfWork&) {
      return std::nullopt;
    }
  }
}

}  // namespace pivotry::lp::explain
