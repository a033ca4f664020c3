// The threads that solve one model: a block of a GPU, or one thread of the CPU. All of them run the
// same code with the same values, and a Team shares out the loops:
//
//   for_each(count, body), for_each(rows, columns, body)
//       An index goes to the same member in every loop of one count.
//   sync()
//       What was written before it can be read after it.
//   merged(value), largest(rank)
//       Every member's value, merged. They sync too.
//   sum_lines<Sum>(lines, length, counts, add, finish)
//       For each line, add(sum, line, k) for each k below `length` that counts(k), and then
//       finish(line, sum) on one member.
//   eliminate(tableau, column, row, norms, weights)
//       T −= column·rowᵀ. The weights become 1 plus the squared norms of its rows, or columns.
//
// What is merged starts value-initialised, and has a symmetric merged(other).
#pragma once

#include <cmath>
#include <cstdint>

#include "core/host_device.hpp"

namespace pivotry::lp::batch {

enum class Norms : std::uint8_t { of_rows, of_columns };

struct Total {
  [[nodiscard]] PIVOTRY_HOST_DEVICE Total merged(Total other) const {
    return {value + other.value};
  }

  double value = 0;
};

/// Of some sizes. A NaN counts as infinity.
struct Largest {
  PIVOTRY_HOST_DEVICE void add(double number) {
    const double size = std::fabs(number);
    if (!(size <= value)) value = std::isnan(size) ? HUGE_VAL : size;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Largest merged(Largest other) const {
    return {other.value > value ? other.value : value};
  }

  double value = 0;
};

/// Of the sizes that are not zero.
struct Least {
  PIVOTRY_HOST_DEVICE void add(double number) {
    if (number != 0 && std::fabs(number) < value) value = std::fabs(number);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Least merged(Least other) const {
    return {other.value < value ? other.value : value};
  }

  double value = HUGE_VAL;
};

template <class Team>
PIVOTRY_HOST_DEVICE bool any_member(Team& team, bool condition) {
  return team.largest(condition ? 1 : 0) != 0;
}

template <class Team, class Condition>
PIVOTRY_HOST_DEVICE bool any(Team& team, int count, Condition condition) {
  bool found = false;
  team.for_each(count, [&](int at) { found |= condition(at); });
  return any_member(team, found);
}

/// Of number(at), for a Largest or a Least.
template <class Extreme, class Team, class Number>
PIVOTRY_HOST_DEVICE double extreme(Team& team, int count, Number number) {
  Extreme own;
  team.for_each(count, [&](int at) { own.add(number(at)); });
  return team.merged(own).value;
}

template <class Team, class Number>
PIVOTRY_HOST_DEVICE double total(Team& team, int count, Number number) {
  Total own;
  team.for_each(count, [&](int at) { own.value += number(at); });
  return team.merged(own).value;
}

}  // namespace pivotry::lp::batch
