// The steps on the GPU. The matrix lies by rows, as on the host, so that it crosses in one copy.
#include "gf2/dense/steps.hpp"

#include <algorithm>

#include "cuda/launch.cuh"
#include "gf2/matrix/cuda/patch.cuh"

namespace pivotry::gf2::dense {
namespace {

using gpu::BitProduct;
using gpu::kPatchRows;
using gpu::kSquareWords;
using gpu::Patch;
using gpu::Square;

constexpr int kThreads = 256;
constexpr int kRowsAtOnce = kThreads / cuda::kWarpSize * kPatchRows;
// A strip of the factor is two squares deep and two wide, which is a thread for each 32 × 32 bits.
constexpr int kHalves = kStripWords / kSquareWords;
static_assert(kThreads == kHalves * kHalves * 64);

// A thread for each word.
__global__ void move_words(Strips to, Strips from, const Move* moves, Index count) {
  const Index thread = Index{blockIdx.x} * kThreads + threadIdx.x;
  const Index word = thread % kStripWords;
  const Index strip = thread / kStripWords % to.count;
  const Index i = thread / kStripWords / to.count;
  if (i >= count) return;
  const Move move = moves != nullptr ? moves[i] : Move{i, i};
  to.at(move.to, strip)[word] = move.from < 0 ? 0 : from.at(move.from, strip)[word];
}

__device__ __forceinline__ Patch load_patch(const Strips& from, Index first_row, Index strip,
                                            int half) {
  Patch patch;
#pragma unroll
  for (int slot = 0; slot < 4; ++slot) {
    const Index row = first_row + Patch::row(slot);
    patch.slots[slot] =
        row < from.rows ? from.at(row, strip)[half * kSquareWords + Patch::word()] : 0;
  }
  return patch;
}

// A block takes `height` rows of one strip of y. It transposes that strip of the factor into shared
// memory once, and its warps then pass patches of rows by.
template <BitProduct kProduct>
__global__ void __launch_bounds__(kThreads, 2)
    multiply_strips(Strips y, Strips x, Strips factor, bool adds, Index height) {
  const Index strip = blockIdx.x % y.count;
  const Index top = blockIdx.x / y.count * height;
  auto* const squares = cuda::dynamic_shared<Square>();
  gpu::fill_squares(squares, [&](int r, int i, int h) {
    return gpu::half_word(factor.at(r % 16 * 32 + i, strip) + r / 16 * kSquareWords, h);
  });
  __syncthreads();

  for (Index first_row = top + cuda::warp_id() * kPatchRows;
       first_row < top + height && first_row < y.rows; first_row += kRowsAtOnce) {
    const Patch patches[kHalves] = {load_patch(x, first_row, 0, 0), load_patch(x, first_row, 0, 1)};
#pragma unroll 1
    for (int half = 0; half < kHalves; ++half) {
      Patch sum = adds ? load_patch(y, first_row, strip, half) : Patch{};
      gpu::add_product<kProduct>(sum, patches, squares + half * kHalves);
#pragma unroll
      for (int slot = 0; slot < 4; ++slot) {
        const Index row = first_row + Patch::row(slot);
        if (row < y.rows) y.at(row, strip)[half * kSquareWords + Patch::word()] = sum.slots[slot];
      }
    }
  }
}

class CudaSteps final : public Steps {
 public:
  explicit CudaSteps(cuda::Backend& backend)
      : gpu_(backend), product_(gpu::cheapest_bit_product(cuda::architecture_of(backend))) {}

  [[nodiscard]] Strips arrange(Word* data, Index rows, Index count) const override {
    return {data, rows, count, count * kStripWords, kStripWords};
  }

  void load(Strips to, ConstWords left, ConstWords right) override {
    if (to.empty()) return;
    cuda::check(cudaMemsetAsync(to.data, 0, to.rows * to.row_stride * sizeof(Word), gpu_.stream()),
                "clearing a matrix of bits");
    copy(to.data, to.row_stride, left);
    copy(to.data + left.columns, to.row_stride, right);
  }

  void store(Words to, Strips from) override {
    copy(to.data, to.stride, {from.data, from.rows, from.count * kStripWords, from.row_stride});
  }

  void move_rows(Strips to, Strips from, const Move* moves, Index count) override {
    cuda::launch(gpu_, "move_words", move_words,
                 {core::divide_up(count * to.count * kStripWords, kThreads), kThreads}, to, from,
                 moves, count);
  }

  void multiply(Strips y, Strips x, Strips factor, bool adds) override {
    if (y.empty()) return;
    // Tall blocks repay their transposition, but each multiprocessor needs several.
    const Index blocks_wanted = Index{8} * gpu_.limits().multiprocessors;
    const Index height =
        kRowsAtOnce * std::clamp<Index>(y.rows * y.count / kRowsAtOnce / blocks_wanted, 1, 16);
    cuda::launch(
        gpu_, "multiply_strips",
        product_ == BitProduct::counting ? multiply_strips<BitProduct::counting>
                                         : multiply_strips<BitProduct::masking>,
        {core::divide_up(y.rows, height) * y.count, kThreads, sizeof(Square) * kHalves * kHalves},
        y, x, factor, adds, height);
  }

 private:
  void copy(Word* to, Index stride, ConstWords from) {
    gpu_.copy({to, stride * sizeof(Word), from.data, from.stride * sizeof(Word),
               from.columns * sizeof(Word), static_cast<std::size_t>(from.rows)});
  }

  cuda::Backend& gpu_;
  BitProduct product_;
};

}  // namespace

std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend) {
  return std::make_unique<CudaSteps>(backend);
}

}  // namespace pivotry::gf2::dense
