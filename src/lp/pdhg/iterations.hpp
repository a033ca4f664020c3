// Restarted, reflected Halpern PDHG, written once for the CPU's threads and for a GPU. With
// z = (x, y), the PDHG step ẑ = T(z) is
//
//     x̂ = the projection of x − τ·(c − Aᵀy) on the columns' bounds
//     ŷ = σ·(r − t), where t = A·(2x̂ − x) − y/σ, and r is its projection on the rows' bounds
//
// and the k-th iterate since a restart is k/(k + 1)·(2ẑ − z) + anchor/(k + 1).
//
// Lu and Yang, "Restarted Halpern PDHG for linear programming", 2024.
//
// Every thread runs this code with the same State. An Executor supplies:
//
//   vectors(side)
//   sweep(side, v, visit)
//       Calls visit(line, its product with v) for each line, always from the same thread or block.
//   sweep(side, v, member, visit)
//       The same with visit(line, product, sums), whose totals go to that member of the Sums.
//   for_each_line(side, visit)
//   sync()
//       Waits for all. Between two of these, no visit reads what another writes.
//   decide(action)
//       After sync(), calls action(Sums), which may change the State.
#pragma once

#include <cstdint>

#include "lp/pdhg/control.hpp"

namespace pivotry::lp::pdhg {

template <class Executor>
class Iterations {
 public:
  PIVOTRY_HOST_DEVICE Iterations(Executor& executor, State& state, const Rules& rules)
      : executor_(executor),
        s_(state),
        rules_(rules),
        x_(executor.vectors(kColumns)),
        y_(executor.vectors(kRows)) {}

  /// The first run starts from the trial point. Each ends with a check.
  PIVOTRY_HOST_DEVICE void run() {
    if (s_.step == 0) {
      find_step();
      restart();
      executor_.sync();
    }
    while (s_.stop == Ending::none && s_.iterations < rules_.last_iteration) {
      const int count = steps_to_check();
      Rates rates{s_.step / s_.weight, s_.step * s_.weight, s_.since_restart};
      for (int k = 1; k < count; ++k) step(rates);
      measured_step(rates);
      measure();
      executor_.decide([&](const Sums& sums) {
        s_.iterations += count;
        s_.since_restart += count;
        Control(s_, rules_, sums).decide();
      });
      if (s_.is_best) copy_trial_to_best();
      if (s_.restarts) restart();
      executor_.sync();
    }
  }

 private:
  // The step sizes, and the anchor's share, which need not be exact.
  struct Rates {
    PIVOTRY_HOST_DEVICE void advance() { anchor = 1 / static_cast<float>(++k + 1); }

    double primal;
    double dual;
    Index k;
    double anchor = 0;
  };

  PIVOTRY_HOST_DEVICE static double clamp(double value, double lower, double upper) {
    value = value > lower ? value : lower;
    return value < upper ? value : upper;
  }

  // A check costs about three steps.
  [[nodiscard]] PIVOTRY_HOST_DEVICE int steps_to_check() const {
    constexpr Index kFewest = 48;
    constexpr Index kMost = 256;
    const Index share = s_.iterations / 32;
    const Index usual = s_.since_restart == 0 ? 1 : share < kFewest ? kFewest : share;
    const Index left = rules_.last_iteration - s_.iterations;
    const Index most = left < kMost ? left : kMost;
    return static_cast<int>(usual < most ? usual : most);
  }

  // Each returns the entry of ẑ.
  PIVOTRY_HOST_DEVICE double step_column(const Rates& rates, int j, double price) const {
    const double x = x_.current[j];
    const double anchor = x_.anchor[j];
    const double trial = clamp(x - rates.primal * (x_.cost[j] - price), x_.lower[j], x_.upper[j]);
    const double reflected = 2 * trial - x;
    x_.exposed[j] = reflected;
    x_.current[j] = reflected + rates.anchor * (anchor - reflected);
    return trial;
  }

  PIVOTRY_HOST_DEVICE double step_row(const Rates& rates, int i, double activity) const {
    const double y = y_.current[i];
    const double anchor = y_.anchor[i];
    // With no division, and exactly zero for a row that does not bind.
    const double trial = clamp(0, y + rates.dual * (y_.lower[i] - activity),
                               y + rates.dual * (y_.upper[i] - activity));
    const double reflected = 2 * trial - y;
    y_.exposed[i] = y_.current[i] = reflected + rates.anchor * (anchor - reflected);
    return trial;
  }

  PIVOTRY_HOST_DEVICE void step(Rates& rates) {
    rates.advance();
    executor_.sweep(kColumns, y_.exposed,
                    [&](int j, double price) { step_column(rates, j, price); });
    executor_.sync();
    executor_.sweep(kRows, x_.exposed,
                    [&](int i, double activity) { step_row(rates, i, activity); });
    executor_.sync();
  }

  PIVOTRY_HOST_DEVICE static void record(const Vectors& v, int line, double before, double trial,
                                         Movement& sums) {
    const double distance = trial - v.anchor[line];
    v.trial[line] = trial;
    v.change[line] = trial - before;
    sums.step += (trial - before) * (trial - before);
    sums.distance += distance * distance;
  }

