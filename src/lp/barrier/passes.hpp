// What the barrier method does to each node, written once for both devices.
//
// A node is a column or a row. Its value v is the column's x or the row's activity r, and its
// unknown is x or the dual y. Each finite bound has a slack s > 0 and a multiplier z > 0, and an
// optimum has
//
//     A·x = r,    σ·(v − bound) = s,    s·z = 0,    Σ σ·z = c − Aᵀy for a column and y for a row,
//
// where σ is 1 for a lower bound and −1 for an upper. With D = ρ + Σ z/s, Newton's step for s·z = μ
// is
//
//     [ −D    Aᵀ    ] [dx]
//     [  A  1/D + δ ] [dy] = side.
//
// ρ and δ are proximal terms. They make the matrix quasi-definite, so that it has a Cholesky factor
// with signs in any order, also with free columns and dependent rows.
//
// Vanderbei, "Symmetric quasidefinite matrices", 1995.
// Friedlander and Orban, "A primal-dual regularized interior-point method", 2012.
#pragma once

#include <cmath>
#include <cstdint>
#include <variant>

#include "core/block.hpp"

namespace pivotry::lp::barrier {

/// Bit 0 and bit 1 are for the lower and the upper bound. A fixed node has neither.
struct Kind {
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool has(int bound) const { return (bits >> bound & 1) != 0; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_row() const { return (bits & kRow) != 0; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE bool is_fixed() const { return (bits & kFixed) != 0; }

  /// Calls visit(bound, σ) for each that it has.
  template <class Visit>
  PIVOTRY_HOST_DEVICE void for_each_bound(Visit visit) const {
    if (has(0)) visit(0, 1.0);
    if (has(1)) visit(1, -1.0);
  }

  static constexpr int kRow = 4;
  static constexpr int kFixed = 8;
  std::uint8_t bits;
};

/// A point, or a direction.
struct Variables {
  double* unknown;
  double* value;
  double* slack[2];
  double* multiplier[2];
};

struct Vectors {
  int nodes;
  int unknowns;
  Kind* kind;
  double* cost;
  const double* bound[2];
  Variables point;
  /// r − A·x, and what the multipliers lack.
  double* primal_residual;
  double* dual_residual;
  /// Of Newton's equations. `weight` has the factors of the terms in equations.hpp.
  double* diagonal;
  double* weight;
  double* side;
  /// What the factor solves for, and with the couplings' product what it is made from.
  double* reduced_side;
  double* spread;
  double* product;
};

struct Sums {
  static constexpr int kEach = 4;

  PIVOTRY_HOST_DEVICE void raise(int at, double size) {
    most[at] = size > most[at] ? size : most[at];
  }
  PIVOTRY_HOST_DEVICE void add(const Sums& other) {
    for (int at = 0; at < kEach; ++at) {
      total[at] += other.total[at];
      raise(at, other.most[at]);
    }
  }

  double total[kEach] = {};
  double most[kEach] = {};
};

/// Finds the residuals, from the product with the unknowns.
struct Measure {
  enum Total : std::uint8_t { kProducts, kPrimalObjective, kDualObjective, kResiduals };
  enum Most : std::uint8_t { kPrimal, kDual, kValue, kPrice };

  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k, Sums& sums) const {
    const Kind kind = v.kind[k];
    const double value = v.point.value[k];
    const double primal = kind.is_row() ? value - v.product[k] : 0;
    const double price = kind.is_row() ? -v.point.unknown[k] : v.product[k];
    double dual = v.cost[k] - price;
    sums.raise(kPrice, std::fabs(price));
    if (kind.is_fixed()) {
      sums.total[kDualObjective] += value * dual;
      dual = 0;
    }
    kind.for_each_bound([&](int b, double sign) {
      const double slack = v.point.slack[b][k];
      const double multiplier = v.point.multiplier[b][k];
      dual -= sign * multiplier;
      sums.total[kProducts] += slack * multiplier;
      sums.total[kDualObjective] += sign * v.bound[b][k] * multiplier;
      // A far bound's slack has few digits for the value.
      sums.raise(kPrimal, std::fabs(sign * (value - v.bound[b][k]) - slack) - 1e-15 * slack);
    });
    v.primal_residual[k] = primal;
    v.dual_residual[k] = dual;
    sums.total[kPrimalObjective] += v.cost[k] * value;
    sums.total[kResiduals] += primal + dual;
    sums.raise(kPrimal, std::fabs(primal));
    sums.raise(kDual, std::fabs(dual) - 1e-15 * std::fabs(v.cost[k]));
    sums.raise(kValue, std::fabs(value));
  }
};

/// The proximal terms. A free node has no z/s, and gets a small share of what a bound at zero would
/// give, so that it does not dwarf the others.
struct Damping {
  [[nodiscard]] PIVOTRY_HOST_DEVICE double of(const Vectors& v, int k) const {
    if (v.kind[k].has(0) || v.kind[k].has(1)) return rho;
    return rho + free_mu / (usual_slack * usual_slack + v.point.value[k] * v.point.value[k]);
  }

