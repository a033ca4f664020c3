// The public calls with their tuning exposed, for tests and benchmarks.
#pragma once

#include <functional>
#include <string>

#include "gf2/matrix/steps.hpp"
#include "pivotry/gf2.hpp"

namespace pivotry::gf2 {

class Team;

struct Tuning {
  /// May change the layout that the back end chose.
  std::function<void(Packing&)> repack = {};
  /// The most columns that plain elimination takes.
  Index elimination_columns = 1024;
  int most_runs = 8;
  /// The iterations between integrity checks, each of which costs about one.
  Index check_iterations = 256;
  /// The host hears from the device about this often.
  double batch_seconds = 0.1;
  /// Sees the blocks V and P before each batch of iterations, so that a test can damage them.
  /// Block Wiedemann shows it the power of its Krylov stage as V.
  std::function<void(Index iterations, Words v, Words p)> meddle = {};
  /// Is told, on the leader, what each batch of iterations took.
  std::function<void(Index iterations, double seconds)> time_batch = {};
  /// Is told, on the leader, of work that the caller may not expect.
  std::function<void(const std::string& warning)> warn = {};
  /// The driver has another device to try after a MemoryError.
  bool may_move = false;
};

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning);

/// For one of several processes, which gives the entries of its own block in the whole matrix's
/// shape and numbering. The answer is the leader's. If one throws, the others may wait for ever.
NullspaceResult nullspace(Context& context, Team& team, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning);

}  // namespace pivotry::gf2
