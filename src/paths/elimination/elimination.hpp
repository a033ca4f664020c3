// Shortest paths by elimination. It keeps what it has made, so that later calls only sweep, and new
// weights need no new order. docs/paths.md has the method.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "paths/elimination/order.hpp"
#include "paths/graph/pairs.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths::elimination {

struct Structure;

struct [[nodiscard]] Outcome : PathResult {
  /// Unless this is empty there is no result: it says of the graph why a search must find it.
  std::string_view obstacle = {};
};

/// Every call takes the edges that it was ordered for, with the same weights until
/// forget_weights().
template <class T>
class Elimination {
 public:
  explicit Elimination(Order order);
  Elimination(const Elimination&) = delete;
  Elimination& operator=(const Elimination&) = delete;
  ~Elimination();

  /// With the shares of the factors that these pairs need.
  [[nodiscard]] cost::Elimination work_for(const Pairs& pairs, bool has_predecessors) const;
  [[nodiscard]] bool is_factored_on(const cost::Processor& processor) const;

  void forget_weights();

  /// Makes the factors on the context's device, unless they are there.
  Outcome factor(Context& context, std::span<const Edge<T>> edges, const Progress& progress);

  /// It follows a factor() that went well. Predecessors need every vertex as a target. If
  /// `spares_search`, a row that an earlier check has searched is swept again and compared, in
  /// place of one of the tables' own.
  Outcome fill(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
               const PathTables<T>& tables, const PathOptions& options, bool spares_search);

 private:
  struct Weighted;

  Outcome check(Context& context, std::span<const Edge<T>> edges, const Pairs& pairs,
                const PathTables<T>& tables, std::uint64_t seed);
  Outcome check_kept_row(Context& context, const Pairs& pairs);

  Order order_;
  std::unique_ptr<Structure> structure_;
  std::unique_ptr<Weighted> weighted_;
};

}  // namespace pivotry::paths::elimination
