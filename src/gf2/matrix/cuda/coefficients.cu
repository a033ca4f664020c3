// The square matrices of an iteration.
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "gf2/matrix/cuda/kernels.hpp"

namespace pivotry::gf2::gpu {
namespace {

// A row in registers, which no index that is unknown at compile time may touch.
template <int kWords>
struct Bits {
  Word words[kWords];

  template <class Make>
  __device__ static Bits of(Make make) {
    Bits bits;
#pragma unroll
    for (int word = 0; word < kWords; ++word) bits.words[word] = make(word);
    return bits;
  }
  __device__ static Bits unit(int bit) {
    return of([&](int word) { return word == bit / kWordBits ? Word{1} << bit % kWordBits : 0; });
  }

  __device__ Bits operator^(const Bits& other) const {
    return of([&](int word) { return words[word] ^ other.words[word]; });
  }
  __device__ Bits without(const Bits& other) const {
    return of([&](int word) { return words[word] & ~other.words[word]; });
  }
  __device__ Bits times(bool factor) const {
    return of([&](int word) { return factor ? words[word] : 0; });
  }
  __device__ bool meets(const Bits& other) const {
    Word common = 0;
#pragma unroll
    for (int word = 0; word < kWords; ++word) common |= words[word] & other.words[word];
    return common != 0;
  }
  /// −1 if there is none.
  __device__ int first_set() const {
    int first = -1;
#pragma unroll
    for (int word = kWords - 1; word >= 0; --word) {
      if (words[word] != 0) first = word * kWordBits + __ffsll(static_cast<Index>(words[word])) - 1;
    }
    return first;
  }
};

// cpu/sweep.hpp has the method. A thread holds a row, and the pivots' rows pass through shared
// memory. With T's pivot rows replaced by unit rows, all rows take the same update.
template <int kWords>
__global__ void __launch_bounds__(kWords* kWordBits) sweep(const Coefficients c) {
  using Row = Bits<kWords>;
  __shared__ Row published[2];
  const int i = static_cast<int>(threadIdx.x);
  Row row = Row::of([&](int word) { return c.gram(i, word); });
  Row chosen{};
  int count = 0;

  for (int j = 0; j < kWords * kWordBits; ++j) {
    const Row unit_j = Row::unit(j);
    if (chosen.meets(unit_j)) continue;
    if (i == j) published[0] = row;
    __syncthreads();
    const Row row_j = published[0];
    const int k = row_j.without(chosen).first_set();
    if (i == k) published[1] = row;
    __syncthreads();
    if (k < 0) continue;

    const Row unit_k = Row::unit(k).times(k != j);
    const Row pivots = unit_j ^ unit_k;
    const Row second = row_j.without(pivots) ^ unit_j;
    const Row row_k = published[1];
    const Row first =
        k == j ? row_j : row_k.without(pivots) ^ unit_k ^ second.times(row_k.meets(unit_k));
    if (i == j || i == k) row = Row::unit(i);
    row = row.without(pivots) ^ first.times(row.meets(unit_j)) ^ second.times(row.meets(unit_k));
    chosen = chosen ^ pivots;
    count += k == j ? 1 : 2;
  }

  row = row.times(chosen.meets(Row::unit(i)));
#pragma unroll
  for (int word = 0; word < kWords; ++word) {
    c.inverse(i, word) = row.words[word] & chosen.words[word];
    if (i == 0) {
      c.chosen[word] = chosen.words[word];
      c.unchosen[word] = ~chosen.words[word];
    }
  }
  if (i == 0) c.tally->add(count);
}

// A warp finds a word of each factor, and its lanes share the sum over W's row.
__global__ void factors(const Coefficients c) {
  const Index at = Index{blockIdx.x} * (blockDim.x / cuda::kWarpSize) + cuda::warp_id();
  const Index row = at / c.gram.columns;
  const Index word = at % c.gram.columns;
  const Word chosen = c.chosen[word];
  Word sum = 0;
#pragma unroll 2
  for (Index k = cuda::lane_id(); k < c.gram.rows; k += cuda::kWarpSize) {
    const Word term = (c.square_gram(k, word) & chosen) | (c.gram(k, word) & ~chosen);
    sum ^= bit_of(&c.inverse(row, 0), k) ? term : 0;
  }
  for (int distance = cuda::kWarpSize / 2; distance > 0; distance /= 2) {
    sum ^= cuda::shuffle_down(sum, distance);
  }
  if (cuda::lane_id() != 0) return;
  const Word diagonal = row / kWordBits == word ? Word{1} << row % kWordBits : 0;
  c.v_factor(row, word) = sum ^ (diagonal & ~chosen);
  c.p_factor(row, word) = c.gram(row, word) & chosen;
}

}  // namespace

void choose(cuda::Backend& backend, const Coefficients& coefficients) {
  const Words gram = coefficients.gram;
  cuda::launch(backend, "sweep",
               for_words(gram.columns, [](auto words) { return sweep<decltype(words)::value>; }),
               {1, static_cast<int>(gram.rows)}, coefficients);
}

void find_factors(cuda::Backend& backend, const Coefficients& coefficients) {
  constexpr int kWarps = 8;
  const Words gram = coefficients.gram;
  cuda::launch(backend, "factors", factors,
               {gram.rows * gram.columns / kWarps, kWarps * cuda::kWarpSize}, coefficients);
}

}  // namespace pivotry::gf2::gpu
