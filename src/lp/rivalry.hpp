// When the barrier method takes over from the first-order method. All seconds are counted ones, so
// the choice repeats, though the analysis that it rests on runs beside the steps.
#pragma once

#include <optional>

#include "lp/interior.hpp"

namespace pivotry::lp {

/// Use it inside the context's run(). The barrier method has one try, and each call returns its
/// result if it took over.
class Rivalry {
 public:
  Rivalry(Context& context, Approach& approach, Interior& interior);

  /// The steps' seconds at which it is next to be asked.
  [[nodiscard]] double next_look() const { return next_look_; }
  /// Given the steps' seconds so far, and a guess of those to come.
  std::optional<Result> against_steps(double spent, double needed);
  /// For the point at which the steps have ended. In a close call the result may be crossover's.
  std::optional<Result> against_crossover(double spent, const Point& point);

 private:
  Result try_crossover(const Point& point, Index pushes, double hoped);
  std::optional<Result> take_over_within(double seconds);

  Context& context_;
  Approach& approach_;
  Interior& interior_;
  cost::Processor processor_;
  double analysis_seconds_;
  /// The steps' seconds by which the analysis should be done.
  double analysed_at_ = kInfinity;
  double next_look_;
};

}  // namespace pivotry::lp
