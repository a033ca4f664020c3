// The driver for shortest paths. It chooses the method and the device, searches from chosen
// sources, and widens integers that overflow. paths.hpp has the methods beneath it, and what every
// call promises.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/graph.hpp"
#include "pivotry/paths.hpp"

namespace pivotry {

/// `automatic` is the faster for the graph, and on the CPU dijkstra for one source. A GPU context
/// takes floyd, unless that would be slow and a search from the chosen sources faster. dijkstra
/// runs on the CPU whatever the context, and needs host memory.
enum class PathMethod : std::uint8_t { automatic, floyd, dijkstra };

[[nodiscard]] constexpr std::string_view to_string(PathMethod method) {
  if (method == PathMethod::automatic) return "auto";
  return method == PathMethod::floyd ? "floyd" : "dijkstra";
}

struct ShortestPathOptions {
  PathMethod method = PathMethod::automatic;
  /// The vertices whose rows are wanted, in host memory. By default all are. floyd finds all
  /// rows in any case, so its status is that of all.
  std::optional<std::span<const Vertex>> sources = {};
  /// As in PathOptions.
  bool check = true;
  std::uint64_t seed = 0;
  Progress progress = {};
};

struct [[nodiscard]] ShortestPathResult : PathResult {
  /// floyd or dijkstra.
  PathMethod method = PathMethod::floyd;
  Notes notes = {};
};

/// Where the answer goes: a row for each source and a column for each vertex, all in one memory.
/// With chosen sources they must be row-major.
template <Weight T>
struct PathTables {
  MatrixView<T> distances;
  /// As in Predecessors and Via. Only floyd has the second.
  std::optional<MatrixView<Vertex>> predecessors = {};
  std::optional<MatrixView<Vertex>> via = {};
};

/// For a list of edges, with the tables in host memory.
template <Weight T>
ShortestPathResult shortest_paths(Context& context, Edges<T> edges, const PathTables<T>& tables,
                                  const ShortestPathOptions& options = {});

/// For a square matrix of weights in the tables' memory. The call may overwrite it. Without
/// chosen sources the distances may be this very view, and otherwise nothing may overlap.
template <Weight T>
ShortestPathResult shortest_paths(Context& context, MatrixView<T> weights,
                                  const PathTables<T>& tables,
                                  const ShortestPathOptions& options = {});

/// What to find for a Graph, beside its distances, and in what type.
struct GraphRequest {
  bool predecessors = false;
  bool via = false;
  /// Whether distances that overflow i32 are found again in i64, and then in f64.
  bool widen = true;
};

/// An answer that owns its tables. They are as in PathTables.
struct [[nodiscard]] GraphPaths : ShortestPathResult {
  /// They have the type that the job ended in, whatever its status.
  Weights distances = {};
  /// i32, and empty unless they were wanted.
  Weights predecessors = {};
  Weights via = {};
  Layout layout = Layout::row_major;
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
