// A complex product is the real product of A, seen as m × 2k, by the 2k × 2n matrix that has the
// block [re, im; −im, re] for each entry of B.
#include <cuda_fp16.h>

#include <complex>

#include "core/scalar.hpp"
#include "cuda/launch.cuh"
#include "cuda/warp.cuh"
#include "dense/cuda/split_product.hpp"

namespace pivotry::dense::gpu {
namespace {

using core::Block;

// A block takes a tile, and a thread two neighbouring columns of it.
constexpr int kThreads = 128;
constexpr int kTileColumns = 2 * kThreads;
constexpr int kTileRows = 8;
// Rows of halves start on a cache line.
constexpr Index kAlignment = 64;

template <class T>
constexpr Index kParts = core::kIsComplex<T> ? 2 : 1;

// What the kernels tell each other and cuBLAS. It precedes the halves.
struct alignas(256) Header {
  unsigned left_exponent;  // Biased, of A's largest finite entry.
  unsigned right_exponent;
  alignas(16) float alpha;
  alignas(16) float beta;
};

// The operands are multiplied by 2^left and 2^right.
struct Shifts {
  int left;
  int right;
};

// Each operand's largest entry goes to [2¹⁴, 2¹⁵), the last binade that cannot round to infinity.
// Where alpha = 2^−(left + right) would then be subnormal, both stop equally short of it.
__device__ Shifts shifts_of(const Header& header) {
  constexpr int kBiasedTop = 127 + 14;
  constexpr int kMostInAll = 126;
  const int left = kBiasedTop - static_cast<int>(header.left_exponent);
  const int right = kBiasedTop - static_cast<int>(header.right_exponent);
  const int excess = max(0, left + right - kMostInAll);
  return {left - excess / 2, right - (excess - excess / 2)};
}

Index count_tiles(Index rows, Index columns) {
  return core::divide_up(rows, kTileRows) * core::divide_up(columns, kTileColumns);
}

// A thread's entries of a matrix that is padded with zeros to `columns`.
struct Strip {
  Index first_row;
  Index column;
  float2 pairs[kTileRows];
};

__device__ Strip load_strip(Block<const float> m, Index columns) {
  const auto across = static_cast<unsigned>(core::divide_up(columns, kTileColumns));
  Strip strip;
  strip.first_row = Index{blockIdx.x / across} * kTileRows;
  strip.column = Index{blockIdx.x % across} * kTileColumns + 2 * threadIdx.x;
  const auto entry = [&](Index i, Index j) { return i < m.rows && j < m.columns ? m(i, j) : 0.0F; };
#pragma unroll
  for (int i = 0; i < kTileRows; ++i) {
    strip.pairs[i] = {entry(strip.first_row + i, strip.column),
                      entry(strip.first_row + i, strip.column + 1)};
  }
  return strip;
}

__device__ unsigned finite_exponent(float x) {
  const unsigned exponent = (__float_as_uint(x) >> 23) & 0xff;
  return exponent == 0xff ? 0 : exponent;
}

__global__ void __launch_bounds__(kThreads)
    find_largest_exponent(const Block<const float> m, unsigned* largest) {
  const Strip strip = load_strip(m, m.columns);
  unsigned exponent = 0;
#pragma unroll
  for (const float2 pair : strip.pairs)
    exponent = max(exponent, max(finite_exponent(pair.x), finite_exponent(pair.y)));
  exponent = cuda::warp_max(exponent);
  // Looking first spares nearly all of the atomics.
  if (cuda::lane_id() == 0 && exponent > __ldcg(largest)) atomicMax(largest, exponent);
}

struct Halves {
  __half2 hi;
  __half2 lo;
};

__device__ Halves split(float first, float second, int shift) {
  const float x = scalbnf(first, shift);
  const float y = scalbnf(second, shift);
  const __half2 hi = __floats2half2_rn(x, y);
  return {hi, __floats2half2_rn(x - __low2float(hi), y - __high2float(hi))};
}

__device__ void store(Block<cuda::Half> to, Index row, Index column, const __half2& pair) {
  *reinterpret_cast<__half2*>(&to(row, column)) = pair;
}

// to ← [A_lo | A_hi | A_hi]. It also sets the factors that undo the scaling.
__global__ void __launch_bounds__(kThreads)
    split_left(const Block<const float> a, const Block<cuda::Half> to, Header* header) {
  const Index depth = to.columns / 3;
  const Shifts shifts = shifts_of(*header);
  const Strip strip = load_strip(a, depth);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    header->alpha = scalbnf(1.0F, -shifts.left - shifts.right);
    header->beta = 1;
  }
#pragma unroll
  for (int i = 0; i < kTileRows; ++i) {
    const Index row = strip.first_row + i;
    if (row >= a.rows || strip.column >= depth) return;
    const Halves halves = split(strip.pairs[i].x, strip.pairs[i].y, shifts.left);
    store(to, row, strip.column, halves.lo);
    store(to, row, strip.column + depth, halves.hi);
    store(to, row, strip.column + 2 * depth, halves.hi);
  }
}

// to ← [B_hi; B_lo; B_hi]. The tiles cover its padded depth exactly.
template <bool kComplex>
__global__ void __launch_bounds__(kThreads)
    split_right(const Block<const float> b, const Block<cuda::Half> to, const Header* header) {
  const Index depth = to.rows / 3;
  const int shift = shifts_of(*header).right;
  const Strip strip = load_strip(b, to.stride);
  if (strip.column >= to.stride) return;
  const auto store_row = [&](Index row, const Halves& halves) {
    store(to, row, strip.column, halves.hi);
    store(to, row + depth, strip.column, halves.lo);
    store(to, row + 2 * depth, strip.column, halves.hi);
  };
#pragma unroll
  for (int i = 0; i < kTileRows; ++i) {
    const Index row = strip.first_row + i;
    const float2 pair = strip.pairs[i];
    store_row(kComplex ? 2 * row : row, split(pair.x, pair.y, shift));
    if constexpr (kComplex) store_row(2 * row + 1, split(-pair.y, pair.x, shift));
  }
}
static_assert(kAlignment % (2 * kTileRows) == 0);

template <class Real, class T>
Block<Real> as_real(Block<T> m) {
  constexpr Index kWidth = core::kIsComplex<std::remove_const_t<T>> ? 2 : 1;
  return {reinterpret_cast<Real*>(m.data), m.rows, m.columns * kWidth, m.stride * kWidth};
}

// The shape of the real product of one pair of halves.
template <class T>
ProductShape padded(ProductShape shape) {
  return {shape.rows, core::round_up(kParts<T> * shape.depth, kAlignment),
          core::round_up(kParts<T> * shape.columns, kAlignment)};
}

}  // namespace

