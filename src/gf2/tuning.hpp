// The public calls with their tuning exposed, for tests and benchmarks.
#pragma once

#include <functional>

#include "gf2/steps.hpp"
#include "pivotry/gf2.hpp"

namespace pivotry::gf2 {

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
};

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning);

}  // namespace pivotry::gf2
