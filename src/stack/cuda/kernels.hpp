// The launchers of the screen's kernels. W is the host's type of the task's entries in double.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "cuda/backend.hpp"
#include "stack/cuda/task.hpp"

namespace pivotry::stack::gpu {

/// Past these orders a team is faster, with its tensor cores. So it is for more than 16 columns.
constexpr int most_lanes(bool is_hermitian) {
  return is_hermitian ? 16 : 32;
}

/// Whether screen_in_lanes takes the task.
inline bool fits_lanes(const Task& task) {
  if (task.goal == Goal::lu || (task.goal == Goal::inverse && task.is_by_triangle)) return false;
  return task.answer_columns() <= 16 && task.order <= most_lanes(task.is_by_triangle);
}

/// With a lane for each row.
template <class W>
void screen_in_lanes(cuda::Backend& backend, const Task& task);

/// Whether invert_in_warps takes the task. For a few matrices its second launch would not pay.
inline bool fits_warps(const Task& task) {
  return task.goal == Goal::inverse && !task.is_complex && !task.is_by_triangle &&
         !task.wants_figures() && task.order <= 32 && task.count >= 256;
}

/// A first try, which leaves whatever is not plainly well scaled.
void invert_in_warps(cuda::Backend& backend, const Task& task);

/// Gives each matrix that is left its answer and its status, and NaN to those that have failed.
void settle(cuda::Backend& backend, const Task& task);

/// A large matrix is loaded by one launch, eliminated by the dense steps, and judged by another.
enum class Stage : std::uint8_t { whole, load, judge };

/// The statuses after that first launch, which may find Cholesky's factors itself.
inline constexpr Status kLoaded{0xfa};
inline constexpr Status kLoadedAsHermitian{0xfb};
inline constexpr Status kFactored{0xfc};

/// Where the parts of a team's workspace lie, in bytes, and the shape of its matrix.
struct Parts {
  bool is_shared;
  int columns;
  int stride;
  std::size_t row_scales;
  std::size_t column_scales;
  std::size_t line_sums;
  std::size_t vectors;
  std::size_t origins;
  std::size_t exchanges;
  std::size_t matrix;
  std::size_t bytes;
};

struct Plan {
  Parts parts;
  Index teams;
  int blocks_each;
  int threads;
  /// As in dense::team::Elimination.
  int panel_width;
  /// In shared memory: the room for a band or else 0, the workspace if it is there, and the end.
  std::size_t band_start;
  std::size_t shared_start;
  std::size_t shared_bytes;
  /// Both are null if the workspace is in shared memory.
  std::byte* workspaces;
  unsigned* arrivals;
  Stage stage;
  /// Whether the launch that loads a Hermitian matrix also factors it.
  bool factors_hermitian;
  /// What an earlier launch has loaded.
  bool is_hermitian;
};

/// The screen with a team of blocks for each matrix, and its memory.
template <class W>
class Teams {
 public:
  Teams(cuda::Backend& backend, const Task& task);

  void launch(const Task& task, Stage stage, bool is_hermitian = false) const;

  /// For the work on one matrix between its stages: [A | B], and what its exchanges were.
  [[nodiscard]] core::Block<W> matrix() const;
  [[nodiscard]] int* origins() const;
  [[nodiscard]] int* exchanges() const;

 private:
  cuda::Backend& backend_;
  Index order_;
  Plan plan_;
  core::Buffer<std::byte> memory_;
};

}  // namespace pivotry::stack::gpu
