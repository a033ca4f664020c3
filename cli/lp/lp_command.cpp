// pivotry lp.
#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "explanations.hpp"
#include "iteration_log.hpp"
#include "lp_report.hpp"
#include "pivotry/io/lp.hpp"
#include "pivotry/io/output.hpp"
#include "pivotry/io/text.hpp"
#include "shell/command.hpp"
#include "shell/output_path.hpp"
#include "shell/run_job.hpp"
#include "shell/signals.hpp"

namespace pivotry::cli {
namespace {

// In the order of lp::BasisForm.
constexpr std::array<std::string_view, 3> kBasisForms = {"auto", "dense", "sparse"};

// In the order of lp::Method.
constexpr std::array<std::string_view, 4> kMethods = {"auto", "simplex", "pdhg", "barrier"};

void start_from(const io::SolutionFile& file, const ModelInput& input, lp::Options& request,
                Report& report) {
  io::WarmStart start = file.start_for(input.program);
  if (start.new_rows + start.new_columns + start.dropped > 0) {
    report.warn(fmt::format("{} has changed since {}: it has {} and {}, and has lost {}",
                            input.name, file.name(),
                            io::count_of(start.new_rows, "new row", "new rows"),
                            io::count_of(start.new_columns, "new column", "new columns"),
                            io::count_of(start.dropped, "name", "names")));
  }
  report.summary.push_back({"start", file.name()});
  request.start = std::move(start.basis);
  request.start_point = std::move(start.point);
}

void report_method(const lp::Result& result, Report& report) {
  const std::string method(kMethods.at(static_cast<std::size_t>(result.method)));
  const std::string form(kBasisForms.at(static_cast<std::size_t>(result.basis_form)));
  const bool has_basis = result.basis_form != lp::BasisForm::automatic;
  report.fields.insert(report.fields.end(), {{"method", method},
                                             {"iterations", result.iterations},
                                             {"pdhg_iterations", result.pdhg_iterations},
                                             {"barrier_iterations", result.barrier_iterations},
                                             {"basis_form", has_basis ? form : "none"}});
  std::string iterations = std::to_string(result.iterations);
  if (result.method != lp::Method::simplex)
    report.summary.push_back({"method", has_basis ? method + ", and crossover" : method});
  const char* joint = ", of which";
  for (const auto& [count, name] : {std::pair(result.pdhg_iterations, "pdhg"),
                                    std::pair(result.barrier_iterations, "barrier")}) {
    if (count > 0 && count < result.iterations)
      iterations += fmt::format("{} {} by {}", std::exchange(joint, " and"), count, name);
  }
  report.summary.push_back({"iterations", iterations});
  if (has_basis) report.summary.push_back({"basis", form});
}

// An interrupt ends it as a limit does, and one that comes too late leaves the answer standing.
lp::Result solve(const ModelInput& input, lp::Options request, const Options& options,
                 Report& report) {
  const auto print = [&](const std::string& text) {
    if (!options.quiet) std::fputs(text.c_str(), stderr);
  };
  lp::Result result;
  bool has_result = false;
  try {
    run_job(options, "solving", input.program.bytes(), report,
            [&](Context& context, const Progress&) {
              IterationLog log;
              request.progress = [&](const lp::Iterate& iterate) {
                print(log.line_for(iterate));
                return !interrupted();
              };
              try {
                result = lp::solve(context, input.program.model(), request);
              } catch (const lp::Interrupted& stop) {
                result = stop.result();
              }
              has_result = true;
              print(log.last_line(result));
            });
  } catch (const Cancelled&) {
    if (!has_result) throw;
  }
  return result;
}

class Lp final : public Command {
 public:
  Usage usage() override {
    Usage usage = {
        .name = "lp",
        .summary = "Solve a linear program, and prove the answer",
        .example = "pivotry lp examples/bakery.lp -o solution.json",
        .arguments = {
            model_.operand(),
            output_.any_name_argument(
                "SOLUTION",
                "Write the solution and its certificate as JSON, or - for standard output"),
            choice_argument(
                "--method", {kMethods.begin(), kMethods.end()},
                "Find the basis by pivots, or by a first-order or a barrier method and crossover",
                [this](std::size_t at) { request_.method = static_cast<lp::Method>(at); }),
            {"--tolerance", "T", "Stop at an approximate point with these relative errors",
             [this](const std::string& text) { request_.tolerance = parse_tolerance(text); }},
            choice_argument(
                "--basis", {kBasisForms.begin(), kBasisForms.end()},
                "Hold the basis as a dense inverse, or as sparse LU",
                [this](std::size_t at) { request_.basis_form = static_cast<lp::BasisForm>(at); }),
            {"--no-presolve", "", "Solve the model as it is, without shrinking it first",
             [this](const std::string& /*flag*/) { request_.presolve = false; }},
            {"--time-limit", "SECONDS", "Stop the solver after this long",
             [this](const std::string& text) {
               request_.time_limit_seconds = parse_seconds(text);
             }},
            {"--iteration-limit", "N", "Stop the solver after this many iterations",
             [this](const std::string& text) { request_.iteration_limit = parse_count(text); }},
            text_argument("--warm-start", "SOLUTION",
                          "Start from an earlier solution's basis or point", start_path_),
            flag_argument("--ranging",
                          "Show the costs and right-hand sides for which the basis stays optimal",
                          wants_ranging_),
            flag_argument(
                "--conflict",
                "If it is infeasible, find an irreducible set of conflicting rows and bounds",
                wants_conflict_),
            model_output_.any_name_argument(
                "FILE",
                "Write the model as .mps or .lp, and solve it only for -o, --ranging or --conflict",
                "--write-model")}};
    add_tolerance_options(usage.arguments, request_.tolerances);
    model_.add_options(usage.arguments);
    return usage;
  }

