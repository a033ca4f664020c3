// A valid model that owns its numbers, and the changes to it.
#pragma once

#include <cstdint>
#include <vector>

#include "lp/model/validated_model.hpp"
#include "pivotry/lp/solver.hpp"

namespace pivotry::lp {

/// The changes are those of Solver. One to the costs or the bounds leaves every list in its place.
class EditableModel {
 public:
  explicit EditableModel(const ValidatedModel& validated);
  EditableModel(const EditableModel&) = delete;
  EditableModel& operator=(const EditableModel&) = delete;
  ~EditableModel() = default;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] Index rows() const { return std::ssize(row_lower_); }
  [[nodiscard]] Index columns() const { return std::ssize(costs_); }

  void set_scalars(Sense sense, double constant, const Epsilons& epsilons);
  void set_costs(std::span<const double> costs, Selection columns);
  void set_column_bounds(std::span<const double> lower, std::span<const double> upper,
                         Selection columns);
  void set_row_bounds(std::span<const double> lower, std::span<const double> upper, Selection rows);
  void set_coefficients(std::span<const Index> rows, std::span<const Index> columns,
                        std::span<const double> values);

  /// Each takes the part of a model that it adds.
  void add_columns(const ValidatedModel& added);
  void add_rows(const ValidatedModel& added);
  /// Each takes a mark for every column, or row.
  void remove_columns(const std::vector<bool>& is_removed);
  void remove_rows(const std::vector<bool>& is_removed);

 private:
  /// With ascending rows, and no repeats or zeros.
  struct Entries {
    void add(Index row, double value);
    void end_column() { offsets.push_back(std::ssize(values)); }

    template <class Visit>
    void for_each(Index column, Visit visit) const {
      for (Index at = offsets[column]; at < offsets[column + 1]; ++at) visit(rows[at], values[at]);
    }

    std::vector<Index> offsets = {0};
    std::vector<std::uint32_t> rows;
    std::vector<double> values;
  };

  template <class Fill>
  void rewrite_entries(Fill fill);
  void point_at_lists();

  Model model_;
  Entries entries_;
  std::vector<double> costs_;
  std::vector<double> row_lower_;
  std::vector<double> row_upper_;
  std::vector<double> column_lower_;
  std::vector<double> column_upper_;
};

/// A mark for each of `count` rows or columns. Throws UsageError for an index beyond them.
[[nodiscard]] std::vector<bool> marks_of(std::span<const Index> chosen, Index count,
                                         std::string_view owner);

template <class T>
void erase_marked(std::vector<T>& list, const std::vector<bool>& is_marked) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (!is_marked[at]) list[kept++] = list[at];
  }
  list.resize(kept);
}

}  // namespace pivotry::lp
