// The explicit inverse on the GPU. The matrix and the inverse stay there, and the state goes over
// and back once for each run of iterations.
#include "cuda/backend.hpp"
#include "lp/simplex/cuda/kernels.hpp"
#include "lp/simplex/explicit_inverse.hpp"

namespace pivotry::lp {
namespace gpu {
namespace {

using core::Buffer;

double other_bytes(const Program& program, const Grid& grid) {
  constexpr double kForEachVariable = 96;  // The state, the vectors and the breakpoints.
  const ColumnsView& a = program.matrix.view();
  return static_cast<double>(a.entries()) * (sizeof(double) + (a.dense() ? 0 : sizeof(int))) +
         kForEachVariable * program.variables() +
         (grid.vectors_are_shared ? 0 : static_cast<double>(grid.blocks * grid.vector_bytes));
}

class Inverse final : public ExplicitInverse {
 public:
  Inverse(Context& context, cuda::Backend& backend, const Program& program, const Grid& grid)
      : ExplicitInverse(context, program, other_bytes(program, grid)),
        gpu_(backend),
        grid_(grid),
        state_bytes_(State::bytes(program.rows(), program.variables())),
        state_block_(backend, static_cast<Index>(state_bytes_)),
        state_(state_block_.data(), program.rows(), program.variables()),
        device_permutation_(backend, std::ssize(permutation_)),
        row_(backend, program.variables()),
        column_(backend, program.rows()),
        breakpoints_(backend, program.variables()),
        slope_drops_(backend, program.variables()),
        reductions_(backend, kReductionBuffers),
        report_(backend, 1) {
    const ColumnsView& a = program.matrix.view();
    values_ = Buffer<double>(backend, std::span(a.values, a.entries()));
    if (!a.dense()) {
      offsets_ = Buffer<Index>(backend, std::span(a.offsets, a.columns + 1));
      indices_ = Buffer<int>(backend, std::span(a.indices, a.entries()));
    }
    if (!grid.vectors_are_shared) {
      block_vectors_ =
          Buffer<std::byte>(backend, static_cast<Index>(grid.blocks * grid.vector_bytes));
    }
  }

  Run iterate(Iteration kind, const State& state, const Rules& rules) override {
    copy(state_.lower, state.lower, state_bytes_);
    gpu::iterate(gpu_, grid_, kind, arrays(), state_, rules);
    const Report report = report_.to_host().front();
    if (report.run.iterations > 0) {
      copy(state.lower, state_.lower, state_bytes_);
      copy(permutation_.data(), device_permutation_.data(), permutation_.size() * sizeof(int));
      slots_.active = report.active;
    }
    return report.run;
  }

  [[nodiscard]] int iterations_per_run() const override { return 512; }

 private:
  void gather(const State& state, core::Block<double> inactive) override {
    copy(device_permutation_.data(), permutation_.data(), permutation_.size() * sizeof(int));
    copy(state_.basic, state.basic, state.rows * sizeof(int));
    gpu::gather(gpu_, arrays(), state_.basic, inactive);
  }

  void multiply_add(core::Block<const double> a, core::Block<const double> b,
                    core::Block<double> c) override {
    gpu_.cublas().multiply_add<double>(+1, a, b, c);
  }

  void weigh_rows() override { gpu::weigh_rows(gpu_, arrays()); }

  void copy(void* to, const void* from, std::size_t bytes) {
    gpu_.copy({to, bytes, from, bytes, bytes, 1});
  }

  [[nodiscard]] Arrays arrays() const {
    const int m = program_.rows();
    return {.a = {m, program_.columns(), values_.data(), offsets_.data(), indices_.data()},
            .inverse = inverse_,
            .active_columns = active_columns_,
            .weights = weights_.data(),
            .slots = {device_permutation_.data(), device_permutation_.data() + m, slots_.active},
            .row = row_.data(),
            .column = column_.data(),
            .breakpoints = breakpoints_.data(),
            .slope_drops = slope_drops_.data(),
            .reductions = reductions_.data(),
            .report = report_.data(),
            .block_vectors = block_vectors_.data()};
  }

  cuda::Backend& gpu_;
  Grid grid_;
  std::size_t state_bytes_;
  Buffer<std::byte> state_block_;
  State state_;
  Buffer<int> device_permutation_;
  Buffer<double> row_;
  Buffer<double> column_;
  Buffer<Breakpoint> breakpoints_;
  Buffer<std::uint32_t> slope_drops_;
  Buffer<Reduction> reductions_;
  Buffer<Report> report_;
  Buffer<double> values_;
  Buffer<Index> offsets_;
  Buffer<int> indices_;
  Buffer<std::byte> block_vectors_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Steps> make_cuda_steps(Context& context, cuda::Backend& backend,
                                       const Program& program, const Tuning& tuning) {
  return std::make_unique<gpu::Inverse>(context, backend, program,
                                        gpu::plan_grid(backend, program.matrix.view(), tuning));
}

}  // namespace pivotry::lp
