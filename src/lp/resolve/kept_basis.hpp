// What the simplex method keeps from one solve to the next while the matrix stays as it is.
#pragma once

#include <memory>
#include <optional>

#include "lp/simplex/simplex.hpp"

namespace pivotry::lp {

/// Use it inside the context's run(). It borrows the context and the model's lists.
class KeptBasis {
 public:
  KeptBasis(Context& context, const Model& model, BasisForm form)
      : validated_(core::Backend::of(context), model),
        program_(model),
        steps_(make_steps(context, program_, form, tuning_)) {}

  /// For the same lists with other contents.
  void follow(const Model& model, bool has_new_bounds) {
    validated_.set_scalars(model);
    if (has_new_bounds) program_.scale_bounds(model);
    program_.scale_costs(model);
  }

  /// From the request's basis, which is factored unless the last run ended in it.
  Result solve(const Request& request, Limits& limits) {
    const Basis& start = request.hint.basis;
    if (!vertex_ || vertex_->places() != places_of(start))
      vertex_.emplace(program_, *steps_, start);
    if (request.tolerances.primal != tolerances_.primal ||
        request.tolerances.dual != tolerances_.dual)
      checker_.reset();
    tolerances_ = request.tolerances;
    return run_simplex({validated_, program_, *steps_, *vertex_, checker_}, request, limits);
  }

  [[nodiscard]] const ValidatedModel& validated() const { return validated_; }

 private:
  Tuning tuning_;
  ValidatedModel validated_;
  Program program_;
  std::unique_ptr<Steps> steps_;
  std::optional<Vertex> vertex_;
  Tolerances tolerances_;
  std::optional<checking::BackwardError> checker_;
};

}  // namespace pivotry::lp
