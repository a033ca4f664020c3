// Writes CPLEX's LP format. No line starts with a variable, so none is taken for a keyword.
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "io/lp/cplex_tokens.hpp"
#include "io/lp/written_model.hpp"
#include "io/lp/written_names.hpp"
#include "io/text/number.hpp"

namespace pivotry::io {
namespace {

constexpr std::string_view kNotInNames = "+-*^<>=:\\[]";

bool holds_label(std::string_view name, const NameTable& /*others*/) {
  return name.find_first_of(kNotInNames) == std::string_view::npos && !is_digit(name.front()) &&
         name.front() != '.' && name.front() != '/' &&
         (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; }) ||
          cplex::respell(name) == name);
}

bool holds_variable(std::string_view name, const NameTable& others) {
  return holds_label(name, others) && !is_infinity(name) && cplex::is_sound_name(name, false) &&
         !cplex::may_be_algebra(name, others);
}

std::string respelled(std::string name) {
  name = cplex::respell(name);
  std::ranges::replace(name, '[', '(');
  std::ranges::replace(name, ']', ')');
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || kNotInNames.find(c) != std::string_view::npos; }, '_');
  return name;
}

constexpr NameRules kLabels = {holds_label, respelled, [](std::string_view name) { return name; }};
constexpr NameRules kVariables = {holds_variable, respelled, [](std::string_view name) {
                                    return cplex::first_operand(name).value_or(name);
                                  }};

class CplexWriter {
 public:
  CplexWriter(OutputFile& file, const LinearProgram& program) : file_(file), program_(program) {}

  void write() {
    write_objective();
    file_.write("Subject To\n");
    for (Index i = 0; i < program_.rows(); ++i) write_row(i);
    file_.write("Bounds\n");
    for (Index j = 0; j < program_.columns(); ++j) write_bounds(j);
    file_.write("End\n");
  }

 private:
  // Columns are numbered as they first appear, so every one is here.
  void write_objective() {
    file_.write(program_.sense == lp::Sense::maximize ? "Maximize\n" : "Minimize\n");
    line_ = ' ' + unused_name("obj", NameTable(program_.row_names)) + ':';
    for (Index j = 0; j < program_.columns(); ++j) add_term(program_.costs[j], j);
    if (program_.constant != 0) add_signed(program_.constant);
    end_line();
  }

  void write_row(Index i) {
    line_ = ' ' + program_.row_names[i] + ':';
    for (Index at = program_.offsets[i]; at < program_.offsets[i + 1]; ++at)
      add_term(program_.values[at], program_.indices[at]);
    if (program_.offsets[i] == program_.offsets[i + 1] && program_.columns() > 0) add_term(0, 0);
    const double lower = program_.row_lower[i];
    const double upper = program_.row_upper[i];
    line_ += lower == upper ? " = " : std::isinf(lower) ? " <= " : " >= ";
    append_number(line_, std::isinf(lower) ? std::min(upper, kWrittenInfinity) : lower);
    end_line();
  }

  // Both are given, since solvers differ on what a negative upper bound does to the lower.
  void write_bounds(Index j) {
    const double lower = program_.column_lower[j];
    const double upper = program_.column_upper[j];
    if (lower == 0 && std::isinf(upper)) return;
    line_ = ' ';
    append_number(line_, lower);
    line_.append(" <= ")
        .append(program_.column_names[j])
        .append(std::isinf(upper) ? " <= +" : " <= ");
    append_number(line_, upper);
    end_line();
  }

  void add_term(double coefficient, Index column) {
    add_signed(coefficient);
    line_.append(" ").append(program_.column_names[column]);
  }

  void add_signed(double number) {
    constexpr std::size_t kLongLine = 80;
    if (line_.size() > kLongLine) {
      end_line();
      line_ = "  ";
    }
    line_ += number < 0 ? " - " : " + ";
    append_number(line_, std::abs(number));
  }

  void end_line() { file_.write(line_ += '\n'); }

  OutputFile& file_;
  const LinearProgram& program_;
  std::string line_;
};

}  // namespace

std::vector<std::string> write_cplex_lp(OutputFile& file, LinearProgram by_rows) {
  std::vector<std::string> warnings;
  std::vector<Renaming> renamings;
  fit_names(by_rows, kRows, kLabels, renamings);
  fit_names(by_rows, kColumns, kVariables, renamings);
  if (!by_rows.name.empty()) file.write("\\ Model " + by_rows.name + '\n');
  file.write(state_renamings(renamings, "the LP format", '\\', warnings));

  std::vector<Index> ranges;
  for (Index i = 0; i < by_rows.rows(); ++i) {
    const double width = by_rows.row_upper[i] - by_rows.row_lower[i];
    if (width != 0 && std::isfinite(width)) ranges.push_back(i);
  }
  split_rows(by_rows, ranges, "unlike MPS, the LP format has no range that every solver reads",
             warnings);
  CplexWriter(file, by_rows).write();
  return warnings;
}

}  // namespace pivotry::io
