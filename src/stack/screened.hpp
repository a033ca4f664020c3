// A job on a GPU: the screen, and then the full check for the matrices that it leaves.
#pragma once

#include <algorithm>
#include <climits>
#include <vector>

#include "core/criteria.hpp"
#include "dense/inverse_check.hpp"
#include "stack/cuda/screen.hpp"
#include "stack/cuda/substitution.hpp"
#include "stack/gathered.hpp"
#include "stack/walk.hpp"

namespace pivotry::stack {

template <class T>
gpu::Task task_of(const Job<T>& job) {
  using gpu::Goal;
  const auto matrices = [](BatchView<const T> all) {
    return gpu::Matrices{const_cast<T*>(all.data()), all.layout() == Layout::column_major};
  };
  const Options& options = job.options;
  const bool is_cholesky = job.operation == Operation::cholesky;
  const bool is_by_triangle =
      is_cholesky || (job.is_by_triangle() && job.operation != Operation::lu);
  gpu::Task task{
      .goal = is_cholesky                       ? Goal::cholesky
              : job.operation == Operation::lu  ? Goal::lu
              : job.operation == Operation::inv ? Goal::inverse
              : job.solves()                    ? Goal::solution
                                                : Goal::determinant,
      .is_single = std::same_as<core::Real<T>, float>,
      .is_complex = core::kIsComplex<T>,
      .count = job.a.count(),
      .order = static_cast<int>(job.a.rows()),
      .sides = job.solves() ? static_cast<int>(std::min<Index>(job.x.columns(), INT_MAX)) : 0,
      .a = matrices(job.a),
      .b = job.solves() ? matrices(job.start) : gpu::Matrices{},
      .x = matrices(job.x),
      .is_by_triangle = is_by_triangle,
      .is_upper = options.triangle == MatrixTriangle::upper,
      .compares_triangles = is_cholesky && !job.is_by_triangle(),
      .tries_cholesky = options.structure == MatrixStructure::unknown && !is_by_triangle &&
                        job.operation != Operation::lu && job.a.rows() > 32,
      .transposes =
          job.operation == Operation::inv && !is_by_triangle && options.side == InverseSide::left,
      .keep_singular = options.keep_singular,
      .values = job.values,
      .phases = job.phases,
      .log_abs = job.log_abs,
      .pivots = job.found_pivots};
  if (!job.takes_factors()) return task;
  const dense::FactoredForm form = job.factored_form();
  for (const auto& [triangle, is_transposed, is_conjugated] : form.factors) {
    task.factors[task.factor_count++] = {core::is_upper(triangle), core::is_unit(triangle),
                                         is_transposed, is_conjugated};
  }
  task.exchanges_unknowns = form.exchanges_unknowns;
  task.pivots = const_cast<int*>(job.given_pivots);
  return task;
}

template <class T>
class ScreenedWalk {
 public:
  ScreenedWalk(Context& context, core::Placement& placement, const Job<T>& job,
               const Record& record, Index& done)
      : context_(context),
        backend_(core::Backend::of(context)),
        placement_(placement),
        job_(job),
        record_(record),
        done_(done) {}

  [[nodiscard]] static bool suits(Context& context, const Job<T>& job) {
    if (!context.device().is_cuda()) return false;
    const gpu::Task task = task_of(job);
    const cost::Processor card = core::Placement::processor_of(context);
    const bool pays = job.takes_factors()
                          ? !job.options.figures && gpu::suits_substitution(task, card)
                          : gpu::can_screen(task) && job.work().suits_screen(card);
    return pays && core::dispatch(
                       core::Backend::of(context), [] { return false; },
                       [&](auto& backend) { return gpu::has_room(backend, task, job.a.memory()); });
  }

  void run() {
    const Index most = items_per_slice();
    for (bool is_first = true; done_ < job_.a.count(); is_first = false) {
      if (!is_first) job_.report(done_, 0);
      const Job<T> slice = job_.slice(done_, std::min(most, job_.a.count() - done_));
      Outcomes outcomes;
      std::vector<Index> left;
      for (const Finding& found : screen(slice)) {
        if (found.status == gpu::kLeft) {
          left.push_back(found.item);
        } else {
          outcomes.emplace_back(found.item, result_of(found));
        }
      }
      if (!left.empty()) finish(slice, left, outcomes);
      for (const auto& [item, result] : outcomes) record_.add(done_ + item, result);
      done_ += slice.a.count();
    }
  }

