// One matrix of the screen, with all that its team keeps about it.
#pragma once

#include "dense/cuda/team/augmented.cuh"
#include "stack/cuda/callers.cuh"
#include "stack/cuda/kernels.hpp"
#include "stack/cuda/verdict.cuh"

namespace pivotry::stack::gpu {

using dense::team::for_each_entry;
using dense::team::Indices;
using dense::team::kGrain;
using dense::team::modulus;
using dense::team::padded;
using dense::team::reduce_lines;
using dense::team::sum_over;

/// After A come the probes and then the right-hand sides, or else the inverse and then kGrain
/// columns for its check.
inline constexpr int kProbes = 4;

/// Each is the largest that any thread has noted.
enum class Figure : std::uint8_t {
  doubt,
  largest_row,
  least_row,
  least_column,
  norm,
  inverse_norm,
  error,
  residual,
  count
};

/// What reduce_lines gathers of a line.
struct Norms {
  double sum = 0;
  Size largest = {};

  template <class W>
  __device__ void add(W entry) {
    sum += modulus(entry);
    largest = largest.merged(Size::of(entry));
  }
  [[nodiscard]] __device__ Norms merged(Norms other) const {
    return {sum + other.sum, largest.merged(other.largest)};
  }
};

template <class W>
struct Dot {
  W value = W(0);
  double size = 0;

  [[nodiscard]] __device__ Dot merged(Dot other) const {
    return {core::add(value, other.value), size + other.size};
  }
};

template <class T>
struct Weighted {
  T entry;
  double weight;
};

/// The matrix that is eliminated: A, its transpose, or what a triangle stands for.
template <class T>
class Source {
 public:
  __device__ Source(const Task& task, Index item)
      : a_({task.a.data, task.a.is_column_major != task.transposes}, item, task.order, task.order),
        is_by_triangle_(task.is_by_triangle),
        is_upper_(task.is_upper != task.transposes) {}

  /// What entry() needs from memory, or with `is_opposite` what should mirror that.
  [[nodiscard]] __device__ T load(int i, int j, bool is_opposite = false) const {
    const bool swaps = is_mirrored(i, j) != is_opposite;
    return a_(swaps ? j : i, swaps ? i : j);
  }
  [[nodiscard]] __device__ core::Wide<T> entry(T loaded, int i, int j) const {
    return is_by_triangle_ ? hermitian_entry(widen(loaded), i, j, is_mirrored(i, j)) : widen(loaded);
  }

 private:
  [[nodiscard]] __device__ bool is_mirrored(int i, int j) const {
    return is_by_triangle_ && (j < i) == is_upper_;
  }

  Given<T> a_;
  bool is_by_triangle_;
  bool is_upper_;
};

template <class W>
struct Workspace {
  const Task& task;
  const Parts& parts;
  dense::team::Team team;
  std::byte* memory;
  Index item;
  std::uint16_t* places;
  bool is_hermitian;

  [[nodiscard]] __device__ int order() const { return task.order; }
  [[nodiscard]] __device__ int first_side() const { return padded(task.order); }
  [[nodiscard]] __device__ dense::team::Augmented<W> matrix() const {
    return {at<W>(parts.matrix), is_hermitian ? nullptr : places, parts.stride, task.order};
  }
  /// Of the source. Past A, a right-hand side's column has its lift.
  [[nodiscard]] __device__ double* row_scales() const { return at<double>(parts.row_scales); }
  [[nodiscard]] __device__ double* column_scales() const { return at<double>(parts.column_scales); }
  [[nodiscard]] __device__ double* line_sums() const { return at<double>(parts.line_sums); }
  /// There are two.
  [[nodiscard]] __device__ W* vector(int which) const { return at<W>(parts.vectors) + which * task.order; }
  /// Row k of P·A is row origins()[k] of A.
  [[nodiscard]] __device__ int* origins() const { return at<int>(parts.origins); }
  [[nodiscard]] __device__ int* exchanges() const { return at<int>(parts.exchanges); }

  /// A probe's entry, in the units of a row of the source.
  [[nodiscard]] __device__ double probe(int row, int which) const {
    return core::screen_probe(kProbes * row + which, 0) * inverse_of_power(row_scales()[row]);
  }

  /// It starts and ends with the team's barrier.
  __device__ void clear_figures() const {
    team.sync();
    if (team.rank() < static_cast<int>(Figure::count)) at<unsigned>(0)[team.rank()] = 0;
    team.sync();
  }
  /// For whole warps. A figure can be read after the next barrier.
  __device__ void note(Figure figure, unsigned value) const {
    value = cuda::warp_max(value);
    if (cuda::lane_id() == 0 && value != 0) atomicMax(at<unsigned>(0) + static_cast<int>(figure), value);
  }
  __device__ void note(Figure figure, float value) const { note(figure, __float_as_uint(value)); }
  __device__ void doubt_if(bool condition) const { note(Figure::doubt, condition ? 1U : 0U); }
  [[nodiscard]] __device__ unsigned bits(Figure figure) const {
    return at<unsigned>(0)[static_cast<int>(figure)];
  }
  [[nodiscard]] __device__ float operator[](Figure figure) const { return __uint_as_float(bits(figure)); }

  /// The least sizes are noted as their complements.
  [[nodiscard]] __device__ bool has_like_rows() const {
    return Size{bits(Figure::largest_row)}.exponent() - Size{~bits(Figure::least_row)}.exponent() <=
           core::kAlikeExponents;
  }
  [[nodiscard]] __device__ Tests tests() const {
    const bool has_like_columns = -Size{~bits(Figure::least_column)}.exponent() <= core::kAlikeExponents;
    return {task, is_hermitian, !is_hermitian && has_like_rows() && has_like_columns};
  }

 private:
  template <class U>
  [[nodiscard]] __device__ U* at(std::size_t offset) const {
    return reinterpret_cast<U*>(memory + offset);
  }
};

}  // namespace pivotry::stack::gpu
