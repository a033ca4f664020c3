#include "dense/careful.hpp"

#include <algorithm>
#include <vector>

#include "batched/careful/solver.hpp"
#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/inverse_check.hpp"

namespace pivotry::dense {
namespace {

// The host's threads as a team of batched/team.hpp. Each step of the elimination can be cancelled.
struct Threads {
  Index order;
  const Progress* progress;

  template <class Body>
  void for_each(int count, Body body) const {
    const Index part = core::divide_up(count, 256);
    core::for_each_part(count, part, count * order, [&](Range range) {
      for (Index i = range.first; i < range.last; ++i) body(static_cast<int>(i));
    });
  }

  template <class Body>
  void for_each(int rows, int columns, Body body) const {
    if (*progress && !(*progress)(1)) throw Cancelled();
    for_each(rows, [&](int i) {
      for (int j = 0; j < columns; ++j) body(i, j);
    });
  }

  template <class Key>
  [[nodiscard]] std::uint64_t largest(int count, Key key) const {
    std::vector<std::uint64_t> keys(count + 1);
    for_each(count, [&](int i) { keys[i] = key(i); });
    return std::ranges::max(keys);
  }
};

template <class T>
std::vector<core::Wide<T>> workspace_for(const core::Backend& backend, Index n, Index columns) {
  using Factors = batched::CompleteLu<core::Wide<T>, Threads>;
  constexpr Index kMostEntries = Index{1} << 30;
  if (n * std::max(n, columns) > kMostEntries)
    throw MemoryError("the matrix is too large for complete pivoting");
  const std::size_t bytes = Factors::workspace_bytes(static_cast<int>(n));
  core::require_host_memory(backend, "complete pivoting",
                            static_cast<double>(bytes) + core::matrix_bytes<T>(n, n + columns));
  return std::vector<core::Wide<T>>(bytes / sizeof(core::Wide<T>));
}

template <class U, class T>
batched::Stack<U> stack_of(core::HostCopy<T>& copy) {
  const Operand<T> m = copy.operand();
  return {m.stored.data, static_cast<int>(m.rows()), static_cast<int>(m.columns()), m.transposed};
}

}  // namespace

template <class T>
DenseResult solve_carefully(core::Backend& backend, Operand<const T> a, Operand<T> b,
                            const Progress& progress) {
  const Index n = a.rows();
  auto workspace = workspace_for<T>(backend, n, b.columns());
  core::HostCopy<T> matrix(backend, a);
  core::HostCopy<T> sides(backend, b);
  DenseResult result;
  const batched::Task<T> task{.operation = batched::Operation::solve,
                              .count = 1,
                              .a = stack_of<const T>(matrix),
                              .x = stack_of<T>(sides),
                              .status = &result.status,
                              .rcond = &result.rcond,
                              .residual = &result.check.residual,
                              .keep_singular = true};
  batched::CarefulSolver(Threads{n, &progress}, task, 0, workspace.data()).run();
  core::transfer<T>(backend, sides.operand().stored, b.stored);
  result.check.limit = core::backward_limit<T>(n);
  result.check.passed = result.check.residual <= result.check.limit;
  return result;
}

template <class T>
SplitDeterminant<T> find_determinant_carefully(core::Backend& backend, Operand<const T> a,
                                               const Progress& progress) {
  const Index n = a.rows();
  auto workspace = workspace_for<T>(backend, n, 0);
  core::HostCopy<T> matrix(backend, a);
  batched::CompleteLu<core::Wide<T>, Threads> factors(
      {n, &progress}, static_cast<int>(n), stack_of<const T>(matrix)[0], workspace.data());
  if (!factors.run()) return {{Status::singular, 0, kNothingToCheck}};
  const double limit = rounding_bound<T>(n, factors.rcond());
  const ResidualCheck check{factors.residual() <= limit, factors.residual(), limit};
  const Status status = !check.passed                        ? Status::check_failed
                        : factors.template is_singular<T>(1) ? Status::singular
                                                             : Status::ok;
  int exponent = 0;
  const core::Wide<T> mantissa = factors.determinant(exponent);
  return {{status, factors.rcond(), check}, mantissa, exponent};
}

#define PIVOTRY_INSTANTIATE(T)                                                              \
  template DenseResult solve_carefully(core::Backend&, Operand<const T>, Operand<T>,        \
                                       const Progress&);                                    \
  template SplitDeterminant<T> find_determinant_carefully(core::Backend&, Operand<const T>, \
                                                          const Progress&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