 private:
  [[nodiscard]] Index fitting(std::size_t most_bytes) const {
    const auto each = sizeof(T) * (job_.a.rows() * job_.a.rows() + job_.answer_entries() + 8);
    return std::max<Index>(std::min(most_bytes, backend_.allowed_bytes() / 4) / each, 1);
  }

  // Enough to occupy the device for about a tenth of a second.
  [[nodiscard]] Index items_per_slice() const {
    const Index n = job_.a.rows();
    if (n > gpu::kMostTeamOrder) return 1;
    const Index sweeps = job_.takes_factors() ? 32 * job_.x.columns() : n + job_.x.columns();
    const Index items = (Index{1} << 38) / ((n + 8) * (n + 8) * (sweeps + 64));
    const Index room = job_.a.memory() == Memory::host
                           ? fitting(256 << 20)
                           : static_cast<Index>(backend_.allowed_bytes() / 128);
    return std::max<Index>(std::min(items, room), 1);
  }

  std::vector<Finding> screen(const Job<T>& slice) {
    const Progress progress = job_.progress_within(done_, core::Placement::processor_of(context_));
    return core::dispatch(
        backend_, [] { return std::vector<Finding>(); },
        [&](auto& card) {
          return gpu::screen(card, task_of(slice), slice.a.memory(),
                             record_.rconds_of(done_, slice.a.count()), progress);
        });
  }

  // The limits are those of the dense calls.
  [[nodiscard]] DenseResult result_of(const Finding& found) const {
    DenseResult result{found.status, found.rcond};
    if (!job_.options.figures || !job_.options.check) return result;
    const Index n = job_.a.rows();
    const double limit = job_.operation == Operation::inv
                             ? std::min(0.5, dense::rounding_bound<T>(n, found.rcond))
                             : core::backward_limit<T>(n);
    result.check = {found.residual < limit, found.residual, limit};
    return result;
  }

  void walk(const Job<T>& slice, std::span<const Index> items, Outcomes& outcomes) {
    std::vector<double> rconds(job_.options.figures ? items.size() : 0);
    const Record record{
        [&](Index at, const DenseResult& result) { outcomes.emplace_back(items[at], result); },
        rconds};
    Index walked = 0;
    if (items.back() - items.front() + 1 == std::ssize(items)) {
      Walk<T>(context_, slice.slice(items.front(), std::ssize(items)), record, walked)
          .run(placement_);
    } else {
      Gathered<T> gathered(backend_, slice, items);
      Walk<T>(context_, gathered.job(), record, walked).run(placement_);
      gathered.put_back();
    }
    for (std::size_t at = 0; at < rconds.size(); ++at)
      record_.rconds[done_ + items[at]] = rconds[at];
  }

  // Adds the outcomes of the items that are left, in order.
  void finish(const Job<T>& slice, std::span<const Index> left, Outcomes& outcomes) {
    const Options options = job_.options_within(done_, std::ssize(left));
    const Job<T> quiet = slice.with(options);
    cost::Stack work = slice.work();
    work.count = std::ssize(left);
    const bool gathers =
        work.count > 1 && work.suits_batches(core::Placement::processor_of(context_));
    const Index most = gathers ? fitting(256 << 20) : 1;
    try {
      for (Index first = 0; first < work.count; first += most) {
        walk(quiet, left.subspan(first, std::min(most, work.count - first)), outcomes);
      }
    } catch (const MemoryError& error) {
      // The CPU would start the slice again, whose answers may have replaced their input.
      const bool is_in_place = slice.has_matrices() && slice.start.data() == slice.x.data();
      if (slice.a.count() > 1 && is_in_place && slice.a.memory() == Memory::host)
        throw DeviceError(error.what());
      throw;
    }
    std::ranges::sort(outcomes, {}, &Outcomes::value_type::first);
  }

  Context& context_;
  core::Backend& backend_;
  core::Placement& placement_;
  const Job<T>& job_;
  const Record& record_;
  Index& done_;
};

}  // namespace pivotry::stack
