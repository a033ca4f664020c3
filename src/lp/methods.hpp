// Which method finds a model's basis, and on which device.
#pragma once

#include <optional>

#include "lp/first_order.hpp"

namespace pivotry::lp {

/// The runs of one solve, which share its limits. Use it inside the context's run().
class Methods {
 public:
  Methods(Context& context, const ValidatedModel& given, const Options& options,
          const Tuning& tuning, Limits& limits)
      : home_(context), given_(given), options_(options), tuning_(tuning), limits_(limits) {}

  /// By the options' method and from their start, for the given model or its reduction. The status
  /// is limit where the run ends in the first-order method's point, which is then in record().
  Result solve(const ValidatedModel& model, Goal goal, const Restore& restore);
  /// By pivots alone, on the device that has been used so far.
  Result pivot(const ValidatedModel& model, const Request& request);

  [[nodiscard]] const FirstOrderRecord& record() const { return record_; }
  /// Whether the first-order method has run on a GPU.
  [[nodiscard]] bool has_used_gpu() const { return gpu_ != nullptr; }

 private:
  [[nodiscard]] bool starts_from_basis() const;
  [[nodiscard]] bool suits_first_order(const Shape& shape) const;
  Result by_any_method(const ValidatedModel& model, Goal goal, const Restore& restore,
                       bool has_basis);
  Result take_head_start(const ValidatedModel& model, Goal goal, Basis start);
  Result cross_over(const ValidatedModel& model, Goal goal);
  Result first_order(Context& context, const ValidatedModel& model, Goal goal,
                     const Restore& restore);
  [[nodiscard]] bool repays_gpu(const Shape& shape) const;

  Context& home_;
  const ValidatedModel& given_;
  const Options& options_;
  const Tuning& tuning_;
  Limits& limits_;
  Context* gpu_ = nullptr;
  FirstOrderRecord record_;
};

/// For a whole run of the first-order method, whose count of steps is a guess.
[[nodiscard]] double first_order_seconds(const Shape& shape, const cost::Processor& processor);

[[nodiscard]] inline bool asks_for_pdhg(const Options& options) {
  return options.method == Method::pdhg || options.tolerance > 0;
}

[[nodiscard]] inline bool is_empty(const Point& point) {
  return point.x.empty() && point.duals.empty();
}

}  // namespace pivotry::lp