  void run(const Options& options, Report& report) const override {
    require_usable_outputs(options);
    require_one_standard_input({model_.path(), start_path_.value_or("")});

    [[maybe_unused]] const auto gpu_start = start_gpu_early(options);
    const ModelInput input = model_.read(options, report);
    if (model_output_.wanted()) {
      write_model(input, report);
      if (!output_.wanted() && !wants_ranging_ && !wants_conflict_) return;
    }
    lp::Options request = request_;
    if (start_path_) start_from(start_file(*start_path_, input), input, request, report);

    if (output_.wanted()) ignore_echoes_of_interrupts();
    const lp::Result result = solve(input, request, options, report);
    report_objective(input.program, result, result.check, report);
    report_method(result, report);
    report_lp_check(result, result.check, report);
    if (result.check.passed && result.check.accuracy == lp::Accuracy::tolerance &&
        result.status != Status::approximate) {
      report.warn("the answer holds only within the feasibility tolerance");
    }
    if (result.status == Status::limit) {
      keep_basis(input, result, report);
      return;
    }
    report_status(input, result, report);
    if (result.status == Status::check_failed) return;
    if (output_.wanted()) io::write_solution(output_.open(report), input.program, result);
    report.output_is_partial = true;  // It stands, whatever becomes of the explanations.
    if (result.status == Status::infeasible) report_farkas_support(input, result, options, report);
    if (wants_ranging_) report_ranging(input, result, options, report);
    if (wants_conflict_) report_conflict(input, result, request, options, report);
  }

 private:
  void require_usable_outputs(const Options& options) const {
    output_.require_usable(options, model_.path(), "the model");
    if (output_.path() == "-" && (wants_ranging_ || wants_conflict_))
      throw UsageError("-o - and --ranging or --conflict both need standard output");
    if (!model_output_.wanted()) return;
    io::model_format(model_output_.path());
    model_output_.require_usable(options, model_.path(), "the model");
    if (model_output_.path() == "-" && (output_.path() == "-" || wants_ranging_ || wants_conflict_))
      throw UsageError("--write-model - needs standard output for itself");
    if (output_.wanted())
      require_distinct("--write-model", model_output_.path(), output_.path(), "the solution");
    if (start_path_)
      require_distinct("--write-model", model_output_.path(), *start_path_, "the warm start");
  }

  void write_model(const ModelInput& input, Report& report) const {
    defer_interrupts();
    for (std::string& warning : io::write_lp(model_output_.open(report), input.program))
      report.warn(std::move(warning));
  }

  [[nodiscard]] io::SolutionFile start_file(const std::string& path,
                                            const ModelInput& input) const {
    const bool is_rewritten = output_.wanted() && io::name_one_file(path, output_.path());
    return io::SolutionFile(is_rewritten ? io::latest_solution(path, input.program) : path);
  }

  void report_status(const ModelInput& input, const lp::Result& result, Report& report) const {
    if (result.status == Status::check_failed) {
      report.fail(ExitCode::unfinished,
                  fmt::format("no answer for {} could be proved: it is too ill-conditioned for its "
                              "size, or its answer is beyond the range of double",
                              input.name));
      return;
    }
    const std::optional<std::string> crossing = describe_crossed_bounds(input.program);
    if (result.status == Status::optimal || result.status == Status::approximate) {
      report.status = to_string(result.status);
    } else if (result.status == Status::infeasible) {
      report.no_answer(
          "infeasible",
          fmt::format(
              "{} is infeasible: {}; --feasibility-tolerance T accepts a miss of T in each bound",
              input.name, crossing ? *crossing : describe_margin(input.program, result)));
    } else {
      report.no_answer(
          "unbounded",
          fmt::format("{} is unbounded: its objective improves without end", input.name));
    }
    if (!crossing) output_.print(format_solution(input.program, result), report);
  }

  void keep_basis(const ModelInput& input, const lp::Result& result, Report& report) const {
    const bool was_interrupted = interrupted();
    std::string advice = "-o FILE keeps what it has reached for --warm-start";
    if (output_.wanted()) {
      // Whoever forgot --warm-start, and stops the run for that, still needs the earlier basis.
      const bool spares_basis = was_interrupted && !start_path_;
      const std::string path =
          io::write_solution(output_.open(report), input.program, result, spares_basis);
      if (report.output != "-")
        report.output = model_output_.wanted() ? model_output_.path() + ", " + path : path;
      report.output_is_partial = true;
      report.fields.push_back({"basis_file", io::printable(path)});
      advice = path == output_.path()
                   ? "--warm-start goes on from the output"
                   : fmt::format("{} keeps its earlier solution, so --warm-start goes on from {}",
                                 output_.path(), path);
    }
    const char* cause = was_interrupted ? "cancelled" : "the iteration limit was reached";
    if (!was_interrupted && result.cause == lp::Cause::time_limit)
      cause = "the time limit was reached";
    if (!was_interrupted && result.cause == lp::Cause::stalled) {
      cause = "the errors stopped falling";
      advice = "without --tolerance, crossover finds the exact answer";
    }
    report.fail(ExitCode::unfinished,
                fmt::format("{} after {}; {}", cause,
                            io::count_of(result.iterations, "iteration", "iterations"), advice));
    if (!was_interrupted) report.status = to_string(result.status);
  }

  ModelFile model_;
  OutputPath output_;
  OutputPath model_output_;
  bool wants_ranging_ = false;
  bool wants_conflict_ = false;
  lp::Options request_;
  std::optional<std::string> start_path_;
};

}  // namespace

void add_lp_command(Commands& commands) {
  commands.push_back(std::make_unique<Lp>());
}

}  // namespace pivotry::cli
