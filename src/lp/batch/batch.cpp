// The driver of batches. Small models are solved and proved on their tableaux, by a block of the
// GPU or a thread of the CPU. What that leaves, and every large model, goes to the full solver.
#include "pivotry/lp/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/dispatch.hpp"
#include "core/for_each_task.hpp"
#include "core/placement.hpp"
#include "lp/batch/singly.hpp"
#include "lp/batch/staged_task.hpp"
#include "lp/batch/steps.hpp"
#include "lp/batch/validation.hpp"
#include "lp/model/columns.hpp"

namespace pivotry::lp {
namespace batch {
namespace {

// Beyond this a dense inverse is faster, and far sooner the factors of a sparse matrix.
bool suits_tableau(const Task& task, bool is_sparse, const cost::Processor& processor) {
  const Index entries = Index{task.rows} * task.columns;
  const Index most = !is_sparse ? 1 << 19 : processor.is_gpu ? 1 << 17 : 1 << 15;
  return entries > 0 && entries <= most;
}

class Driver {
 public:
  Driver(Context& context, const Task& task, const SparseView* sparse, const Progress& progress)
      : context_(context),
        backend_(core::Backend::of(context)),
        processor_(core::Placement::processor_of(context)),
        task_(task),
        sparse_(sparse),
        progress_(progress) {}

  [[nodiscard]] bool has_tableaux() const {
    return suits_tableau(task_, sparse_ != nullptr, processor_);
  }

  // Returns how many items the full solver took.
  Index run() {
    if (!has_tableaux()) {
      solve_all_singly();
      return task_.count;
    }
    if (sparse_ != nullptr) expand_matrix();
    Index left = 0;
    core::dispatch(
        backend_,
        [&] {
          solve_on_cpu();
          left = finish({0, task_.count});
        },
        [&](auto& gpu) {
          left = solve_in_slices([&](const Task& task) { gpu::solve(gpu, task); });
        });
    backend_.report(progress_, 1);
    return left;
  }

 private:
  [[nodiscard]] Progress share_of(core::Range items) const {
    const auto count = static_cast<double>(task_.count);
    return core::part_of(progress_, static_cast<double>(items.first) / count,
                         static_cast<double>(items.last) / count);
  }

  void expand_matrix() {
    const Columns columns({*sparse_});
    expanded_.resize(Index{task_.rows} * task_.columns);
    for (Index j = 0; j < task_.columns; ++j)
      columns.view().for_each(
          j, [&](int i, double value) { expanded_[Index{i} * task_.columns + j] = value; });
    task_.matrix.data = expanded_.data();
  }

  // The next slice crosses the link while this one is solved.
  template <class Solve>
  Index solve_in_slices(Solve solve) {
    const Index slice = slice_size();
    const auto slice_at = [&](Index first) { return core::Range{first, task_.count}.head(slice); };
    const auto stage = [&](Index first) {
      return first < task_.count
                 ? std::make_unique<StagedTask>(backend_, task_, slice_at(first), Memory::device)
                 : nullptr;
    };
    Index left = 0;
    std::unique_ptr<StagedTask> next = stage(0);
    for (Index first = 0; first < task_.count; first += slice) {
      backend_.report(share_of(slice_at(first)), 0);
      const std::unique_ptr<StagedTask> staged = std::exchange(next, nullptr);
      backend_.overlap([&] { solve(staged->task()); }, [&] { next = stage(first + slice); });
      staged->write_outputs();
      left += finish(slice_at(first));
    }
    return left;
  }

  // A GPU is heard from a few times a second, and holds a bounded share of the host's arrays.
  [[nodiscard]] Index slice_size() const {
    constexpr double kSeconds = 0.2;
    constexpr Index kLeastToBusy = 1024;
    constexpr Index kBytesToOverlap = Index{1} << 27;
    const double each = cost::lp_batch_seconds(task_.rows, task_.columns, processor_);
    const Index item_bytes = std::max<Index>(StagedTask::item_bytes(task_, Memory::device), 1);
    const Index by_time = std::max(
        std::min(static_cast<Index>(kSeconds / each), kBytesToOverlap / item_bytes), kLeastToBusy);
    const auto room =
        static_cast<Index>(std::min<std::size_t>(backend_.allowed_bytes() / 4, 1 << 29));
    const Index by_bytes = room / item_bytes;
    const Index slices = core::divide_up(task_.count, std::clamp<Index>(by_bytes, 1, by_time));
    return core::divide_up(task_.count, slices);
  }

