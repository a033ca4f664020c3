#include "io/lp/model_builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pivotry::io {

using lp::kInfinity;

bool ModelBuilder::chooses_first(const Convention& convention, std::string_view seen,
                                 Index line) const {
  const std::string& choice = options_.*convention.choice;
  if (!choice.empty()) return choice == convention.choices[0];
  scanner_.fail_at(line, "{0}: solvers differ on {1}; give --{2} {3} or --{2} {4}", excerpt(seen),
                   convention.question, convention.option, convention.choices[0],
                   convention.choices[1]);
}

void ModelBuilder::require_room(std::size_t bytes) const {
  scanner_.stream().require_room(static_cast<double>(held_ + bytes));
}

void ModelBuilder::set_constant(double value) {
  if (!std::isfinite(value)) scanner_.fail("the objective has an infinite constant");
  if (value == 0 || std::exchange(program_.constant, value) == 0) return;
  scanner_.fail("GLPK's comment 'constant term' gives the objective a second constant; remove one");
}

bool ModelBuilder::add_column(std::string_view name) {
  hold_name(name);
  if (!column_names_.add(name)) return false;
  append_on_huge_pages(columns_, Column{.line = scanner_.line_number()});
  append_on_huge_pages(program_.costs, 0);
  append_on_huge_pages(program_.column_lower, 0);
  append_on_huge_pages(program_.column_upper, kInfinity);
  return true;
}

void ModelBuilder::add_row(std::string_view name, const Sides& sides, Index line) {
  require_reachable(name, sides, line);
  append_on_huge_pages(program_.row_lower, sides.lower.value_or(-kInfinity));
  append_on_huge_pages(program_.row_upper, sides.upper.value_or(kInfinity));
}

void ModelBuilder::set_bounds(Index j, const Sides& sides, Index line, bool is_repeat_disputed) {
  const std::string_view name = column_names_[j];
  require_reachable(name, sides, line);
  const bool asks = is_repeat_disputed || !options_.repeated_bound.empty();
  const auto set = [&](double& side, bool& is_given, double value) {
    const bool is_repeat = std::exchange(is_given, true) && side != value;
    if (!is_repeat || !asks || !chooses_first(kRepeatedBound, name, line)) side = value;
  };
  if (sides.lower) set(program_.column_lower[j], column(j).has_lower, *sides.lower);
  if (sides.upper) set(program_.column_upper[j], column(j).has_upper, *sides.upper);
  column(j).line = line;
}

void ModelBuilder::settle_negative_uppers(bool is_disputed) {
  if (!is_disputed && options_.negative_upper.empty()) return;
  for (Index j = 0; j < column_names_.size(); ++j) {
    if (program_.column_upper[j] < 0 && !column(j).has_lower &&
        chooses_first(kNegativeUpper, column_names_[j], column(j).line)) {
      program_.column_lower[j] = -kInfinity;
    }
  }
}

void ModelBuilder::mark_integer(Index j) {
  column(j).is_integer = true;
  if (options_.relax) return;
  scanner_.reject(column_names_[j],
                  "is an integer variable, but only linear programs can be solved: give --relax to "
                  "let it take any value within its bounds");
}

LinearProgram ModelBuilder::finish() {
  program_.column_names = column_names_.take();
  program_.sense = options_.sense.value_or(program_.sense);
  const InputStream& stream = scanner_.stream();
  stream.note("sense", program_.sense == lp::Sense::maximize ? "maximize" : "minimize");
  if (const Index integers = std::ranges::count_if(columns_, &Column::is_integer); integers > 0) {
    stream.note("relaxed", count_of(integers, "integer variable", "integer variables"));
  }
  return std::move(program_);
}

// No certificate can hold a lower bound of +∞ or an upper one of −∞.
void ModelBuilder::require_reachable(std::string_view name, const Sides& sides, Index line) const {
  if (sides.lower != kInfinity && sides.upper != -kInfinity) return;
  scanner_.fail_at(line,
                   "{} would have to be infinite; a bound of 1e20 or more in magnitude is infinity",
                   name.empty() ? "this row" : excerpt(name));
}

double as_bound(double value) {
  constexpr double kInfiniteToSolvers = 1e20;
  return std::abs(value) < kInfiniteToSolvers ? value : std::copysign(kInfinity, value);
}

void refuse_feature(const TextScanner& scanner, Index line, std::string_view written,
                    std::string_view feature) {
  scanner.fail_at(line, "{} declares {}, but only linear programs can be solved", excerpt(written),
                  feature);
}

}  // namespace pivotry::io
