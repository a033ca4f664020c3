#include "lp/barrier/newton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/dispatch.hpp"
#include "core/host_memory.hpp"
#include "lp/barrier/cholesky/factor.hpp"

namespace pivotry::lp::barrier {
namespace {

// A wider tile makes the products faster, and the chain of tiles longer.
int cpu_tile_width(double flops, int threads) {
  return flops / threads > 2e9 ? 256 : 128;
}

LinesView copy_lines(Resident& memory, const Lines& lines) {
  std::vector<int> long_lines;
  for (int line = 0; line < lines.count(); ++line) {
    if (lines.offsets[line + 1] - lines.offsets[line] > kLongLine) long_lines.push_back(line);
  }
  return {lines.count(),
          memory.copy(lines.offsets),
          memory.copy(lines.indices),
          memory.copy(lines.values),
          lines.targets.empty() ? nullptr : memory.copy(lines.targets),
          std::ssize(long_lines),
          memory.copy(long_lines)};
}

core::Block<const double> copy_dense(Resident& memory, const Columns& matrix, bool by_rows) {
  const ColumnsView& a = matrix.view();
  if (!by_rows) return {memory.copy(std::span(a.values, a.entries())), a.columns, a.rows, a.rows};
  const auto rows = std::make_unique_for_overwrite<double[]>(a.entries());
  matrix.for_each_index(a.rows, [&](Index i) {
    for (Index j = 0; j < a.columns; ++j) rows[i * a.columns + j] = a.values[j * a.rows + i];
  });
  return {memory.copy(std::span(rows.get(), a.entries())), a.rows, a.columns, a.columns};
}

}  // namespace

Newton::Newton(core::Backend& backend, Resident& memory, const Program& program,
               const Analysis& analysis, double more_bytes, const std::function<bool()>& must_stop)
    : steps_(core::dispatch(
          backend, [&] { return make_cpu_steps(backend.threads(), must_stop); },
          [](auto& gpu) { return make_cuda_steps(gpu); })),
      sign_(analysis.eliminates_rows ? -1 : 1) {
  const std::string what = fmt::format("the barrier method on {} rows and {} columns",
                                       program.rows(), program.columns());
  const bool is_gpu = backend.device().is_cuda();
  const double matrix_bytes = analysis.work.matrix_bytes();
  backend.require_memory("the factor alone of " + what, 8 * analysis.work.entries);
  core::require_host_memory(backend, what, (is_gpu ? 1 : 2) * matrix_bytes);
  const Fronts fronts = analysis.graph
                            ? Fronts(*analysis.graph, analysis.tree, analysis.positive, is_gpu)
                            : Fronts(analysis.positive);
  const Schedule schedule(
      fronts, is_gpu ? kGpuTileWidth : cpu_tile_width(analysis.work.flops, backend.threads()));
  const std::array arrays = {&v_.diagonal,     &v_.weight, &v_.side,
                             &v_.reduced_side, &v_.spread, &v_.product};
  backend.require_memory(what, factor_bytes(fronts, schedule) + matrix_bytes + more_bytes +
                                   8.0 * arrays.size() * program.variables());

  variables_ = variables_of_nodes(analysis, fronts);
  v_.nodes = program.variables();
  v_.unknowns = static_cast<int>(fronts.vertices.size());
  for (double** const array : arrays) *array = memory.allocate<double>(v_.nodes + 1);
  factor_ = make_factor(memory, fronts, schedule);
  Lines kept;
  Lines eliminated;
  if (analysis.couplings) {
    const std::vector<int> nodes = ordering::inverse_of(variables_);
    kept = couplings_of(*analysis.couplings, std::span(variables_).first(v_.unknowns), nodes);
    eliminated =
        couplings_of(*analysis.couplings, std::span(variables_).subspan(v_.unknowns), nodes);
    kept_ = copy_lines(memory, kept);
    eliminated_ = copy_lines(memory, eliminated);
  } else {
    dense_ = copy_dense(memory, program.matrix, analysis.eliminates_rows);
    dense_scratch_ = memory.allocate<double>(dense_.rows * dense_.columns);
  }
  assembly_ = copy_lines(memory, assembly_of(kept, eliminated, fronts));
}

void Newton::multiply(const double* unknowns) {
  multiply_kept(unknowns);
  multiply_eliminated(unknowns);
}

void Newton::multiply_kept(const double* unknowns) {
  if (dense_.data != nullptr) {
    steps_->multiply(dense_, true, unknowns + v_.unknowns, v_.product);
  } else {
    steps_->multiply(kept_, unknowns, v_.product);
  }
}

void Newton::multiply_eliminated(const double* unknowns) {
  double* const product = v_.product + v_.unknowns;
  if (dense_.data != nullptr) {
    steps_->multiply(dense_, false, unknowns, product);
  } else {
    steps_->multiply(eliminated_, unknowns, product);
  }
}

void Newton::factor(const Damping& damping) {
  run(Weigh{damping, sign_});
  steps_->clear(factor_);
  steps_->multiply(assembly_, v_.weight, factor_.factor);
  if (dense_.data != nullptr)
    steps_->add_gram(dense_, v_.weight + v_.unknowns, dense_scratch_, factor_);
  steps_->factor(factor_);
}

// Refinement goes on while it halves the residuals.
double Newton::solve(double* unknowns, const Allowed& allowed) {
  constexpr int kMostRefinements = 6;
  const core::Range kept{0, v_.unknowns};
  run(Eliminate{unknowns, false});
  multiply_kept(unknowns);
  steps_->run(Reduce{unknowns, sign_}, v_, kept);
  double excess = kInfinity;
  for (int round = 0; round <= kMostRefinements && !(excess <= 1); ++round) {
    steps_->solve(factor_, v_.reduced_side, v_.spread);
    steps_->run(Add{unknowns, v_.spread}, v_, kept);
    const double before = std::exchange(excess, complete(unknowns, allowed));
    if (excess < before / 2) continue;
    if (excess <= before || round == 0) break;
    steps_->run(Add{unknowns, v_.spread, true, -1}, v_, kept);
    return complete(unknowns, allowed);
  }
  return excess;
}

double Newton::complete(double* unknowns, const Allowed& allowed) {
  multiply_eliminated(unknowns);
  steps_->run(Eliminate{unknowns, true}, v_, {v_.unknowns, v_.nodes});
  multiply_kept(unknowns);
  const Sums sums = steps_->run(Reduce{unknowns, sign_}, v_, {0, v_.unknowns});
  if (!std::isfinite(sums.total[Reduce::kResiduals])) return kInfinity;
  return std::max(sums.most[Reduce::kRows] / allowed.rows,
                  sums.most[Reduce::kColumns] / allowed.columns);
}

}  // namespace pivotry::lp::barrier
