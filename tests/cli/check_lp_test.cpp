// pivotry check lp, and the files that it reads.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "cli/lp_models.hpp"
#include "cli/workspace.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::test {
namespace {

class CheckLp : public CommandTest {
 protected:
  Words call(const std::string& model, const std::string& solution) const {
    write("m.lp", model);
    write("s.json", solution);
    return {"check", "lp", "m.lp", "s.json"};
  }
};

TEST_F(CheckLp, AValidCertificateOfAnyStatusPasses) {
  const ParsedJson optimal = run_json(call(kPlan, kPlanSolution));
  EXPECT_TRUE(optimal.flag("/check/passed"));
  EXPECT_EQ(optimal.text("/claim"), "optimal");
  EXPECT_EQ(optimal.number("/objective"), 31);
  EXPECT_LE(optimal.number("/check/gap"), 1e-15);
  EXPECT_EQ(run_json(call(kClash, kClashSolution)).number("/check/margin"), 1);
  EXPECT_EQ(run_json(call(kEndless, kEndlessSolution)).text("/claim"), "unbounded");
}

TEST_F(CheckLp, ASolutionWithNoBasisIsSaidToHoldOnlyWithinTolerances) {
  const Words check = call(kPlan, R"({"version": 1, "status": "optimal",
    "x": {"tables": 3, "chairs": 4}, "duals": {"wood": 2.2, "hours": 0.6}})");
  EXPECT_EQ(run_json(check).text("/check/accuracy"), "tolerance");
  EXPECT_THAT(run(check).output,
              testing::HasSubstr("only within tolerances, since it has no basis"));
}

TEST_F(CheckLp, OrderUnknownKeysAndAByteOrderMarkDoNotMatter) {
  const std::string solution =
      "\xEF\xBB\xBF"
      R"({"notes": [{"x": {"a": [1]}}], "a": {"b": {"c": {"d": 1}}},
    "duals": {"hours": 0.6, "wood": 2.2}, "x": {"chairs": 4.0, "tables": 3e0}, "ray": null,
    "status": "optimal", "version": 1})";
  write("m.lp", kPlan);
  EXPECT_EQ(run_piped(solution, {"check", "lp", "m.lp", "-"}).exit_code, 0);
}

TEST_F(CheckLp, ATamperedSolutionIsRejectedByTheFigureThatFailed) {
  const auto expect_rejected = [&](const std::string& model, const std::string& solution,
                                   const std::string& figure) {
    expect_error(call(model, solution), 3, {"s.json", "failed the check", figure});
  };
  expect_rejected(kPlan, with(kPlanSolution, "\"tables\": 3", "\"tables\": 3.001"),
                  "primal violation");
  expect_rejected(kPlan, with(kPlanSolution, "\"tables\": 3", "\"tables\": null"),
                  "primal violation");
  expect_rejected(kPlan, with(kPlanSolution, "2.2", "2.1"), "dual violation");
  expect_rejected(kPlan, with(kPlanSolution, "31", "31.0001"), "the gap is");
  expect_rejected(with(kPlan, "<= 10", "<= 11"), kPlanSolution, "its basis does not prove it");
  expect_rejected(kPlan, with(kPlanSolution, "optimal", "limit"), "no certificate");
  expect_rejected(with(kClash, ">= 5", ">= 4"), kClashSolution, "the margin is 0.0e+00");
  expect_rejected(kClash, with(kClashSolution, "-1", "-0.9"), "the residual is");
  expect_rejected(kEndless, with(kEndlessSolution, "\"q\": 1", "\"q\": 0.9"), "the residual is");
  expect_rejected(kEndless, with(kEndlessSolution, "\"p\": 0", "\"p\": 2"), "primal violation");
}

