// The driver: walks through a stack in order, by slices or one matrix at a time.
#include "pivotry/stack.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <optional>
#include <utility>

#include "batched/all_ok.hpp"
#include "core/overlap.hpp"
#include "core/placement.hpp"
#include "core/scalar_types.hpp"
#include "stack/job.hpp"
#include "stack/tally.hpp"
#include "stack/widened.hpp"

namespace pivotry::stack {
namespace {

template <class T>
cost::Stack work_of(const Job<T>& job) {
  using Counted = cost::Stack::Operation;
  const bool solves = job.solves();
  return {.operation = job.takes_factors()               ? Counted::substitute
                       : solves                          ? Counted::solve
                       : job.operation == Operation::inv ? Counted::invert
                                                         : Counted::factor,
          .count = job.a.count(),
          .order = job.a.rows(),
          .right_hand_sides = solves ? job.x.columns() : 0,
          .is_double = std::same_as<core::Real<T>, double>,
          .is_complex = core::kIsComplex<T>,
          .check = job.options.check,
          .has_batches = job.has_batches()};
}

// The part of a walk that is on one device. It starts at `done`, since the CPU takes over where a
// GPU ran out of memory, and the items before that may have been overwritten.
template <class T>
class Walk {
 public:
  Walk(Context& context, const Job<T>& job, Tally& tally, Index& done)
      : context_(context),
        backend_(core::Backend::of(context)),
        processor_(core::Placement::processor_of(context)),
        job_(job),
        work_(work_of(job)),
        arrays_(backend_, job.a.memory()),
        tally_(tally),
        done_(done) {}

  void run(core::Placement& placement) {
    if (suits_slices()) {
      run_by_slices();
    } else {
      if (!processor_.is_gpu) placement.warn_if_blas_is_slow();
      suits_side_by_side() ? run_side_by_side() : run_one_by_one();
    }
    arrays_.release();
  }

 private:
  static constexpr Index kEntriesOfOneThread = 70'000;

  [[nodiscard]] bool suits_slices() const {
    if (job_.operation != Operation::cholesky || processor_.is_gpu)
      return work_.suits_batches(processor_);
    return !job_.options.figures && dense::has_short_cholesky<T>(work_.order);
  }

  // A small matrix takes less time than waking the threads can.
  void run_one_by_one() {
    std::optional<Context> alone;
    if (may_take_other_contexts(kEntriesOfOneThread)) alone = context_of_one_thread(1);
    for (; done_ < work_.count; ++done_) {
      report(done_, 0);
      tally_.add(done_, run_dense(alone ? *alone : context_, done_));
    }
  }

  // Near a memory limit, only the caller's own context can tell what fits.
  [[nodiscard]] bool may_take_other_contexts(Index most_entries) const {
    constexpr std::size_t kLeastRoom = std::size_t{256} << 20;
    return !processor_.is_gpu && processor_.threads > 1 &&
           work_.order * (work_.order + work_.right_hand_sides) <= most_entries &&
           backend_.allowed_bytes() / processor_.threads >= kLeastRoom;
  }

  [[nodiscard]] Context context_of_one_thread(int sharers) const {
    return Context(Device::cpu(),
                   {.threads = 1, .memory_limit = backend_.allowed_bytes() / sharers});
  }

  // Threads gain little within a matrix of this size, so each takes matrices of its own.
  [[nodiscard]] bool suits_side_by_side() const {
    return may_take_other_contexts(Index{1} << 20) &&
           work_.count >= processor_.threads * (1 + work_.order / 256);
  }

