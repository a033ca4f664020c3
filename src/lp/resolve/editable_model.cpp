#include "lp/resolve/editable_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/host_memory.hpp"
#include "lp/model/columns.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

void require_among(std::span<const Index> chosen, Index count, std::string_view owner) {
  for (const Index index : chosen) {
    if (index >= 0 && index < count) continue;
    throw UsageError(
        fmt::format("there is no {0} {1}, counted from 0, among {2} {0}s", owner, index, count));
  }
}

// New values for some entries of a list.
struct Change {
  void require_valid(std::string_view entry, std::string_view owner, double allowed) const {
    const Index count = chosen ? std::ssize(*chosen) : std::ssize(list);
    if (std::ssize(values) != count) {
      throw UsageError(
          fmt::format("there are {} {}s for {} {}s", values.size(), entry, count, owner));
    }
    if (chosen) require_among(*chosen, std::ssize(list), owner);
    for (Index at = 0; at < count; ++at)
      require_number(values[at], allowed, entry, owner, index(at));
  }

  void apply() const {
    for (Index at = 0; at < std::ssize(values); ++at) list[index(at)] = values[at];
  }

  [[nodiscard]] Index index(Index at) const { return chosen ? (*chosen)[at] : at; }

  std::span<double> list;
  std::span<const double> values;
  Selection chosen;
};

void change_bounds(const Change& lower, const Change& upper, std::string_view owner) {
  if (!lower.values.empty()) lower.require_valid("lower bound", owner, -kInfinity);
  if (!upper.values.empty()) upper.require_valid("upper bound", owner, kInfinity);
  lower.apply();
  upper.apply();
}

// With room for more, so that appending cannot fail halfway through a change.
template <class T>
void make_room(std::vector<T>& list, Index more) {
  const std::size_t needed = list.size() + more;
  if (needed > list.capacity()) list.reserve(std::max(needed, list.size() * 3 / 2));
}

