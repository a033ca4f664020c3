#include "batch_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pivotry/error.hpp"

namespace pivotry::cli {
namespace {

// The batched calls give a matrix one thread, or one block of a GPU. Beyond this order the dense
// calls, which give it the whole device, are the better choice.
constexpr Index kLargestBatchedOrder = 256;

// How many times longer an operation takes in the CPU's batched calls than in a matrix product.
// With the check, one thread inverts orders 32 to 256 at about 2·10⁹ a second.
constexpr double kBatchedSlowdown = 20;

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

// One CPU thread inverts order 256 ten times faster by the dense calls, so the batched ones keep
// such orders only where they have many threads to share the items among.
bool runs_one_by_one(const Context& context, const InputMatrix& a) {
  const Index on_cpu = std::clamp<Index>(16 * context.threads(), 64, kLargestBatchedOrder);
  return a.rows() > (context.device().is_cuda() ? kLargestBatchedOrder : on_cpu);
}

Workload workload_of(const BatchJob& job, const InputMatrix& a, std::size_t held_bytes) {
  const DenseWork& work = job.work;
  const double batched_flops = work.flops + (job.dense.check ? work.batched_check_flops : 0);
  const double flops =
      a.rows() > kLargestBatchedOrder ? work.flops : kBatchedSlowdown * batched_flops;
  const auto count = static_cast<double>(a.count());
  return {work.activity, held_bytes, repays_gpu_by_cost(count * flops, count * work.copied_bytes)};
}

// Enough items to occupy the device, and few enough to take well under a second.
Index items_per_slice(const Context& context, const DenseWork& work) {
  constexpr double kBytesPerThread = 1 << 22;
  constexpr double kBytesPerGpu = 1 << 28;
  constexpr double kMostItems = 1 << 18;
  const bool on_gpu = context.device().is_cuda();
  const double fewest = on_gpu ? 1 : context.threads();
  const double bytes = on_gpu ? kBytesPerGpu : kBytesPerThread * context.threads();
  return static_cast<Index>(std::clamp(bytes / (work.copied_bytes + 1), fewest, kMostItems));
}

// Walks through the items in order. If a GPU runs out of memory the CPU takes over where it
// stopped, since the items before that have been overwritten.
class Walk {
 public:
  Walk(const BatchJob& job, const InputMatrix& a, const BatchSteps& steps, ItemFindings& findings)
      : job_(job), a_(a), steps_(steps), findings_(findings) {}

  void finish(Context& context, const Progress& progress) {
    while (done_ < a_.count()) {
      if (runs_one_by_one(context, a_)) {
        run_single(context, done_, progress);
        ++done_;
      } else {
        run_slice(context, progress);
      }
      if (!progress(fraction(done_, 0))) throw Cancelled();
    }
  }

 private:
  void run_slice(Context& context, const Progress& progress) {
    const Index count = std::min(items_per_slice(context, job_.work), a_.count() - done_);
    steps_.slice(context, done_, count, findings_);
    for (Index item = done_; steps_.retries && item < done_ + count; ++item) {
      const Status status = findings_.status[item];
      if (status != Status::check_failed && status != Status::out_of_range) continue;
      if (!progress(fraction(item, 0))) throw Cancelled();
      run_single(context, item, progress);
    }
    done_ += count;
  }

  void run_single(Context& context, Index item, const Progress& progress) {
    DenseOptions dense = job_.dense;
    dense.progress = [&](double part) { return progress(fraction(item, part)); };
    DenseResult result{.status = Status::not_finite, .rcond = kUnknown};
    try {
      result = steps_.single(context, item, dense);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): its one cause is in `result`.
    }
    findings_.status[item] = result.status;
    findings_.rcond[item] = result.rcond;
    findings_.residual[item] = result.check.residual;
  }

  [[nodiscard]] double fraction(Index whole_items, double part) const {
    return (static_cast<double>(whole_items) + part) / static_cast<double>(a_.count());
  }

  const BatchJob& job_;
  const InputMatrix& a_;
  const BatchSteps& steps_;
  ItemFindings& findings_;
  Index done_ = 0;
};

// Runs steps that overwrite `answers`. The dense calls leave whatever they computed there.
template <class T>
ItemFindings run_in_place(const BatchJob& job, const InputMatrix& a, const BatchSteps& steps,
                          io::Matrix<T>& answers, Report& report) {
  ItemFindings findings = run_batch(job, a, steps, report);
  for (Index item = 0; item < a.count(); ++item) {
    if (findings.status[item] == Status::ok) continue;
    std::fill_n(answers.item(item).data(), answers.rows * answers.columns, not_a_number<T>());
  }
  return findings;
}

}  // namespace

batched::Findings ItemFindings::slice(Index first, Index count) {
  const auto part = [&](auto& all) { return std::span(all).subspan(first, count); };
  if (!checked) return {part(status)};
  return {part(status), part(rcond), part(residual)};
}

ItemFindings run_batch(const BatchJob& job, const InputMatrix& a, const BatchSteps& steps,
                       Report& report) {
  const Index count = a.count();
  const double bytes = static_cast<double>(count) * (sizeof(Status) + 2 * sizeof(double));
  require_host_room(job.options, fmt::format("{} a batch of {}", job.work.activity, count),
                    job.held_bytes, bytes);
  ItemFindings findings{job.dense.check, std::vector<Status>(count),
                        std::vector<double>(count, kUnknown), std::vector<double>(count, kUnknown)};

  Walk walk(job, a, steps, findings);
  run_job(job.options, workload_of(job, a, job.held_bytes + static_cast<std::size_t>(bytes)),
          report,
          [&](Context& context, const Progress& progress) { walk.finish(context, progress); });
  return findings;
}

ItemFindings invert_batch(const BatchJob& job, InputMatrix& a, Report& report) {
  const auto run = [&](auto& matrices) {
    BatchSteps steps;
    steps.slice = [&](Context& context, Index first, Index count, ItemFindings& found) {
      const auto items = matrices.items(first, count);
      batched::inv(context, items, items, found.slice(first, count), {job.dense.check});
    };
    steps.single = [&](Context& context, Index item, const DenseOptions& dense) {
      return invert(context, matrices.item(item), dense);
    };
    return run_in_place(job, a, steps, matrices, report);
  };
  return std::visit(run, a.matrix);
}

ItemFindings solve_batch(const BatchJob& job, InputMatrix& a, InputMatrix& b, Report& report) {
  const auto run = [&](auto& matrices) {
    auto& sides = typed_like(matrices, b);
    BatchSteps steps;
    steps.slice = [&](Context& context, Index first, Index count, ItemFindings& found) {
      batched::solve(context, matrices.items(first, count), sides.items(first, count),
                     found.slice(first, count), {job.dense.check});
    };
    steps.single = [&](Context& context, Index item, const DenseOptions& dense) {
      return solve(context, matrices.item(item), sides.item(item), dense);
    };
    return run_in_place(job, a, steps, sides, report);
  };
  return std::visit(run, a.matrix);
}

}  // namespace pivotry::cli
