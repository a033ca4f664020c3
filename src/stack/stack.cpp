// The driver: validates a job, and gives it to a device.
#include "pivotry/stack.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/overlap.hpp"
#include "core/placement.hpp"
#include "core/scalar_types.hpp"
#include "stack/job.hpp"
#include "stack/queued.hpp"
#include "stack/screened.hpp"
#include "stack/tally.hpp"
#include "stack/walk.hpp"
#include "stack/widened.hpp"

namespace pivotry::stack {
namespace {

template <class T>
std::string shape_of(BatchView<const T> stack) {
  return fmt::format("{} of {} by {}", stack.count(), stack.rows(), stack.columns());
}

template <class T>
void require_valid(const Job<T>& job, std::initializer_list<std::size_t> list_sizes) {
  const BatchView<const T> a = job.a;
  if (a.count() < 0 || a.rows() < 0 || a.rows() != a.columns()) {
    throw UsageError(fmt::format("the matrices must be square, but are {}", shape_of(a)));
  }
  for (const std::size_t size : list_sizes) {
    if (std::cmp_equal(size, a.count())) continue;
    throw UsageError(
        fmt::format("there are {} matrices, but room for {} answers", a.count(), size));
  }
  if (const std::size_t size = job.options.statuses.size(); size != 0) {
    if (std::cmp_not_equal(size, a.count()))
      throw UsageError(
          fmt::format("there are {} matrices, but room for {} statuses", a.count(), size));
    if (job.options.figures) throw UsageError("a call with statuses finds no figures");
  }
  if (!job.has_matrices()) return;
  for (const BatchView<const T> other : {job.start, BatchView<const T>(job.x)}) {
    if (other.count() != a.count() || other.rows() != a.rows() || other.columns() < 0 ||
        other.columns() != job.start.columns()) {
      throw UsageError(
          fmt::format("the matrices are {}, which {} do not fit", shape_of(a), shape_of(other)));
    }
    const bool has_layout = other.rows() > 1 && other.columns() > 1;
    if (other.memory() != a.memory() || (has_layout && other.layout() != job.start.layout())) {
      throw UsageError("the answers must have the memory and the layout of what they replace");
    }
  }
}

template <class T>
void require_apart_from_lists(const Job<T>& job, const core::Footprint& matrices) {
  using core::Footprint;
  const Index count = job.a.count();
  const bool has_logs = job.operation == Operation::slogdet || job.is_joint();
  const bool has_values = job.operation == Operation::det || job.values != nullptr;
  const std::span<Status> statuses = job.options.statuses;
  core::require_disjoint({matrices, Footprint::of("the values", job.values, has_values ? count : 0),
                          Footprint::of("the phases", job.phases, has_logs ? count : 0),
                          Footprint::of("log_abs", job.log_abs, has_logs ? count : 0),
                          Footprint::of("the statuses", statuses.data(), std::ssize(statuses))});
}

// The batched calls would see only a slice, and the dense ones a matrix.
template <class T>
void require_usable(Context& context, const Job<T>& job) {
  using core::Footprint;
  if (job.a.memory() == Memory::device && !context.device().is_cuda())
    throw UsageError("a view of device memory was given to a CPU context");
  if (job.widens() && job.a.memory() != Memory::host)
    throw UsageError("in_double takes only host memory");
  const Index count = job.a.count();
  const Footprint a = Footprint::of("the matrices", job.a.data(), entries_of(job.a));
  const Footprint x = Footprint::of("the answers", job.x.data(), entries_of(job.x));
  if (!job.has_matrices() || job.is_joint() || !job.options.statuses.empty()) {
    require_apart_from_lists(job, a);
    if (!job.has_matrices()) return;
    require_apart_from_lists(job, x);
  }
  const bool is_in_place = job.start.data() == job.x.data();
  core::require_disjoint({is_in_place
                              ? Footprint()
                              : Footprint::of("the input", job.start.data(), entries_of(job.start)),
                          x});
  if (job.solves()) core::require_disjoint({a, x});
  if (job.operation == Operation::lu || job.operation == Operation::solve_lu) {
    const int* const given = job.operation == Operation::lu ? job.found_pivots : job.given_pivots;
    const Footprint pivots = Footprint::of("the pivots", given, count * job.a.rows());
    core::require_disjoint({pivots, x});
    core::require_disjoint({pivots, a});
  }
}

template <class T>
void require_pivots(BatchView<const T> a, std::size_t size) {
  if (std::cmp_equal(size, a.count() * a.rows())) return;
  throw UsageError(fmt::format("the matrices are {}, but there are {} pivots", shape_of(a), size));
}

template <class T>
void walk(Context& context, core::Placement& placement, const Job<T>& job, const Record& record,
          Index& done) {
  if constexpr (!std::same_as<T, core::Wide<T>>) {
    if (job.widens()) {
      return walk_in_double(core::Backend::of(context), placement.budget(), job, record, done,
                            [&](const auto& wide, const Record& own, Index& walked) {
                              walk(context, placement, wide, own, walked);
                            });
    }
  }
  if (ScreenedWalk<T>::suits(context, job)) {
    ScreenedWalk<T>(context, placement, job, record, done).run();
  } else {
    Walk<T>(context, job, record, done).run(placement);
  }
}

template <class T>
Result walk_and_wait(Context& context, const Job<T>& job) {
  core::Placement placement(context);
  placement.expect_cublas();
  const Index count = job.a.count();
  if (job.options.figures) {
    placement.budget().take(fmt::format("keeping figures for a batch of {}", count),
                            static_cast<double>(count) * sizeof(double));
  }
  struct {
    const Job<T>& job;
    core::Placement& placement;
    Tally tally;
    Index done;
  } state{job, placement, Tally(count, job.options.figures), 0};
  // Each lambda holds one reference, which std::function keeps without allocating.
  placement.run([&job](const cost::Processor& processor) { return job.work().seconds(processor); },
                [&state](Context& chosen) {
                  if (state.done == state.job.a.count()) return;
                  const Record record{[&state](Index item, const DenseResult& found) {
                                        state.tally.add(item, found);
                                      },
                                      state.tally.rconds()};
                  walk(chosen, state.placement, state.job, record, state.done);
                });
  Result result = state.tally.take();
  result.notes = placement.finish();
  return result;
}

template <class T>
Result drive(Context& context, const Job<T>& job,
             std::initializer_list<std::size_t> list_sizes = {}) {
  require_valid(job, list_sizes);
  require_usable(context, job);
  const std::span<Status> statuses = job.options.statuses;
  if (statuses.empty()) return walk_and_wait(context, job);
  if (can_queue(job)) {
    queue(context, job, statuses);
    return {.notes = {.device = context.device()}};
  }
  Result result = walk_and_wait(context, job);
  std::vector<Status> listed(statuses.size(), Status::ok);
  for (const Flagged& flagged : result.flagged) listed[flagged.item] = flagged.status;
  Arrays(core::Backend::of(context), job.a.memory())
      .copy(listed.data(), statuses.data(), job.a.count());
  return {.notes = std::move(result.notes)};
}

// For a caller who wants the findings on the host.
template <class T>
Result queue_and_wait(Context& context, const Job<T>& job) {
  Arrays arrays(core::Backend::of(context), Memory::device);
  const std::span statuses(arrays.allocate<Status>(job.a.count()), job.a.count());
  queue(context, job, statuses);
  Tally tally(job.a.count(), false);
  for (const Finding& found : arrays.list({statuses}, {}))
    tally.add(found.item, {found.status, found.rcond});
  arrays.release();
  Result result = tally.take();
  result.notes.device = context.device();
  return result;
}

}  // namespace

template <Scalar T>
Result inv(Context& context, BatchView<const T> a, BatchView<T> x, const Options& options) {
  return drive<T>(context, {Operation::inv, a, options, a, x});
}

template <Scalar T>
Result solve(Context& context, BatchView<const T> a, BatchView<const T> b, BatchView<T> x,
             const Options& options) {
  return drive<T>(context, {Operation::solve, a, options, b, x});
}

template <Scalar T>
Result det(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> values,
           const Options& options) {
  return drive<T>(
      context, {.operation = Operation::det, .a = a, .options = options, .values = values.data()},
      {values.size()});
}

template <Scalar T>
Result slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
               std::span<double> log_abs, const Options& options) {
  const Job<T> job{.operation = Operation::slogdet,
                   .a = a,
                   .options = options,
                   .phases = phases.data(),
                   .log_abs = log_abs.data()};
  return drive(context, job, {phases.size(), log_abs.size()});
}