void append(std::vector<double>& list, std::span<const double> more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

std::vector<bool> marks_of(std::span<const Index> chosen, Index count, std::string_view owner) {
  require_among(chosen, count, owner);
  std::vector<bool> marks(count);
  for (const Index index : chosen) marks[index] = true;
  return marks;
}

void EditableModel::Entries::add(Index row, double value) {
  if (value == 0) return;
  rows.push_back(static_cast<std::uint32_t>(row));
  values.push_back(value);
}

EditableModel::EditableModel(const ValidatedModel& validated) : model_(validated.model()) {
  append(row_lower_, model_.row_lower);
  append(row_upper_, model_.row_upper);
  add_columns(validated);
}

void EditableModel::point_at_lists() {
  model_.matrix = SparseView{
      {rows(), columns(), entries_.offsets, entries_.rows, Layout::column_major}, entries_.values};
  model_.costs = costs_;
  model_.row_lower = row_lower_;
  model_.row_upper = row_upper_;
  model_.column_lower = column_lower_;
  model_.column_upper = column_upper_;
}

// fill(column, entries) adds that column's new entries, and returns whether it stays.
template <class Fill>
void EditableModel::rewrite_entries(Fill fill) {
  Entries next;
  next.rows.reserve(entries_.rows.size());
  next.values.reserve(entries_.values.size());
  for (Index j = 0; j < columns(); ++j) {
    if (fill(j, next)) next.end_column();
  }
  entries_ = std::move(next);
}

void EditableModel::set_scalars(Sense sense, double constant, const Epsilons& epsilons) {
  require_valid_scalars({.constant = constant, .epsilons = epsilons});
  model_.sense = sense;
  model_.constant = constant;
  model_.epsilons = epsilons;
}

void EditableModel::set_costs(std::span<const double> costs, Selection columns) {
  const Change change{costs_, costs, columns};
  change.require_valid("cost", "column", 0);
  change.apply();
}

void EditableModel::set_column_bounds(std::span<const double> lower, std::span<const double> upper,
                                      Selection columns) {
  change_bounds({column_lower_, lower, columns}, {column_upper_, upper, columns}, "column");
}

void EditableModel::set_row_bounds(std::span<const double> lower, std::span<const double> upper,
                                   Selection rows) {
  change_bounds({row_lower_, lower, rows}, {row_upper_, upper, rows}, "row");
}

void EditableModel::set_coefficients(std::span<const Index> rows, std::span<const Index> columns,
                                     std::span<const double> values) {
  if (rows.size() != values.size() || columns.size() != values.size()) {
    throw UsageError(fmt::format("there are {} rows and {} columns for {} coefficients",
                                 rows.size(), columns.size(), values.size()));
  }
  require_among(rows, this->rows(), "row");
  require_among(columns, this->columns(), "column");
  std::map<Index, std::map<Index, double>> changed;
  for (std::size_t at = 0; at < values.size(); ++at) {
    require_coefficient(values[at], rows[at], columns[at]);
    changed[columns[at]][rows[at]] = values[at];
  }
  rewrite_entries([&](Index j, Entries& next) {
    const auto found = changed.find(j);
    if (found == changed.end()) {
      entries_.for_each(j, [&](Index row, double value) { next.add(row, value); });
    } else {
      entries_.for_each(j, [&](Index row, double value) { found->second.emplace(row, value); });
      for (const auto& [row, value] : found->second) next.add(row, value);
    }
    return true;
  });
  point_at_lists();
}

void EditableModel::add_columns(const ValidatedModel& added) {
  if (added.rows() != rows()) {
    throw UsageError(
        fmt::format("the new columns have {} rows, but the model has {}", added.rows(), rows()));
  }
  const Columns matrix(added.model());
  const ColumnsView& a = matrix.view();
  core::require_host_memory("keeping the model", 12 * static_cast<double>(a.entries()));
  try {
    make_room(entries_.rows, a.entries());
    make_room(entries_.values, a.entries());
    make_room(entries_.offsets, a.columns);
    for (auto* const list : {&costs_, &column_lower_, &column_upper_}) make_room(*list, a.columns);
  } catch (...) {
    point_at_lists();
    throw;
  }
  for (Index j = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int row, double value) { entries_.add(row, value); });
    entries_.end_column();
  }
  append(costs_, added.model().costs);
  append(column_lower_, added.model().column_lower);
  append(column_upper_, added.model().column_upper);
  point_at_lists();
}

void EditableModel::add_rows(const ValidatedModel& added) {
  if (added.columns() != columns()) {
    throw UsageError(fmt::format("the new rows have {} columns, but the model has {}",
                                 added.columns(), columns()));
  }
  const Columns matrix(added.model());
  std::vector<double> lower = row_lower_;
  std::vector<double> upper = row_upper_;
  append(lower, added.model().row_lower);
  append(upper, added.model().row_upper);
  rewrite_entries([&](Index j, Entries& next) {
    entries_.for_each(j, [&](Index row, double value) { next.add(row, value); });
    matrix.view().for_each(j, [&](int row, double value) { next.add(rows() + row, value); });
    return true;
  });
  row_lower_ = std::move(lower);
  row_upper_ = std::move(upper);
  point_at_lists();
}

void EditableModel::remove_columns(const std::vector<bool>& is_removed) {
  rewrite_entries([&](Index j, Entries& next) {
    if (is_removed[j]) return false;
    entries_.for_each(j, [&](Index row, double value) { next.add(row, value); });
    return true;
  });
  for (auto* const list : {&costs_, &column_lower_, &column_upper_})
    erase_marked(*list, is_removed);
  point_at_lists();
}

void EditableModel::remove_rows(const std::vector<bool>& is_removed) {
  std::vector<Index> numbers(rows());
  for (Index i = 0, kept = 0; i < rows(); ++i) numbers[i] = is_removed[i] ? -1 : kept++;
  rewrite_entries([&](Index j, Entries& next) {
    entries_.for_each(j, [&](Index row, double value) {
      if (numbers[row] >= 0) next.add(numbers[row], value);
    });
    return true;
  });
  erase_marked(row_lower_, is_removed);
  erase_marked(row_upper_, is_removed);
  point_at_lists();
}

}  // namespace pivotry::lp
