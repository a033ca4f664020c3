// A smaller model with the same answer, and the way back from that answer.
#pragma once

#include <cstdint>
#include <vector>

#include "lp/model/validated_model.hpp"
#include "lp/presolve/postsolve.hpp"

namespace pivotry::lp::presolve {

/// Whether the model is sparse or tiny, has no crossed bounds, and can be presolved in `room`
/// bytes. Of a dense matrix it reads about a fifth.
[[nodiscard]] bool suits(const ValidatedModel& original, std::size_t room);

class Presolved {
 public:
  /// No bounds may be crossed. It borrows `original`.
  explicit Presolved(const ValidatedModel& original);

  /// Whether enough has gone to repay a second run of the simplex method, and nothing overflowed.
  [[nodiscard]] bool is_worthwhile() const;
  /// Whether a line is left that presolve would have removed, had it not conflicted with its bounds
  /// or been free to improve without end.
  [[nodiscard]] bool has_met_dead_end() const;
  /// It has the original model's sense and objective value, and borrows from this.
  [[nodiscard]] Model model() const;
  /// The original model's solution and basis from those of model(), with the same status and lists.
  /// Nothing is checked.
  [[nodiscard]] Solution restore(const Solution& reduced) const;
  /// The same for a point that is only near an optimum. Its values meet the columns' bounds.
  [[nodiscard]] lp::Point restore(const lp::Point& reduced) const;

 private:
  void copy_what_is_left();
  [[nodiscard]] Point point_with(const Basis& basis) const;
  void spread(std::span<const double> of_columns, std::span<const double> of_rows, double factor,
              std::span<double> all) const;
  [[nodiscard]] std::vector<double> restore_ray(const Solution& reduced) const;
  [[nodiscard]] std::vector<double> restore_farkas(const Solution& reduced) const;

  const ValidatedModel& original_;
  Problem problem_;
  Index original_size_;

  // The reduced model, by columns. The lists of variables have the columns and then the rows.
  std::vector<int> variables_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  std::vector<double> costs_;
  std::vector<Index> offsets_;
  std::vector<std::uint32_t> indices_;
  std::vector<double> values_;
};

}  // namespace pivotry::lp::presolve
