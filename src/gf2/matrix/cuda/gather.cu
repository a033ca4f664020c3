// The sparse part of a product. It is bound by the rate at which L2 serves scattered sectors.
#include "cuda/launch.cuh"
#include "cuda/read_once.cuh"
#include "cuda/warp.cuh"
#include "gf2/matrix/cuda/kernels.hpp"
#include "gf2/matrix/cuda/words.cuh"

namespace pivotry::gf2::gpu {
namespace {

constexpr int kWarps = 4;
constexpr int kThreads = kWarps * cuda::kWarpSize;
constexpr int kLoadsInFlight = 8;

// A lane's part in a slice. It reads the indices of one piece. Then, in kWords turns, groups of
// kWords neighbours each fetch a row of x, so that a row costs one request however wide it is.
template <int kWords>
class Gatherer {
 public:
  // Spare lanes repeat the last piece, since a load that is predicated holds up those after it.
  __device__ Gatherer(Slice slice, const std::uint32_t* data, const Word* x)
      : height_(slice.height()),
        next_(data + slice.first() + min(cuda::lane_id(), height_ - 1)),
        x_(reinterpret_cast<const Row*>(x + own_word())),
        line_(read()) {}

  /// Takes `count` steps, kSteps at a time while it can.
  template <int kSteps>
  __device__ __forceinline__ void add(int count) {
#pragma unroll 1
    for (; count >= kSteps; count -= kSteps) {
      std::uint32_t indices[kSteps];
#pragma unroll
      for (std::uint32_t& index : indices) index = read();
#pragma unroll
      for (int i = 0; i < kSteps * kWords; ++i) {
        sums_[i % kWords] ^= __ldg(x_[shared(indices[i / kWords], i % kWords)]);
      }
    }
    if constexpr (kSteps > 1) add<kSteps / 2>(count);
  }

  __device__ void deliver(Word* y) const {
    const std::uint32_t next_line = cuda::shuffle_down(line_, 1);
    const bool continues = cuda::lane_id() + 1 < height_ && next_line == line_;
    const bool has_runs = __any_sync(cuda::kAllLanes, static_cast<int>(continues)) != 0;
#pragma unroll
    for (int turn = 0; turn < kWords; ++turn) {
      const std::uint32_t line = shared(line_, turn);
      const bool present = piece(turn) < height_;
      Word sum = present ? sums_[turn] : 0;
      const bool leads = !has_runs || merge_run(line, sum);
      if (present && leads) add_atomically(y[Index{line} * kWords + own_word()], sum);
    }
  }

 private:
  using Row = Word[kWords];

  __device__ static int own_word() { return cuda::lane_id() % kWords; }
  __device__ static int piece(int turn) {
    return turn * (cuda::kWarpSize / kWords) + cuda::lane_id() / kWords;
  }
  __device__ static std::uint32_t shared(std::uint32_t own, int turn) {
    return kWords == 1 ? own : cuda::shuffle(own, piece(turn));
  }

  // Atomics on one address queue up, so the pieces of a long line are added here first. Says
  // whether this piece is the first of its run, and so has the whole sum.
  __device__ static bool merge_run(std::uint32_t line, Word& sum) {
    const int lane = cuda::lane_id();
#pragma unroll
    for (int distance = kWords; distance < cuda::kWarpSize; distance *= 2) {
      const Word later = cuda::shuffle_down(sum, distance);
      const bool same_line = cuda::shuffle_down(line, distance) == line;
      if (same_line && lane + distance < cuda::kWarpSize) sum ^= later;
    }
    const std::uint32_t previous = cuda::shuffle(line, max(lane - kWords, 0));
    return lane < kWords || previous != line;
  }

  __device__ std::uint32_t read() {
    const std::uint32_t index = cuda::read_once(next_);
    next_ += height_;
    return index;
  }

  int height_;
  const std::uint32_t* next_;
  const Row* x_;
  std::uint32_t line_;
  Word sums_[kWords] = {};
};

// A warp takes a slice. Blocks start in the order of the slices, which is that of the windows.
template <int kWords>
__global__ void __launch_bounds__(kThreads, 8)
    gather(const Slice* slices, Index count, const std::uint32_t* data, const Word* x, Word* y) {
  const Index at = Index{blockIdx.x} * kWarps + cuda::warp_id();
  if (at >= count) return;
  const Slice slice = slices[at];
  Gatherer<kWords> gatherer(slice, data, x);
  gatherer.template add<kLoadsInFlight / kWords>(slice.length());
  gatherer.deliver(y);
}

}  // namespace

void add_gathered(cuda::Backend& backend, const Slices& a, ConstWords x, Words y) {
  cuda::launch(backend, "gather",
               for_words(x.columns, [](auto words) { return gather<decltype(words)::value>; }),
               {core::divide_up(a.count(), kWarps), kThreads}, a.slices.data(), a.count(),
               a.data.data(), x.data, y.data);
}

}  // namespace pivotry::gf2::gpu
