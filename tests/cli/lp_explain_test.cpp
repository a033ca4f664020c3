// pivotry lp: --ranging, --conflict, the summary of an infeasible model, and --write-model.
#include <fmt/format.h>

#include <csignal>

#include "cli/lp_models.hpp"
#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Each of n columns exceeds the one before it, all the way round. The idle rows take no part.
std::string cycle(int n, int idle_rows = 0) {
  std::string text = "Minimize\n x0\nSubject To\n";
  for (int i = 0; i < idle_rows; ++i) text += fmt::format(" idle{0}: y{0} + x0 <= 9\n", i);
  for (int i = 0; i < n; ++i) text += fmt::format(" step{0}: x{0} - x{1} >= 1\n", i, (i + 1) % n);
  text += "Bounds\n";
  for (int j = 0; j < n; ++j) text += fmt::format(" x{} free\n", j);
  return text + "End\n";
}

using LpExplains = CommandTest;

TEST_F(LpExplains, RangesArePrintedAndLeaveTheSolutionFileAlone) {
  write("m.lp", kPlan);
  ASSERT_EQ(run({"lp", "m.lp", "-o", "plain.json"}).exit_code, 0);
  EXPECT_EQ(run({"lp", "m.lp", "--ranging", "--quiet", "-o", "s.json"}).output,
            "column  cost         from  to\n"
            "tables     5  1.333333333   8\n"
            "chairs     4          2.5  15\n\n"
            "row    right-hand side  from  to\n"
            "wood                10     5  30\n"
            "hours               15     5  30\n");
  EXPECT_EQ(read("s.json"), read("plain.json"));

  const ParsedJson report = run_json({"lp", "m.lp", "--ranging", "--conflict"}, 0, "optimal");
  EXPECT_EQ(report.text("/ranging/costs/1/name"), "chairs");
  EXPECT_DOUBLE_EQ(report.number("/ranging/costs/1/upper"), 15);
  EXPECT_DOUBLE_EQ(report.number("/ranging/right_sides/0/lower"), 5);
  EXPECT_TRUE(report.is_null("/conflict"));
  expect_error({"lp", "m.lp", "--ranging", "-o", "-"}, 2, {"standard output"});
}

TEST_F(LpExplains, AnAnswerWithoutRangesGetsAWarning) {
  write("m.lp", kClash);
  const ParsedJson report = run_json({"lp", "m.lp", "--ranging"}, 1, "infeasible");
  EXPECT_TRUE(report.is_null("/ranging"));
  EXPECT_THAT(report.texts("/warnings"), ElementsAre(HasSubstr("needs a proved optimum")));
  EXPECT_TRUE(run_json({"lp", "m.lp", "--ranging", "--feasibility-tolerance", "2"}, 0, "optimal")
                  .is_null("/ranging"));
}

TEST_F(LpExplains, TheSummaryNamesTheFewRowsOfALargeModelsProof) {
  write("m.lp", cycle(3, 281));
  EXPECT_THAT(run({"lp", "m.lp"}).output,
              AllOf(HasSubstr("uses 3 row bounds and 0 column bounds"), HasSubstr("row step2 >= 1"),
                    Not(HasSubstr("idle")), Not(HasSubstr("too large"))));
  write("m.lp", cycle(40));
  EXPECT_THAT(run({"lp", "m.lp"}).output,
              ContainsRegex("uses 40 row bounds .* these 8 weigh most"));
  EXPECT_EQ(run_json({"lp", "m.lp"}, 1, "infeasible").text("/farkas_support/39/side"), "lower");
}

TEST_F(LpExplains, AConflictIsListedByName) {
  write("m.lp", with(kPlan, "End", "Bounds\n tables >= 6\nEnd"));
  EXPECT_EQ(run({"lp", "m.lp", "--conflict", "--quiet"}).output,
            "row wood <= 10\ncolumn tables >= 6\ncolumn chairs >= 0\n");
  write("m.lp", with(kPlan, "End", "Bounds\n 2 <= chairs <= 1\nEnd"));
  const ParsedJson report = run_json({"lp", "m.lp", "--conflict"}, 1, "infeasible");
  EXPECT_TRUE(report.flag("/conflict/irreducible"));
  EXPECT_EQ(report.text("/conflict/members/1/name"), "chairs");
  EXPECT_EQ(report.number("/conflict/members/1/bound"), 1);
  EXPECT_FALSE(report.has("/conflict/members/2/name"));
}

TEST_F(LpExplains, ALimitLeavesASetThatIsNotCalledIrreducible) {
  write("m.lp", cycle(40));
  const double solving = run_json({"lp", "m.lp"}, 1, "infeasible").number("/iterations");
  const ParsedJson report =
      run_json({"lp", "m.lp", "--conflict", "--iteration-limit", fmt::format("{}", solving + 10)},
               3, "limit");
  EXPECT_THAT(report.text("/message"), HasSubstr("not yet shown to be irreducible"));
  EXPECT_FALSE(report.flag("/conflict/irreducible"));
  EXPECT_EQ(report.text("/conflict/members/39/name"), "step39");
}

TEST_F(LpExplains, AnInterruptLeavesTheSetAndTheSolution) {
  write("m.lp", cycle(10'000));
  Channel terminal = make_terminal();
  Launch slow = launch({"lp", "m.lp", "--conflict", "-o", "s.json", "--device", "cpu"});
  slow.errors = terminal.writer.number();
  Process process(slow);
  terminal.writer.close();
  ASSERT_THAT(read_until(terminal.reader, "finding a conflict"), HasSubstr("finding a conflict"));
  process.send(SIGINT);
  EXPECT_THAT(read_until(terminal.reader), HasSubstr("irreducible: cancelled"));
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.output, HasSubstr("row step9999 >= 1\n"));
  EXPECT_EQ(ParsedJson(read("s.json")).text("/status"), "infeasible");
}

TEST_F(LpExplains, AModelIsConvertedAndSolvedOnlyOnRequest) {
  write("m.lp", kPlan);
  EXPECT_FALSE(run_json({"lp", "m.lp", "--write-model", "m.mps.gz"}).has("/objective"));
  const Words both = {"lp", "m.mps.gz", "--write-model", "again.lp", "-o", "s.json"};
  EXPECT_EQ(run_json(both, 0, "optimal").number("/objective"), 31);
  EXPECT_TRUE(run_json({"check", "lp", "again.lp", "s.json"}).flag("/check/passed"));
  const std::string piped = run({"lp", "m.lp", "--write-model", "-"}).output;
  EXPECT_THAT(run_piped(piped, {"lp", "-"}).output, ContainsRegex("maximum +31"));

  write("m.lp", with(kPlan, "wood", "wood[oak]"));
  EXPECT_THAT(run_json({"lp", "m.lp", "--write-model", "again.lp"}).texts("/warnings"),
              ElementsAre(HasSubstr("'wood[oak]' is now 'wood(oak)'")));
  expect_error({"lp", "m.lp", "--write-model", "m.lp"}, 2, {"would replace the model"});
  expect_error({"lp", "m.lp", "--write-model", "m.txt"}, 2, {".mps or .lp"});
  expect_error({"lp", "m.lp", "--write-model", "a.lp", "-o", "a.lp"}, 2, {"would replace"});
}

}  // namespace
}  // namespace pivotry::test