  double rho = 1;
  double delta = 0;
  double free_mu = 0;
  double usual_slack = 1;
};

/// Finds the diagonal.
struct Weigh {
  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k) const {
    constexpr double kFixedStiffness = 1e40;
    const Kind kind = v.kind[k];
    double d = kind.is_fixed() ? kFixedStiffness : damping.of(v, k);
    kind.for_each_bound(
        [&](int b, double) { d += v.point.multiplier[b][k] / v.point.slack[b][k]; });
    const double diagonal = v.diagonal[k] = kind.is_row() ? 1 / d + damping.delta : -d;
    v.weight[k] = sign * (k < v.unknowns ? diagonal : -1 / diagonal);
    if (k == 0) v.weight[v.nodes] = sign;
  }

  Damping damping;
  /// What makes the side that is not eliminated positive.
  double sign;
};

/// The changes that a direction is to make in the products s·z, to first order.
struct Goal {
  double* change[2];
};

/// Sets a goal, and the side that meets it and removes the residuals.
struct Aim {
  enum Stage : std::uint8_t { kPredictor, kCorrector, kCentrality };

  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k) const {
    const Kind kind = v.kind[k];
    double h = v.dual_residual[k];
    double d = damping.of(v, k);
    kind.for_each_bound([&](int b, double sign) {
      const double slack = v.point.slack[b][k];
      const double multiplier = v.point.multiplier[b][k];
      const double change = goal.change[b][k] = change_of(b, k, slack, multiplier);
      const double residual = sign * (v.point.value[k] - v.bound[b][k]) - slack;
      h -= sign * (change - multiplier * residual) / slack;
      d += multiplier / slack;
    });
    v.side[k] = kind.is_row() ? v.primal_residual[k] - h / d : h;
  }

  // Mehrotra's corrector takes off the predictor's second-order term. Gondzio's brings the products
  // that a longer step would have back near μ.
  [[nodiscard]] PIVOTRY_HOST_DEVICE double change_of(int b, int k, double slack,
                                                     double multiplier) const {
    if (stage == kPredictor) return -slack * multiplier;
    const double ds = primal_step * last.slack[b][k];
    const double dz = dual_step * last.multiplier[b][k];
    if (stage == kCorrector) return mu - slack * multiplier - ds * dz;
    const double product = (slack + ds) * (multiplier + dz);
    const double correction = product < mu / 10   ? mu / 10 - product
                              : product > 20 * mu ? -10 * mu
                              : product > 10 * mu ? 10 * mu - product
                                                  : 0;
    return last_goal.change[b][k] + correction;
  }

  Stage stage = kPredictor;
  Damping damping = {};
  Goal goal = {};
  double mu = 0;
  Variables last = {};
  Goal last_goal = {};
  double primal_step = 1;
  double dual_step = 1;
};

