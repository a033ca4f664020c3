// The fixture of the tests that run the command under mpirun.
#pragma once

#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"

namespace pivotry::test {

class OnRanks : public OnTarget, public Workspace {
 protected:
  /// `pivotry nullspace` with these arguments, on the target. Each rank leaves its process's id in
  /// a file, for signal_rank(). On a GPU, they all share it.
  [[nodiscard]] Launch launch_on(int ranks, Words arguments) const;
  /// Expects the exit code, and returns the leader's JSON.
  [[nodiscard]] ParsedJson run_on(int ranks, Words arguments, int exit_code = 0) const;
  /// Sends a signal to one rank of the latest launch, which must be running.
  void signal_rank(int rank, int signal) const;

  /// The numbers of ranks to try. Each start of a GPU takes a second or so.
  [[nodiscard]] static std::vector<int> rank_counts();
};

inline const Words kMethods = {"lanczos", "wiedemann"};

}  // namespace pivotry::test
