// Floyd-Warshall from start to end: refuse bad weights, look for a negative cycle, solve the
// sampled sources, run the rounds, mend what rounding has spoiled, compare.
#include <algorithm>
#include <string_view>

#include "core/dispatch.hpp"
#include "core/staging.hpp"
#include "paths/check/samples.hpp"
#include "paths/floyd/cycles.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/floyd/rounds.hpp"
#include "paths/graph/on_host.hpp"
#include "paths/graph/validation.hpp"
#include "paths/repair/repair.hpp"

namespace pivotry {
namespace paths {
namespace {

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
    steps.settle(weights, distances, n, 0);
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

template <class T>
MatrixView<T> view_of(const core::Backend& backend, Operand<T> matrix) {
  return {matrix.stored.data, matrix.rows(),
          matrix.columns(),   matrix.transposed ? Layout::column_major : Layout::row_major,
          backend.memory(),   matrix.stored.stride};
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

// One job, with its matrices in the back end's memory.
template <class T>
class Job {
 public:
  Job(core::Backend& backend, Steps<T>& steps, MatrixView<T> view, const Recording& recording,
      const PathOptions& options, Index width, bool narrow)
      : backend_(backend),
        steps_(steps),
        view_(view),
        recording_(recording),
        options_(options),
        width_(width),
        narrow_(narrow),
        distances_(backend, view),
        vertices_(backend, recording.vertices, core::Contents::discarded),
        weights_(survey(backend, steps, distances_.operand())) {}

  PathResult run() {
    if (weights_.least >= 0) return run_plainly();
    Cycles cycles = weigh_cycles<T>(backend_, steps_, view_, distances_.operand().stored, weights_,
                                    recording_.record, options_.progress);
    if (!cycles.negative.empty()) return {Status::negative_cycle, std::move(cycles.negative)};
    if constexpr (std::is_floating_point_v<T>) {
      if (cycles.may_be_light) return run_and_repair();
    }
    return run_plainly();
  }

 private:
  bool plain_loop(const Tables<T>& tables, const Progress& progress) {
    Rounds<T> rounds(backend_, steps_, tables, weights_, width_, narrow_);
    steps_.start(tables);
    return rounds.run(progress);
  }

  PathResult run_plainly() {
    const Operand<T> matrix = distances_.operand();
    std::vector<Sample<T>> samples;
    if (options_.check) samples = solve_samples(steps_, matrix.stored, options_.seed);

    if (!plain_loop({matrix, recording_.record, vertices_.operand()}, options_.progress))
      return {Status::out_of_range};
    const Extent<T> answer = survey(backend_, steps_, matrix);
    if (answer.greatest >= kTooFar<T>) return {Status::out_of_range};
    write_back();

    if (!options_.check) return {};
    // The second bound holds even if the answer is wrong.
    const double depth = std::min(
        -static_cast<double>(answer.least),
        -static_cast<double>(matrix.rows()) * static_cast<double>(std::min<T>(weights_.least, 0)));
    const PathCheck check = compare(backend_, samples, matrix, depth);
    return {check.passed ? Status::ok : Status::check_failed, {}, check};
  }

  PathResult run_and_repair()
    requires std::is_floating_point_v<T>
  {
    const Operand<T> matrix = distances_.operand();
    const auto loop = [&](const Recording& recording, const Progress& progress) {
      return plain_loop({matrix, recording.record, core::operand_of(recording.vertices)}, progress);
    };
    PathResult result = solve_and_repair(
        backend_, view_of(backend_, matrix),
        {recording_.record, view_of(backend_, vertices_.operand())}, loop, options_);
    write_back();
    return result;
  }

  void write_back() const {
    distances_.write_back();
    vertices_.write_back();
  }

  core::Backend& backend_;
  Steps<T>& steps_;
  MatrixView<T> view_;
  const Recording& recording_;
  const PathOptions& options_;
  Index width_;
  bool narrow_;
  core::Staged<T> distances_;
  core::Staged<Vertex> vertices_;
  Extent<T> weights_;
};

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
  steps.reserve(n, width);
  return Job<T>(backend, steps, view, recording, options, width, tuning.narrow).run();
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
