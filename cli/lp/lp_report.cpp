#include "lp_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::cli {
namespace {

struct Figure {
  const char* key;
  std::string_view name;
  double lp::Check::* value;
  double limit;
  bool must_exceed = false;
};

constexpr std::array<Figure, 5> kFigures = {{
    {"primal_violation", "primal violation", &lp::Check::primal_violation, lp::kViolationLimit},
    {"dual_violation", "dual violation", &lp::Check::dual_violation, lp::kViolationLimit},
    {"gap", "gap", &lp::Check::gap, lp::kGapLimit},
    {"margin", "margin", &lp::Check::margin, lp::kLeastMargin, true},
    {"residual", "residual", &lp::Check::residual, lp::kResidualLimit},
}};

bool has_basis(const lp::Solution& solution) {
  return !solution.basis.columns.empty() || !solution.basis.rows.empty();
}

std::string_view describe_accuracy(const lp::Solution& solution, lp::Accuracy accuracy) {
  if (solution.status == Status::approximate)
    return "only approximately: the objective is no bound, and the optimum may be further off";
  if (accuracy == lp::Accuracy::exact) return "exactly";
  if (accuracy == lp::Accuracy::rounding) return "within the rounding of the model's numbers";
  return has_basis(solution)
             ? "only within the feasibility tolerance"
             : "only within tolerances, since it has no basis; the exact answer may differ";
}

struct NamedList {
  std::string heading;
  const std::vector<double>* values;
};

// Empty if every list is, and nothing if there are too many names.
std::optional<std::string> format_lists(const std::string& heading,
                                        const std::vector<std::string>& names,
                                        std::vector<NamedList> lists) {
  std::erase_if(lists, [](const NamedList& list) { return list.values->empty(); });
  if (lists.empty()) return "";
  if (!fits_on_screen(std::ssize(names), std::ssize(lists))) return std::nullopt;
  std::vector<std::vector<std::string>> table = {{heading}};
  for (const NamedList& list : lists) table.front().push_back(list.heading);
  for (std::size_t at = 0; at < names.size(); ++at) {
    table.push_back({io::printable(names[at])});
    // Adding 0 drops the sign of a zero.
    for (const NamedList& list : lists)
      table.back().push_back(fmt::format("{:.6g}", (*list.values)[at] + 0.0));
  }
  return format_table(table);
}

// A large model's rows are left out where the multiplier is 0.
std::optional<std::string> format_farkas(const io::LinearProgram& program,
                                         const std::vector<double>& farkas) {
  const bool shows_all = fits_on_screen(program.rows(), 1);
  std::vector<std::string> names;
  std::vector<double> multipliers;
  for (std::size_t i = 0; i < farkas.size(); ++i) {
    if (farkas[i] == 0 && !shows_all) continue;
    names.push_back(program.row_names[i]);
    multipliers.push_back(farkas[i]);
  }
  return format_lists("row", names, {{"multiplier", &multipliers}});
}

std::optional<std::string> first_crossing(std::string_view kind,
                                          const std::vector<std::string>& names,
                                          const std::vector<double>& lower,
                                          const std::vector<double>& upper) {
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (lower[at] <= upper[at]) continue;
    return fmt::format("the {} {} must be at least {} and at most {}", kind, io::excerpt(names[at]),
                       lower[at], upper[at]);
  }
  return std::nullopt;
}

}  // namespace

Argument ModelFile::operand() {
  return file_.operand("MODEL",
                       "MPS, CPLEX's LP format or the dense layout, or - for standard input");
}

void ModelFile::add_options(std::vector<Argument>& arguments) {
  const auto setting = [this](lp::Sense sense) {
    return [this, sense](const std::string& /*flag*/) {
      if (std::exchange(options_.sense, sense).value_or(sense) == sense) return;
      throw UsageError("give only one of --maximize and --minimize");
    };
  };
  arguments.insert(
      arguments.end(),
      {flag_argument("--relax", "Let integer variables take any value within their bounds",
                     options_.relax),
       {"--maximize", "", "Maximise, whatever the file says", setting(lp::Sense::maximize)},
       {"--minimize", "", "Minimise, whatever the file says", setting(lp::Sense::minimize)}});
  for (const io::Convention& convention : io::kConventions) {
    std::string& choice = options_.*convention.choice;
    arguments.push_back({fmt::format("--{}", convention.option),
                         fmt::format("{}|{}", convention.choices[0], convention.choices[1]),
                         fmt::format("Say {}", convention.question),
                         [&choice](const std::string& text) { choice = text; }});
  }
  file_.add_text_options(arguments, "mps|lp|dense");
}

ModelInput ModelFile::read(const Options& options, Report& report) const {
  ModelInput input{file_.name(),
                   io::read_linear_program(file_.source(options.memory_limit, report), options_)};
  const io::LinearProgram& program = input.program;
  const Index nonzeros = std::ssize(program.values);
  report.fields = {
      {"rows", program.rows()}, {"columns", program.columns()}, {"nonzeros", nonzeros}};
  report.summary = {{"model", fmt::format("{}, {}, {}", io::count_of(program.rows(), "row", "rows"),
                                          io::count_of(program.columns(), "column", "columns"),
                                          io::count_of(nonzeros, "nonzero", "nonzeros"))}};
  return input;
}

