#include "explanations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "pivotry/io/text.hpp"
#include "pivotry/lp/explain.hpp"
#include "shell/run_job.hpp"

namespace pivotry::cli {
namespace {

using Inequalities = std::vector<lp::Inequality>;
using Finding = lp::Conflict::Finding;

// On the CPU. The report keeps the solve's device, and adds up the time.
void run_after_solve(Options options, std::string_view activity, const ModelInput& input,
                     Report& report, const Job& job) {
  options.device = Device::cpu();
  Report own;
  run_job(options, activity, input.program.bytes(), own, job);
  report.seconds += own.seconds;
  report.warnings.insert(report.warnings.end(), own.warnings.begin(), own.warnings.end());
}

const std::string& name_of(const io::LinearProgram& program, const lp::Inequality& member) {
  const bool is_row = member.kind == lp::Inequality::Kind::row;
  return (is_row ? program.row_names : program.column_names)[member.index];
}

// Such as "row wood <= 10".
std::string describe(const io::LinearProgram& program, const lp::Inequality& member) {
  return fmt::format(
      "{} {} {} {}", to_string(member.kind), io::printable(name_of(program, member)),
      member.side == lp::Inequality::Side::lower ? ">=" : "<=", format_exactly(member.bound));
}

// Such as "3 row bounds and 1 column bound".
std::string count_kinds(const Inequalities& members) {
  const Index rows = std::ranges::count(members, lp::Inequality::Kind::row, &lp::Inequality::kind);
  return fmt::format("{} and {}", io::count_of(rows, "row bound", "row bounds"),
                     io::count_of(std::ssize(members) - rows, "column bound", "column bounds"));
}

json::List to_json(const io::LinearProgram& program, const Inequalities& members) {
  json::List list;
  for (const lp::Inequality& member : members) {
    list.emplace_back(json::Object{{"kind", std::string(to_string(member.kind))},
                                   {"name", name_of(program, member)},
                                   {"side", std::string(to_string(member.side))},
                                   {"bound", member.bound},
                                   {"weight", member.weight}});
  }
  return list;
}

json::List to_json(const std::vector<std::string>& names, const std::vector<lp::Range>& ranges) {
  json::List list;
  for (std::size_t at = 0; at < names.size(); ++at) {
    list.emplace_back(json::Object{{"name", names[at]},
                                   {"value", ranges[at].value},
                                   {"lower", ranges[at].lower},
                                   {"upper", ranges[at].upper}});
  }
  return list;
}

std::string format_ranges(const std::string& kind, const std::string& number,
                          const std::vector<std::string>& names,
                          const std::vector<lp::Range>& ranges) {
  if (names.empty()) return "";
  const auto cell = [](double value) {
    return std::isnan(value) ? "none" : fmt::format("{:.10g}", value + 0.0);
  };
  std::vector<std::vector<std::string>> table = {{kind, number, "from", "to"}};
  for (std::size_t at = 0; at < names.size(); ++at) {
    const auto& [value, lower, upper] = ranges[at];
    table.push_back({io::printable(names[at]), cell(value), cell(lower), cell(upper)});
  }
  return format_table(table);
}

void report_unfinished(const ModelInput& input, const lp::Conflict& found, Report& report) {
  const char* cause = "cancelled";
  if (found.cause == lp::Cause::time_limit) cause = "the time limit was reached";
  if (found.cause == lp::Cause::iteration_limit) cause = "the iteration limit was reached";
  if (found.cause == lp::Cause::stalled) cause = "a part of it could not be proved either way";
  report.fail(ExitCode::unfinished,
              fmt::format("{} is infeasible, but {}: {}", input.name,
                          found.members.empty() ? "no conflict has been found yet"
                                                : "its conflict is not yet shown to be irreducible",
                          cause));
  if (found.cause == lp::Cause::time_limit || found.cause == lp::Cause::iteration_limit)
    report.status = to_string(Status::limit);
}

}  // namespace

void report_farkas_support(const ModelInput& input, const lp::Result& result,
                           const Options& options, Report& report) {
  constexpr std::size_t kMostInFull = 12;
  constexpr std::size_t kWeightiest = 8;
  Context context(Device::cpu(), {.threads = options.threads});
  const Inequalities support = lp::farkas_support(context, input.program.model(), result);
  report.fields.push_back({"farkas_support", to_json(input.program, support)});
  const bool are_many = support.size() > kMostInFull;
  report.summary.push_back(
      {"proof",
       fmt::format("uses {}{}:", count_kinds(support),
                   are_many ? fmt::format(", of which these {} weigh most", kWeightiest) : "")});
  for (const lp::Inequality& member :
       std::span(support).first(are_many ? kWeightiest : support.size()))
    report.summary.push_back({"", "  " + describe(input.program, member)});
}

void report_ranging(const ModelInput& input, const lp::Result& result, const Options& options,
                    Report& report) {
  if (result.status != Status::optimal || result.check.accuracy == lp::Accuracy::tolerance) {
    report.fields.push_back({"ranging", nullptr});
    report.warn(fmt::format("--ranging needs a proved optimum, but the answer is {}",
                            result.status == Status::optimal ? "one only within a tolerance"
                                                             : to_string(result.status)));
    return;
  }
  const io::LinearProgram& program = input.program;
  lp::Ranging ranges;
  run_after_solve(options, "ranging", input, report,
                  [&](Context& context, const Progress& progress) {
                    ranges = lp::ranging(context, program.model(), result, progress);
                  });
  if (ranges.status != Status::ok) {
    report.fields.push_back({"ranging", nullptr});
    report.fail(
        ExitCode::unfinished,
        fmt::format("the optimal basis of {} is too ill-conditioned for ranging", input.name));
    return;
  }
  report.fields.push_back(
      {"ranging", json::Object{{"costs", to_json(program.column_names, ranges.costs)},
                               {"right_sides", to_json(program.row_names, ranges.right_sides)}}});
  report.explanation =
      as_paragraphs(format_ranges("column", "cost", program.column_names, ranges.costs),
                    format_ranges("row", "right-hand side", program.row_names, ranges.right_sides));
}

void report_conflict(const ModelInput& input, const lp::Result& result, const lp::Options& request,
                     const Options& options, Report& report) {
  if (result.status != Status::infeasible) {
    report.fields.push_back({"conflict", nullptr});
    report.summary.push_back(
        {"conflict", result.status == Status::approximate
                         ? "not sought, since the point is within the tolerance"
                         : "none, since the model is feasible"});
    return;
  }
  lp::ConflictOptions search{
      .time_limit_seconds = std::max(request.time_limit_seconds - report.seconds, 0.0),
      .iteration_limit = std::max<Index>(request.iteration_limit - result.iterations, 0),
      .tolerances = request.tolerances,
      .start = result};
  lp::Conflict found{.cause = lp::Cause::interrupted};
  try {
    run_after_solve(options, "finding a conflict", input, report,
                    [&](Context& context, const Progress& progress) {
                      search.progress = progress;
                      found = lp::conflict(context, input.program.model(), search);
                    });
  } catch (const lp::ConflictInterrupted& stop) {
    found = stop.result();
  } catch (const Cancelled&) {
    if (found.cause == lp::Cause::interrupted) throw;  // Otherwise it came too late to matter.
  }
  const bool is_irreducible = found.finding == Finding::irreducible;
  report.fields.push_back(
      {"conflict", json::Object{{"irreducible", is_irreducible},
                                {"accuracy", std::string(to_string(found.accuracy))},
                                {"members", to_json(input.program, found.members)}}});
  if (!is_irreducible) report_unfinished(input, found, report);
  if (found.members.empty()) return;
  report.answer.clear();
  for (const lp::Inequality& member : found.members)
    report.explanation += describe(input.program, member) + '\n';
  report.summary.push_back(
      {"conflict",
       fmt::format("{}, listed above: {}", count_kinds(found.members),
                   is_irreducible ? "irreducible" : "not yet shown to be irreducible")});
}

}  // namespace pivotry::cli
