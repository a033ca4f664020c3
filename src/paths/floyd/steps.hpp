// The coarse steps that Floyd-Warshall is written in. Each back end supplies them. All pointers are
// to the back end's memory, and a step may still be running when its call returns.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/backend.hpp"
#include "core/operand.hpp"
#include "paths/floyd/arithmetic.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::paths {

using core::Block;
using core::Operand;
using core::Range;

enum class Record : std::uint8_t { nothing, predecessors, via };

constexpr const char* to_string(Record record) {
  return record == Record::nothing ? "distances" : record == Record::via ? "via" : "predecessors";
}

/// The n × n matrices that are worked in place. Their layouts may differ.
template <class T>
struct Tables {
  Operand<T> distances;
  Record record = Record::nothing;
  Operand<Vertex> vertices = {};  ///< Empty if nothing is recorded.
};

/// For a round of consecutive pivots, what the plain loop would read at each pivot k. Line
/// k − pivots.first of each block has n entries, as they stand when that loop reaches k.
template <class T>
struct Snapshots {
  Range pivots;
  int slot = 0;                ///< 0 and 1 in turn, since two rounds can be under way.
  Block<T> columns;            ///< d[·][k]
  Block<T> rows;               ///< d[k][·]
  Block<Vertex> predecessors;  ///< predecessor[k][·], if those are recorded.
};

/// A round's update comes in two parts, so that the next round's snapshots can be taken meanwhile.
/// Between them they cover every entry once.
enum class Part : std::uint8_t {
  cross,  ///< At least the rows and the columns of the next round's pivots.
  rest,
};

/// Overrides for tests and benchmarks.
struct Tuning {
  Index round_width = 0;  ///< Up to kMaxRoundWidth. Zero leaves the choice to the back end.
  bool narrow = true;     ///< Whether to add in fewer bits where that is exact.
  bool skip = true;       ///< Whether to skip tiles whose snapshots hold no path.
};

inline constexpr Index kMaxRoundWidth = 128;

/// One object serves one job.
template <class T>
class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// The pivots in a round, unless the tuning says otherwise.
  [[nodiscard]] virtual Index round_width(Index n) const = 0;
  /// A bound on what the steps allocate for themselves, and the call that does so.
  [[nodiscard]] virtual double scratch_bytes(Index n, Index round_width) const = 0;
  virtual void reserve(Index n, Index round_width) = 0;

  /// The Extent of each row, on the host. The block has at most max(n, 2·round_width) rows.
  virtual std::vector<Extent<T>> survey(Block<const T> block) = 0;

  /// Bellman-Ford, which the check relies on, so it shares no loop with the other steps. It lowers
  /// `distances`, which are on the host, by join() in Wide<T> until no edge can be relaxed, and
  /// returns true. It gives up and returns false after about `sweeps` sweeps over the vertices that
  /// changed. kNoPath<T> among the weights, and kNoPath<Wide<T>> among the distances, is no path.
  /// Each edge counts as lighter by `toll`, and the diagonal is ignored.
  virtual bool settle(Block<const T> weights, std::vector<Wide<T>>& distances, Index sweeps,
                      Wide<T> toll) = 0;

  /// Zeroes the diagonal. Sets predecessor (i, j) to i where i ≠ j have an edge, and every other
  /// recorded vertex to kNoVertex.
  virtual void start(const Tables<T>& tables) = 0;

  /// Fills the snapshots from tables that every earlier round has updated in these
  /// pivots' rows and columns. It reads nothing else of the tables, and does not write them. With
  /// m < k in the round, rows[k][j] = min(d[k][j], columns[m][k] + rows[m][j]), the first such m
  /// giving predecessors[k][j] = predecessors[m][j]; columns[k][i] likewise. `arithmetic` is
  /// careful, or positive if no entry has a sign bit and no sum can reach kTooFar.
  virtual void take_snapshots(const Tables<T>& tables, const Snapshots<T>& snapshots,
                              Arithmetic arithmetic) = 0;

  /// Readies the snapshots for the two calls of update() that follow, as by encoding them.
  virtual void pack(const Tables<T>& tables, const Snapshots<T>& snapshots,
                    const Plan<T>& plan) = 0;

  /// Where the least columns[k][i] + rows[k][j] is below d[i][j], stores it, and records for the
  /// first k that reaches it either k or predecessors[k][j]. `next` are the next round's pivots, if
  /// any. The two parts may run at once, and the next round be readied beside the rest, which
  /// overwrites `columns` and `rows`. So a back end that overlaps them reads its packed copies.
  virtual void update(const Tables<T>& tables, const Snapshots<T>& snapshots, const Plan<T>& plan,
                      Range next, Part part) = 0;
};

template <class T>
std::unique_ptr<Steps<T>> make_cpu_steps(core::Backend& backend, const Tuning& tuning);

template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend, const Tuning& tuning);

}  // namespace pivotry::paths
