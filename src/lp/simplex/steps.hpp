// What the simplex method needs of a basis, whatever its form and its device.
#pragma once

#include <memory>
#include <span>

#include "lp/simplex/state.hpp"
#include "lp/tuning.hpp"
#include "pivotry/context.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::lp {

struct Program;

/// B holds the columns of [A −I] that the state lists as basic. All arguments are in host memory.
class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// Starts afresh from the state's places, of which one for each row is basic, and gives each
  /// basic variable a position. Returns false if B is singular.
  [[nodiscard]] virtual bool invert(const State& state) = 0;
  /// v ← B⁻¹·v: from an entry for each row to one for each position.
  virtual void ftran(const State& state, std::span<double> v) = 0;
  /// v ← B⁻ᵀ·v: from an entry for each position to one for each row.
  virtual void btran(const State& state, std::span<double> v) = 0;

  /// Makes up to rules.iterations iterations.
  virtual Run iterate(Iteration kind, const State& state, const Rules& rules) = 0;
  /// How many to ask for at once, so that the caller hears back several times a second.
  [[nodiscard]] virtual int iterations_per_run() const = 0;
  /// Dense or sparse.
  [[nodiscard]] virtual BasisForm form() const = 0;
};

/// Throws MemoryError before it allocates, if the basis cannot fit. The steps borrow the arguments.
std::unique_ptr<Steps> make_steps(Context& context, const Program& program, BasisForm form,
                                  const Tuning& tuning);

// The kinds that it chooses from, beside sparse::SparseSteps.
std::unique_ptr<Steps> make_adaptive_steps(Context& context, const Program& program,
                                           const Tuning& tuning);
std::unique_ptr<Steps> make_cpu_steps(Context& context, const Program& program);
std::unique_ptr<Steps> make_cuda_steps(Context& context, cuda::Backend& backend,
                                       const Program& program, const Tuning& tuning);

}  // namespace pivotry::lp
