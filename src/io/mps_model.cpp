#include "io/mps_model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "io/huge_pages.hpp"
#include "io/text.hpp"

namespace pivotry::io {

using lp::kInfinity;

void MpsModel::name_objective(std::string_view name) {
  if (!objective_.empty() && name != objective_) {
    scanner_.reject(name, fmt::format("cannot be the objective, since {} already is; OBJNAME "
                                      "belongs before ROWS",
                                      excerpt(objective_)));
  }
  objective_ = name;
  objective_line_ = scanner_.line_number();
}

void MpsModel::add_row(const MpsCard& card) {
  const std::string type = to_lower(card.type);
  if (type != "n" && type != "l" && type != "g" && type != "e") {
    scanner_.reject(card.type, "is not a type of row: those are N, L, G and E");
  }
  if (names_.has_row(card.owner)) scanner_.reject(card.owner, "is the name of two rows");
  if (type != "n") {
    names_.constraints.add(card.owner);
    rows_.push_back({.type = type.front()});
    columns_at_last_entry_.push_back(0);
    return;
  }
  names_.free_rows.add(card.owner);
  if (objective_.empty()) name_objective(card.owner);
  if (card.owner != objective_) {
    assumptions_.note(card.owner, "is a row of type N other than the objective, and is left out");
  }
}

void MpsModel::add_coefficients(const MpsCard& card, bool is_integer) {
  // A blank name continues the column above.
  const bool is_new = columns_.empty() || (!card.owner.empty() &&
                                           card.owner != names_.columns[names_.columns.size() - 1]);
  // In a large model each name is a cache miss, which can pass while the numbers are parsed.
  const auto& [first, second] = card.entries;
  if (is_new) names_.columns.prefetch(card.owner);
  names_.constraints.prefetch(first.name);
  names_.constraints.prefetch(second.name);
  const auto first_value = scanner_.number<double>(first.value);
  const double second_value = second.name.empty() ? 0 : scanner_.number<double>(second.value);
  if (is_new) start_column(card.owner, is_integer);
  add_coefficient(first.name, first_value);
  if (!second.name.empty()) add_coefficient(second.name, second_value);
  program_.offsets.back() = std::ssize(program_.values);
}

void MpsModel::start_column(std::string_view name, bool is_integer) {
  if (name.empty()) scanner_.fail("the first column has no name");
  if (!names_.columns.add(name)) {
    scanner_.reject(name, "returns after other columns; a column's entries must stand together");
  }
  if (columns_.size() == columns_.capacity()) reserve_on_huge_pages(columns_, 2 * columns_.size());
  columns_.push_back({.is_integer = is_integer, .last_line = scanner_.line_number()});
  program_.costs.push_back(0);
  program_.offsets.push_back(program_.offsets.back());
  has_cost_ = false;
  if (is_integer) assumptions_.note(name, kIntegralityDropped);
}

void MpsModel::add_coefficient(std::string_view row_name, double value) {
  const Row* const row = find_constraint(row_name);
  bool is_repeat = false;
  if (row != nullptr) {
    const auto index = static_cast<std::uint32_t>(row - rows_.data());
    const auto columns = static_cast<std::uint32_t>(columns_.size());
    is_repeat = std::exchange(columns_at_last_entry_[index], columns) == columns;
    append_entry(scanner_, program_, index, value);
  } else if (row_name == objective_) {
    is_repeat = std::exchange(has_cost_, true);
    program_.costs.back() = value;
  }
  if (is_repeat) {
    scanner_.reject(names_.columns[names_.columns.size() - 1],
                    fmt::format("has two entries in the row {}", excerpt(row_name)));
  }
}

void MpsModel::add_right_sides(const MpsCard& card) {
  if (!is_in_first_set(right_side_sets_, card.owner)) return;
  for (const auto& [name, value] : card.entries) {
    if (name.empty()) continue;
    bool is_repeat = false;
    if (Row* const row = find_constraint(name)) {
      is_repeat = std::exchange(row->right_side, bound_in(value)).has_value();
      row->right_side_line = scanner_.line_number();
    } else if (name == objective_) {
      is_repeat = std::exchange(has_constant_, true);
      program_.constant = 0 - scanner_.number<double>(value);
      if (program_.constant != 0) {
        assumptions_.note(name, "is the objective, so its RHS is taken as minus its constant");
      }
    }
    if (is_repeat) scanner_.reject(name, "has two right-hand sides");
  }
}

void MpsModel::add_ranges(const MpsCard& card) {
  if (!is_in_first_set(range_sets_, card.owner)) return;
  for (const auto& [name, value] : card.entries) {
    if (name.empty()) continue;
    Row* const row = find_constraint(name);
    if (row == nullptr) {
      assumptions_.note(name, "is a row of type N, so its range is ignored");
    } else if (std::exchange(row->range, bound_in(value))) {
      scanner_.reject(name, "has two ranges");
    }
  }
}

void MpsModel::add_bound(const MpsCard& card) {
  if (!is_in_first_set(bound_sets_, card.owner)) return;
  const auto& [name, value] = card.entries[0];
  const Index index = names_.columns.find(name);
  if (index == NameTable::kAbsent) scanner_.reject(name, "is not a column in COLUMNS");
  Column& column = columns_[static_cast<std::size_t>(index)];
  column.last_line = scanner_.line_number();

  const std::string lowered = to_lower(card.type);
  const std::string_view type = lowered;
  if (type == "up" || type == "ui") {
    set_side(column.upper, bound_in(value), name);
  } else if (type == "lo" || type == "li") {
    set_side(column.lower, bound_in(value), name);
  } else if (type == "fx") {
    const double fixed = bound_in(value);
    set_side(column.lower, fixed, name);
    set_side(column.upper, fixed, name);
  } else if (type == "bv") {
    set_side(column.lower, 0, name);
    set_side(column.upper, 1, name);
  } else if (type == "fr" || type == "mi" || type == "pl") {
    if (type != "pl") set_side(column.lower, -kInfinity, name);
    if (type != "mi") set_side(column.upper, kInfinity, name);
  } else if (type == "sc" || type == "si") {
    refuse_feature(scanner_, column.last_line, card.type, "a semi-continuous variable");
  } else {
    scanner_.reject(card.type,
                    "is not a type of bound: those are UP, LO, FX, FR, MI, PL, BV, LI and UI");
  }
  if ((type == "bv" || type == "li" || type == "ui") && !std::exchange(column.is_integer, true)) {
    assumptions_.note(name, kIntegralityDropped);
  }
}

bool MpsModel::is_in_first_set(Sets& sets, std::string_view name) {
  if (!sets.first) sets.first = name;
  // A blank name continues the set above.
  if (!name.empty()) sets.is_in_first = name == *sets.first;
  if (!sets.is_in_first) {
    assumptions_.note(name, "is not the first set in its section, so this line is ignored");
  }
  return sets.is_in_first;
}

MpsModel::Row* MpsModel::find_constraint(std::string_view name) {
  const Index index = names_.constraints.find(name);
  if (index != NameTable::kAbsent) return &rows_[static_cast<std::size_t>(index)];
  if (!names_.free_rows.contains(name)) scanner_.reject(name, "is not a row in ROWS");
  return nullptr;
}

double MpsModel::bound_in(std::string_view field) {
  if (is_infinity(field)) return field.front() == '-' ? -kInfinity : kInfinity;
  return as_bound(scanner_.number<double>(field), scanner_.line_number(), assumptions_);
}

void MpsModel::set_side(std::optional<double>& side, double value, std::string_view column) {
  if (side && std::isfinite(*side) && *side != value) assumptions_.note(column, kBoundReplaced);
  side = value;
}

// A range R gives a row the width |R|, on the side that its type leaves open. An equation has no
// such side, so there the sign of R chooses.
void MpsModel::finish_rows() {
  program_.row_names = names_.constraints.take();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const double side = row.right_side.value_or(0);
    const double range = row.range.value_or(row.type == 'e' ? 0 : kInfinity);
    const bool extends_down = row.type == 'l' || (row.type == 'e' && range < 0);
    const double width = extends_down ? -std::abs(range) : std::abs(range);
    const double other_side = std::isinf(width) ? width : side + width;
    program_.row_lower.push_back(extends_down ? other_side : side);
    program_.row_upper.push_back(extends_down ? side : other_side);
    require_reachable(scanner_, row.right_side_line, program_.row_names[i],
                      program_.row_lower.back(), program_.row_upper.back());
  }
}

