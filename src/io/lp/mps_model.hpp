// Builds a linear program from the cards of an MPS file.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/lp/model_builder.hpp"
#include "io/lp/mps_cards.hpp"

namespace pivotry::io {

/// Each call is about the scanner's current line.
class MpsModel {
 public:
  MpsModel(const TextScanner& scanner, ModelBuilder& model) : scanner_(scanner), model_(model) {}

  [[nodiscard]] const MpsNames& names() const { return names_; }

  void name_objective(std::string_view name) {
    if (!objective_.empty() && name != objective_) {
      scanner_.reject(name,
                      "cannot be the objective, since {} already is; OBJNAME belongs before ROWS",
                      excerpt(objective_));
    }
    objective_ = name;
    objective_line_ = scanner_.line_number();
  }

  void add_row(const MpsCard& card) {
    const std::string type = to_lower(card.type);
    if (!is_one_of(type, {"n", "l", "g", "e"})) {
      scanner_.reject(card.type, "is not a type of row: those are N, L, G and E");
    }
    if (names_.has_row(card.owner)) scanner_.reject(card.owner, "is the name of two rows");
    model_.hold_name(card.owner);
    if (type != "n") {
      names_.constraints.add(card.owner);
      append_on_huge_pages(rows_, Row{.type = type.front()});
      is_in_column_.push_back(false);
      return;
    }
    names_.free_rows.add(card.owner);
    if (objective_.empty()) name_objective(card.owner);
  }

  void add_coefficients(const MpsCard& card, bool is_integer) {
    // A blank name continues the column above.
    const Index last = names_.columns.size() - 1;
    const bool is_new = last < 0 || (!card.owner.empty() && card.owner != names_.columns[last]);
    const auto& [first, second] = card.entries;
    const auto first_value = scanner_.number<double>(first.value);
    const double second_value = second.name.empty() ? 0 : scanner_.number<double>(second.value);
    if (is_new) start_column(card.owner, is_integer);
    add_coefficient(first.name, first_value);
    if (!second.name.empty()) add_coefficient(second.name, second_value);
    program_.offsets.back() = std::ssize(program_.values);
  }

  void add_right_sides(const MpsCard& card) {
    for (const auto& [name, text] : card.entries) {
      if (name.empty()) continue;
      Row* const row = find_row(name);
      const double value = row == &objective_row_ ? scanner_.number<double>(text) : bound_in(text);
      const bool fills_gap = row != nullptr && !row->right_side && value != 0;
      if (!counts(right_side_sets_, card.owner, fills_gap) || row == nullptr) continue;
      if (std::exchange(row->right_side, value)) scanner_.reject(name, "has two right-hand sides");
      row->right_side_line = scanner_.line_number();
    }
  }

  void add_ranges(const MpsCard& card) {
    for (const auto& [name, text] : card.entries) {
      if (name.empty()) continue;
      Row* const row = find_row(name);
      if (!counts(range_sets_, card.owner, row != nullptr && !row->range) || row == nullptr)
        continue;
      if (std::exchange(row->range, bound_in(text))) scanner_.reject(name, "has two ranges");
    }
  }

  void add_bound(const MpsCard& card) {
    const Index j = names_.columns.find(card.entries[0].name);
    if (j == NameTable::kAbsent)
      scanner_.reject(card.entries[0].name, "is not a column in COLUMNS");
    const std::string type = to_lower(card.type);
    const Sides sides = sides_of(type, card);
    const ModelBuilder::Column& column = model_.column(j);
    const bool is_repeat = (sides.lower && column.has_lower) || (sides.upper && column.has_upper);
    const bool is_default = !column.is_integer && sides.lower.value_or(0) == 0 &&
                            sides.upper.value_or(lp::kInfinity) == lp::kInfinity;
    if (!counts(bound_sets_, card.owner, !is_repeat && !is_default)) return;
    if (is_one_of(type, {"bv", "li", "ui"})) model_.mark_integer(j);
    model_.set_bounds(j, sides, scanner_.line_number(), /*is_repeat_disputed=*/true);
  }

  void finish() {
    if (!objective_.empty() && !names_.free_rows.contains(objective_)) {
      scanner_.fail_at(objective_line_, "the objective {} is not a row of type N",
                       excerpt(objective_));
    }
    program_.constant = 0 - objective_row_.right_side.value_or(0);
    program_.row_names = names_.constraints.take();
    // A range R gives a row the width |R|, on the side that its type leaves open. An equation has
    // no such side, so there the sign of R chooses.
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      const double side = row.right_side.value_or(0);
      const double range = row.range.value_or(row.type == 'e' ? 0 : lp::kInfinity);
      const bool extends_down = row.type == 'l' || (row.type == 'e' && range < 0);
      const double width = extends_down ? -std::abs(range) : std::abs(range);
      const double other = std::isinf(width) ? width : side + width;
      model_.add_row(program_.row_names[i], extends_down ? Sides{other, side} : Sides{side, other},
                     row.right_side_line);
    }
    for (Index j = 0; j < names_.columns.size(); ++j) {
      const ModelBuilder::Column& column = model_.column(j);
      if (column.is_integer && !column.has_lower && !column.has_upper) program_.column_upper[j] = 1;
    }
    model_.settle_negative_uppers(/*is_disputed=*/true);
  }

