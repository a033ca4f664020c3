// Walks through a stack in order, by slices or one matrix at a time.
#pragma once

#include <omp.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "core/placement.hpp"
#include "stack/job.hpp"

namespace pivotry::stack {

using Outcomes = std::vector<std::pair<Index, DenseResult>>;

/// Where a walk's findings go.
struct Record {
  /// Takes items in order: at least those that list_findings would give.
  std::function<void(Index item, const DenseResult& found)> add;
  /// With figures, for each of the others.
  std::span<double> rconds;

  [[nodiscard]] static Record into(Outcomes& outcomes, std::span<double> rconds) {
    return {
        [&outcomes](Index item, const DenseResult& found) { outcomes.emplace_back(item, found); },
        rconds};
  }

  [[nodiscard]] std::span<double> rconds_of(Index first, Index count) const {
    return rconds.empty() ? rconds : rconds.subspan(first, count);
  }
};

/// The part of a walk that is on one device. It starts at `done`, since the CPU takes over where a
/// GPU ran out of memory, and the items before that may have been overwritten.
template <class T>
class Walk {
 public:
  Walk(Context& context, const Job<T>& job, const Record& record, Index& done)
      : context_(context),
        backend_(core::Backend::of(context)),
        processor_(core::Placement::processor_of(context)),
        job_(job),
        work_(job.work()),
        arrays_(backend_, job.a.memory()),
        record_(record),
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
  static constexpr Index kLeastSharedEntries = 8'000;

  [[nodiscard]] bool suits_slices() const {
    if (job_.operation != Operation::cholesky || processor_.is_gpu)
      return work_.suits_batches(processor_);
    return !job_.options.figures && dense::has_short_cholesky<T>(context_, work_.order);
  }

  // A small matrix takes less time than waking the threads can.
  void run_one_by_one() {
    std::optional<Context> alone;
    if (may_take_other_contexts(kEntriesOfOneThread)) alone = context_of_one_thread(1);
    for (; done_ < work_.count; ++done_) {
      job_.report(done_, 0);
      record_.add(done_, run_dense(alone ? *alone : context_, done_));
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
    const Index entries = work_.order * (work_.order + work_.right_hand_sides);
    return work_.count * entries >= kLeastSharedEntries &&
           may_take_other_contexts(Index{1} << 20) &&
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
      job_.report(done_, 0);
      const Index count = std::min(most, work_.count - done_);
      core::FirstFailure failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
      for (Index at = 0; at < count; ++at) {
        failure.guard([&] {
          found[at] = job_.run_dense(contexts[omp_get_thread_num()], arrays_, done_ + at, options);
        });
      }
      failure.rethrow();
      for (Index at = 0; at < count; ++at) record_.add(done_ + at, found[at]);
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
      if (!is_first) job_.report(done_, 0);
      const Index count = std::min(most, work_.count - done_);
      const auto size = static_cast<std::size_t>(count);
      const batched::Findings findings{
          {status, size},
          {rcond, finds_rcond ? size : 0},
          {finds_residual ? rcond + most : nullptr, finds_residual ? size : 0}};
      job_.run_batched(context_, arrays_, done_, findings);
      for (const Finding& found : arrays_.list(findings, record_.rconds_of(done_, count)))
        judge(found);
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

  void judge(const Finding& finding) {
    const Index item = done_ + finding.item;
    DenseResult found{finding.status, finding.rcond};
    if (job_.operation == Operation::cholesky && found.status == Status::check_failed)
      found = run_dense(context_, item);
    if (job_.options.check && job_.options.figures)
      found.check = batched_check(found, finding.residual);
    if (found.status == Status::not_finite && !job_.has_matrices()) job_.erase(arrays_, item);
    record_.add(item, found);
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
    options.progress = job_.progress_within(item, processor_);
    return job_.run_dense(context, arrays_, item, options);
  }

  Context& context_;
  core::Backend& backend_;
  cost::Processor processor_;
  const Job<T>& job_;
  cost::Stack work_;
  Arrays arrays_;
  const Record& record_;
  Index& done_;
};

}  // namespace pivotry::stack
