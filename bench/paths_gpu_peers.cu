#include <chrono>

#include "device_array.hpp"
#include "paths_gpu_peers.hpp"

namespace pivotry::bench {
namespace {

using paths::Record;

constexpr int kThreads = 256;

void finish() {
  cuda::check(cudaGetLastError(), "launching a peer");
  wait();
}

// Pivot −1 sets the tables up.
template <class T>
__global__ void pivot(int n, int k, T* d, Record record, Vertex* vertices) {
  const Index i = blockIdx.y;
  const Index j = Index{blockIdx.x} * kThreads + threadIdx.x;
  if (j >= n) return;
  if (k < 0) {
    if (i == j) d[i * n + j] = 0;
    if (record == Record::nothing) return;
    vertices[i * n + j] = record == Record::via || i == j ? kNoVertex : static_cast<Vertex>(i);
  } else if (const T sum = d[i * n + k] + d[Index{k} * n + j]; sum < d[i * n + j]) {
    d[i * n + j] = sum;
    if (record == Record::nothing) return;
    vertices[i * n + j] = record == Record::via ? k : vertices[Index{k} * n + j];
  }
}

constexpr int kDown = 8;
constexpr int kAcross = 4;
constexpr int kSteps = 1 << 15;

// The operands are earlier results, so that the compiler can hoist nothing.
template <class T>
__global__ void relax_in_registers(T* values) {
  T best[kDown][kAcross];
  for (int i = 0; i < kDown * kAcross; ++i) best[i / kAcross][i % kAcross] = values[i];
#pragma unroll 8
  for (int step = 0; step < kSteps; ++step) {
#pragma unroll
    for (int r = 0; r < kDown; ++r) {
#pragma unroll
      for (int c = 0; c < kAcross; ++c) {
        const T a = best[(r + 4) % kDown][0];
        const T b = best[(r + 5) % kDown][c];
        if constexpr (std::is_integral_v<T>) {
          best[r][c] = __viaddmin_s32(a, b, best[r][c]);
        } else {
          best[r][c] = a + b < best[r][c] ? a + b : best[r][c];
        }
      }
    }
  }
  T sum = 0;
  for (int i = 0; i < kDown * kAcross; ++i) sum += best[i / kAcross][i % kAcross];
  if (sum < 0) values[0] = sum;
}

__global__ void compare(const unsigned* a, const unsigned* b, std::size_t count, int* differ) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < count && a[i] != b[i]) *differ = 1;
}

unsigned blocks_for(std::size_t count) {
  return static_cast<unsigned>((count + kThreads - 1) / kThreads);
}

}  // namespace

template <class T>
void launch_per_pivot(int n, T* distances, Record record, Vertex* vertices) {
  for (int k = -1; k < n; ++k) {
    pivot<<<dim3(blocks_for(n), n), kThreads>>>(n, k, distances, record, vertices);
  }
  finish();
}

template <class T>
double register_only_rate() {
  int multiprocessors = 0;
  cuda::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0),
              "reading the device's limits");
  const int blocks = 12 * multiprocessors;
  const DeviceArray<T> values(std::vector<T>(kDown * kAcross, 1));
  std::chrono::duration<double> seconds{};
  for (int run = 0; run < 2; ++run) {  // The first is a warm-up.
    const auto start = std::chrono::steady_clock::now();
    relax_in_registers<<<blocks, kThreads>>>(values.data());
    finish();
    seconds = std::chrono::steady_clock::now() - start;
  }
  return 1.0 * blocks * kThreads * kSteps * kDown * kAcross / seconds.count();
}

bool same_words(const void* a, const void* b, std::size_t bytes) {
  const DeviceArray<int> flag(std::vector{0});
  compare<<<blocks_for(bytes / 4), kThreads>>>(
      static_cast<const unsigned*>(a), static_cast<const unsigned*>(b), bytes / 4, flag.data());
  finish();
  int differ = 0;
  cuda::check(cudaMemcpy(&differ, flag.data(), sizeof differ, cudaMemcpyDefault), "copying");
  return differ == 0;
}

#define PIVOTRY_INSTANTIATE(T) template void launch_per_pivot(int, T*, Record, Vertex*);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)
template double register_only_rate<std::int32_t>();
template double register_only_rate<double>();

}  // namespace pivotry::bench
