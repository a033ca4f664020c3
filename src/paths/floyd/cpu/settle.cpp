// Bellman-Ford over a frontier: the vertices whose edges have not been relaxed since their
// distances last fell. Its loops are plain ones, which the compiler vectorises for each instruction
// set.
#include "paths/floyd/cpu/settle.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "paths/floyd/cpu/settle.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {
namespace {

// The edges from one vertex, at `distance`, to `count` consecutive vertices.
template <class T>
void relax_row(Wide<T> distance, const T* weights, Index count, Wide<T>* after) {
#pragma omp simd
  for (Index v = 0; v < count; ++v) {
    const auto length = join<Wide<T>>(distance, weights[v]);
    const Wide<T> offer = weights[v] == kNoPath<T> ? kNoPath<Wide<T>> : length;
    const Wide<T> known = after[v];
    after[v] = offer < known ? offer : known;
  }
}

// Lowers after[v] to before[u] − toll + weights(u, v), for the sources u and the other targets v.
template <class T>
void relax(Block<const T> weights, std::span<const Vertex> sources, const Wide<T>* before,
           Wide<T> toll, Range targets, Wide<T>* after) {
  for (const Vertex u : sources) {
    const bool is_target = u >= targets.first && u < targets.last;
    const Wide<T> own = is_target ? after[u] : 0;
    relax_row(before[u] - toll, &weights(u, targets.first), targets.size(), after + targets.first);
    if (is_target) after[u] = own;
  }
}

auto all_relaxations() {
  return std::tuple(&relax<std::int32_t>, &relax<std::int64_t>, &relax<float>, &relax<double>);
}

}  // namespace
}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::paths::cpu {
namespace {

HWY_EXPORT(all_relaxations);

template <class T>
using Relax = decltype(&HWY_STATIC_DISPATCH(relax) < T >);

constexpr Index kFirstBatch = 32;
constexpr Index kTargetsPerPart = 1024;

// The `count` nearest vertices of the frontier, or all if there are fewer, in ascending order.
template <class Distance>
std::vector<Vertex> nearest(const std::vector<char>& in_frontier,
                            const std::vector<Distance>& distances, Index count) {
  std::vector<Vertex> vertices;
  for (Vertex v = 0; v < std::ssize(distances); ++v) {
    if (in_frontier[v] != 0) vertices.push_back(v);
  }
  if (std::ssize(vertices) > count) {
    std::ranges::nth_element(vertices, vertices.begin() + count, {},
                             [&](Vertex v) { return std::pair(distances[v], v); });
    vertices.resize(count);
    std::ranges::sort(vertices);
  }
  return vertices;
}

}  // namespace

// Taking the nearest of the frontier first reads most rows only once, as Dijkstra's method does.
// But with negative edges it has no good bound. So the batch doubles whenever 2n rows have been
// read, until each step is a whole sweep, and only those are counted.
template <class T>
bool settle(Block<const T> weights, std::vector<Wide<T>>& distances, Index sweeps, Wide<T> toll) {
  const auto relax = std::get<Relax<T>>(HWY_DYNAMIC_DISPATCH(all_relaxations)());
  const Index n = weights.rows;
  std::vector<char> in_frontier(n);
  for (Index v = 0; v < n; ++v) in_frontier[v] = distances[v] != kNoPath<Wide<T>>;

  std::vector<Wide<T>> before;
  for (Index batch = kFirstBatch, rows_read = 0;;) {
    const std::vector<Vertex> sources = nearest(in_frontier, distances, batch);
    if (sources.empty()) return true;
    if (batch >= n && sweeps-- == 0) return false;

    before = distances;
    core::for_each_part(n, kTargetsPerPart, n * std::ssize(sources), [&](Range targets) {
      relax(weights, sources, before.data(), toll, targets, distances.data());
    });
    for (const Vertex u : sources) in_frontier[u] = 0;
    for (Index v = 0; v < n; ++v) {
      if (distances[v] < before[v]) in_frontier[v] = 1;
    }

    rows_read += std::ssize(sources);
    if (batch < n && rows_read >= 2 * n) {
      batch *= 2;
      rows_read = 0;
    }
  }
}

#define PIVOTRY_INSTANTIATE(T) \
  template bool settle(Block<const T>, std::vector<Wide<T>>&, Index, Wide<T>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::cpu
#endif