void MpsModel::finish_columns() {
  program_.column_names = names_.columns.take();
  program_.column_lower.reserve(columns_.size());
  program_.column_upper.reserve(columns_.size());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Column& column = columns_[j];
    const std::string& name = program_.column_names[j];
    double lower = column.lower.value_or(0);
    double upper = column.upper.value_or(kInfinity);
    if (column.is_integer && !column.lower && !column.upper) {
      upper = 1;
      assumptions_.note(column.last_line, name,
                        "is marked as an integer and has no bounds, so it lies between 0 and 1");
    } else if (upper < 0 && !column.lower) {
      lower = -kInfinity;
      assumptions_.note(column.last_line, name,
                        "has a negative upper bound and no lower one, so it is unbounded below");
    }
    require_reachable(scanner_, column.last_line, name, lower, upper);
    program_.column_lower.push_back(lower);
    program_.column_upper.push_back(upper);
  }
}

LinearProgram MpsModel::finish() {
  if (objective_.empty()) {
    assumptions_.note("ROWS", "has no row of type N, so the objective is 0");
  } else if (!names_.free_rows.contains(objective_)) {
    scanner_.fail_at(objective_line_,
                     fmt::format("the objective {} is not a row of type N", excerpt(objective_)));
  }
  finish_rows();
  finish_columns();
  return std::move(program_);
}

}  // namespace pivotry::io
