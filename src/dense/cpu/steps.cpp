// The dense steps on the CPU: BLAS for the products, OpenMP for the rest.
#include "dense/steps.hpp"

#include "core/blas.hpp"
#include "core/scalar_types.hpp"
#include "dense/cpu/leaf.hpp"
#include "dense/cpu/passes.hpp"
#include "dense/cpu/substitute.hpp"
#include "dense/cpu/vector_passes.hpp"

namespace pivotry::dense {
namespace {

// Without vector kernels.
template <class T>
void eliminate_hermitian(Block<T> a, T* reciprocals) {
  for (Index k = 0; k < a.rows; ++k) {
    a(k, k) = core::real_part(a(k, k));
    const core::Real<T> reciprocal = 1 / core::real_part(a(k, k));
    reciprocals[k] = reciprocal;
    for (Index i = k + 1; i < a.rows; ++i) {
      const T multiplier = a(i, k) = core::conjugate(a(k, i)) * reciprocal;
      for (Index j = i; j < a.rows; ++j) a(i, j) -= core::multiply(multiplier, a(k, j));
    }
  }
}

template <class T>
class CpuSteps final : public Steps<T> {
 public:
  using Steps<T>::Steps;

  [[nodiscard]] Index panel_width(Form form, Index n) const override {
    return this->tuned(&Tuning::panel_width, form == Form::cholesky && is_one_leaf(n) ? n : 256);
  }
  // A thread's share of a leaf should stay in its own cache.
  [[nodiscard]] Index leaf_width(Index rows) const override {
    return this->tuned(&Tuning::leaf_width, rows <= 512 * leaf_threads(rows) ? 32 : 16);
  }
  [[nodiscard]] Index hermitian_leaf_width(Index n) const override {
    if (!kernels_) return this->tuned(&Tuning::leaf_width, 16);
    return this->tuned(&Tuning::leaf_width, is_one_leaf(n) ? n : 128);
  }

  void eliminate_leaf(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                      Block<T> /*scratch*/) override {
    leaf_.eliminate(form, a, leaf, pivots,
                    leaf_threads(a.rows - (form == Form::lu ? leaf.first : 0)));
  }
  void eliminate_hermitian_leaf(Block<T> a, Range leaf, Pivot<T>* pivots, T* reciprocals) override {
    (kernels_ ? kernels_.eliminate_hermitian : eliminate_hermitian<T>)(a(leaf, leaf),
                                                                       reciprocals + leaf.first);
    for (Index k = leaf.first; k < leaf.last; ++k) pivots[k] = {a(k, k), static_cast<int>(k)};
  }
  void extract_pivot_rows(Block<T> columns, Range panel, const Pivot<T>* pivots,
                          Block<T> pivot_rows) override {
    cpu::extract_pivot_rows(columns, panel, pivots, pivot_rows);
  }
  void multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) override {
    core::blas::multiply_add(sign, a, b, c);
  }
  void solve_triangular(core::Triangle triangle, core::Operation operation, Block<const T> a,
                        Block<T> b) override {
    if (kernels_ && triangle == core::Triangle::unit_lower && operation == core::Operation::none) {
      cpu::solve_unit_lower(kernels_, a, b);
    } else {
      core::blas::solve_triangular(triangle, operation, a, b);
    }
  }
  void solve_vector(core::Triangle triangle, core::Operation operation, Block<const T> a,
                    T* x) override {
    if (kernels_ && core::follows_lu(triangle)) {
      cpu::VectorSubstitution(kernels_, a, x).run(triangle, operation);
    } else {
      core::blas::solve_vector(triangle, operation, a, x);
    }
  }

  void copy(Scaled<T> from, const int* order, Operand<T> to) override {
    if (!passes_.copy(from, order, to)) cpu::copy(from, order, to);
  }
  void transpose(Block<T> square, Scaling scaling) override { cpu::transpose(square, scaling); }
  void reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch,
                       int* overflowed) override {
    if (passes_.reorder_columns(a, order, scaling, scratch, overflowed)) return;
    if (!cpu::reorder_columns(a, order, scaling, scratch)) *overflowed = 1;
  }

  void reduce_rows(Scaled<T> a, BalancingExponent<T> reduction) override {
    if (!passes_.reduce_rows(a, reduction)) cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, RowNorm<T> reduction) override {
    if (!passes_.reduce_rows(a, reduction)) cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, ProbeProduct<T> reduction) override {
    if (!passes_.reduce_rows(a, reduction)) cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, ClippedMoments<T> reduction) override {
    cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, RowResidual<T> reduction) override {
    if (!passes_.reduce_rows(a, reduction)) cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, TriangleResidual<T> reduction) override {
    if (!passes_.reduce_rows(a, reduction, reduction.triangle)) cpu::reduce_rows(a, reduction);
  }

  void for_each_entry(SetIdentity<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(TakeMagnitudes<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(TakePart<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(FindRounding<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(JudgeResiduals<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(Correct<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(MirrorMultipliers<T> pass) override { cpu::for_each_entry_by_tiles(pass); }
  void for_each_entry(MakeHermitian<T> pass) override { cpu::for_each_entry_by_tiles(pass); }
  void for_each_entry(FindAsymmetry<T> pass) override { cpu::for_each_entry_by_tiles(pass); }
  void for_each_entry(TakeCholeskyFactor<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(TakeLuFactors<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(SetDiagonal<T> pass) override { cpu::for_each_entry(pass); }
  void for_each_entry(Conjugate<T> pass) override { cpu::for_each_entry(pass); }

 private:
  [[nodiscard]] bool is_one_leaf(Index n) const {
    return kernels_ ? cpu::suits_one_hermitian_leaf<T>(n, this->backend().threads()) : n <= 512;
  }

  // A team waits for all its threads at every column, which is slow on a busy machine. With few
  // threads the leaves are too small a part of the job to be worth that. It is all or one, since
  // GNU OpenMP ends the threads that a smaller team leaves out, and must then start them again.
  [[nodiscard]] int leaf_threads(Index rows) const {
    const int threads = this->backend().threads();
    return rows > this->tuned(&Tuning::rows_per_block, threads < 4 ? rows : 256) ? threads : 1;
  }

  cpu::Kernels<T> kernels_ = cpu::best_kernels<T>();
  cpu::VectorPasses<T> passes_{kernels_};
  cpu::TeamLeaf<T> leaf_{kernels_};
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend, const Tuning& tuning) {
  return std::make_unique<CpuSteps<T>>(backend, tuning);
}

#define PIVOTRY_INSTANTIATE(T) \
  template std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend&, const Tuning&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
