// Which matrix the barrier method factors, and in which order.
//
// Newton's equations couple each column to its rows. The lines of one side have no coupling among
// themselves, so the short ones are eliminated beforehand. For all the columns that gives the
// normal equations A·Θ·Aᵀ, and for all the rows those of the dual. The long ones stay as unknowns
// with negative pivots, for the ordering to place.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "core/cost_model.hpp"
#include "lp/model/columns_view.hpp"
#include "ordering/elimination_tree.hpp"

namespace pivotry::lp::barrier {

/// [0 Aᵀ; A 0] for a sparse A, with a line for each variable.
struct Couplings {
  explicit Couplings(const ColumnsView& a);

  [[nodiscard]] int variables() const { return static_cast<int>(offsets.size()) - 1; }
  [[nodiscard]] std::span<const int> operator[](int variable) const {
    return {indices.data() + offsets[variable], indices.data() + offsets[variable + 1]};
  }

  cost::Shape shape;
  std::vector<Index> offsets;
  std::vector<int> indices;
  std::vector<double> values;
};

/// The elimination of one side's lines of up to `longest` entries.
struct Candidate {
  Candidate(const Couplings& couplings, bool of_rows, Index most_entries);

  /// About what its analysis takes, and the work if its factor were full.
  [[nodiscard]] double seconds() const;
  [[nodiscard]] cost::Barrier full_work(const cost::Shape& shape) const;

  bool eliminates_rows;
  Index longest;
  double vertices;
  double terms = 0;
  double most_edges = 0;
  double usual_edges = 0;
};

/// Making one borrows nothing but `is_unwanted`, and may throw Cancelled once that is set.
struct Analysis {
  /// Of a dense A, whose longer side is eliminated.
  [[nodiscard]] static Analysis of_dense(const cost::Shape& shape);
  /// The best of the quickest candidates, by minimum degree. Throws MemoryError if none can be
  /// ordered.
  [[nodiscard]] static Analysis of_sparse(const std::shared_ptr<const Couplings>& couplings,
                                          const cost::Processor& processor, int threads,
                                          const std::atomic<bool>& is_unwanted);
  /// About what that takes.
  [[nodiscard]] static double first_seconds(const cost::Shape& shape);

  /// The same or a better one, after the other candidates and the nested dissection that may pay.
  [[nodiscard]] Analysis improved(const cost::Processor& processor,
                                  const std::atomic<bool>& is_unwanted) const;
  /// What that and a run can be hoped to take.
  [[nodiscard]] double hoped_seconds(const cost::Processor& processor) const;

  /// Null for a dense A, which has no graph or tree either.
  std::shared_ptr<const Couplings> couplings = {};
  bool eliminates_rows = false;
  /// The variable of each vertex. Those from `positive` on are of the eliminated side.
  std::vector<int> variables = {};
  int positive = 0;
  std::shared_ptr<const ordering::Graph> graph = {};
  ordering::EliminationTree tree = {};
  cost::Barrier work = {};
  std::vector<Candidate> untried = {};
};

}  // namespace pivotry::lp::barrier
