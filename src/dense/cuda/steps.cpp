// The dense steps on the GPU: cuBLAS for the products, our kernels for the rest.
#include "dense/steps.hpp"

#include <algorithm>

#include "core/scalar_types.hpp"
#include "cuda/backend.hpp"
#include "dense/cuda/leaf.hpp"
#include "dense/cuda/passes.hpp"
#include "dense/cuda/split_updates.hpp"

namespace pivotry::dense {
namespace {

template <class T>
class CudaSteps final : public Steps<T> {
 public:
  CudaSteps(cuda::Backend& backend, const Tuning& tuning)
      : Steps<T>(backend, tuning),
        gpu_(backend),
        cluster_leaf_(backend),
        grid_leaf_(backend),
        split_updates_(backend) {}

  // A wide panel makes the update's product efficient, but has products of its own between its
  // leaves, which pay only once the update outlasts the leaves. The steps were measured on Hopper.
  [[nodiscard]] Index panel_width(Form form, Index n) const override {
    // Cholesky's leaves are small, so its own products soon pay.
    const double weight = form == Form::gauss_jordan ? 1 : form == Form::lu ? 0.7 : 1.6;
    const double update = static_cast<double>(n) * kRelativeUpdateCost * weight;
    const Index usual = update < 4500 ? 128 : update < 10'000 ? 256 : update < 16'000 ? 512 : 1024;
    return tuned(&Tuning::panel_width, usual);
  }

  [[nodiscard]] Index leaf_width(Index rows) const override {
    const Index on_cluster = cluster_leaf_.max_width(rows);
    const Index most = on_cluster != 0 ? on_cluster : grid_leaf_.max_width(rows, grid_share());
    return std::min(tuned(&Tuning::leaf_width, most), most);
  }
  [[nodiscard]] Index hermitian_leaf_width(Index /*n*/) const override {
    return std::min<Index>(tuned(&Tuning::leaf_width, gpu::kMaxLeafWidth), gpu::kMaxLeafWidth);
  }

  void eliminate_leaf(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                      Block<T> scratch) override {
    if (cluster_leaf_.max_width(a.rows - (form == Form::lu ? leaf.first : 0)) != 0) {
      cluster_leaf_.eliminate(form, a, leaf, pivots, scratch, tuned(&Tuning::rows_per_block, 128));
    } else {
      grid_leaf_.eliminate(form, a, leaf, pivots, grid_share());
    }
  }
  void eliminate_hermitian_leaf(Block<T> a, Range leaf, Pivot<T>* pivots, T* reciprocals) override {
    gpu::eliminate_hermitian_leaf(gpu_, a, leaf, pivots, reciprocals);
  }
  void extract_pivot_rows(Block<T> columns, Range panel, const Pivot<T>* pivots,
                          Block<T> pivot_rows) override {
    gpu::extract_pivot_rows(gpu_, columns, panel, pivots, pivot_rows);
  }
  void multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) override {
    gpu_.cublas().multiply_add(sign, a, b, c);
  }
  void update(Block<const T> a, Block<const T> b, Block<T> c) override {
    if (!split_updates_.try_update(a, b, c)) multiply_add(+1, a, b, c);
  }
  [[nodiscard]] std::shared_ptr<void> reserve_for_updates(Index n) override {
    return split_updates_.reserve(n, panel_width(Form::gauss_jordan, n));
  }
  // By halves, so that most of the work is products.
  void solve_triangular(core::Triangle triangle, core::Operation operation, Block<const T> a,
                        Block<T> b) override {
    if (!core::follows_lu(triangle, operation)) {
      gpu_.cublas().solve_triangular(triangle, operation, a, b);
      return;
    }
    constexpr Index kSmall = gpu::kMaxSubstitutionRows<T>;
    if (b.rows <= kSmall) {
      gpu::substitute(gpu_, triangle, a, b);
      return;
    }
    if (b.columns <= 32 && gpu_.limits().fast_double) {
      gpu::substitute_in_chain(gpu_, triangle, a, b);
      return;
    }
    const Range all{0, b.columns};
    Range first{0, core::round_up(b.rows / 2, kSmall)};
    Range second{first.last, b.rows};
    if (triangle == core::Triangle::upper) std::swap(first, second);
    solve_triangular(triangle, operation, a(first, first), b(first, all));
    multiply_add(-1, a(second, first), b(first, all), b(second, all));
    solve_triangular(triangle, operation, a(second, second), b(second, all));
  }
  void solve_vector(core::Triangle triangle, core::Operation operation, Block<const T> a,
                    T* x) override {
    gpu_.cublas().solve_vector(triangle, operation, a, x);
  }

  void copy(Scaled<T> from, const int* order, Operand<T> to) override {
    gpu::copy(gpu_, from, order, to);
  }
  void transpose(Block<T> square, Scaling scaling) override {
    gpu::transpose(gpu_, square, scaling);
  }
  void reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch,
                       int* overflowed) override {
    gpu::reorder_columns(gpu_, a, order, scaling, scratch, overflowed);
  }

  void reduce_rows(Scaled<T> a, BalancingExponent<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }
  void reduce_rows(Scaled<T> a, RowNorm<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }
  void reduce_rows(Scaled<T> a, ProbeProduct<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }
  void reduce_rows(Scaled<T> a, ClippedMoments<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }
  void reduce_rows(Scaled<T> a, RowResidual<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }
  void reduce_rows(Scaled<T> a, TriangleResidual<T> reduction) override {
    gpu::reduce_rows(gpu_, a, reduction);
  }

  void for_each_entry(SetIdentity<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(TakeMagnitudes<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(TakePart<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(FindRounding<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(JudgeResiduals<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(Correct<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(MirrorMultipliers<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(MakeHermitian<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(FindAsymmetry<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(TakeCholeskyFactor<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(TakeLuFactors<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(SetDiagonal<T> pass) override { gpu::for_each_entry(gpu_, pass); }
  void for_each_entry(Conjugate<T> pass) override { gpu::for_each_entry(gpu_, pass); }

 private:
  using Steps<T>::tuned;

  // An update's time over a leaf's, relative to double's. Float's are for its plain product.
  static constexpr double kRelativeUpdateCost = core::kIsComplex<T> ? 2 : sizeof(T) == 4 ? 1.4 : 1;

  [[nodiscard]] Index grid_share() const { return tuned(&Tuning::rows_per_block, 1024); }

  cuda::Backend& gpu_;
  gpu::ClusterLeaf<T> cluster_leaf_;
  gpu::GridLeaf<T> grid_leaf_;
  gpu::SplitUpdates<T> split_updates_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend, const Tuning& tuning) {
  return std::make_unique<CudaSteps<T>>(backend, tuning);
}

#define PIVOTRY_INSTANTIATE(T) \
  template std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend&, const Tuning&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