  void run_side_by_side() {
    const core::ThreadScope scope(backend_.threads());
    const int threads = core::blas_callers() > 1 ? core::blas_callers() : backend_.threads();
    std::vector<Context> contexts;
    contexts.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) {
      contexts.push_back(context_of_one_thread(threads));
    }
    const DenseOptions options = job_.dense_options();
    const Index most =
        threads *
        (1 + (Index{1} << 29) /
                 (work_.order * work_.order * (work_.order + work_.right_hand_sides) + (1 << 17)));
    std::vector<DenseResult> found(std::min(most, work_.count));
    while (done_ < work_.count) {
      report(done_, 0);
      const Index count = std::min(most, work_.count - done_);
      core::FirstFailure failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
      for (Index at = 0; at < count; ++at) {
        failure.guard([&] {
          found[at] = job_.run_dense(contexts[omp_get_thread_num()], arrays_, done_ + at, options);
        });
      }
      failure.rethrow();
      for (Index at = 0; at < count; ++at) tally_.add(done_ + at, found[at]);
      done_ += count;
    }
  }

  void run_by_slices() {
    const Index most = std::min(items_per_slice(), work_.count - done_);
    const bool check = job_.checks_batches();
    // A warning quotes the rcond of an inverse. A determinant is faster without.
    const bool quotes_rcond =
        job_.operation == Operation::inv || job_.operation == Operation::solve;
    const bool finds_rcond = check && (job_.options.figures || quotes_rcond);
    const bool finds_residual = job_.options.check && job_.options.figures;
    // One allocation for the three, since a tiny matrix takes less time than a few would.
    const Index figures = (finds_rcond ? most : 0) + (finds_residual ? most : 0);
    auto* const rcond = arrays_.allocate<double>(figures + core::divide_up(most, sizeof(double)));
    auto* const status = reinterpret_cast<Status*>(rcond + figures);

    for (bool is_first = true; done_ < work_.count; is_first = false) {
      if (!is_first) report(done_, 0);
      const Index count = std::min(most, work_.count - done_);
      const auto size = static_cast<std::size_t>(count);
      const batched::Findings findings{
          {status, size},
          {rcond, finds_rcond ? size : 0},
          {finds_residual ? rcond + most : nullptr, finds_residual ? size : 0}};
      job_.run_batched(context_, arrays_, done_, findings);
      if (job_.options.figures || !all_ok(findings.status)) judge_slice(findings);
      done_ += count;
    }
  }

  // Enough to occupy the device for about a tenth of a second.
  [[nodiscard]] Index items_per_slice() const {
    const Index n = work_.order;
    const Index work = (n + 2) * (n + 2) * (n + job_.x.columns() + 2);
    const Index gpu_work = job_.a.memory() == Memory::device ? 1LL << 35 : 1LL << 30;
    const Index threads = processor_.threads;
    const Index items = processor_.is_gpu ? std::max<Index>(gpu_work / work, 256)
                                          : threads * (1 + (1 << 26) / work);
    const std::size_t item_bytes = 2 * sizeof(double) + 1;
    const std::size_t room = std::min<std::size_t>(processor_.is_gpu ? 1 << 30 : threads << 22,
                                                   backend_.allowed_bytes() / 4);
    return std::clamp<Index>(static_cast<Index>(room / item_bytes), 1, items);
  }

  // On a GPU it spares the statuses their way to the host.
  [[nodiscard]] bool all_ok(std::span<const Status> statuses) const {
    if (job_.a.memory() == Memory::host)
      return std::ranges::all_of(statuses, [](Status status) { return status == Status::ok; });
    bool are_ok = false;
    backend_.enqueue([&] { are_ok = batched::all_ok(backend_, statuses); });
    return are_ok;
  }

  void judge_slice(const batched::Findings& findings) {
    const auto to_host = [&](auto all) { return arrays_.to_host(all.data(), std::ssize(all)); };
    const std::vector<Status> statuses = to_host(findings.status);
    const std::vector<double> rconds = to_host(findings.rcond);
    const std::vector<double> residuals = to_host(findings.residual);
    for (Index at = 0; at < std::ssize(statuses); ++at) {
      DenseResult found{statuses[at], rconds.empty() ? kUnknown : rconds[at]};
      if (job_.operation == Operation::cholesky && found.status == Status::check_failed) {
        found = run_dense(context_, done_ + at);
      }
      if (!residuals.empty()) found.check = batched_check(found, residuals[at]);
      if (found.status == Status::not_finite && !job_.has_matrices())
        job_.erase(arrays_, done_ + at);
      tally_.add(done_ + at, found);
    }
  }

