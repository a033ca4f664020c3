// What the first-order method needs of a device.
#pragma once

#include <memory>
#include <vector>

#include "core/backend.hpp"
#include "lp/pdhg/problem.hpp"
#include "lp/tuning.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::lp::pdhg {

class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// Iterations::run().
  virtual void iterate(State& state, const Rules& rules) = 0;
  /// A copy of one of the arrays, in host memory.
  [[nodiscard]] virtual std::vector<double> fetch(Side side, double* Vectors::* array) = 0;
};

/// It borrows the problem.
std::unique_ptr<Steps> make_cpu_steps(Problem& problem, int threads);
/// Throws MemoryError before it allocates, if the problem cannot fit.
std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend, const Problem& problem,
                                       const Tuning& tuning);

}  // namespace pivotry::lp::pdhg
