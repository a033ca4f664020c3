// All that the command asks of MPI. A build has either mpi.cpp or mpi_absent.cpp.
#pragma once

#include <memory>

#include "pivotry/grid.hpp"

namespace pivotry::cli::mpi {

/// Returns all the job's processes, or null in a build without MPI. Only the calling thread may
/// use them. Throws UsageError if MPI allows no other threads. MPI itself ends the job if one of
/// its calls fails.
[[nodiscard]] std::unique_ptr<gf2::Group> start();

/// Waits for every process to call it. No group may be left.
void finish();

/// Ends every process of the job, wherever it waits.
[[noreturn]] void abort(int exit_code);

}  // namespace pivotry::cli::mpi
