// The sparse basis as the simplex method sees it.
#include <fmt/core.h>

#include <algorithm>

#include "core/backend.hpp"
#include "core/host_memory.hpp"
#include "lp/program.hpp"
#include "lp/sparse/machine.hpp"
#include "lp/steps.hpp"

namespace pivotry::lp {
namespace sparse {
namespace {

// The context's limit is on its own device, so only a CPU context's applies.
RequireRoom room_for(const core::Backend& backend, const ColumnsView& a) {
  return [&backend, a](double factor_entries) {
    // Pricing has a copy of A. A factor's entry is in the elimination, and in both its lines.
    const double bytes = 400.0 * a.rows + 50.0 * a.columns + 20 * static_cast<double>(a.entries()) +
                         100 * factor_entries;
    const std::string what =
        fmt::format("solving a linear program of {} rows and {} columns", a.rows, a.columns);
    if (backend.device().is_cuda()) {
      core::require_memory(what, bytes, core::available_host_memory());
    } else {
      backend.require_memory(what, bytes);
    }
  };
}

class SparseSteps final : public Steps {
 public:
  SparseSteps(const ColumnsView& a, const RequireRoom& require_room) : basis_(a, require_room) {}

  [[nodiscard]] bool invert(const State& state) override { return basis_.invert(state); }
  void solve(const State& /*state*/, std::span<double> v) override { basis_.factors().solve(v); }
  void solve_transposed(const State& /*state*/, std::span<double> v) override {
    basis_.factors().solve_transposed(v);
  }

  Run iterate(Method method, const State& state, const Rules& rules) override {
    Machine machine(basis_, method, state, rules);
    return iterate_on(machine, method, state, rules);
  }

  [[nodiscard]] int iterations_per_run() const override {
    return static_cast<int>(std::clamp<Index>((Index{1} << 26) / (basis_.entries() + 1), 4, 512));
  }

 private:
  Basis basis_;
};

}  // namespace
}  // namespace sparse

std::unique_ptr<Steps> make_sparse_steps(Context& context, const Program& program) {
  const ColumnsView& a = program.matrix.view();
  const sparse::RequireRoom require_room = sparse::room_for(core::Backend::of(context), a);
  require_room(0);
  return std::make_unique<sparse::SparseSteps>(a, require_room);
}

}  // namespace pivotry::lp
