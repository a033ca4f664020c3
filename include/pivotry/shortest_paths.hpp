// The driver for shortest paths. It chooses the method and the device, answers for chosen sources
// and targets, and widens integers that overflow. paths.hpp has the methods beneath it, and what
// every call promises.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/graph.hpp"
#include "pivotry/paths.hpp"

namespace pivotry {

/// `automatic` is the fastest for the graph. dijkstra runs on the CPU whatever the context, and a
/// GPU context takes it only for chosen sources or targets, where the others would be slow.
/// elimination is for sparse graphs. It leaves to dijkstra, with a warning, the rare weights that
/// it cannot add safely.
enum class PathMethod : std::uint8_t { automatic, floyd, dijkstra, elimination };

[[nodiscard]] constexpr std::string_view to_string(PathMethod method) {
  if (method == PathMethod::automatic) return "auto";
  if (method == PathMethod::elimination) return "elimination";
  return method == PathMethod::floyd ? "floyd" : "dijkstra";
}

struct ShortestPathOptions {
  PathMethod method = PathMethod::automatic;
  /// The vertices whose rows are wanted, in host memory. By default all are. floyd finds all
  /// pairs in any case, so its status is that of all.
  std::optional<std::span<const Vertex>> sources = {};
  /// As in PathOptions.
  bool check = true;
  std::uint64_t seed = 0;
  Progress progress = {};
  /// The vertices whose columns are wanted, likewise.
  std::optional<std::span<const Vertex>> targets = {};
  /// Pairs that are farther apart count as having no path, and the searches stop there. It needs
  /// dijkstra, and no negative weight. For a Graph of integers it is in their units.
  std::optional<double> limit = {};
};

struct [[nodiscard]] ShortestPathResult : PathResult {
  /// The one that was used.
  PathMethod method = PathMethod::floyd;
  Notes notes = {};
};

/// Where the answer goes: a row for each source and a column for each target, all in one memory.
/// With chosen sources they must be row-major.
template <Weight T>
struct PathTables {
  MatrixView<T> distances;
  /// As in Predecessors and Via. Only floyd has the second.
  std::optional<MatrixView<Vertex>> predecessors = {};
  std::optional<MatrixView<Vertex>> via = {};
};

/// For a list of edges in host memory. The tables may be there, or on the context's GPU.
template <Weight T>
ShortestPathResult shortest_paths(Context& context, Index vertices, Edges<T> edges,
                                  const PathTables<T>& tables,
                                  const ShortestPathOptions& options = {});

/// The same without chosen targets, so that the tables have a column for each vertex.
template <Weight T>
ShortestPathResult shortest_paths(Context& context, Edges<T> edges, const PathTables<T>& tables,
                                  const ShortestPathOptions& options = {});

/// For a square matrix of weights in the tables' memory. The call may overwrite it. Without
/// chosen sources or targets the distances may be this very view, and otherwise nothing may
/// overlap.
template <Weight T>
ShortestPathResult shortest_paths(Context& context, MatrixView<T> weights,
                                  const PathTables<T>& tables,
                                  const ShortestPathOptions& options = {});

struct PrepareOptions {
  /// For the calls that name none. `automatic` eliminates if that would pay for all pairs.
  PathMethod method = PathMethod::automatic;
  Progress progress = {};
};

/// A graph that is ordered and eliminated once, for many calls. It keeps its own copy of the edges.
/// Its factors are made again for a context of another device. It serves one call at a time.
template <Weight T>
class PreparedGraph {
 public:
  /// A negative cycle is the status of each later call.
  PreparedGraph(Context& context, Index vertices, Edges<T> edges,
                const PrepareOptions& options = {});
  PreparedGraph(PreparedGraph&& other) noexcept;
  PreparedGraph& operator=(PreparedGraph&& other) noexcept;
  ~PreparedGraph();

  [[nodiscard]] Index vertices() const;

  /// Takes a weight for each edge, in their order, and eliminates again in the same order of
  /// vertices. kNoPath closes an edge. If it refuses the weights, the old ones stand.
  void set_weights(Context& context, std::span<const T> weights, const Progress& progress = {});

  /// As the call of that name for its edges.
  ShortestPathResult shortest_paths(Context& context, const PathTables<T>& tables,
                                    const ShortestPathOptions& options = {});

 private:
  struct State;
  [[nodiscard]] State& state() const;

  std::unique_ptr<State> state_;
};

struct GraphPaths;

/// What to find for a Graph, beside its distances, and in what type.
struct GraphRequest {
  bool predecessors = false;
  bool via = false;
  /// Whether distances that overflow i32 are found again in i64, and then in f64.
  bool widen = true;
  /// If set, a large answer is not kept. It comes here in row-major bands of rows, in order, each
  /// checked. A later band may have a wider type, and the status is known only at the end.
  std::function<void(const GraphPaths& band, Index first_row)> take_band = {};
};

/// An answer that owns its tables. They are as in PathTables.
struct [[nodiscard]] GraphPaths : ShortestPathResult {
  /// They have the type that the job ended in, whatever its status.
  Weights distances = {};
  /// i32, and empty unless they were wanted.
  Weights predecessors = {};
  Weights via = {};
  Layout layout = Layout::row_major;
  /// Whether the rows went to take_band, which leaves the tables empty.
  bool is_in_bands = false;
};

/// For a graph of any type.
GraphPaths shortest_paths(Context& context, const Graph& graph, const GraphRequest& request = {},
                          const ShortestPathOptions& options = {});

/// The same, but it may take a whole matrix of weights out of the graph, to work in its place.
/// With `read_again`, which gives the same graph, it does so even if the type may overflow.
GraphPaths shortest_paths_in_place(Context& context, Graph& graph, const GraphRequest& request = {},
                                   const ShortestPathOptions& options = {},
                                   const std::function<Graph()>& read_again = {});

struct [[nodiscard]] GraphPathCheck : PathResult {
  /// The type of the proof, which is exact for integers.
  WeightType type = WeightType::f64;
};

/// check_paths() for an answer that is given as graphs, with an edge for each pair. The proof is
/// in integers if both the weights and the distances are, in the same units.
GraphPathCheck check_paths(Context& context, const Graph& graph, Graph distances,
                           std::optional<Graph> predecessors = {}, const Progress& progress = {});

}  // namespace pivotry
