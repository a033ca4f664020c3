// The driver: from the caller's model to a proved answer.
#pragma once

#include "lp/model/validated_model.hpp"
#include "lp/tuning.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// Throws UsageError or InputError unless the options suit the model.
void require_valid(const ValidatedModel& validated, const Options& options);

/// pivotry::lp::solve(), with its tuning exposed.
Result solve(Context& context, const Model& model, const Options& options, const Tuning& tuning);

}  // namespace pivotry::lp
