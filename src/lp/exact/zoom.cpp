#include "lp/exact/zoom.hpp"

#include <algorithm>
#include <cmath>

namespace pivotry::lp {
namespace {

// The largest violation is magnified to 2 to this power, so that one run mends those of ten orders
// of magnitude. Beside primal violations, a dual one stays where the Optimizer shifts it away.
constexpr Index kLarge = 10;
constexpr Index kShiftable = -12;
constexpr Index kGoodStep = 3;
constexpr int kMostStalls = 4;
constexpr int kFarthestBound = 20;
constexpr double kOutOfReach = 1e30;

template <class Real>
double magnified(const Real& value, Index exponent) {
  return std::clamp(to_double(times_power_of_two(value, exponent)), -kOutOfReach, kOutOfReach);
}

template <class Real>
void raise(std::optional<Index>& exponent, const Real& violation) {
  if (!is_zero(violation)) exponent = std::max(exponent, std::optional(exponent_of(violation)));
}

}  // namespace

bool Zoom::Side::follow(std::optional<Index> violation, Index target) {
  if (!violation) return false;
  factor = target - *violation;
  if (least_violation && *violation > *least_violation - kGoodStep) return false;
  least_violation = violation;
  return true;
}

template <class Real>
std::optional<Subproblem> Zoom::on(const PreciseVertex<Real>& vertex, Subproblem problem) {
  std::optional<Index> primal;
  std::optional<Index> dual;
  std::vector<bool> is_excused(program_.variables());
  for (int j = 0; j < program_.variables(); ++j) {
    raise(primal, vertex.excess(program_, j));
    const Size<Real> gain = vertex.gain(program_, j);
    is_excused[j] = !is_zero(gain) && gain <= allowances_.excused(j);
    if (!is_excused[j]) raise(dual, gain);
  }
  const bool primal_gains = primal_.follow(primal, kLarge);
  const bool dual_gains = dual_.follow(dual, primal ? kShiftable : kLarge);
  stalls_ = primal_gains || dual_gains ? 0 : stalls_ + 1;
  if ((!primal && !dual) || stalls_ > kMostStalls) return std::nullopt;

  for (int j = 0; j < program_.variables(); ++j) {
    problem.cost[j] = is_excused[j] ? 0 : magnified(vertex.reduced[j], dual_.factor);
    for (double* const bound : {&problem.lower[j], &problem.upper[j]}) {
      if (std::isfinite(*bound))
        *bound = magnified(Real(*bound) - vertex.values[j], primal_.factor);
    }
  }
  return problem;
}

Subproblem Zoom::out_of(Subproblem problem) {
  int exponent = kFarthestBound;
  for (const std::vector<double>* bounds : {&problem.lower, &problem.upper}) {
    for (const double bound : *bounds) {
      if (std::isnormal(bound)) exponent = std::max(exponent, std::ilogb(bound));
    }
  }
  for (std::vector<double>* bounds : {&problem.lower, &problem.upper}) {
    for (double& bound : *bounds) bound = std::ldexp(bound, kFarthestBound - exponent);
  }
  return problem;
}

template std::optional<Subproblem> Zoom::on(const PreciseVertex<DoubleDouble>&, Subproblem);
template std::optional<Subproblem> Zoom::on(const PreciseVertex<BigFloat>&, Subproblem);

}  // namespace pivotry::lp
