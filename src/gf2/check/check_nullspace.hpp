// The check of null vectors, for a matrix that several processes share.
#pragma once

#include "gf2/grid/team.hpp"

namespace pivotry::gf2 {

/// The pattern is valid and has this process's entries alone. All give the same whole vectors x,
/// and get the same verdict.
[[nodiscard]] NullspaceCheck check_blocks(Team& team, const SparsePattern& pattern,
                                          MatrixView<const Word> x);

}  // namespace pivotry::gf2
