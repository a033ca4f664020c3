// The vectorised pieces of the CPU steps. Each call is one thread's work.
#pragma once

#include <cstddef>
#include <span>

#include "paths/floyd/cpu/pivot_set.hpp"
#include "paths/floyd/steps.hpp"

namespace pivotry::paths::cpu {

/// A multiple of every tile's height and width. Each Range below starts at a multiple of it.
inline constexpr Index kGrain = 64;
/// No tile has fewer rows, or fewer columns.
inline constexpr Index kLeastTileEdge = 2;

/// One side of a round's snapshots, encoded and cut into panels as wide as a tile's edge. A panel's
/// lines lie back to back, so that the product reads them in order.
struct Panels {
  std::byte* entries;  ///< Room for round_up(n, kGrain) of T for each pivot.
  PivotSet* live;      ///< For each panel, the pivots that cannot be skipped.
};

/// A round's update. It works on the distances as they are stored, so the snapshots that run `down`
/// them and `across` them are the columns and the rows, or the reverse if they are column-major.
template <class T>
struct Update {
  Tables<T> tables;
  Snapshots<T> snapshots;
  Plan<T> plan;
  bool skip;
  Panels down;
  Panels across;
};

/// One side of a round's snapshots: lines[k] = min(source[k], factors[k][m] + lines[m]) over m < k.
template <class T>
struct Substitution {
  Operand<const T> source;
  Operand<const T> factors;
  Block<T> lines;
  /// Empty unless predecessors go with the lines.
  Operand<const Vertex> source_predecessors = {};
  Block<Vertex> predecessors = {};
};

template <class T>
struct Kernels {
  Extent<T> (*survey)(std::span<const T> entries);
  /// Min-plus LU in place: pivot k updates only the entries below it and to its right. That leaves
  /// (i, j) as the plain loop reads it at pivot min(i, j). Each row needs kGrain entries of
  /// padding.
  void (*factor)(Block<T> corner, Arithmetic arithmetic);
  void (*substitute)(const Substitution<T>& substitution, Arithmetic arithmetic, Range vertices);
  /// Fills the panels of both sides for these vertices.
  void (*pack)(const Update<T>& update, Range vertices);
  /// Updates this part of the stored distances from the panels.
  void (*update)(const Update<T>& update, Range rows, Range columns);
};

/// For the best instruction set that this CPU has.
template <class T>
Kernels<T> best_kernels();

}  // namespace pivotry::paths::cpu
