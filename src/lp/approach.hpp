// What the first-order and the barrier method share: the program, and the ways from its points to
// an answer.
#pragma once

#include <functional>
#include <optional>

#include "lp/ending.hpp"
#include "lp/model/validated_model.hpp"
#include "lp/simplex/simplex.hpp"

namespace pivotry::lp {

/// From a point of the model that is being solved to one of the given model.
using Restore = std::function<Point(const Point&)>;

/// What those methods have done in one solve.
struct Record {
  [[nodiscard]] bool has_run() const { return method != Method::simplex; }

  /// The latest.
  Method method = Method::simplex;
  Index pdhg_iterations = 0;
  Index barrier_iterations = 0;
  /// The best point, measured on the given model, if the run ended with no better answer.
  std::optional<Result> point = {};
  /// Whether postsolve has magnified its errors beyond what more steps could make up for.
  bool is_spoiled = false;
};

/// Nothing for a CPU.
[[nodiscard]] std::optional<cost::Processor> gpu_of(Context& context);

/// It borrows everything but the program, in whose units all points are.
struct Approach {
  /// Each returns the simplex method's result, or the status limit after so many counted seconds.
  /// Call them inside the context's run().
  Result cross_over(Context& context, crossover::Start start, double seconds = kInfinity,
                    std::function<double()> extension = {});
  Result prove_ray(Context& context, Point point, Ending ending, double seconds = kInfinity);
  Result pivot(Context& context, Basis start, std::optional<crossover::Start> point = {});

  /// Measures a point on the given model, and records it unless a better one stands.
  Check record_point(const Point& point) const;
  /// By how much the method's own error must yet fall, for a point that failed with this check at
  /// that error. It notes in the record if that is hopeless.
  [[nodiscard]] double tighten(double error, const Check& check) const;

  const ValidatedModel& given;
  const ValidatedModel& model;
  const Restore& restore;
  Goal goal;
  const Options& options;
  const Tuning& tuning;
  Limits& limits;
  Record& record;
  Program program = Program(model.model());
};

}  // namespace pivotry::lp
