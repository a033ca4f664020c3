// From the first-order method's steps to an answer: a point within a tolerance, or by crossover a
// basis.
#pragma once

#include <functional>
#include <optional>

#include "lp/model/validated_model.hpp"
#include "lp/pdhg/pdhg.hpp"
#include "lp/simplex/simplex.hpp"

namespace pivotry::lp {

/// From a point of the model that is being solved to one of the given model.
using Restore = std::function<Point(const Point&)>;

struct FirstOrderRecord {
  bool has_run = false;
  Index iterations = 0;
  /// The best point, measured on the given model, if the run ended with no better answer.
  std::optional<Result> point = {};
  /// Whether postsolve has magnified its errors beyond what more steps could make up for.
  bool is_spoiled = false;
};

/// Nothing for a CPU.
[[nodiscard]] std::optional<cost::Processor> gpu_of(Context& context);

/// Use it inside the context's run(). It borrows everything.
class FirstOrder {
 public:
  struct Job {
    const ValidatedModel& given;
    const ValidatedModel& model;
    const Restore& restore;
    Goal goal;
  };

  FirstOrder(Context& context, const Job& job, const Options& options, const Tuning& tuning,
             Limits& limits, FirstOrderRecord& record);

  /// Each returns the simplex method's result, or else the status limit with a point in the record.
  Result approximate();
  Result find_basis();

 private:
  pdhg::Ending take_turn(double tolerance, double seconds);
  pdhg::Ending go_on_while_it_gains(double tolerance);
  Result cross_over(Point point, Status status, double seconds);
  Result prove_ray(pdhg::Ending ending);
  [[nodiscard]] bool magnifies_duals();
  Check record_best();

  Context& context_;
  Job job_;
  const Options& options_;
  const Tuning& tuning_;
  Limits& limits_;
  FirstOrderRecord& record_;
  Index earlier_iterations_;
  Program program_;
  pdhg::Pdhg pdhg_;
};

}  // namespace pivotry::lp