template <Scalar T>
Result slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
               std::span<double> log_abs, std::span<std::type_identity_t<T>> values,
               const Options& options) {
  if (a.memory() != Memory::host) throw UsageError("slogdet gives values only in host memory");
  const Job<T> job{.operation = Operation::slogdet,
                   .a = a,
                   .options = options,
                   .values = values.data(),
                   .phases = phases.data(),
                   .log_abs = log_abs.data()};
  return drive(context, job, {phases.size(), log_abs.size(), values.size()});
}

template <Scalar T>
Result inv_slogdet(Context& context, BatchView<const T> a, BatchView<T> x,
                   std::span<std::type_identity_t<T>> phases, std::span<double> log_abs,
                   const Options& options) {
  // Beyond it the dense calls' second tries are far faster than a block's.
  constexpr Index kMostWaitingOrder = 256;
  const Job<T> job{Operation::inv, a, options, a, x, nullptr, phases.data(), log_abs.data()};
  require_valid(job, {phases.size(), log_abs.size()});
  require_usable(context, job);
  if (can_queue(job) && a.count() > 0 && a.rows() > 0 && !job.is_by_triangle() &&
      !options.figures) {
    if (!options.statuses.empty()) return drive(context, job);
    if (a.rows() <= kMostWaitingOrder) return queue_and_wait(context, job);
  }
  Arrays arrays(core::Backend::of(context), a.memory());
  Options of_inverse = options;
  of_inverse.figures = false;
  if (const std::size_t size = options.statuses.size(); size != 0)
    of_inverse.statuses = {arrays.allocate<Status>(a.count()), size};
  Result result = slogdet<T>(context, a, phases, log_abs, options);
  static_cast<void>(inv(context, a, x, of_inverse));
  arrays.release();
  return result;
}