/// Completes a direction from its unknowns and their product.
struct Derive {
  enum Total : std::uint8_t { kByPrimal, kByDual, kByBoth };
  /// The inverses of the longest steps.
  enum Most : std::uint8_t { kPrimal, kDual };

  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k, Sums& sums) const {
    const Kind kind = v.kind[k];
    const double unknown = direction.unknown[k];
    double change = unknown;
    if (kind.is_row())
      change = v.side[k] - v.primal_residual[k] - (v.diagonal[k] - damping.delta) * unknown;
    direction.value[k] = kind.is_fixed() ? 0 : change;

    double lacking =
        v.dual_residual[k] + (kind.is_row() ? unknown : -v.product[k]) + damping.rho * change;
    kind.for_each_bound([&](int b, double sign) {
      const double slack = v.point.slack[b][k];
      const double ds = sign * change + (sign * (v.point.value[k] - v.bound[b][k]) - slack);
      direction.slack[b][k] = ds;
      direction.multiplier[b][k] = (goal.change[b][k] - v.point.multiplier[b][k] * ds) / slack;
      lacking -= sign * direction.multiplier[b][k];
    });
    kind.for_each_bound([&](int b, double sign) {
      const double slack = v.point.slack[b][k];
      const double multiplier = v.point.multiplier[b][k];
      // A tiny slack has magnified the rounding, which the dual equation does not.
      if (multiplier > tight * slack) {
        direction.multiplier[b][k] += sign * lacking;
        lacking = 0;
      }
      const double ds = direction.slack[b][k];
      const double dz = direction.multiplier[b][k];
      sums.total[kByPrimal] += ds * multiplier;
      sums.total[kByDual] += slack * dz;
      sums.total[kByBoth] += ds * dz;
      if (-ds > sums.most[kPrimal] * slack) sums.most[kPrimal] = -ds / slack;
      if (-dz > sums.most[kDual] * multiplier) sums.most[kDual] = -dz / multiplier;
    });
  }

  Variables direction;
  Goal goal;
  Damping damping;
  /// The z/s above which a bound counts as met.
  double tight;
};

struct Advance {
  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k) const {
    const Kind kind = v.kind[k];
    const double value = v.point.value[k] += primal_step * direction.value[k];
    v.point.unknown[k] =
        kind.is_row() ? v.point.unknown[k] + dual_step * direction.unknown[k] : value;
    kind.for_each_bound([&](int b, double) {
      v.point.slack[b][k] += primal_step * direction.slack[b][k];
      v.point.multiplier[b][k] += dual_step * direction.multiplier[b][k];
    });
  }

  Variables direction;
  double primal_step;
  double dual_step;
};

/// Solves the eliminated nodes' equations, for the others' unknowns at zero, or else as the product
/// has them.
struct Eliminate {
  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k) const {
    unknown[k] =
        k < v.unknowns ? 0 : (v.side[k] - (has_product ? v.product[k] : 0)) / v.diagonal[k];
  }

  double* unknown;
  bool has_product;
};

/// What the other nodes' equations then lack.
struct Reduce {
  enum Total : std::uint8_t { kResiduals };
  enum Most : std::uint8_t { kRows, kColumns };

  PIVOTRY_HOST_DEVICE void operator()(const Vectors& v, int k, Sums& sums) const {
    const double own = v.diagonal[k] * unknown[k];
    const double residual = v.side[k] - v.product[k] - own;
    v.reduced_side[k] = sign * residual;
    sums.total[kResiduals] += residual;
    const double size = std::fabs(residual) - 1e-14 * std::fabs(own);
    sums.raise(kRows, v.kind[k].is_row() ? size : 0);
    sums.raise(kColumns, v.kind[k].is_row() ? 0 : size);
  }

  const double* unknown;
  double sign;
};

/// to ← from·factor, added to what it has if it `keeps` that.
struct Add {
  PIVOTRY_HOST_DEVICE void operator()(const Vectors& /*v*/, int k) const {
    to[k] = (keeps ? to[k] : 0) + factor * from[k];
  }

  double* to;
  const double* from;
  bool keeps = true;
  double factor = 1;
};

using Pass = std::variant<Measure, Weigh, Aim, Derive, Advance, Eliminate, Reduce, Add>;

template <class P>
concept Summing = requires(P pass, Vectors v, Sums sums) { pass(v, 0, sums); };

}  // namespace pivotry::lp::barrier