template <class T>
SplitProduct<T>::SplitProduct(cuda::Backend& backend, ProductShape largest)
    : backend_(backend), capacity_(bytes(largest)), room_(backend, capacity_) {}

template <class T>
Index SplitProduct<T>::bytes(ProductShape shape) {
  const auto [rows, depth, columns] = padded<T>(shape);
  return static_cast<Index>(sizeof(Header) + sizeof(cuda::Half) * 3 * depth * (rows + columns));
}

template <class T>
void SplitProduct<T>::multiply_add(Block<const T> a, Block<const T> b, Block<T> c) {
  if (c.empty() || a.empty()) return;
  const Block<const float> real_a = as_real<const float>(a);
  const Block<const float> real_b = as_real<const float>(b);
  const auto [rows, depth, columns] = padded<T>({a.rows, a.columns, b.columns});
  auto* const header = reinterpret_cast<Header*>(room_.data());
  const Block<cuda::Half> left{reinterpret_cast<cuda::Half*>(header + 1), rows, 3 * depth,
                               3 * depth};
  const Block<cuda::Half> right{left.data + rows * left.stride, 3 * depth, real_b.columns, columns};

  const auto find_exponent = [&](Block<const float> m, unsigned* largest) {
    cuda::launch(backend_, "find_largest_exponent", find_largest_exponent,
                 {count_tiles(m.rows, m.columns), kThreads}, m, largest);
  };
  cuda::check(cudaMemsetAsync(header, 0, sizeof(Header), backend_.stream()), "clearing memory");
  find_exponent(real_a, &header->left_exponent);
  find_exponent(real_b, &header->right_exponent);
  cuda::launch(backend_, "split_left", split_left, {count_tiles(rows, depth), kThreads}, real_a,
               left, header);
  cuda::launch(backend_, "split_right", split_right<core::kIsComplex<T>>,
               {count_tiles(depth / kParts<T>, columns), kThreads}, real_b, right, header);
  backend_.cublas().multiply_halves(&header->alpha, left, right, &header->beta, as_real<float>(c));
}

template class SplitProduct<float>;
template class SplitProduct<std::complex<float>>;

}  // namespace pivotry::dense::gpu
