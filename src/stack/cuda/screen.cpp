#include "stack/cuda/screen.hpp"

#include <complex>
#include <cstdlib>

#include "dense/eliminate.hpp"
#include "pivotry/error.hpp"
#include "stack/cuda/kernels.hpp"

namespace pivotry::stack::gpu {
namespace {

std::size_t entry_bytes(const Task& task) {
  return std::size_t{task.is_single ? 4U : 8U} * (task.is_complex ? 2 : 1);
}

// The task's arrays in device memory, which are copies if the caller's are not there.
class OnDevice {
 public:
  OnDevice(cuda::Backend& backend, const Task& task, Memory memory)
      : backend_(backend), given_(task), task_(task) {
    const std::size_t column = entry_bytes(task) * task.order;
    const auto place = [&]<class U>(U*& array, std::size_t each, std::size_t alignment) {
      if (array == nullptr) return;
      if (memory == Memory::device) return backend.require_device_pointer(array, alignment);
      array = static_cast<U*>(
          static_cast<void*>(copies_.emplace_back(backend, task.count * each).data()));
    };
    place(task_.a.data, column * task.order, entry_bytes(task));
    place(task_.b.data, column * task.sides, entry_bytes(task));
    place(task_.values, entry_bytes(task), entry_bytes(task));
    place(task_.phases, entry_bytes(task), entry_bytes(task));
    place(task_.log_abs, sizeof(double), sizeof(double));
    place(task_.pivots, sizeof(int) * task.order, sizeof(int));
    if (memory == Memory::device) {
      place(task_.x.data, 0, entry_bytes(task));
      return;
    }
    // In place, so that a matrix that is left brings its input back.
    if (task.x.data != nullptr)
      task_.x.data = task.goal == Goal::solution ? task_.b.data : task_.a.data;
    copy(task.a.data, task_.a.data, column * task.order);
    copy(task.b.data, task_.b.data, column * task.sides);
  }

  [[nodiscard]] const Task& task() const { return task_; }

  void write_back() const {
    copy(task_.x.data, given_.x.data, entry_bytes(task_) * task_.order * task_.answer_columns());
    copy(task_.values, given_.values, entry_bytes(task_));
    copy(task_.phases, given_.phases, entry_bytes(task_));
    copy(task_.log_abs, given_.log_abs, sizeof(double));
    copy(task_.pivots, given_.pivots, sizeof(int) * task_.order);
  }

 private:
  void copy(const void* from, void* to, std::size_t each) const {
    const std::size_t bytes = each * task_.count;
    if (from != to) backend_.copy({to, bytes, from, bytes, bytes, 1});
  }

  cuda::Backend& backend_;
  const Task& given_;
  Task task_;
  std::vector<core::Buffer<std::byte>> copies_;
};

// Eliminates the loaded matrix by the dense steps, and substitutes back. Returns false if
// Cholesky's method fails.
template <class W>
bool eliminate_densely(cuda::Backend& backend, const Teams<W>& teams, const Task& task,
                       bool is_hermitian, const Progress& progress) {
  const auto steps = dense::make_cuda_steps<W>(backend, {});
  const core::Block<W> whole = teams.matrix();
  const dense::PivotRecord<W> pivots =
      dense::Elimination<W>(*steps, is_hermitian ? dense::Form::cholesky : dense::Form::lu, whole)
          .run(progress);
  if (is_hermitian && !pivots.are_positive()) return false;
  if (!is_hermitian) {
    const std::size_t bytes = task.order * sizeof(int);
    backend.copy({teams.origins(), bytes, pivots.order.data(), bytes, bytes, 1});
    backend.copy({teams.exchanges(), bytes, pivots.exchanges.data(), bytes, bytes, 1});
  }
  const core::Range square{0, task.order};
  if (task.goal != Goal::cholesky) {
    steps->solve_triangular(core::Triangle::upper, core::Operation::none, whole(square, square),
                            whole(square, {task.order, whole.columns}));
  }
  return true;
}

// For one matrix, whose status the host can read.
template <class W>
void screen_in_stages(cuda::Backend& backend, Task task, const Progress& progress) {
  const Teams<W> teams(backend, task);
  const auto status_after = [&](Stage stage, bool is_hermitian) {
    teams.launch(task, stage, is_hermitian);
    backend.wait();
    return *task.status;
  };
  for (;; task.tries_cholesky = false) {
    const Status loaded = status_after(Stage::load, false);
    if (loaded == kLeft) return;
    const bool is_hermitian = loaded == kLoadedAsHermitian;
    const char* const knob = std::getenv("PV_HERM");  // TUNE
    if (is_hermitian &&
        task.order <= (knob != nullptr ? std::atoi(knob) : kMostHermitianTeamOrder)) {
      if (status_after(Stage::eliminate, true) != kLeft) return;
    } else if (eliminate_densely(backend, teams, task, is_hermitian, progress)) {
      return teams.launch(task, Stage::judge, is_hermitian);
    }
    *task.status = kLeft;
    if (task.is_by_triangle) return;
  }
}

template <class W>
void launch(cuda::Backend& backend, const Task& task, const Progress& progress) {
  if (fits_lanes(task)) {
    screen_in_lanes<W>(backend, task);
  } else if (task.order <= kMostTeamOrder) {
    Teams<W>(backend, task).launch(task, Stage::whole);
  } else {
    screen_in_stages<W>(backend, task, progress);
  }
}

// The findings of a few matrices go straight to the host, so that their call is one launch and one
// wait.
std::vector<Finding> run(cuda::Backend& backend, Task task, bool figures,
                         const Progress& progress) {
  const auto count = static_cast<std::size_t>(task.count);
  const std::size_t numbers = figures ? 2 * count : count;
  const std::size_t bytes = numbers * sizeof(double) + count;
  const bool is_few = bytes <= cuda::Backend::kMailboxBytes;
  core::Buffer<std::byte> buffer;
  if (!is_few) buffer = {backend, static_cast<Index>(bytes)};
  task.rcond = static_cast<double*>(is_few ? backend.mailbox() : buffer.data());
  task.residual = figures ? task.rcond + count : nullptr;
  task.status = reinterpret_cast<Status*>(task.rcond + numbers);
  task.is_complex ? launch<std::complex<double>>(backend, task, progress)
                  : launch<double>(backend, task, progress);

  const batched::Findings findings{
      {task.status, count}, {task.rcond, count}, {task.residual, numbers - count}};
  if (is_few) {
    backend.wait();
    return stack::list_findings(findings, figures);
  }
  try {
    return list_findings(backend, findings, figures);
  } catch (const MemoryError& error) {
    throw DeviceError(error.what());  // Answers may have replaced their input.
  }
}

}  // namespace

std::vector<Finding> screen(cuda::Backend& backend, const Task& task, Memory memory, bool figures,
                            const Progress& progress) {
  std::vector<Finding> found;
  const auto job = [&] {
    const OnDevice arrays(backend, task, memory);
    found = run(backend, arrays.task(), figures, progress);
    arrays.write_back();
  };
  memory == Memory::device&& task.order <= kMostTeamOrder ? backend.enqueue(job) : backend.run(job);
  return found;
}

}  // namespace pivotry::stack::gpu
