// The vectorised pieces of dense elimination. Each call is one thread's work.
#pragma once

#include "gf2/dense/panel.hpp"

namespace pivotry::gf2::dense {

struct Kernels {
  /// As Steps::multiply(), for one strip of y. It passes over the rows four times, so they should
  /// fit the second-level cache.
  void (*multiply)(Strips y, Strips x, Strips factor, bool adds);
  /// For a row that the settled pivots have reduced. Takes it as a pivot if it is independent of
  /// the batch's, and says whether.
  bool (*insert)(Panel& panel, const Word* row);
};

/// For the best instruction set that this CPU has.
[[nodiscard]] const Kernels& best_kernels();

}  // namespace pivotry::gf2::dense