  PIVOTRY_HOST_DEVICE void measured_step(Rates& rates) {
    rates.advance();
    executor_.sweep(kColumns, y_.exposed, &Sums::movements,
                    [&](int j, double price, Movement& sums) {
                      const double before = x_.current[j];
                      record(x_, j, before, step_column(rates, j, price), sums);
                    });
    executor_.sync();
    executor_.sweep(kRows, x_.exposed, &Sums::movements,
                    [&](int i, double activity, Movement& sums) {
                      const double before = y_.current[i];
                      record(y_, i, before, step_row(rates, i, activity), sums);
                      sums.coupling += y_.change[i] * activity;
                    });
    executor_.sync();
  }

  PIVOTRY_HOST_DEVICE static double size_if_finite(double bound) {
    return std::isinf(bound) ? 0 : std::fabs(bound);
  }

  // Where multiplier·value is least.
  PIVOTRY_HOST_DEVICE static double bound_for(const Vectors& v, int line, double multiplier) {
    return multiplier > 0 ? v.lower[line] : v.upper[line];
  }

  PIVOTRY_HOST_DEVICE static void add_residuals(const Vectors& v, int line, double residual,
                                                double size, double movement, Measures& sums) {
    sums.model_size += (size * v.unit[line]) * (size * v.unit[line]);
    sums.residual += residual * residual;
    sums.model_residual += (residual * v.unit[line]) * (residual * v.unit[line]);
    if (!std::isinf(bound_for(v, line, -movement))) sums.ray_residual += movement * movement;
  }

  // The rules are those of check/approximate.hpp.
  PIVOTRY_HOST_DEVICE void measure() {
    executor_.sweep(kColumns, y_.trial, &Sums::measures, [&](int j, double price, Measures& sums) {
      const double x = x_.trial[j];
      const double reduced = x_.cost[j] - price;
      const double bound = bound_for(x_, j, reduced);
      const bool is_held = std::fabs(x - bound) <= std::fabs(x);
      add_residuals(x_, j, is_held ? 0 : reduced,
                    std::fmin(std::fabs(x_.cost[j]), std::fabs(price)), x, sums);
      sums.product += x_.cost[j] * x;
      if (is_held) sums.dual_objective += reduced * bound;
      if (const double limit = bound_for(x_, j, -price); std::isinf(limit)) {
        sums.farkas_residual += price * price;
      } else {
        sums.farkas_margin -= price * limit;
      }
    });
    executor_.sweep(kRows, x_.trial, &Sums::measures, [&](int i, double activity, Measures& sums) {
      const double y = y_.trial[i];
      const double nearest = clamp(activity, y_.lower[i], y_.upper[i]);
      const double bound = std::fmax(size_if_finite(y_.lower[i]), size_if_finite(y_.upper[i]));
      add_residuals(y_, i, activity - nearest, std::fmin(bound, std::fabs(nearest)), activity,
                    sums);
      sums.product += y_.change[i] * activity;
      if (y != 0) sums.dual_objective += y * bound_for(y_, i, y);
    });
    executor_.sync();
  }

  PIVOTRY_HOST_DEVICE void copy_trial_to_best() {
    executor_.for_each_line(kColumns, [&](int j) { x_.best[j] = x_.trial[j]; });
    executor_.for_each_line(kRows, [&](int i) { y_.best[i] = y_.trial[i]; });
  }

  PIVOTRY_HOST_DEVICE void restart() {
    executor_.for_each_line(kColumns, [&](int j) { x_.anchor[j] = x_.current[j] = x_.trial[j]; });
    executor_.for_each_line(
        kRows, [&](int i) { y_.exposed[i] = y_.anchor[i] = y_.current[i] = y_.trial[i]; });
  }

  // By the power method, whose estimate of ‖A‖ is low by about 1% after so many steps.
  // Meanwhile `last_error` holds the factor that keeps the vector in range.
  PIVOTRY_HOST_DEVICE void find_step() {
    constexpr int kMostSteps = 192;
    constexpr double kMargin = 1.02;
    executor_.for_each_line(kColumns, [&](int j) {
      std::uint32_t bits = (j + 1U) * 0x9e3779b9U;
      bits = (bits ^ bits >> 15) * 0x85ebca6bU;
      x_.exposed[j] = (bits >> 8) * 0x1p-24 - 0.4;
    });
    executor_.sync();
    const auto store = [](double* to, double scale) {
      return [=](int line, double product, Movement& sums) {
        to[line] = product * scale;
        sums.step += to[line] * to[line];
      };
    };
    for (int k = 0; k < kMostSteps && s_.step != kStepShare; ++k) {
      executor_.sweep(kRows, x_.exposed, &Sums::movements,
                      store(y_.exposed, k == 0 ? 1 : s_.last_error));
      executor_.sync();
      executor_.sweep(kColumns, y_.exposed, &Sums::movements, store(x_.exposed, 1));
      executor_.sync();
      executor_.decide([&](const Sums& sums) {
        const double square = sums.movements[kColumns].step;
        const double norm = kMargin * std::sqrt(square / sums.movements[kRows].step);
        s_.step = norm > 0 && norm < 1 ? kStepShare / norm : kStepShare;
        s_.last_error = 1 / std::sqrt(square);
      });
      executor_.sync();
    }
  }

  Executor& executor_;
  State& s_;
  const Rules& rules_;
  const Vectors& x_;
  const Vectors& y_;
};

}  // namespace pivotry::lp::pdhg