 private:
  struct Row {
    char type = 'e';
    std::optional<double> right_side = {};
    std::optional<double> range = {};
    Index right_side_line = 0;
  };
  /// A section may hold several named sets.
  struct Sets {
    std::optional<std::string> first = {};
    std::string current = {};
  };

  void start_column(std::string_view name, bool is_integer) {
    if (name.empty()) scanner_.fail("the first column has no name");
    if (!model_.add_column(name)) {
      scanner_.reject(name, "returns after other columns; a column's entries must stand together");
    }
    append_on_huge_pages(program_.offsets, std::ssize(program_.values));
    has_cost_ = false;
    for (const std::uint32_t row : rows_of_column_) is_in_column_[row] = false;
    rows_of_column_.clear();
    if (is_integer) model_.mark_integer(names_.columns.size() - 1);
  }

  [[gnu::always_inline]] void add_coefficient(std::string_view row_name, double value) {
    const Index found = names_.constraints.find(row_name);
    if (found == NameTable::kAbsent) [[unlikely]] {
      if (find_row(row_name) == nullptr) return;
      if (std::exchange(has_cost_, true)) reject_repeat(row_name);
      program_.costs.back() = value;
      return;
    }
    const auto row = static_cast<std::uint32_t>(found);
    auto is_in_column = is_in_column_[row];
    if (is_in_column) reject_repeat(row_name);
    is_in_column = true;
    rows_of_column_.push_back(row);
    model_.add_entry(row, value);
  }

  [[noreturn]] void reject_repeat(std::string_view row_name) const {
    scanner_.reject(names_.columns[names_.columns.size() - 1], "has two entries in the row {}",
                    excerpt(row_name));
  }

  // Whether an entry of this set is to be used. No solver lets a later set replace a value.
  [[nodiscard]] bool counts(Sets& sets, std::string_view set, bool fills_gap) const {
    if (!sets.first) sets.first = set;
    // A blank name continues the set above.
    if (!set.empty() && set != sets.current) sets.current = set;
    if (sets.current == sets.first) return true;
    return fills_gap && !model_.chooses_first(kSets, sets.current, scanner_.line_number());
  }

  /// Null for a row of type N other than the objective.
  [[nodiscard]] Row* find_row(std::string_view name) {
    if (name == objective_ && names_.free_rows.contains(name)) return &objective_row_;
    const Index index = names_.constraints.find(name);
    if (index != NameTable::kAbsent) return &rows_[static_cast<std::size_t>(index)];
    if (!names_.free_rows.contains(name)) scanner_.reject(name, "is not a row in ROWS");
    return nullptr;
  }

  [[nodiscard]] double bound_in(std::string_view field) const {
    if (is_infinity(field)) return field.front() == '-' ? -lp::kInfinity : lp::kInfinity;
    return as_bound(scanner_.number<double>(field));
  }

  [[nodiscard]] Sides sides_of(std::string_view type, const MpsCard& card) const {
    const std::string_view value = card.entries[0].value;
    if (type == "up" || type == "ui") return {.upper = bound_in(value)};
    if (type == "lo" || type == "li") return {.lower = bound_in(value)};
    if (type == "fx") return {bound_in(value), bound_in(value)};
    if (type == "bv") return {0, 1};
    if (type == "fr") return {-lp::kInfinity, lp::kInfinity};
    if (type == "mi") return {.lower = -lp::kInfinity};
    if (type == "pl") return {.upper = lp::kInfinity};
    if (type == "sc" || type == "si") {
      refuse_feature(scanner_, scanner_.line_number(), card.type, "a semi-continuous variable");
    }
    scanner_.reject(card.type,
                    "is not a type of bound: those are UP, LO, FX, FR, MI, PL, BV, LI and UI");
  }

  const TextScanner& scanner_;
  ModelBuilder& model_;
  LinearProgram& program_ = model_.program();
  MpsNames names_{model_.column_names()};
  std::vector<Row> rows_;
  // The rows of the current column, which show a repeat. A bit for each row stays in the cache.
  std::vector<std::uint32_t> rows_of_column_;
  std::vector<bool> is_in_column_;
  std::string objective_;
  Index objective_line_ = 0;
  bool has_cost_ = false;
  Row objective_row_;
  Sets right_side_sets_;
  Sets range_sets_;
  Sets bound_sets_;
};

}  // namespace pivotry::io
