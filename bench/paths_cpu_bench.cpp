// Shortest paths on one CPU thread, with the check on, against SciPy on the same graph.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <utility>
#include <variant>

#include "duel.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/oracle.hpp"
#include "pivotry/io/graph.hpp"
#include "pivotry/shortest_paths.hpp"
#include "scipy_peer.hpp"
#include "support/data.hpp"

namespace pivotry::bench {
namespace {

using paths::Record;
using test::Square;

constexpr Index kOrder = 2000;
constexpr int kRuns = 5;

// Integers count units of 10^−places.
template <class T>
void require_agreement(const Square<T>& distances, const SciPyRun& peer, int places = 0) {
  double sum = 0;
  for (const T distance : distances.entries) {
    if (distance != kNoPath<T>) sum += static_cast<double>(distance);
  }
  sum /= std::pow(10.0, places);
  if (std::abs(sum - peer.distance_sum) <= 1e-6 * peer.distance_sum) return;
  throw std::runtime_error(
      fmt::format("the distances add up to {}, but SciPy's to {}", sum, peer.distance_sum));
}

// SciPy has timed itself, once.
void race(benchmark::State& state, const SciPyRun& peer, const std::function<void()>& reset,
          const std::function<PathResult()>& ours) {
  fight(state, {.reset = reset, .ours = [&] { require_ok(ours()); }});
  state.counters["peer_ms"] = peer.milliseconds;
  state.counters["speedup"] = peer.milliseconds / state.counters["ours_ms"];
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
  for (const Record record : {Record::nothing, Record::predecessors, Record::via}) {
    add_case(fmt::format("cpu/floyd/{}/{}/{}{}", weights, to_string(record), kOrder,
                         shortcuts ? "/narrow_and_skip" : ""),
             kRuns, [=](auto& state) { time_complete_graph<T>(state, whole, record, shortcuts); });
  }
}

// As the command solves it: in the type that the file's weights take, by the method that `auto`
// picks. Neither side's time includes reading the file.
template <class T>
void time_real_graph(benchmark::State& state, const Graph& graph, Record record) {
  const Index n = graph.vertices();
  const SciPyRun peer =
      run_scipy("dijkstra", n, edges_of<double>(graph), record == Record::predecessors);
  Context context(Device::cpu(), {.threads = 1});

  // SciPy allocates its results while it is timed, so we do too.
  GraphPaths answer;
  race(
      state, peer, [&] { answer = {}; },
      [&] {
        answer = shortest_paths(context, graph, {.predecessors = record != Record::nothing});
        return PathResult(answer);
      });
  state.SetLabel(
      fmt::format("{} in {}", to_string(answer.method), to_string(graph.weights.type())));
  Square<T> distances;
  distances.n = n;
  distances.entries = std::get<std::vector<T>>(answer.distances.values);
  require_agreement(distances, peer, graph.weights.places);
}

void add_real_graph_cases(const char* name, const std::string& file) {
  for (const Record record : {Record::nothing, Record::predecessors}) {
    add_case(fmt::format("cpu/auto/{}/{}", name, to_string(record)), kRuns, [=](auto& state) {
      const Graph graph = io::read_graph(test::existing_data_path("graphs/" + file));
      std::visit([&]<class T>(const std::vector<T>&) { time_real_graph<T>(state, graph, record); },
                 graph.weights.values);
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
  add_real_graph_cases("rome99", "rome99.gr");
  add_real_graph_cases("openflights", "openflights-km.csv.gz");
}

}  // namespace pivotry::bench
