// The dense steps on the CPU: BLAS for the products, OpenMP for the rest.
#include "dense/steps.hpp"

#include "core/blas.hpp"
#include "core/scalar_types.hpp"
#include "dense/cpu/leaf.hpp"
#include "dense/cpu/passes.hpp"

namespace pivotry::dense {
namespace {

template <class T>
class CpuSteps final : public Steps<T> {
 public:
  using Steps<T>::Steps;

  [[nodiscard]] Index panel_width(Form /*form*/, Index /*n*/) const override {
    return this->tuned(&Tuning::panel_width, 256);
  }
  [[nodiscard]] Index leaf_width(Index /*rows*/) const override {
    return this->tuned(&Tuning::leaf_width, 16);
  }

  void eliminate_leaf(Form form, Block<T> a, Range leaf, Pivot<T>* pivots,
                      Block<T> /*scratch*/) override {
    cpu::eliminate_leaf(form, a, leaf, pivots, leaf_storage_);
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
    core::blas::solve_triangular(triangle, operation, a, b);
  }

  void copy(Scaled<T> from, const int* order, Operand<T> to) override {
    cpu::copy(from, order, to);
  }
  void transpose(Block<T> square) override { cpu::transpose(square); }
  void reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch,
                       int* overflowed) override {
    if (!cpu::reorder_columns(a, order, scaling, scratch)) *overflowed = 1;
  }

  void reduce_rows(Scaled<T> a, BalancingExponent<T> reduction) override {
    cpu::reduce_rows(a, reduction);
  }
  void reduce_rows(Scaled<T> a, RowNorm<T> reduction) override { cpu::reduce_rows(a, reduction); }
  void reduce_rows(Scaled<T> a, ProbeProduct<T> reduction) override {
    cpu::reduce_rows(a, reduction);
  }

 private:
  std::vector<T> leaf_storage_;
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
