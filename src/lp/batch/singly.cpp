#include "lp/batch/singly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "core/for_each_task.hpp"
#include "core/placement.hpp"
#include "lp/simplex/vertex.hpp"
#include "pivotry/lp/solver.hpp"

namespace pivotry::lp::batch {
namespace {

Model model_of(const Singles& singles, Index item) {
  const Task& task = singles.task;
  const auto list = [item](const Lists<const double>& lists) {
    return std::span(lists[item], lists.data == nullptr ? 0 : lists.size);
  };
  Model model{.costs = list(task.costs),
              .row_lower = list(task.row_lower),
              .row_upper = list(task.row_upper),
              .column_lower = list(task.column_lower),
              .column_upper = list(task.column_upper),
              .sense = task.sense,
              .constant = Item(task, item).constant(),
              .epsilons = task.epsilons};
  if (singles.sparse != nullptr) {
    model.matrix = *singles.sparse;
  } else {
    model.matrix = MatrixView(task.matrix[item], task.rows, task.columns, task.layout);
  }
  return model;
}

void write(const Task& task, Index item, const Result& result) {
  const auto put = [item]<class T>(const Lists<T>& lists, const std::vector<T>& list, T absent) {
    if (lists.data != nullptr)
      std::fill(std::ranges::copy(list, lists[item]).out, lists[item] + lists.size, absent);
  };
  const double nan = std::nan("");
  put(task.status, {}, result.status);
  put(task.objective, {}, result.objective);
  put(task.iterations, {}, result.iterations);
  put(task.accuracy, {}, result.check.accuracy);
  put(task.x, result.x, nan);
  put(task.activities, result.activities, nan);
  put(task.duals, result.duals, nan);
  put(task.reduced_costs, result.reduced_costs, nan);
  put(task.farkas, result.farkas, nan);
  put(task.ray, result.ray, nan);
  put(task.basis, places_of(result.basis), Place::at_zero);
}

// One thread's solves, which go on from each other where it is told to keep a solver.
class Worker {
 public:
  Worker(Context& context, const Singles& singles, Options options)
      : context_(context), singles_(singles), options_(std::move(options)) {
    options_.tolerances = singles.task.tolerances;
  }

  void solve(Index item, bool keeps_solver) {
    const Model model = model_of(singles_, item);
    try {
      write(singles_.task, item,
            keeps_solver ? go_on(model) : lp::solve(context_, model, options_));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("in item {} of the batch, {}", singles_.first + item, error.what()));
    }
  }

 private:
  Result go_on(const Model& model) {
    if (solver_) {
      solver_->set_costs(model.costs);
      solver_->set_constant(model.constant);
      solver_->set_row_bounds(model.row_lower, model.row_upper);
      solver_->set_column_bounds(model.column_lower, model.column_upper);
    } else {
      solver_.emplace(context_, model);
    }
    return solver_->solve(context_, options_);
  }

  Context& context_;
  const Singles& singles_;
  Options options_;
  std::optional<Solver> solver_;
};

// Calls work(worker, part) on the threads. A long solve hears of a stop too.
template <class Work>
void share(Context& context, const Singles& singles, Index parts, const Progress& progress,
           Work work) {
  const int threads = static_cast<int>(std::min<Index>(context.threads(), parts));
  std::vector<Context> contexts;
  contexts.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    contexts.push_back(core::Placement::cpu_beside(context, 1));
  std::atomic<bool> is_stopped = false;
  const Progress reports = [&](double fraction) {
    if (progress && !progress(fraction)) is_stopped = true;
    return !is_stopped;
  };
  core::for_each_task(threads, parts, reports, [&](int thread, Index part) {
    const double done = static_cast<double>(part) / static_cast<double>(parts);
    Options options;
    if (progress)
      options.progress = [&](const Iterate&) { return thread == 0 ? reports(done) : !is_stopped; };
    Worker worker(contexts[thread], singles, std::move(options));
    work(worker, part);
    return true;
  });
}

}  // namespace

void solve_singly(Context& context, const Singles& singles, std::span<const Index> items,
                  const Progress& progress) {
  share(context, singles, std::ssize(items), progress,
        [&](Worker& worker, Index at) { worker.solve(items[at], false); });
}

// The runs do not depend on the threads, so neither do the bits.
void solve_large(Context& context, const Singles& singles, const Progress& progress) {
  const Index count = singles.task.count;
  const bool is_shared = singles.task.matrix.step == 0;
  if (count <= kFewItems) {
    Index item = 0;
    const auto reports = [&](const Iterate&) {
      return !progress || progress(static_cast<double>(item) / static_cast<double>(count));
    };
    for (Worker worker(context, singles, {.progress = reports}); item < count; ++item)
      worker.solve(item, is_shared);
    return;
  }
  const Index run = is_shared ? std::clamp<Index>(count / 32, 1, 256) : 1;
  share(context, singles, core::divide_up(count, run), progress, [&](Worker& worker, Index part) {
    for (Index item = part * run; item < std::min(count, (part + 1) * run); ++item)
      worker.solve(item, run > 1);
  });
}

}  // namespace pivotry::lp::batch
