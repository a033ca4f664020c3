// Whether mpirun or the like started this process as one of several. It asks the environment, so
// that a single process never starts MPI.
#pragma once

#include <optional>

namespace pivotry::cli {

struct Launcher {
  int rank = 0;
  /// Of the job's processes. PMIx alone does not say.
  std::optional<int> count;
  /// The one in the environment that showed it.
  const char* variable = "";
};

/// Empty for a single process, such as a line of a Slurm batch script or a task of a job array.
[[nodiscard]] std::optional<Launcher> find_launcher();

}  // namespace pivotry::cli
