// The steps that the barrier method is written in. Each back end supplies them, and all pointers
// are to its memory.
#pragma once

#include <functional>
#include <memory>

#include "core/backend.hpp"
#include "lp/barrier/cholesky/view.hpp"
#include "lp/barrier/passes.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::lp::barrier {

/// A line with more entries than this gets a GPU block to itself.
inline constexpr int kLongLine = 128;

/// As Lines, with a list of the long ones.
struct LinesView {
  Index count = 0;
  const Index* offsets = nullptr;
  const int* indices = nullptr;
  const double* values = nullptr;
  const Index* targets = nullptr;
  Index long_count = 0;
  const int* long_lines = nullptr;
};

class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// It waits only for a pass that has sums.
  virtual Sums run(const Pass& pass, const Vectors& vectors, core::Range nodes) = 0;
  /// y ← A·x.
  virtual void multiply(const LinesView& a, const double* x, double* y) = 0;
  virtual void multiply(core::Block<const double> a, bool is_transposed, const double* x,
                        double* y) = 0;

  /// Sets the matrix in the factor's place to zero.
  virtual void clear(const FactorView& view) = 0;
  /// Adds Aᵀ·diag(weights)·A to a matrix that is one front. `scratch` is as large as A.
  virtual void add_gram(core::Block<const double> a, const double* weights, double* scratch,
                        const FactorView& view) = 0;
  virtual void factor(const FactorView& view) = 0;
  /// x ← (L·S·Lᵀ)⁻¹·b.
  virtual void solve(const FactorView& view, const double* b, double* x) = 0;
};

/// A long step asks `must_stop` now and then, and throws Cancelled if so.
[[nodiscard]] std::unique_ptr<Steps> make_cpu_steps(int threads, std::function<bool()> must_stop);
[[nodiscard]] std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend);

}  // namespace pivotry::lp::barrier
