#include "lp/simplex/sparse/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/backend.hpp"
#include "core/host_memory.hpp"
#include "lp/crossover/pushes.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/iterations.hpp"
#include "lp/simplex/sparse/push_executor.hpp"

namespace pivotry::lp::sparse {
namespace {

constexpr Index kWorkOfEmptyIteration = 500;

// Throws at once if there is no room even for empty factors.
RequireRoom room_for(const core::Backend& backend, const ColumnsView& a) {
  if (a.entries() > std::numeric_limits<int>::max()) {
    throw MemoryError("the sparse basis cannot hold a matrix of 2^31 entries or more");
  }
  const std::string what =
      fmt::format("solving a linear program of {} rows and {} columns", a.rows, a.columns);
  // Pricing has a copy of A. A factor's entry is in the elimination, and in both its lines.
  const double fixed = 400.0 * a.rows + 50.0 * a.columns + 20 * static_cast<double>(a.entries());
  RequireRoom require_room = [&backend, what, fixed](double factor_entries) {
    core::require_host_memory(backend, what, fixed + 100 * factor_entries);
  };
  require_room(0);
  return require_room;
}

}  // namespace

SparseSteps::SparseSteps(Context& context, const Program& program)
    : basis_(program.matrix.view(), room_for(core::Backend::of(context), program.matrix.view())) {}

Run SparseSteps::iterate(Iteration kind, const State& state, const Rules& rules) {
  const Index before = work();
  Run run;
  if (is_push(kind)) {
    PushExecutor executor(basis_, kind, state, rules);
    run = Pushes(executor, state, rules).run(is_dual(kind));
  } else {
    Executor executor(basis_, kind, state, rules);
    run = iterate_on(executor, kind, state, rules);
  }
  run.seconds = cost::kSecondsPerSparseWork *
                static_cast<double>(work() - timed_work_ + kWorkOfEmptyIteration * run.iterations +
                                    4 * Index{state.variables});
  timed_work_ = work();
  if (run.iterations > 0) {
    // A run starts with passes over the variables, so it goes on until they are a small share.
    const Index least_work = 32 * Index{state.variables};
    const Index each = kWorkOfEmptyIteration + (work() - before) / run.iterations;
    repaying_iterations_ = std::min(least_work / each, 4 * Index{run.iterations});
  }
  return run;
}

int SparseSteps::iterations_per_run() const {
  const Index usual = std::clamp<Index>((Index{1} << 25) / (basis_.entries() + 1), 4, 256);
  return static_cast<int>(std::max(usual, repaying_iterations_));
}

}  // namespace pivotry::lp::sparse
