// The coarse steps that the dense algorithms are written in. Each back end supplies them. All
// pointers are to the back end's memory, and a step may still be running when its call returns.
#pragma once

#include <cstdint>
#include <memory>

#include "core/backend.hpp"
#include "core/blas_types.hpp"
#include "dense/entrywise.hpp"
#include "dense/factor_passes.hpp"
#include "dense/row_reductions.hpp"
#include "dense/scaled.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::dense {

/// LU clears each column below its pivot and keeps the multipliers. Gauss-Jordan clears above the
/// pivot too, and keeps the column of the transformation that did so. Cholesky's method is LU
/// without exchanges for a Hermitian matrix: it reads the upper triangle alone, and L mirrors U =
/// D·Lᴴ.
enum class Form : std::uint8_t { gauss_jordan, lu, cholesky };

/// Step k exchanged row k with `row`, and divided by `value`.
template <class T>
struct alignas(16) Pivot {
  T value;
  int row;
};

/// Overrides for tests and tuning. A zero leaves the choice to the back end.
struct Tuning {
  Index panel_width = 0;
  Index leaf_width = 0;
  /// The rows that a GPU block takes of a leaf while there are more blocks, and the most that a
  /// CPU thread takes alone.
  Index rows_per_block = 0;
};

template <class T>
class Steps {
 public:
  Steps(core::Backend& backend, const Tuning& tuning) : backend_(backend), tuning_(tuning) {}
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  [[nodiscard]] core::Backend& backend() const { return backend_; }

  /// The columns that are eliminated between two updates of the whole of an n × n matrix.
  [[nodiscard]] virtual Index panel_width(Form form, Index n) const = 0;
  /// The most columns that eliminate_leaf takes when `rows` rows take part.
  [[nodiscard]] virtual Index leaf_width(Index rows) const = 0;
  /// The same for eliminate_hermitian_leaf, in an n × n matrix.
  [[nodiscard]] virtual Index hermitian_leaf_width(Index n) const = 0;

  /// Eliminates the columns `leaf` of `a` with partial pivoting, and touches no other column. A
  /// negligible pivot eliminates nothing. `scratch` has a's columns and leaf.size() rows or more.
  virtual void eliminate_leaf(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                              Block<T> scratch) = 0;
  /// Cholesky's form within the diagonal block `leaf`. It also leaves the pivots' reciprocals.
  virtual void eliminate_hermitian_leaf(Block<T> a, Range leaf, Pivot<T>* pivots,
                                        T* reciprocals) = 0;
  /// Makes the row exchanges of the steps `panel` in `columns`, which has all of the matrix's rows.
  /// Then moves the pivot rows into `pivot_rows`, and leaves zeros in their place.
  virtual void extract_pivot_rows(Block<T> columns, Range panel, const Pivot<T>* pivots,
                                  Block<T> pivot_rows) = 0;
  /// C += sign · A·B.
  virtual void multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) = 0;
  /// C += A·B for Gauss-Jordan's updates, which need only normwise accuracy.
  virtual void update(Block<const T> a, Block<const T> b, Block<T> c) { multiply_add(+1, a, b, c); }
  /// Memory that makes update() faster in an n × n matrix while the result lives, or null if none
  /// would or there is no room. It must be made and dropped outside Backend::overlap().
  [[nodiscard]] virtual std::shared_ptr<void> reserve_for_updates(Index /*n*/) { return {}; }
  /// B ← operation(triangle of A)⁻¹ · B, by substitution.
  virtual void solve_triangular(core::Triangle triangle, core::Operation operation,
                                Block<const T> a, Block<T> b) = 0;
  /// x ← operation(triangle of A)⁻¹ · x.
  virtual void solve_vector(core::Triangle triangle, core::Operation operation, Block<const T> a,
                            T* x) = 0;

  /// Row i of `to` ← row order[i] of `from`, or row i if `order` is null. Without an order, the two
  /// may be the same matrix.
  virtual void copy(Scaled<T> from, const int* order, Operand<T> to) = 0;
  /// Entry (i, j) ← entry (j, i), and then the scaling.
  virtual void transpose(Block<T> square, Scaling scaling) = 0;
  /// Column j ← column order[j], and then the scaling. Sets *overflowed to 1 if an entry of the
  /// result is not finite. `scratch` has a's columns and one row or more.
  virtual void reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch,
                               int* overflowed) = 0;

  virtual void reduce_rows(Scaled<T> a, BalancingExponent<T> reduction) = 0;
  virtual void reduce_rows(Scaled<T> a, RowNorm<T> reduction) = 0;
  virtual void reduce_rows(Scaled<T> a, ProbeProduct<T> reduction) = 0;
  virtual void reduce_rows(Scaled<T> a, ClippedMoments<T> reduction) = 0;
  virtual void reduce_rows(Scaled<T> a, RowResidual<T> reduction) = 0;
  virtual void reduce_rows(Scaled<T> a, TriangleResidual<T> reduction) = 0;

  virtual void for_each_entry(SetIdentity<T> pass) = 0;
  virtual void for_each_entry(TakeMagnitudes<T> pass) = 0;
  virtual void for_each_entry(TakePart<T> pass) = 0;
  virtual void for_each_entry(FindRounding<T> pass) = 0;
  virtual void for_each_entry(JudgeResiduals<T> pass) = 0;
  virtual void for_each_entry(Correct<T> pass) = 0;
  virtual void for_each_entry(MirrorMultipliers<T> pass) = 0;
  virtual void for_each_entry(MakeHermitian<T> pass) = 0;
  virtual void for_each_entry(FindAsymmetry<T> pass) = 0;
  virtual void for_each_entry(TakeCholeskyFactor<T> pass) = 0;
  virtual void for_each_entry(TakeLuFactors<T> pass) = 0;
  virtual void for_each_entry(SetDiagonal<T> pass) = 0;
  virtual void for_each_entry(Conjugate<T> pass) = 0;

 protected:
  /// The override of a choice, or the back end's `usual` one.
  [[nodiscard]] Index tuned(Index Tuning::* choice, Index usual) const {
    return tuning_.*choice != 0 ? tuning_.*choice : usual;
  }

 private:
  core::Backend& backend_;
  Tuning tuning_;
};

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend, const Tuning& tuning);

template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend, const Tuning& tuning);

}  // namespace pivotry::dense
