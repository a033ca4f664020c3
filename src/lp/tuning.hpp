// What the driver and the tests may set beyond the public options.
#pragma once

#include <functional>
#include <optional>

#include "core/cost_model.hpp"
#include "pivotry/context.hpp"

namespace pivotry::lp {

struct Tuning {
  /// A zero leaves the choice to the back end.
  int threads_per_block = 0;
  int blocks = 0;
  /// Keeps a GPU block's vectors in global memory, as when they outgrow its shared memory.
  bool no_shared_vectors = false;
  /// Scales the work that precision boosting may spend.
  double boosting_effort = 1;
  /// Scales the time that crossover is thought to take, against the barrier method's search for a
  /// vertex.
  double vertex_eagerness = 1;
  /// Together these let a run on a CPU context move to a GPU, once that would repay
  /// starting one. Either gives nothing if there is none. The context outlives the call to solve().
  std::function<std::optional<cost::Processor>()> find_gpu = {};
  std::function<Context*()> start_gpu = {};
};

}  // namespace pivotry::lp
