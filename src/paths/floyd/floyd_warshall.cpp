// Floyd-Warshall from start to end: refuse bad weights, look for a negative cycle, solve the
// sampled sources, run the rounds, compare.
#include <algorithm>
#include <string_view>

#include "core/dispatch.hpp"
#include "core/host_memory.hpp"
#include "core/staging.hpp"
#include "paths/check/samples.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/floyd/rounds.hpp"
#include "paths/graph/negative_cycle.hpp"
#include "paths/graph/validation.hpp"

namespace pivotry {
namespace paths {
namespace {

// Potentials that take longer than this to settle are left to the host's search, which meets a
// cycle long before Bellman-Ford's n-th sweep.
constexpr Index kPotentialSweeps = 64;

// The `count` entries that start at `first` and lie `step` apart, on the host.
template <class T>
std::vector<T> fetch(core::Backend& backend, const T* first, Index count, Index step) {
  std::vector<T> entries(count);
  backend.copy({entries.data(), sizeof(T), first, step * sizeof(T), sizeof(T),
                static_cast<std::size_t>(count)});
  return entries;
}

// The extent of the whole matrix. Throws InputError, naming the entry, for a NaN or −∞.
template <class T>
Extent<T> survey(core::Backend& backend, Steps<T>& steps, Operand<T> matrix) {
  Extent<T> whole;
  for (Index line = 0; const Extent<T>& extent : steps.survey(matrix.stored)) {
    if (extent.invalid) {
      for (Index place = 0;
           const T weight : fetch(backend, &matrix.stored(line, 0), matrix.rows(), 1)) {
        require_weight(matrix.transposed ? place : line, matrix.transposed ? line : place, weight);
        ++place;
      }
    }
    whole.merge(extent);
    ++line;
  }
  return whole;
}

// `view` is the caller's, and `weights` are the same entries in the back end's memory.
template <class T>
std::vector<Vertex> negative_cycle(core::Backend& backend, Steps<T>& steps, MatrixView<T> view,
                                   Operand<T> weights, const Progress& progress) {
  // Potentials that no edge can lower prove that there is none, in the transpose as well.
  const Index n = view.rows();
  std::vector<Wide<T>> potentials(n, 0);
  if (steps.settle(weights.stored, potentials, kPotentialSweeps) &&
      std::ranges::min(potentials) > kTooLow<Wide<T>>) {
    return {};
  }
  if (view.memory() == Memory::host)
    return find_negative_cycle<T>(core::operand_of(view), progress);

  core::require_host_memory(backend, "searching for a negative cycle", core::matrix_bytes<T>(n, n));
  std::vector<T> copy(n * n);
  backend.copy({copy.data(), n * sizeof(T), weights.stored.data, weights.stored.stride * sizeof(T),
                n * sizeof(T), static_cast<std::size_t>(n)});
  return find_negative_cycle<T>({{copy.data(), n, n, n}, weights.transposed}, progress);
}

// A line of the distances as they are stored. A column is a source's row in the reversed graph.
template <class T>
struct Sample {
  Vertex source;
  std::vector<Wide<T>> distances;
};

template <class T>
std::vector<Sample<T>> solve_samples(Steps<T>& steps, Block<T> weights, std::uint64_t seed) {
  const Index n = weights.rows;
  std::vector<Sample<T>> samples;
  for (const Vertex source : sample_sources(n, seed)) {
    std::vector<Wide<T>> distances(n, kNoPath<Wide<T>>);
    distances[source] = 0;
    // After n sweeps only rounding can still lower a distance.
    steps.settle(weights, distances, n);
    samples.push_back({source, std::move(distances)});
  }
  return samples;
}

template <class T>
PathCheck compare(core::Backend& backend, const std::vector<Sample<T>>& samples,
                  Operand<T> distances, double depth) {
  const Index n = distances.rows();
  for (const auto& [source, expected] : samples) {
    const std::vector<T> actual = fetch(backend, &distances.stored(source, 0), n, 1);
    for (Vertex to = 0; to < n; ++to) {
      if (agrees(actual[to], expected[to], n, depth)) continue;
      return distances.transposed ? PathCheck{false, std::ssize(samples), to, source}
                                  : PathCheck{false, std::ssize(samples), source, to};
    }
  }
  return {true, std::ssize(samples)};
}

// Rounding can turn a cycle of weight near zero negative. The plain loop then runs round it.
template <class T>
Vertex first_on_a_false_cycle(core::Backend& backend, Operand<T> distances) {
  const std::vector<T> diagonal =
      fetch(backend, distances.stored.data, distances.rows(), distances.stored.stride + 1);
  const auto found = std::ranges::find_if(diagonal, [](T entry) { return entry < 0; });
  return found == diagonal.end() ? kNoVertex : static_cast<Vertex>(found - diagonal.begin());
}

template <class T>
void require_shapes(const core::Backend& backend, MatrixView<T> distances,
                    const Recording& recording) {
  core::require_square(backend, distances);
  if (recording.record == Record::nothing) return;
  const std::string_view name =
      recording.record == Record::via ? "the via matrix" : kPredecessorsName;
  const MatrixView<Vertex> vertices = recording.vertices;
  core::require_valid(backend, vertices, name);
  require_same_shape(vertices, name, distances);
  if (distances.rows() > 0 && static_cast<void*>(vertices.data()) == distances.data()) {
    throw UsageError(fmt::format("{} and the distances are the same memory", name));
  }
}

template <class T>
PathResult solve(core::Backend& backend, Steps<T>& steps, MatrixView<T> view,
                 const Recording& recording, const PathOptions& options, const Tuning& tuning) {
  require_shapes(backend, view, recording);
  const Index n = view.rows();
  if (n == 0) return {.check = {.passed = options.check}};
  const Index width = tuning.round_width > 0 ? tuning.round_width : steps.round_width(n);
  backend.require_memory(
      fmt::format("finding the shortest paths among {} vertices", n),
      core::staging_bytes(backend, view) + core::staging_bytes(backend, recording.vertices) +
          steps.scratch_bytes(n, width) + Rounds<T>::bytes(n, width, recording.record));

  const core::Staged<T> distances(backend, view);
  const core::Staged<Vertex> vertices(backend, recording.vertices, core::Contents::discarded);
  const Tables<T> tables{distances.operand(), recording.record, vertices.operand()};
  steps.reserve(n, width);
  const Extent<T> weights = survey(backend, steps, tables.distances);
  Rounds<T> rounds(backend, steps, tables, weights, width, tuning.narrow);

  if (weights.least < 0) {
    auto cycle = negative_cycle(backend, steps, view, tables.distances, options.progress);
    if (!cycle.empty()) return {Status::negative_cycle, std::move(cycle)};
  }
  std::vector<Sample<T>> samples;
  if (options.check) samples = solve_samples(steps, tables.distances.stored, options.seed);

  steps.start(tables);
  if (!rounds.run(options.progress)) return {Status::out_of_range};
  const Extent<T> answer = survey(backend, steps, tables.distances);
  if (answer.greatest >= kTooFar<T>) return {Status::out_of_range};
  distances.write_back();
  vertices.write_back();

  if (answer.least < 0) {
    const Vertex vertex = first_on_a_false_cycle(backend, tables.distances);
    if (vertex != kNoVertex) return {Status::check_failed, {}, {false, 0, vertex, vertex}};
  }
  if (!options.check) return {};
  // The second bound holds even if the answer is wrong.
  const double depth =
      std::min(-static_cast<double>(answer.least),
               -static_cast<double>(n) * static_cast<double>(std::min<T>(weights.least, 0)));
  const PathCheck check = compare(backend, samples, tables.distances, depth);
  return {check.passed ? Status::ok : Status::check_failed, {}, check};
}

}  // namespace

template <class T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, const Recording& recording,
                          const PathOptions& options, const Tuning& tuning) {
  core::Backend& backend = core::Backend::of(context);
  PathResult result;
  backend.run([&] {
    const std::unique_ptr<Steps<T>> steps = core::dispatch(
        backend, [&] { return make_cpu_steps<T>(backend, tuning); },
        [&](auto& gpu) { return make_cuda_steps<T>(gpu, tuning); });
    result = solve(backend, *steps, distances, recording, options, tuning);
  });
  return result;
}

#define PIVOTRY_INSTANTIATE_TUNABLE(T)                                          \
  template PathResult floyd_warshall(Context&, MatrixView<T>, const Recording&, \
                                     const PathOptions&, const Tuning&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE_TUNABLE)

}  // namespace paths

template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, const PathOptions& options) {
  return paths::floyd_warshall(context, distances, {}, options, {});
}

template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, Predecessors predecessors,
                          const PathOptions& options) {
  return paths::floyd_warshall(context, distances,
                               {paths::Record::predecessors, predecessors.matrix}, options, {});
}

template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, Via via,
                          const PathOptions& options) {
  return paths::floyd_warshall(context, distances, {paths::Record::via, via.matrix}, options, {});
}

#define PIVOTRY_INSTANTIATE(T)                                                                   \
  template PathResult floyd_warshall(Context&, MatrixView<T>, const PathOptions&);               \
  template PathResult floyd_warshall(Context&, MatrixView<T>, Predecessors, const PathOptions&); \
  template PathResult floyd_warshall(Context&, MatrixView<T>, Via, const PathOptions&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
