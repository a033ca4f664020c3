// One matrix of the screen, with all that its team keeps about it.
#pragma once

#include "dense/cuda/team/elimination.cuh"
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
using dense::team::skip;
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

/// The matrix that is eliminated: A or its transpose, or with kByTriangle what a triangle stands
/// for.
template <class T, bool kByTriangle>
class Source {
 public:
  __device__ Source(const Task& task, Index item)
      : a_(Strided<T>::of(task.a, item, task.order, task.order)
               .transposed(kByTriangle ? !task.is_upper : task.transposes)),
        is_upper_(task.is_upper != task.transposes) {}

  /// What entry() needs from memory.
  [[nodiscard]] __device__ T load(int i, int j) const {
    return kByTriangle ? a_(min(i, j), max(i, j)) : a_(i, j);
  }
  [[nodiscard]] __device__ core::Wide<T> entry(T loaded, int i, int j) const {
    return kByTriangle ? hermitian_entry(widen(loaded), i, j, (j < i) == is_upper_) : widen(loaded);
  }

 private:
  Strided<T> a_;
  bool is_upper_;
};

/// Calls body(T(), source).
template <class W, class Body>
__device__ __forceinline__ void with_source(const Task& task, Index item, Body body) {
  with_entry_type<W>(task, [&]<class T>(T type) {
    task.is_by_triangle ? body(type, Source<T, true>(task, item))
                        : body(type, Source<T, false>(task, item));
  });
}

/// Each block has one in shared memory. A function that is not inlined starts with a copy, of which
/// the compiler keeps what it uses.
template <class W>
struct Workspace : dense::team::Elimination<W> {
  Task task;
  Index item;
  bool is_hermitian;
  /// Of the matrix, with its padding.
  int columns;
  unsigned* figures;
  /// Of the source. Past A, a right-hand side's column has its lift.
  double* row_scales;
  double* column_scales;
  double* line_sums;
  W* vectors[2];

  __device__ static Workspace& get() { return dense::team::shared_state<Workspace, W>(); }

  [[nodiscard]] __device__ int order() const { return task.order; }
  [[nodiscard]] __device__ int first_side() const { return padded(task.order); }

  /// A probe's entry, in the units of a row of the source.
  [[nodiscard]] __device__ double probe(int row, int which) const {
    return core::screen_probe(kProbes * row + which, 0) * inverse_of_power(row_scales[row]);
  }

  /// For whole warps. A figure can be read after the next barrier.
  __device__ void note(Figure figure, unsigned value) const {
    value = cuda::warp_max(value);
    if (cuda::lane_id() == 0 && value != 0) atomicMax(figures + static_cast<int>(figure), value);
  }
  __device__ void note(Figure figure, float value) const { note(figure, __float_as_uint(value)); }
  __device__ void doubt_if(bool condition) const { note(Figure::doubt, condition ? 1U : 0U); }
  [[nodiscard]] __device__ unsigned bits(Figure figure) const {
    return figures[static_cast<int>(figure)];
  }
  [[nodiscard]] __device__ float operator[](Figure figure) const {
    return __uint_as_float(bits(figure));
  }

  /// The least sizes are noted as their complements.
  [[nodiscard]] __device__ bool has_like_rows() const {
    return Size{bits(Figure::largest_row)}.exponent() - Size{~bits(Figure::least_row)}.exponent() <=
           core::kAlikeExponents;
  }
  [[nodiscard]] __device__ Tests tests() const {
    const bool has_like_columns =
        -Size{~bits(Figure::least_column)}.exponent() <= core::kAlikeExponents;
    return {task, is_hermitian, !is_hermitian && has_like_rows() && has_like_columns};
  }
};

}  // namespace pivotry::stack::gpu