  void solve_on_cpu() const {
    constexpr double kPartSeconds = 1e-3;
    const double each = cost::lp_batch_seconds(task_.rows, task_.columns, cost::Processor::cpu(1));
    const Index part = std::max<Index>(1, static_cast<Index>(kPartSeconds / each));
    const Index parts = core::divide_up(task_.count, part);
    const int threads = static_cast<int>(std::min<Index>(backend_.threads(), parts));
    backend_.require_memory("solving a batch of linear programs",
                            static_cast<double>(threads * cpu::workspace_bytes(task_)));
    core::for_each_task(threads, parts, progress_, [&](int /*thread*/, Index at) {
      cpu::solve(task_, core::Range{at * part, task_.count}.head(part));
      return true;
    });
  }

  // A few items come to the host one by one, and many with all those between them.
  Index finish(core::Range items) {
    constexpr Index kBytesOfOneTrip = 1 << 20;
    std::vector<Status> statuses(items.size());
    backend_.copy({statuses.data(), statuses.size(), task_.status[items.first], statuses.size(),
                   statuses.size(), 1});
    const Index item_bytes = StagedTask::item_bytes(task_, Memory::host);
    const Index longest_gap = kBytesOfOneTrip / std::max<Index>(item_bytes, 1);
    const Index longest_trip = item_bytes == 0 ? items.size() : 256 * longest_gap;
    std::vector<Index> left;
    Index count = 0;
    const auto take_trip = [&] {
      const Index first = left.front();
      const StagedTask staged(backend_, task_, {first, left.back() + 1}, Memory::host);
      const Progress waiting = share_of({items.last, items.last});
      for (Index& item : left) item -= first;
      if (left.size() > 1) staged.read_outputs();
      solve_singly(context_, {staged.task(), sparse_, first}, left, waiting);
      staged.write_outputs();
      count += std::ssize(left);
      left.clear();
    };
    for (Index item = items.first; item < items.last; ++item) {
      if (statuses[item - items.first] != kLeft) continue;
      if (!left.empty() && (item - left.back() > longest_gap || item - left.front() > longest_trip))
        take_trip();
      left.push_back(item);
    }
    if (!left.empty()) take_trip();
    return count;
  }

  void solve_all_singly() const {
    constexpr Index kMostBytes = Index{1} << 30;
    const Index slice = std::max<Index>(
        kMostBytes / std::max<Index>(StagedTask::item_bytes(task_, Memory::host), 1), 1);
    for (Index first = 0; first < task_.count; first += slice) {
      const core::Range items = core::Range{first, task_.count}.head(slice);
      const StagedTask staged(backend_, task_, items, Memory::host);
      solve_large(context_, {staged.task(), sparse_, first}, share_of(items));
      staged.write_outputs();
    }
  }

  Context& context_;
  core::Backend& backend_;
  cost::Processor processor_;
  Task task_;
  const SparseView* sparse_;
  const Progress& progress_;
  std::vector<double> expanded_;
};

}  // namespace
}  // namespace batch

BatchResult solve_batch(Context& context, const BatchModel& models, const BatchSolutions& solutions,
                        const BatchOptions& options) {
  core::Placement placement(context);
  core::Backend& home = core::Backend::of(context);
  batch::Task task;
  home.run([&] { task = batch::task_of(home, models, solutions, options.tolerances); });
  const auto* const sparse = std::get_if<SparseView>(&models.matrix);
  const auto seconds = [&](const cost::Processor& on) {
    if (on.is_gpu && !batch::suits_tableau(task, sparse != nullptr, on)) return kInfinity;
    const auto bytes = static_cast<double>(batch::StagedTask::item_bytes(task, Memory::device));
    return static_cast<double>(task.count) *
           (cost::lp_batch_seconds(task.rows, task.columns, on) + on.copy_seconds(bytes));
  };
  BatchResult result;
  placement.run(seconds, [&](Context& chosen) {
    if (task.count == 0) return;
    batch::Driver driver(chosen, task, sparse, options.progress);
    if (chosen.device().is_cuda() && !driver.has_tableaux() && task.count > batch::kFewItems) {
      placement.note_device(Device::cpu());
      placement.warn(Warning::Kind::device,
                     fmt::format("a batch of models of {} by {} runs on the CPU, and not on {}",
                                 task.rows, task.columns, to_string(chosen.device())));
    }
    core::Backend::of(chosen).run([&] { result.solved_singly = driver.run(); });
  });
  result.notes = placement.finish();
  return result;
}

}  // namespace pivotry::lp
