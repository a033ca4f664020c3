// The command as one of the processes that a launcher started: how they begin, share a host and
// end. Rank 0 is the leader, and speaks for all.
#pragma once

#include <span>

#include "launcher.hpp"
#include "pivotry/grid.hpp"
#include "shell/options.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

/// Starts MPI. Throws UsageError if the processes cannot work together, or were not all given
/// the same arguments.
void join_ranks(const Launcher& launcher, std::span<char* const> arguments);

/// All of the job's processes once they have joined, and null for a single one.
[[nodiscard]] gf2::Group* ranks();

/// Prints the leader's report, and waits for the other ranks. After an error they may be waiting
/// for this one, so it ends them all instead.
[[nodiscard]] ExitCode leave_ranks(const Launcher& launcher, const Report& report,
                                   const Options& options);

}  // namespace pivotry::cli
