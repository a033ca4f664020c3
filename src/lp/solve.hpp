// The driver: from the caller's model to a proved answer.
#pragma once

#include "lp/tuning.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp {

/// pivotry::lp::solve(), with its tuning exposed.
Result solve(Context& context, const Model& model, const Options& options, const Tuning& tuning);

}  // namespace pivotry::lp
