#include "batched/cpu/screened.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "batched/cpu/kernels.hpp"
#include "batched/run.hpp"
#include "core/buffer.hpp"
#include "core/cache_line.hpp"
#include "core/parallel.hpp"
#include "core/scalar_types.hpp"

namespace pivotry::batched::cpu {
namespace {

using core::CacheLine;

// For each thread. Near a memory limit the full check runs alone, and makes its own room.
constexpr std::size_t kGatheredBytes = std::size_t{1} << 20;
constexpr std::size_t kLeastRoom = 16 * kGatheredBytes;

// Some items of a task, side by side.
template <class T>
class Gathered {
 public:
  Gathered(core::Backend& backend, const Task<T>& task, Index most)
      : backend_(backend),
        task_(task),
        a_(backend, most * task.a.size()),
        x_(backend, most * std::max(task.x.size(), 1)),
        figures_(backend, 2 * most),
        status_(backend, most) {}

  void run(std::span<const Index> items) const {
    Task<T> part = task_;
    part.count = std::ssize(items);
    part.a.data = a_.data();
    part.status = status_.data();
    if (task_.x.data != nullptr) part.x.data = x_.data();
    if (task_.values != nullptr) part.values = x_.data();
    if (task_.log_abs != nullptr) part.log_abs = figures_.data();
    if (task_.rcond != nullptr) part.rcond = figures_.data() + part.count;
    const Index a_size = task_.a.size();
    const Index x_size = task_.x.size();
    for (Index at = 0; const Index item : items) {
      std::copy_n(task_.a[item].data, a_size, a_.data() + at * a_size);
      if (task_.operation == Operation::solve)
        std::copy_n(task_.x[item].data, x_size, part.x[at].data);
      ++at;
    }
    batched::run(backend_, *make_cpu_steps<T>(backend_), part, Memory::host, true);
    for (Index at = 0; const Index item : items) {
      const auto put_back = [&](const auto* from, auto* to, Index size = 1) {
        if (to != nullptr) std::copy_n(from + at * size, size, to + item * size);
      };
      put_back(part.x.data, task_.x.data, x_size);
      put_back(part.values, task_.values);
      put_back(part.log_abs, task_.log_abs);
      put_back(part.rcond, task_.rcond);
      put_back(part.status, task_.status);
      ++at;
    }
  }

 private:
  core::Backend& backend_;
  const Task<T>& task_;
  core::Buffer<T> a_;
  core::Buffer<T> x_;
  core::Buffer<double> figures_;
  core::Buffer<Status> status_;
};

template <class T>
void check_the_rest(core::Backend& backend, const Task<T>& task) {
  const Index left = std::count(task.status, task.status + task.count, kUnfinished);
  if (left == 0) return;
  const std::size_t each = (task.a.size() + task.x.size() + 4) * sizeof(T);
  const Index most = std::min<Index>(left, backend.threads() * (1 + kGatheredBytes / each));
  const Gathered<T> gathered(backend, task, most);
  std::vector<Index> items;
  for (Index item = 0; item < task.count; ++item) {
    if (task.status[item] == kUnfinished) items.push_back(item);
    if (!items.empty() && (std::ssize(items) == most || item + 1 == task.count)) {
      gathered.run(items);
      items.clear();
    }
  }
}

}  // namespace

template <class T>
bool run_screened(core::Backend& backend, const Task<T>& task) {
  const Kernel<T> screen = best_screen<T>();
  const Index lines = core::divide_up(screen.workspace_bytes(task), sizeof(CacheLine));
  if (lines == 0 || backend.allowed_bytes() / backend.threads() < kLeastRoom) return false;

  // Whole groups for each thread.
  const Index share = core::round_up(core::divide_up(task.count, backend.threads()), 8);
  const auto workspaces =
      std::make_unique_for_overwrite<CacheLine[]>(core::divide_up(task.count, share) * lines);
  core::for_each_part(task.count, share, task.count * task.a.size(), [&](core::Range items) {
    screen.run(task, items, workspaces[items.first / share * lines].bytes);
    if (task.rcond != nullptr) std::fill_n(task.rcond + items.first, items.size(), NAN);
  });
  check_the_rest(backend, task);
  return true;
}

#define PIVOTRY_INSTANTIATE(T) template bool run_screened(core::Backend&, const Task<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::cpu
