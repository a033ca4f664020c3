// Shortest paths on one CPU thread, with the check on, against SciPy on the same graph.
#include "paths_cpu_bench.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "duel.hpp"
#include "paths/job.hpp"
#include "paths/oracle.hpp"
#include "scipy_peer.hpp"

namespace pivotry::bench {
namespace {

using paths::Record;
using test::Square;

constexpr Index kOrder = 2000;
constexpr int kRuns = 5;

// A wrong answer has no speed.
void require_ok(const PathResult& result) {
  if (result.status == Status::ok && result.check.passed) return;
  throw std::runtime_error("the answer's status is " + std::string(to_string(result.status)));
}

template <class T>
void require_agreement(const Square<T>& distances, const SciPyRun& peer) {
  double sum = 0;
  for (const T distance : distances.entries) {
    if (distance != kNoPath<T>) sum += static_cast<double>(distance);
  }
  if (std::abs(sum - peer.distance_sum) <= 1e-6 * peer.distance_sum) return;
  throw std::runtime_error(
      fmt::format("the distances add up to {}, but SciPy's to {}", sum, peer.distance_sum));
}

// Reports the median of the iterations after one warm-up, beside SciPy's single run.
void race(benchmark::State& state, const SciPyRun& peer, const std::function<void()>& reset,
          const std::function<PathResult()>& ours) {
  const auto milliseconds = [&] {
    reset();
    const auto start = std::chrono::steady_clock::now();
    require_ok(ours());
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  };
  milliseconds();
  std::vector<double> times;
  while (state.KeepRunning()) {
    times.push_back(milliseconds());
    state.SetIterationTime(times.back() / 1000);
  }
  std::ranges::sort(times);
  state.counters["ours_ms"] = times[times.size() / 2];
  state.counters["peer_ms"] = peer.milliseconds;
  state.counters["speedup"] = peer.milliseconds / times[times.size() / 2];
}

// Weights from 1 to 10,000. Every type holds them exactly, so that types can share SciPy's run.
template <class T>
Square<T> complete_graph(bool whole) {
  const Square<float> drawn = test::random_graph<float>(kOrder, {.whole = whole});
  Square<T> weights(kOrder, 0);
  std::ranges::transform(drawn.entries, weights.entries.begin(),
                         [](float weight) { return static_cast<T>(weight); });
  return weights;
}

template <class T>
std::vector<Edge<T>> edges_of(const Square<T>& weights) {
  std::vector<Edge<T>> edges;
  for (Vertex i = 0; i < weights.n; ++i) {
    for (Vertex j = 0; j < weights.n; ++j) {
      if (i != j && weights(i, j) != kNoPath<T>) edges.push_back({i, j, weights(i, j)});
    }
  }
  return edges;
}

// SciPy takes many seconds and has only doubles, so it runs once for all the cases on a graph.
SciPyRun scipy_on_complete_graph(bool whole, bool predecessors) {
  static std::map<std::pair<bool, bool>, SciPyRun> runs;
  const std::pair key(whole, predecessors);
  if (!runs.contains(key)) {
    runs[key] =
        run_scipy("floyd_warshall", kOrder, edges_of(complete_graph<double>(whole)), predecessors);
  }
  return runs[key];
}

template <class T>
void time_complete_graph(benchmark::State& state, bool whole, Record record, bool shortcuts) {
  const SciPyRun peer = scipy_on_complete_graph(whole, record != Record::nothing);
  Context context(Device::cpu(), {.threads = 1});
  const Square<T> weights = complete_graph<T>(whole);
  Square<T> distances;
  Square<Vertex> vertices(record == Record::nothing ? 0 : kOrder, kNoVertex);
  race(
      state, peer, [&] { distances = weights; },
      [&] {
        return paths::floyd_warshall(context, distances.view(), {record, vertices.view()}, {},
                                     {.narrow = shortcuts, .skip = shortcuts});
      });
  require_agreement(distances, peer);
}

template <class T>
void add_complete_graph_cases(const char* weights, bool whole, bool shortcuts) {
  for (const auto& [record, recorded] :
       {std::pair(Record::nothing, "distances"), std::pair(Record::predecessors, "predecessors"),
        std::pair(Record::via, "via")}) {
    add_case(fmt::format("cpu/floyd/{}/{}/{}{}", weights, recorded, kOrder,
                         shortcuts ? "/narrow_and_skip" : ""),
             kRuns, [whole, record = record, shortcuts](auto& state) {
               time_complete_graph<T>(state, whole, record, shortcuts);
             });
  }
}

}  // namespace

void add_paths_cpu_cases() {
  for (const bool shortcuts : {false, true}) {
    add_complete_graph_cases<float>("f32", false, shortcuts);
    add_complete_graph_cases<double>("f64", false, shortcuts);
    add_complete_graph_cases<std::int32_t>("i32", true, shortcuts);
    add_complete_graph_cases<std::int64_t>("i64", true, shortcuts);
  }
  add_complete_graph_cases<double>("whole_f64", true, true);
}

}  // namespace pivotry::bench
