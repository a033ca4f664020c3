#include "stack/cuda/screen.hpp"

#include <complex>

#include "dense/eliminate.hpp"
#include "pivotry/error.hpp"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/substitution.hpp"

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
      array = reinterpret_cast<U*>(copies_.emplace_back(backend, task.count * each).data());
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
    if (task.factor_count != 0) copy(task.pivots, task_.pivots, sizeof(int) * task.order);
  }

  [[nodiscard]] const Task& task() const { return task_; }

  void write_back() const {
    copy(task_.x.data, given_.x.data, entry_bytes(task_) * task_.order * task_.answer_columns());
    copy(task_.values, given_.values, entry_bytes(task_));
    copy(task_.phases, given_.phases, entry_bytes(task_));
    copy(task_.log_abs, given_.log_abs, sizeof(double));
    if (task_.factor_count == 0) copy(task_.pivots, given_.pivots, sizeof(int) * task_.order);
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

// Returns false if Cholesky's method fails.
template <class W>
bool eliminate(dense::Steps<W>& steps, const Teams<W>& teams, dense::Form form,
               const Progress& progress) {
  const dense::PivotRecord<W> pivots =
      dense::Elimination<W>(steps, form, teams.matrix()).run(progress);
  if (form == dense::Form::cholesky) return pivots.are_positive();
  const std::size_t bytes = pivots.order.size() * sizeof(int);
  steps.backend().copy({teams.origins(), bytes, pivots.order.data(), bytes, bytes, 1});
  steps.backend().copy({teams.exchanges(), bytes, pivots.exchanges.data(), bytes, bytes, 1});
  return true;
}

// For one matrix, whose status the host can read.
template <class W>
void screen_in_stages(cuda::Backend& backend, Task task, const Progress& progress) {
  const Teams<W> teams(backend, task);
  teams.launch(task, Stage::load);
  const auto steps = dense::make_cuda_steps<W>(backend, {});
  backend.wait();
  if (*task.status == kLoadedAsHermitian &&
      !eliminate(*steps, teams, dense::Form::cholesky, progress)) {
    *task.status = kLeft;
    if (task.is_by_triangle) return;
    task.tries_cholesky = false;
    teams.launch(task, Stage::load);
    backend.wait();
  }
  const Status loaded = *task.status;
  if (loaded != kLoaded && loaded != kLoadedAsHermitian && loaded != kFactored) return;
  if (loaded == kLoaded) eliminate(*steps, teams, dense::Form::lu, progress);
  if (task.goal != Goal::cholesky) {
    const core::Block<W> whole = teams.matrix();
    const core::Range square{0, whole.rows};
    steps->solve_triangular(core::Triangle::upper, core::Operation::none, whole(square, square),
                            whole(square, {whole.rows, whole.columns}));
  }
  teams.launch(task, Stage::judge, loaded != kLoaded);
}

template <class W>
void launch(cuda::Backend& backend, const Task& task, const Progress& progress) {
  if (task.factor_count != 0) return screen_by_substitution<W>(backend, task);
  if (fits_lanes(task)) {
    screen_in_lanes<W>(backend, task);
  } else if (fits_warps(task)) {
    Task rest = task;
    rest.is_second_try = true;
    const Teams<W> teams(backend, rest);
    invert_in_warps(backend, task);
    teams.launch(rest, Stage::whole);
  } else if (task.is_queued || !takes_stages(task)) {
    Teams<W>(backend, task).launch(task, Stage::whole);
  } else {
    screen_in_stages<W>(backend, task, progress);
  }
}

// The findings of a few matrices go straight to the host, so that their call is one launch and one
// wait.
std::vector<Finding> run(cuda::Backend& backend, Task task, std::span<double> rconds,
                         const Progress& progress) {
  const auto count = static_cast<std::size_t>(task.count);
  const bool figures = !rconds.empty();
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
    return stack::list_findings(findings, rconds);
  }
  try {
    return list_findings(backend, findings, rconds);
  } catch (const MemoryError& error) {
    throw DeviceError(error.what());  // Answers may have replaced their input.
  }
}

}  // namespace

// The copy in double has at most an inverse and its factor beside A, or the right-hand sides. A
// large one also needs the scratch of the dense steps.
bool has_room(cuda::Backend& backend, const Task& task, Memory memory) {
  const double n = task.order;
  const double columns =
      n + (task.goal == Goal::inverse ? 2 * n : task.sides) + (takes_stages(task) ? 1100 : 64);
  const double copies =
      memory == Memory::host ? (n + task.sides) * static_cast<double>(entry_bytes(task)) : 0;
  const double bytes = n * (columns * (task.is_complex ? 16 : 8) + copies);
  // Asking would take a small matrix's time.
  if (bytes < 1 << 20) return bytes <= static_cast<double>(backend.allowed_bytes()) / 2;
  try {
    backend.enqueue([&] { backend.require_memory("the screen", bytes); });
    return true;
  } catch (const MemoryError&) {
    return false;
  }
}

std::vector<Finding> screen(cuda::Backend& backend, const Task& task, Memory memory,
                            std::span<double> rconds, const Progress& progress) {
  std::vector<Finding> found;
  const auto job = [&] {
    const OnDevice arrays(backend, task, memory);
    found = run(backend, arrays.task(), rconds, progress);
    arrays.write_back();
  };
  memory == Memory::device && !takes_stages(task) ? backend.enqueue(job) : backend.run(job);
  return found;
}

void queue(cuda::Backend& backend, Task task, bool has_first_pass) {
  task.is_queued = true;
  if (has_first_pass) {
    backend.enqueue([&] { settle(backend, task); });
    return;
  }
  backend.enqueue([&] {
    const auto fill = [&](void* array, int byte, std::size_t each) {
      cuda::check(cudaMemsetAsync(array, byte, each * task.count, backend.stream()),
                  "clearing the findings");
    };
    backend.require_device_pointer(task.status, 1);
    const bool has_no_sides = task.goal == Goal::solution && task.sides == 0;
    if (task.order == 0 || task.factor_count != 0) fill(task.status, 0, sizeof(Status));
    if (task.order == 0 || (has_no_sides && task.factor_count != 0)) return;
    if (has_no_sides) task.goal = Goal::determinant, task.b = task.x = {};
    const OnDevice validated(backend, task, Memory::device);
    const core::Buffer<double> rconds(backend, task.count);
    task.rcond = rconds.data();
    if (task.factor_count != 0) fill(task.rcond, 0xff, sizeof(double));
    task.is_complex ? launch<std::complex<double>>(backend, task, {})
                    : launch<double>(backend, task, {});
    settle(backend, task);
  });
}

}  // namespace pivotry::stack::gpu
