// All-pairs shortest paths. docs/paths.md has the methods and their accuracy.
//
// Every call here:
//  - numbers vertices from 0, and takes matrices in either layout;
//  - takes a weight of zero as an edge, and ignores self-loops unless they are negative;
//  - calls a cycle negative exactly when the sum of its weights, with no rounding, is negative;
//  - waits for the device before it returns;
//  - throws UsageError for a bad shape or vertex, InputError for a weight that is NaN or −∞ and
//    MemoryError for a job that cannot fit, all before it writes to the caller's matrices. Only the
//    searches that repair floyd_warshall's rows ask for their memory later.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry {

template <class T>
concept Weight = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t> ||
                 std::same_as<T, float> || std::same_as<T, double>;

/// The weight of a missing edge and the distance of an unreachable pair: infinity, or the largest
/// integer. The value next below it is reserved, and counts as out of range.
template <Weight T>
inline constexpr T kNoPath =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

using Vertex = std::int32_t;
inline constexpr Vertex kNoVertex = -1;

template <Weight T>
struct Edge {
  Vertex from;
  Vertex to;
  T weight;
};

/// Any contiguous list of edges, such as a vector. A call takes T from its matrix.
template <Weight T>
using Edges = std::span<const Edge<std::type_identity_t<T>>>;

/// Entry (i, j) is the vertex before j on the path from i. It is kNoVertex if i = j or there is no
/// path.
struct Predecessors {
  MatrixView<Vertex> matrix;
};

/// Entry (i, j) is the last pivot k that shortened the path from i to j, or kNoVertex if none did.
struct Via {
  MatrixView<Vertex> matrix;
};

struct PathOptions {
  /// Check the rows of a few sources against the weights. In a column-major matrix floyd_warshall
  /// may take the sources of the reversed graph.
  bool check = true;
  /// Chooses those sources.
  std::uint64_t seed = 0;
  Progress progress = {};
};

/// What a check found. With the check off, `passed` is false and no source was checked.
struct PathCheck {
  bool passed = false;
  /// How many sources were checked. If that is fewer than all, the check was a sample.
  Index sources = 0;
  /// The first pair found wrong, if one was.
  Vertex from = kNoVertex;
  Vertex to = kNoVertex;
};

struct [[nodiscard]] PathResult {
  /// ok, negative_cycle, out_of_range or check_failed. Only with ok do the matrices hold an answer.
  Status status = Status::ok;
  /// With negative_cycle, one such cycle, which ends with its first vertex again.
  std::vector<Vertex> cycle = {};
  PathCheck check = {};
};

/// Replaces the square matrix of weights by the distances, in host memory or on the context's GPU.
/// On every device the results are, bit for bit, those of this loop in T after the diagonal is
/// zeroed:
///
///     for k, i, j:  if (d[i][k] + d[k][j] < d[i][j]) {
///       d[i][j] = d[i][k] + d[k][j];  predecessor[i][j] = predecessor[k][j];  via[i][j] = k;
///     }
///
/// The exception is a row that rounding spoils, by a lap round a cycle of weight near zero that has
/// a negative edge. It is found again by a search, and the vias become those of the loop in exact
/// arithmetic. So predecessors and vias never loop.
///
/// With negative_cycle nothing was written. With out_of_range the weights are lost.
template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances,
                          const PathOptions& options = {});
template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, Predecessors predecessors,
                          const PathOptions& options = {});
template <Weight T>
PathResult floyd_warshall(Context& context, MatrixView<T> distances, Via via,
                          const PathOptions& options = {});

/// Fills `distances`, whose order is the number of vertices, by a search from every source. It is
/// the faster for sparse graphs. It runs on the context's CPU threads, and takes host memory only.
/// Parallel edges and negative weights are allowed. Ties may break differently from
/// floyd_warshall's. A distance is the sum in T of the weights along its path, in order, and has
/// the same bits for any number of threads. With negative_cycle nothing was written.
template <Weight T>
PathResult dijkstra(Context& context, Edges<T> edges, MatrixView<T> distances,
                    const PathOptions& options = {});
template <Weight T>
PathResult dijkstra(Context& context, Edges<T> edges, MatrixView<T> distances,
                    Predecessors predecessors, const PathOptions& options = {});

/// Proves every row of distances from anywhere: the diagonal is zero, no edge can be relaxed, every
/// distance is attained, and the predecessors, if given, form trees of shortest paths. It runs on
/// the context's CPU threads, and takes host memory only. The status is ok or check_failed.
///
/// Integers must be exact. In floating point a distance d may differ from the length of a shortest
/// path, and from that of its predecessors' path, by 2·n·ε·(|d| + 2·depth), where ε is T's epsilon
/// and no distance is below −depth. However great that depth, d must also keep half the digits of
/// the sums along its own path, or agree with dijkstra's or floyd_warshall's, which the check then
/// runs in this context. It names one wrong pair, the same for any number of threads.
template <Weight T>
PathResult check_paths(Context& context, Edges<T> edges, MatrixView<const T> distances,
                       std::optional<MatrixView<const Vertex>> predecessors = {},
                       const Progress& progress = {});

/// The vertices from `from` to `to`, both included, or none if there is no path. The matrix is in
/// host memory, and is square or else the row of `from` alone. Throws InputError if the chain of
/// predecessors does not lead back to `from`.
[[nodiscard]] std::vector<Vertex> route(MatrixView<const Vertex> predecessors, Vertex from,
                                        Vertex to);

}  // namespace pivotry