TEST_F(CheckLp, AFileThatIsNoSolutionOfTheModelIsBadInput) {
  const auto expect_refused = [&](const std::string& solution, const std::string& cause) {
    expect_error(call(kPlan, solution), 2, {"s.json: ", cause});
  };
  expect_refused(R"({"version": 2, "status": ["new"]})",
                 "version 2, but this release reads only up to 1");
  expect_refused("{}", "has no 'version'");
  expect_refused("[1]", "is not a JSON object");
  expect_refused("", "is not valid JSON");
  expect_refused(kPlanSolution.substr(0, 100), "line 6");
  expect_refused(with(kPlanSolution, "optimal", "good"), "needs a 'status'");
  expect_refused(with(kPlanSolution, "duals", "prices"), "has no 'duals'");
  expect_refused(with(kPlanSolution, "activities", "x"), "has 'x' twice");
  expect_refused(with(kPlanSolution, "tables", "desks"), "'x' has 'desks', which the model lacks");
  expect_refused(with(kPlanSolution, "tables", "chairs"), "has 'chairs' twice");
  expect_refused(with(kPlanSolution, "\"tables\": 3,", ""), "'x' lacks the model's 'tables'");
  expect_refused(with(kPlanSolution, "2.2", "\"2.2\""), "the value of 'wood' is not a number");
  expect_refused(with(kPlanSolution, R"({"tables": 3, "chairs": 4})", "[3, 4]"),
                 "should be an object");
  expect_error({"check", "lp", "-", "-"}, 2, {"only one file"});
}

using SolutionFiles = CommandTest;

TEST_F(SolutionFiles, EveryBitAndEveryNameComesBack) {
  io::LinearProgram program;
  program.column_names = {"caf\xE9", "caf\\xe9", "caf\xE8", "caf\u00e9",
                          R"("a\")", "\x1b[2J",  "a/b"};
  lp::Solution solution{
      .objective = 0.1 + 0.2,
      .x = {-0.0, 0x1p-1074, std::numeric_limits<double>::max(), 0x1p63, -0x1p63, 0x1p64, 1.0 / 3}};
  for (int j = 7; j < 100'000; ++j) {
    program.column_names.push_back(fmt::format("x{}", j));
    solution.x.push_back(std::ldexp(std::sin(j), j % 200 - 100));
  }
  for (const double value : solution.x) {
    solution.basis.columns.push_back(
        static_cast<lp::Place>(std::bit_cast<std::uint64_t>(value) % 4));
  }
  program.column_lower = program.column_upper = solution.x;
  io::LinearProgram twins = program;
  twins.column_names.back() = twins.column_names.front();
  EXPECT_THROW(io::write_solution(path("s.json.gz"), twins, solution), UsageError);
  io::write_solution(path("s.json.gz"), program, solution);

  const io::SolutionFile file(path("s.json.gz"));
  const lp::Solution copy = file.claim_about(program);
  EXPECT_EQ(copy.objective, solution.objective);
  ASSERT_TRUE(copy.x == solution.x);
  EXPECT_TRUE(std::signbit(copy.x.front()));
  EXPECT_TRUE(file.start_for(program).basis.columns == solution.basis.columns);
}

TEST_F(SolutionFiles, AChangedModelGetsBasicRowsAndColumnsAtABound) {
  using enum lp::Place;
  io::LinearProgram program;
  program.row_names = {"paint", "hours"};
  program.column_names = {"stools", "chairs", "debt", "swing"};
  program.column_lower = {0, 0, -lp::kInfinity, -lp::kInfinity};
  program.column_upper = {9, 9, 9, lp::kInfinity};
  write("s.json", kPlanSolution);
  const io::WarmStart start = io::SolutionFile(path("s.json")).start_for(program);
  EXPECT_EQ(start.basis.rows, (std::vector{basic, at_upper}));
  EXPECT_EQ(start.basis.columns, (std::vector{at_lower, basic, at_upper, at_zero}));
  EXPECT_EQ(start.new_rows, 1);
  EXPECT_EQ(start.new_columns, 3);
  EXPECT_EQ(start.dropped, 2);
}

}  // namespace
}  // namespace pivotry::test