  // The limits are those of batched/verify.hpp. A singular matrix has a determinant, whose residual
  // need prove no digit.
  [[nodiscard]] ResidualCheck batched_check(const DenseResult& found, double residual) const {
    const double backward = 30 * static_cast<double>(work_.order) * core::kUnitRoundoff<T>;
    const double limit = job_.operation == Operation::solve ? backward : backward / found.rcond;
    if (found.status == Status::singular && !job_.has_matrices())
      return {!(residual > limit), residual, limit};
    return {residual <= std::min(limit, 0.5), residual, std::min(limit, 0.5)};
  }

  DenseResult run_dense(Context& context, Index item) {
    DenseOptions options = job_.dense_options();
    // A report waits for the GPU, which costs a short job a few percent.
    constexpr double kShortSeconds = 0.1;
    const bool is_short = processor_.is_gpu && work_.dense_seconds(processor_) < kShortSeconds;
    if (job_.options.progress && !is_short) {
      options.progress = [&](double part) { return job_.options.progress(fraction(item, part)); };
    }
    return job_.run_dense(context, arrays_, item, options);
  }

  [[nodiscard]] double fraction(Index whole_items, double part) const {
    return (static_cast<double>(whole_items) + part) / static_cast<double>(work_.count);
  }

  void report(Index whole_items, double part) const {
    const Progress& progress = job_.options.progress;
    if (progress && !progress(fraction(whole_items, part))) throw Cancelled();
  }

  Context& context_;
  core::Backend& backend_;
  cost::Processor processor_;
  const Job<T>& job_;
  cost::Stack work_;
  Arrays arrays_;
  Tally& tally_;
  Index& done_;
};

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

// The batched calls would see only a slice, and the dense ones a matrix.
template <class T>
void require_usable(Context& context, const Job<T>& job) {
  using core::Footprint;
  if (job.a.memory() == Memory::device && !context.device().is_cuda())
    throw UsageError("a view of device memory was given to a CPU context");
  const Index count = job.a.count();
  const Footprint a = Footprint::of("the matrices", job.a.data(), entries_of(job.a));
  if (!job.has_matrices()) {
    const bool has_logs = job.operation == Operation::slogdet;
    core::require_disjoint(
        {a, Footprint::of("the values", job.values, !has_logs || job.values != nullptr ? count : 0),
         Footprint::of("the phases", job.phases, has_logs ? count : 0),
         Footprint::of("log_abs", job.log_abs, has_logs ? count : 0)});
    return;
  }
  const Footprint x = Footprint::of("the answers", job.x.data(), entries_of(job.x));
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
Result run(core::Placement& placement, const Job<T>& job) {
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
  placement.run(
      [&job](const cost::Processor& processor) { return work_of(job).seconds(processor); },
      [&state](Context& chosen) {
        if (state.done == state.job.a.count()) return;
        Walk<T>(chosen, state.job, state.tally, state.done).run(state.placement);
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
  core::Placement placement(context);
  if constexpr (!std::same_as<T, core::Wide<T>>) {
    if (job.options.in_double && !job.takes_factors() && job.operation != Operation::lu) {
      const Widened<T> wide(job, placement.budget(), core::Backend::of(context).threads());
      return wide.round(run(placement, wide.job()));
    }
  }
  return run(placement, job);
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
  template Result solve(Context&, BatchView<const T>, BatchView<const T>, BatchView<T>,            \
                        const Options&);                                                           \
  template Result det(Context&, BatchView<const T>, std::span<T>, const Options&);                 \
  template Result slogdet(Context&, BatchView<const T>, std::span<T>, std::span<double>,           \
                          const Options&);                                                         \
  template Result slogdet(Context&, BatchView<const T>, std::span<T>, std::span<double>,           \
                          std::span<T>, const Options&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::stack
