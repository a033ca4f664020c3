// pivotry check lp.
#include <fmt/format.h>

#include "lp_report.hpp"
#include "pivotry/io/lp.hpp"
#include "shell/command.hpp"
#include "shell/run_job.hpp"

namespace pivotry::cli {
namespace {

class CheckLp final : public Command {
 public:
  Usage usage() override {
    Usage usage = {
        .name = "check lp",
        .summary = "Check the proof that a linear program is solved, infeasible or unbounded",
        .example = "pivotry check lp examples/bakery.lp solution.json",
        .arguments = {
            model_.operand(),
            input_argument("SOLUTION", "JSON, as 'pivotry lp -o' writes it", solution_path_)}};
    add_tolerance_options(usage.arguments, tolerances_);
    model_.add_options(usage.arguments);
    return usage;
  }

  void run(const Options& shared, Report& report) const override {
    require_one_standard_input({model_.path(), solution_path_});
    const Options options = on_cpu(shared, "check lp", report);
    const ModelInput input = model_.read(options, report);
    const io::SolutionFile file(solution_path_);
    const lp::Solution claim = file.solution_of(input.program);

    lp::Check check;
    run_job(options, "checking", input.program.bytes(), report,
            [&](Context& context, const Progress& /*progress*/) {
              check = lp::check_solution(context, input.program.model(), claim, tolerances_);
            });
    const std::string claimed(to_string(claim.status));
    report.fields.push_back({"claim", claimed});
    report.summary.push_back({"claim", claimed});
    report_objective(input.program, claim, check, report);
    report_lp_check(claim, check, report);
    if (check.passed) return;
    report.fail(ExitCode::unfinished,
                fmt::format("{}, with the status {}, failed the check against {}: {}", file.name(),
                            claimed, input.name, describe_failure(claim, check)));
  }

 private:
  ModelFile model_;
  std::string solution_path_;
  lp::Tolerances tolerances_;
};

}  // namespace

void add_check_lp_command(Commands& commands) {
  commands.push_back(std::make_unique<CheckLp>());
}

}  // namespace pivotry::cli
