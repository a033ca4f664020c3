// Complex determinants inside a thread, against the expansion that users write by hand.
#include <cmath>

#include "device_array.hpp"
#include "duel.hpp"
#include "pivotry/tiny.hpp"

namespace pivotry::bench {
namespace {

constexpr int kThreadsPerBlock = 128;
constexpr int kThreads = kThreadsPerBlock * 132 * 48;
constexpr int kIterations = 256;

// Operators with none of the standard's care for infinities, which would slow the peer.
struct Plain {
  double x;
  double y;
  __device__ Plain operator+(Plain b) const { return {x + b.x, y + b.y}; }
  __device__ Plain operator-(Plain b) const { return {x - b.x, y - b.y}; }
  __device__ Plain operator*(Plain b) const { return {x * b.x - y * b.y, x * b.y + y * b.x}; }
};

template <int N>
struct Square {
  Plain at[N][N];
};

// Expands along the first row, and each minor in the same way. The compiler finds the minors that
// repeat.
template <int N>
__device__ __forceinline__ Plain nested_expansion(const Square<N>& a) {
  if constexpr (N == 1) {
    return a.at[0][0];
  } else {
    Plain sum{};
#pragma unroll
    for (int skipped = 0; skipped < N; ++skipped) {
      Square<N - 1> minor;
#pragma unroll
      for (int e = 0; e < (N - 1) * (N - 1); ++e) {
        const int j = e % (N - 1);
        minor.at[e / (N - 1)][j] = a.at[e / (N - 1) + 1][j < skipped ? j : j + 1];
      }
      const Plain term = a.at[0][skipped] * nested_expansion(minor);
      sum = skipped == 0 ? term : skipped % 2 == 0 ? sum + term : sum - term;
    }
    return sum;
  }
}

struct ByHand {};

// Fifty different numbers in (-1, 1), each short enough to be part of an instruction. So making an
// entry costs its two additions and nothing else, on both sides.
__device__ constexpr double scattered(int index) {
  return ((index + 3) * (index + 3) * (index + 3) * 97 % 1019 - 509.5) / 512;
}

// Every entry changes in every iteration, and differs from thread to thread.
template <int N, class Method>
__global__ void __launch_bounds__(kThreadsPerBlock) sum_determinants(Plain* sums) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  Plain shift{thread * (1.0 / kThreads), threadIdx.x * (1.0 / kThreadsPerBlock)};
  Plain sum{};
#pragma unroll 1
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    Square<N> a;
#pragma unroll
    for (int e = 0; e < N * N; ++e)
      a.at[e / N][e % N] = Plain{scattered(2 * e), scattered(2 * e + 1)} + shift;
    if constexpr (std::is_same_v<Method, ByHand>) {
      sum = sum + nested_expansion(a);
    } else {
      sum = sum + tiny::determinant(a.at, Method{});
    }
    shift = shift + Plain{3.0 / 1024, -1.0 / 512};
  }
  sums[thread] = sum;
}

template <int N, class Method>
void sum_on_device(const DeviceArray<Plain>& sums) {
  sum_determinants<N, Method><<<kThreads / kThreadsPerBlock, kThreadsPerBlock>>>(sums.data());
  cuda::check(cudaGetLastError(), "launching the determinants");
  wait();
}

void require_agreement(const std::vector<Plain>& ours, const std::vector<Plain>& peers) {
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const double error = std::hypot(ours[i].x - peers[i].x, ours[i].y - peers[i].y);
    if (!(error < 1e-6)) throw std::runtime_error("the two sides disagree");
  }
}

template <int N, class Method>
void fight_by_hand(benchmark::State& state) {
  const DeviceArray<Plain> ours(kThreads);
  const DeviceArray<Plain> peers(kThreads);
  fight(state, {.reset = [] {},
                .ours = [&] { sum_on_device<N, Method>(ours); },
                .peer = [&] { sum_on_device<N, ByHand>(peers); }});
  require_agreement(ours.to_host(), peers.to_host());
  constexpr double kMillions = 1e-6 * kThreads * kIterations;
  state.counters["ours_G_per_s"] = kMillions / state.counters["ours_ms"];
  state.counters["peer_G_per_s"] = kMillions / state.counters["peer_ms"];
}

template <int N>
void add_order() {
  const std::string name = "gpu/tiny/c128/" + std::to_string(N);
  add_case(name + "/expansion", 11, fight_by_hand<N, tiny::Expansion>);
  add_case(name + "/pivoted", 11, fight_by_hand<N, tiny::Pivoted>);
  add_case(name + "/unpivoted", 11, fight_by_hand<N, tiny::Unpivoted>);
}

}  // namespace

void add_tiny_gpu_cases() {
  add_order<3>();
  add_order<4>();
  add_order<5>();
}

}  // namespace pivotry::bench
