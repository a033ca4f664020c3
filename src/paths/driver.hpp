// The driver for one type of weight: it chooses the method and the device, and makes the bands.
#pragma once

#include <functional>
#include <memory>

#include "core/placement.hpp"
#include "paths/elimination/elimination.hpp"
#include "paths/graph/forms.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths {

/// Where an answer goes.
template <class T>
struct Destination {
  Memory memory = Memory::host;
  bool has_predecessors = false;
  bool has_via = false;
  /// Gives tables with so many rows. It is called once, with the method that is likely to be used.
  std::function<PathTables<T>(Index rows, PathMethod method)> make = {};

  /// If set, the answer may come in bands of up to band_rows rows, each in the tables' first rows.
  std::function<void(Index rows)> take_band = {};
  Index band_rows = 0;
  /// Without room for the whole, it comes in bands even if Floyd-Warshall would be faster.
  bool has_room = true;
  /// Whether the status out_of_range leads to another try in a wider type that is as exact.
  /// Elimination then leaves long distances to that, and not to a search.
  bool has_wider_type = false;
};

/// What a prepared graph keeps. It is empty if elimination does not pay.
template <class T>
using Kept = std::unique_ptr<elimination::Elimination<T>>;

/// The result's notes stay in `placement`, which is the context's.
template <class T>
ShortestPathResult drive(Context& context, core::Placement& placement, const GraphForms<T>& graph,
                         const Destination<T>& destination, const ShortestPathOptions& options,
                         Kept<T>* kept = nullptr);

/// Orders the graph unless that is done, and factors it, if elimination is asked for or would pay
/// for many sources.
template <class T>
void prepare(Context& context, core::Placement& placement, const GraphForms<T>& graph,
             const PrepareOptions& options, Kept<T>& kept);

}  // namespace pivotry::paths