void add_tolerance_options(std::vector<Argument>& arguments, lp::Tolerances& tolerances) {
  arguments.push_back(
      {"--feasibility-tolerance", "T", "Accept rows and bounds that miss by up to T, if they must",
       [&](const std::string& text) { tolerances.primal = parse_tolerance(text); }});
  arguments.push_back({"--dual-feasibility-tolerance", "T",
                       "Accept reduced costs of the wrong sign up to T, if they must be",
                       [&](const std::string& text) { tolerances.dual = parse_tolerance(text); }});
}

void report_objective(const io::LinearProgram& program, const lp::Solution& solution,
                      const lp::Check& check, Report& report) {
  const bool is_approximate = solution.status == Status::approximate;
  const bool stands = (solution.status == Status::optimal || is_approximate) && check.passed;
  const double objective = stands ? solution.objective : std::nan("");
  report.fields.push_back({"objective", objective});
  if (std::isnan(objective)) return;
  report.summary.push_back({is_approximate                         ? "objective"
                            : program.sense == lp::Sense::minimize ? "minimum"
                                                                   : "maximum",
                            fmt::format("{:.12g}", objective + 0.0)});
}

void report_lp_check(const lp::Solution& solution, const lp::Check& check, Report& report) {
  report.check = {{"passed", check.passed}};
  std::string figures;
  for (const Figure& figure : kFigures) {
    const double value = check.*figure.value;
    report.check.push_back({figure.key, value});
    if (std::isnan(value)) continue;
    figures += fmt::format("{}{} {:.1e}", figures.empty() ? "" : ", ", figure.name, value + 0.0);
  }
  report.check.push_back({"accuracy", std::string(to_string(check.accuracy))});
  if (figures.empty()) return;
  const bool is_point = !std::isnan(check.largest_violation);
  const char* const verdict = check.passed                                   ? "passed"
                              : is_point && solution.status == Status::limit ? "reached"
                                                                             : "failed";
  report.summary.push_back({"check", fmt::format("{} ({})", verdict, figures)});
  if (is_point) {
    report.check.push_back({"largest_violation", check.largest_violation});
    report.summary.push_back(
        {"worst", check.largest_violation == 0
                      ? "no bound is missed"
                      : fmt::format("a bound is missed by {:.1e}", check.largest_violation)});
  }
  if (!check.passed) return;
  if (solution.status == Status::approximate) {
    report.check.push_back({"tolerance", solution.tolerance});
    report.summary.push_back({"tolerance", fmt::format("{:g}", solution.tolerance)});
  }
  report.summary.push_back({"holds", std::string(describe_accuracy(solution, check.accuracy))});
}

std::string describe_failure(const lp::Solution& solution, const lp::Check& check) {
  const bool is_strict = has_basis(solution) && solution.status != Status::approximate;
  std::string causes;
  for (const Figure& figure : kFigures) {
    const double value = check.*figure.value;
    const double limit = solution.status == Status::approximate         ? solution.tolerance
                         : is_strict && figure.value != &lp::Check::gap ? 0
                                                                        : figure.limit;
    if (std::isnan(value) || (value > limit) == figure.must_exceed) continue;
    causes +=
        fmt::format("{}the {} is {:.1e}", causes.empty() ? "" : "; ", figure.name, value + 0.0);
    if (limit == 0) continue;
    causes += fmt::format(", and must be {} {}", figure.must_exceed ? "above" : "at most", limit);
  }
  if (!causes.empty()) return is_strict ? "its basis does not prove it, and " + causes : causes;
  if (!std::isnan(check.margin)) return "the margin is lost in the rounding of its terms";
  return std::isnan(check.gap) ? "there is no certificate" : "its basis does not prove it";
}

std::string describe_margin(const io::LinearProgram& program, const lp::Result& infeasible) {
  const std::vector<double>& y = infeasible.farkas;
  const auto row = std::ranges::max_element(y, {}, [](double entry) { return std::abs(entry); });
  return fmt::format(
      "no point meets all its constraints. If the others hold, the row {} misses by at least "
      "{:.3g}",
      io::excerpt(program.row_names[row - y.begin()]), infeasible.check.margin);
}

std::optional<std::string> describe_crossed_bounds(const io::LinearProgram& program) {
  const auto column =
      first_crossing("column", program.column_names, program.column_lower, program.column_upper);
  return column ? column
                : first_crossing("row", program.row_names, program.row_lower, program.row_upper);
}

std::optional<std::string> format_solution(const io::LinearProgram& program,
                                           const lp::Solution& solution) {
  if (solution.status == Status::infeasible) return format_farkas(program, solution.farkas);
  const auto columns = format_lists(
      "column", program.column_names,
      {{"value", &solution.x}, {"reduced cost", &solution.reduced_costs}, {"ray", &solution.ray}});
  if (!columns) return std::nullopt;
  const std::string rows =
      format_lists("row", program.row_names,
                   {{"activity", &solution.activities}, {"dual", &solution.duals}})
          .value_or("");
  return as_paragraphs(*columns, rows);
}

}  // namespace pivotry::cli
