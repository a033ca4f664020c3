// Which method finds a model's basis, and on which device.
#pragma once

#include <optional>

#include "core/placement.hpp"
#include "lp/first_order.hpp"
#include "lp/interior.hpp"

namespace pivotry::lp {

/// The runs of one solve, which share its limits. Use it inside the context's run().
class Methods {
 public:
  Methods(Context& context, const ValidatedModel& given, const Options& options,
          const Tuning& tuning, Limits& limits)
      : home_(context), given_(given), options_(options), tuning_(tuning), limits_(limits) {}

  /// By the options' method and from their start, for the given model or its reduction. The status
  /// is limit where the run ends in such a method's point, which is then in record().
  Result solve(const ValidatedModel& model, Goal goal, const Restore& restore);
  /// By pivots alone, on the device that has been used so far.
  Result pivot(const ValidatedModel& model, const Request& request);

  /// The barrier method would diverge, so a small model goes straight to the pivots that follow.
  void expect_no_optimum() { expects_optimum_ = false; }

  [[nodiscard]] const Record& record() const { return record_; }
  /// Whether either of the other methods has run on a GPU.
  [[nodiscard]] bool has_used_gpu() const { return gpu_ != nullptr; }

 private:
  [[nodiscard]] bool starts_from_basis() const;
  [[nodiscard]] bool suits_first_order(const Shape& shape) const;
  Result by_any_method(const ValidatedModel& model, Goal goal, const Restore& restore,
                       bool has_basis);
  [[nodiscard]] bool suits_dense_barrier(const Shape& shape) const;
  Result by_fastest(Approach& approach, bool has_basis);
  Result take_head_start(Approach& approach, Interior& interior, Basis start);
  Result cross_over(const ValidatedModel& model, Goal goal);
  Result first_order(Context& context, Approach& approach, Interior* rival);
  std::optional<Result> by_barrier(Context& context, Interior& interior, double most_seconds);
  Context& place_for(const core::Placement::Seconds& seconds);
  [[nodiscard]] bool repays_gpu(const core::Placement::Seconds& seconds) const;

  Context& home_;
  const ValidatedModel& given_;
  const Options& options_;
  const Tuning& tuning_;
  Limits& limits_;
  Context* gpu_ = nullptr;
  bool expects_optimum_ = true;
  Record record_;
};

/// For the device that a solve starts on. It is 0 where a run moves to a GPU by itself.
[[nodiscard]] double seconds_from_start(const Shape& shape, const Options& options,
                                        const cost::Processor& processor);

/// Whether they ask for a method that nears an optimum.
[[nodiscard]] inline bool asks_for_point(const Options& options) {
  return options.method == Method::pdhg || options.method == Method::barrier ||
         options.tolerance > 0;
}

[[nodiscard]] inline bool is_empty(const Point& point) {
  return point.x.empty() && point.duals.empty();
}

/// The counted time that pivots from a given basis have before another method is tried.
[[nodiscard]] double seconds_for_pivots(const Shape& shape, const Options& options,
                                        const cost::Processor& processor);

}  // namespace pivotry::lp
