// The rules that shrink a problem. None decides a status: a conflict is left as it is, for the
// simplex method to prove.
//
// Each rule rests only on the problem as it stands. So a solution that is primal and dual feasible
// after the rule is so before it, once its steps are undone, and a proof stays a proof.
//
// Andersen and Andersen, "Presolving in linear programming", 1995.
#pragma once

#include "lp/presolve/problem.hpp"

namespace pivotry::lp::presolve {

/// Applies the rules below until they find little more.
void reduce(Problem& problem);

/// A singleton row becomes a bound, and an equation in two columns eliminates one.
void reduce_short_row(Problem& problem, int row);
/// An empty, redundant or forcing row goes, and so does a bound that the row cannot reach.
void reduce_by_activity(Problem& problem, int row);

/// A fixed, empty or dominated column goes, and a singleton becomes its row's slack.
void reduce_column(Problem& problem, int column);
/// Eliminates the column if its rows imply its bounds, and a sound pivot adds no entries.
void substitute_if_free(Problem& problem, int column);

/// Of two rows or columns that are multiples of each other, one goes.
void reduce_parallel_lines(Problem& problem);

}  // namespace pivotry::lp::presolve