template <Scalar T>
Result cholesky(Context& context, BatchView<const T> a, BatchView<T> factors,
                const Options& options) {
  return drive<T>(context, {Operation::cholesky, a, options, a, factors});
}

template <Scalar T>
Result lu(Context& context, BatchView<const T> a, BatchView<T> factors, std::span<int> pivots,
          const Options& options) {
  require_pivots(a, pivots.size());
  Job<T> job{Operation::lu, a, options, a, factors};
  job.found_pivots = pivots.data();
  return drive(context, job);
}

template <Scalar T>
Result solve_cholesky(Context& context, BatchView<const T> factors, BatchView<const T> b,
                      BatchView<T> x, const Options& options) {
  return drive<T>(context, {Operation::solve_cholesky, factors, options, b, x});
}

template <Scalar T>
Result solve_lu(Context& context, BatchView<const T> factors, std::span<const int> pivots,
                BatchView<const T> b, BatchView<T> x, const Options& options) {
  require_pivots(factors, pivots.size());
  Job<T> job{Operation::solve_lu, factors, options, b, x};
  job.given_pivots = pivots.data();
  return drive(context, job);
}

template <Scalar T>
Result solve_triangular(Context& context, BatchView<const T> a, BatchView<const T> b,
                        BatchView<T> x, const Options& options) {
  return drive<T>(context, {Operation::solve_triangular, a, options, b, x});
}

#define PIVOTRY_INSTANTIATE(T)                                                                     \
  template Result cholesky(Context&, BatchView<const T>, BatchView<T>, const Options&);            \
  template Result lu(Context&, BatchView<const T>, BatchView<T>, std::span<int>, const Options&);  \
  template Result solve_cholesky(Context&, BatchView<const T>, BatchView<const T>, BatchView<T>,   \
                                 const Options&);                                                  \
  template Result solve_lu(Context&, BatchView<const T>, std::span<const int>, BatchView<const T>, \
                           BatchView<T>, const Options&);                                          \
  template Result solve_triangular(Context&, BatchView<const T>, BatchView<const T>, BatchView<T>, \
                                   const Options&);                                                \
  template Result inv(Context&, BatchView<const T>, BatchView<T>, const Options&);                 \
  template Result inv_slogdet(Context&, BatchView<const T>, BatchView<T>, std::span<T>,            \
                              std::span<double>, const Options&);                                  \
  template Result solve(Context&, BatchView<const T>, BatchView<const T>, BatchView<T>,            \
                        const Options&);                                                           \
  template Result det(Context&, BatchView<const T>, std::span<T>, const Options&);                 \
  template Result slogdet(Context&, BatchView<const T>, std::span<T>, std::span<double>,           \
                          const Options&);                                                         \
  template Result slogdet(Context&, BatchView<const T>, std::span<T>, std::span<double>,           \
                          std::span<T>, const Options&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::stack
