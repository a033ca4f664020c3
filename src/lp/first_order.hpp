// From the first-order method's steps to an answer: a point within a tolerance, or by crossover a
// basis.
#pragma once

#include <optional>

#include "lp/approach.hpp"
#include "lp/pdhg/pdhg.hpp"
#include "lp/rivalry.hpp"

namespace pivotry::lp {

/// Use it inside the context's run(). It borrows the approach, and the rivalry if there is one.
class FirstOrder {
 public:
  FirstOrder(Context& context, Approach& approach, Rivalry* rivalry);

  /// Each returns the simplex method's result, or else the status limit with a point in the record.
  Result approximate();
  Result find_basis();

 private:
  Ending take_turn(double tolerance, double seconds);
  Ending take_steps(double tolerance, double seconds);
  Ending go_on_while_it_gains(double tolerance);
  [[nodiscard]] double spent() const;
  Result yield(Result answer);
  Result finish();
  Result prove_ray(Ending ending);
  [[nodiscard]] bool magnifies_duals();

  Context& context_;
  Approach& approach_;
  Limits& limits_;
  Record& record_;
  Rivalry* rivalry_;
  std::optional<Result> rivals_answer_;
  pdhg::Pdhg pdhg_;
};

}  // namespace pivotry::lp
