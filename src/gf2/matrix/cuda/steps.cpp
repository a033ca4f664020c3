// The steps on the GPU, and the layout that suits it.
#include "gf2/matrix/steps.hpp"

#include <algorithm>

#include "gf2/matrix/cuda/kernels.hpp"

namespace pivotry::gf2 {
namespace {

class CudaSteps final : public Steps {
 public:
  explicit CudaSteps(cuda::Backend& backend)
      : gpu_(backend), product_(gpu::cheapest_bit_product(cuda::architecture_of(backend))) {}

  [[nodiscard]] Packing packing(const core::Lines& matrix, Index words) const override {
    const Index entries = matrix.entries();
    const Index row_bytes = words * Index{sizeof(Word)};
    const Index cache = gpu_.limits().l2_bytes;
    // Each window reads and writes the result again. For a wide one that is far larger than the
    // cache, that costs more than a fuller cache's misses do.
    const bool result_dominates = row_bytes > 32 && matrix.count * row_bytes > 2 * cache;
    const Index window_bytes = cache / (result_dominates ? 2 : 3);
    return {.slicing = {.height = gpu::kSliceHeight,
                        .longest = static_cast<int>(std::clamp<Index>(entries >> 16, 16, 64)),
                        .window = window_bytes / row_bytes,
                        .chunk_lines = 1 << 15,
                        .chunk_entries = 1 << 22},
            .dense_density = 1.0 / 32,
            .dense_entries = 1 << 21};
  }

  void clear(Words y) override {
    if (y.empty()) return;
    cuda::check(cudaMemsetAsync(y.data, 0, y.rows * y.columns * sizeof(Word), gpu_.stream()),
                "clearing a block");
  }

  void add_gathered(const Slices& a, ConstWords x, Words y) override {
    gpu::add_gathered(gpu_, a, x, y);
  }

  void add_inner(ConstWords x, ConstWords y, Rows<Word> sum) override {
    gpu::add_inner(gpu_, product_, x, y, sum);
  }

  void combine(Words y, const Word* kept, const Term& first, const Term& second) override {
    gpu::combine(gpu_, product_, y, kept, first, second);
  }

  void choose(const Coefficients& coefficients) override { gpu::choose(gpu_, coefficients); }

  void find_factors(const Coefficients& coefficients) override {
    gpu::find_factors(gpu_, coefficients);
  }

 private:
  cuda::Backend& gpu_;
  gpu::BitProduct product_;
};

}  // namespace

std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend) {
  return std::make_unique<CudaSteps>(backend);
}

}  // namespace pivotry::gf2
