// pivotry lp.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>
#include <random>

#include "cli/lp_models.hpp"
#include "cli/workspace.hpp"
#include "io/text/text_scanner.hpp"
#include "lp/iteration_log.hpp"

namespace pivotry::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

// A covering problem with n rows and columns, which takes about n iterations.
std::string covering(int n, int most_step = 0) {
  if (most_step == 0) most_step = n / 5;
  std::mt19937 random(1);
  std::string text = "Minimize\n";
  for (int j = 0; j < n; ++j) text += fmt::format(" + {} x{}", 50 + random() % 50, j);
  text += "\nSubject To\n";
  for (int i = 0; i < n; ++i) {
    for (int j = i % 7; j < n; j += 1 + static_cast<int>(random() % most_step)) {
      text += fmt::format(" + {} x{}", 1 + random() % 9, j);
    }
    text += fmt::format(" >= {}\n", 10 + random() % 90);
  }
  return text + "End\n";
}

// Each of n columns and the next must reach 2 together. For an even n the least sum is n.
std::string chain(int n) {
  std::string text = "Minimize\n";
  for (int j = 0; j < n; ++j) text += fmt::format(" + x{}", j);
  text += "\nSubject To\n";
  for (int j = 1; j < n; ++j) text += fmt::format(" x{} + x{} >= 2\n", j - 1, j);
  return text + "End\n";
}

class LpOnTarget : public CommandOnTarget {
 protected:
  void expect_proved(const std::string& model) const {
    EXPECT_TRUE(run_json({"check", "lp", model, "s.json"}).flag("/check/passed"));
  }
};
PIVOTRY_TEST_ON(LpOnTarget, Target::cpu, Target::cuda);

TEST_P(LpOnTarget, TheFirstOrderAndTheBarrierMethodEndInAProvedBasis) {
  write("m.lp", kPlan);
  for (const std::string method : {"pdhg", "barrier"}) {
    const ParsedJson report =
        run_json({"lp", "m.lp", "-o", "s.json", "--method", method}, 0, "optimal");
    EXPECT_NEAR(report.number("/objective"), 31, 1e-12);
    EXPECT_EQ(report.text("/method"), method);
    EXPECT_GT(report.number("/" + method + "_iterations"), 0);
    EXPECT_EQ(report.text("/check/accuracy"), "exact");
    EXPECT_THAT(report.text("/device"), testing::StartsWith(to_string(GetParam())));
    expect_proved("m.lp");
  }
}

TEST_P(LpOnTarget, AnApproximatePointIsKeptCheckedAndCrossedOverFrom) {
  write("m.lp", covering(60));
  const double optimum = run_json({"lp", "m.lp"}, 0, "optimal").number("/objective");
  const ParsedJson report =
      run_json({"lp", "m.lp", "-o", "s.json", "--tolerance", "1e-6"}, 0, "approximate");
  EXPECT_NEAR(report.number("/objective"), optimum, 1e-4 * optimum);
  EXPECT_LE(report.number("/check/gap"), 1e-6);
  EXPECT_LT(report.number("/check/largest_violation"), 1e-2);
  EXPECT_EQ(ParsedJson(read("s.json")).number("/tolerance"), 1e-6);
  EXPECT_EQ(run_json({"check", "lp", "m.lp", "s.json"}).text("/claim"), "approximate");

  const ParsedJson rest = run_json({"lp", "m.lp", "--warm-start", "s.json"}, 0, "optimal");
  EXPECT_NEAR(rest.number("/objective"), optimum, 1e-12 * optimum);
  EXPECT_LT(rest.number("/iterations"), 5);
}

TEST_P(LpOnTarget, TheOptimumIsWrittenByName) {
  write("m.lp", kPlan);
  const ParsedJson report =
      run_json({"lp", "m.lp", "-o", "s.json", "--basis", "dense"}, 0, "optimal");
  EXPECT_NEAR(report.number("/objective"), 31, 1e-12);
  EXPECT_GE(report.number("/iterations"), 2);
  EXPECT_EQ(report.text("/basis_form"), "dense");
  EXPECT_TRUE(report.flag("/check/passed"));
  EXPECT_THAT(report.text("/device"), testing::StartsWith(to_string(GetParam())));

  const ParsedJson solution(read("s.json"));
  EXPECT_EQ(solution.number("/version"), 1);
  EXPECT_EQ(solution.number("/objective"), report.number("/objective"));
  EXPECT_NEAR(solution.number("/x/chairs"), 4, 1e-12);
  EXPECT_NEAR(solution.number("/activities/hours"), 15, 1e-12);
  EXPECT_NEAR(solution.number("/duals/wood"), 2.2, 1e-12);
  EXPECT_NEAR(solution.number("/reduced_costs/tables"), 0, 1e-12);
  EXPECT_EQ(solution.text("/basis/rows/wood"), "at_upper");
  expect_proved("m.lp");
}

TEST_P(LpOnTarget, TheBasisFollowsTheModelOnAnyDevice) {
  write("m.lp", chain(1000));
  const ParsedJson report = run_json({"lp", "m.lp"}, 0, "optimal");
  EXPECT_EQ(report.text("/basis_form"), "sparse");
  EXPECT_EQ(report.text("/device"), "cpu");
  EXPECT_EQ(report.texts("/warnings"), Words{});

  write("m.lp", covering(200, /*most_step=*/2));
  const ParsedJson dense = run_json({"lp", "m.lp"}, 0, "optimal");
  EXPECT_EQ(dense.text("/basis_form"), "dense");
  EXPECT_THAT(dense.text("/device"), testing::StartsWith(to_string(GetParam())));
}

TEST_P(LpOnTarget, TheSparseBasisRunsOnTheCpuAndWarnsOfAnIdleGpu) {
  write("m.lp", kPlan);
  const ParsedJson report =
      run_json({"lp", "m.lp", "-o", "s.json", "--basis", "sparse"}, 0, "optimal");
  EXPECT_NEAR(report.number("/objective"), 31, 1e-12);
  EXPECT_EQ(report.text("/basis_form"), "sparse");
  EXPECT_EQ(report.text("/device"), "cpu");
  EXPECT_EQ(report.texts("/warnings"),
            GetParam() == Target::cpu
                ? Words{}
                : Words{"the sparse basis runs on the CPU, and not on cuda:0"});
  expect_proved("m.lp");
}

TEST_P(LpOnTarget, AModelWithoutAnOptimumStillGetsItsProof) {
  for (const auto& [model, status] : {std::pair{kClash, "infeasible"}, {kEndless, "unbounded"}}) {
    write("m.lp", model);
    const ParsedJson report = run_json({"lp", "m.lp", "-o", "s.json"}, 1, status);
    EXPECT_TRUE(report.is_null("/objective"));
    EXPECT_TRUE(report.flag("/check/passed"));
    expect_proved("m.lp");
  }
}

TEST_P(LpOnTarget, ALimitLeavesABasisToGoOnFrom) {
  write("m.lp", covering(100));
  const ParsedJson whole = run_json({"lp", "m.lp"}, 0, "optimal");
  const ParsedJson part =
      run_json({"lp", "m.lp", "-o", "s.json", "--iteration-limit", "20"}, 3, "limit");
  EXPECT_EQ(part.number("/iterations"), 20);
  EXPECT_TRUE(part.is_null("/objective"));
  EXPECT_THAT(part.text("/message"), HasSubstr("the iteration limit"));

  const Words resume = {"lp", "m.lp", "--warm-start", "s.json", "-o", "s.json"};
  EXPECT_NEAR(run_json(resume, 0, "optimal").number("/objective"), whole.number("/objective"),
              1e-6);
  EXPECT_EQ(run_json(resume, 0, "optimal").number("/iterations"), 0);
  EXPECT_THAT(run_json({"lp", "m.lp", "--time-limit", "0"}, 3, "limit").text("/message"),
              HasSubstr("the time limit"));
}

TEST_P(LpOnTarget, EachSharedCaseGetsItsStatedAnswer) {
  PIVOTRY_SKIP_WITHOUT_DATA("lp/cases");
  const std::filesystem::path folder = std::filesystem::absolute(data_path("lp/cases"));
  const std::map<std::string, Words> needed = {{"integer_markers.mps", {"--relax"}},
                                               {"negative_up.mps", {"--negative-upper", "free"}}};
  std::ifstream table(folder / "expected.csv");
  std::string line;
  ASSERT_TRUE(std::getline(table, line));
  for (io::Fields fields; std::getline(table, line);) {
    SCOPED_TRACE(line);
    io::split_fields(line, ',', fields);
    const std::string model = folder / fields.at(0);
    const std::string status(fields.at(1));
    Words call = {"lp", model, "-o", "s.json"};
    Words check = {"check", "lp", model, "s.json"};
    if (const auto option = needed.find(std::string(fields.at(0))); option != needed.end()) {
      EXPECT_THAT(run_json(call, 2, "error").text("/message"), HasSubstr(option->second.front()));
      for (Words* words : {&call, &check}) {
        words->insert(words->end(), option->second.begin(), option->second.end());
      }
    }
    const ParsedJson report = run_json(call, status == "optimal" ? 0 : 1, status);
    if (status == "optimal") {
      EXPECT_NEAR(report.number("/objective"), std::stod(std::string(fields.at(2))), 1e-9);
    }
    EXPECT_EQ(report.texts("/warnings"), Words{});
    EXPECT_TRUE(run_json(check).flag("/check/passed"));
  }
}

TEST_P(LpOnTarget, EachModelThatTolerancesGetWrongGetsItsExactAnswer) {
  PIVOTRY_SKIP_WITHOUT_DATA("lp/exact");
  const std::filesystem::path folder = std::filesystem::absolute(data_path("lp/exact"));
  std::ifstream table(folder / "expected.csv");
  std::string line;
  ASSERT_TRUE(std::getline(table, line));
  for (io::Fields fields; std::getline(table, line);) {
    io::split_fields(line, ',', fields);
    const std::string model = folder / fields.at(0);
    const std::string status(fields.at(1));
    double objective = status == "optimal" ? std::stod(std::string(fields.at(2))) : 0;
    // The table is 9e-9 off what the rational simplex method of tests/python/exact_lp.py finds.
    if (fields.at(0) == "fit_tall.lp") objective = 2.732045163097888;
    for (const Words& options : {Words{"--basis", "dense"},
                                 {"--basis", "dense", "--no-presolve"},
                                 {"--basis", "sparse"},
                                 {"--basis", "sparse", "--no-presolve"},
                                 {"--method", "pdhg"},
                                 {"--method", "barrier"}}) {
      if (GetParam() != Target::cpu && options[1] != "dense") continue;
      Words call = {"lp", model, "-o", "s.json"};
      call.insert(call.end(), options.begin(), options.end());
      SCOPED_TRACE(testing::PrintToString(call));
      const ParsedJson report = run_json(call, status == "optimal" ? 0 : 1, status);
      if (status == "optimal") {
        EXPECT_NEAR(report.number("/objective"), objective, 1e-9 * std::abs(objective));
      }
      const bool may_round = fields.at(0).starts_with("rounding_");
      EXPECT_THAT(report.text("/check/accuracy"),
                  testing::AnyOf("exact", may_round ? "rounding" : "exact"));
      expect_proved(model);
    }
  }
}

using Lp = CommandTest;

TEST_F(Lp, ASmallSolutionIsPrintedByNameAndTheLogGoesToStandardError) {
  const Outcome outcome = run_piped(kPlan, {"lp", "-"});
  EXPECT_THAT(outcome.output,
              ContainsRegex("^column +value +reduced cost\ntables +3 .*\nwood +10 +2.2\n"));
  EXPECT_THAT(outcome.output, ContainsRegex("status +optimal\n.*maximum +31\n.*device +cpu"));
  EXPECT_THAT(outcome.errors, ContainsRegex("^ iteration +phase.* optimal +3.1000000000e\\+01"));
  EXPECT_EQ(run_piped(kPlan, {"lp", "-", "--quiet"}).errors, "");
  EXPECT_THAT(run_piped(covering(30), {"lp", "-"}).output, HasSubstr("too large to print"));
  EXPECT_EQ(ParsedJson(run_piped(kPlan, {"lp", "-", "-o", "-"}).output).text("/status"), "optimal");
}

TEST_F(Lp, ALargeSparseModelTakesTheSparseBasisOnTheCpu) {
  write("m.lp", chain(10'000));
  EXPECT_THAT(run({"lp", "m.lp"}).output,
              ContainsRegex("minimum +10000\n.*basis +sparse\n.*device +cpu"));
}

TEST_F(Lp, PresolveCanBeTurnedOff) {
  write("m.lp", "max\n x + y\nst\n 2 x <= 6\n 3 y <= 12\nend\n");  // Both rows are mere bounds.
  const ParsedJson presolved = run_json({"lp", "m.lp", "--basis", "sparse"}, 0, "optimal");
  const ParsedJson whole =
      run_json({"lp", "m.lp", "--basis", "sparse", "--no-presolve"}, 0, "optimal");
  EXPECT_EQ(presolved.number("/iterations"), 0);
  EXPECT_EQ(whole.number("/iterations"), 2);
  EXPECT_EQ(presolved.number("/objective"), 7);
  EXPECT_EQ(whole.number("/objective"), 7);
}

TEST_F(Lp, OptionsSayHowToReadTheModelAndTheReportRepeatsThem) {
  write("m.lp", "max\n 3 x + 1\nst\n 2 x <= 1\nbinary\n x\nend\n");
  expect_error({"lp", "m.lp"}, 2, {"m.lp:6:", "--relax"});
  expect_error({"lp", "m.lp", "--maximize", "--minimize"}, 2, {"only one of"});
  expect_error({"lp", "m.lp", "--relax", "--format", "dense"}, 2, {"m.lp:"});
  expect_error({"lp", "m.lp", "--names", "all"}, 2, {"--names", "whole or split"});
  EXPECT_THAT(
      run({"lp", "m.lp", "--relax"}).output,
      ContainsRegex("format lp; sense maximize; relaxed 1 integer variable\n.*maximum +2.5"));

  const ParsedJson report =
      run_json({"lp", "m.lp", "--relax", "--minimize", "-o", "s.json"}, 0, "optimal");
  EXPECT_EQ(report.number("/objective"), 1);
  EXPECT_EQ(report.text("/read/0/sense"), "minimize");
  EXPECT_TRUE(
      run_json({"check", "lp", "m.lp", "s.json", "--relax", "--minimize"}).flag("/check/passed"));
  EXPECT_FALSE(
      run_json({"check", "lp", "m.lp", "s.json", "--relax"}, 3, "error").flag("/check/passed"));
}

TEST_F(Lp, RowsThatShareALabelAreCheckedAndStartWarm) {
  write("m.lp", "min\n x + y\nst\n need: x + 2 y >= 4\n need: 2 x + y >= 5\nend\n");
  EXPECT_NEAR(run_json({"lp", "m.lp", "-o", "s.json"}, 0, "optimal").number("/objective"), 3,
              1e-12);
  EXPECT_TRUE(run_json({"check", "lp", "m.lp", "s.json"}).flag("/check/passed"));
  const ParsedJson warm = run_json({"lp", "m.lp", "--warm-start", "s.json"}, 0, "optimal");
  EXPECT_EQ(warm.number("/iterations"), 0);
  EXPECT_EQ(warm.texts("/warnings"), Words{});
}

TEST_F(Lp, CrossedBoundsAreNamed) {
  write("m.lp", with(kPlan, "End", "Bounds\n 2 <= chairs <= 1\nEnd"));
  EXPECT_THAT(run_json({"lp", "m.lp"}, 1, "infeasible").text("/message"),
              HasSubstr("the column 'chairs' must be at least 2 and at most 1"));
}

TEST_F(Lp, ASlightMissIsMeasuredAndAToleranceAcceptsIt) {
  write("m.lp", "Minimize\n 3 a\nSubject To\n third: a = 333.33333333\n total: 3 a = 1000\nEnd\n");
  const std::string message = run_json({"lp", "m.lp"}, 1, "infeasible").text("/message");
  EXPECT_THAT(message, HasSubstr("the row 'third' misses by at least 3.33e-09"));
  EXPECT_THAT(message, HasSubstr("--feasibility-tolerance"));

  const ParsedJson report =
      run_json({"lp", "m.lp", "-o", "s.json", "--feasibility-tolerance", "1e-7"}, 0, "optimal");
  EXPECT_NEAR(report.number("/objective"), 1000, 1e-7);
  EXPECT_EQ(report.text("/check/accuracy"), "tolerance");
  EXPECT_THAT(report.texts("/warnings"), ElementsAre(HasSubstr("only within the feasibility")));
  EXPECT_TRUE(run_json({"check", "lp", "m.lp", "s.json", "--feasibility-tolerance", "1e-7"})
                  .flag("/check/passed"));
  expect_error({"check", "lp", "m.lp", "s.json"}, 3, {"its basis does not prove it"});
  expect_error({"lp", "m.lp", "--feasibility-tolerance", "-1"}, 2, {"--feasibility-tolerance"});
}

TEST_F(Lp, AModelWithNoRowsOrNoColumnsIsSolvedAndChecked) {
  for (const std::string model :
       {"min\n x + 7\nend\n", "min\n 7\nst\n r: >= -1\nend\n", "min\n 7\nend\n"}) {
    write("m.lp", model);
    EXPECT_EQ(run_json({"lp", "m.lp", "-o", "s.json"}, 0, "optimal").number("/objective"), 7);
    EXPECT_TRUE(run_json({"check", "lp", "m.lp", "s.json"}).flag("/check/passed"));
  }
}

TEST_F(Lp, AStoredSolutionStartsTheSameModelOrAChangedOne) {
  write("s.json", kPlanSolution);
  const Words call = {"lp", "m.lp", "--warm-start", "s.json"};
  write("m.lp", kPlan);
  const ParsedJson same = run_json(call, 0, "optimal");
  EXPECT_EQ(same.number("/iterations"), 0);
  EXPECT_EQ(same.texts("/warnings"), Words{});

  write("m.lp",
        "max\n 4 chairs + stools\nst\n paint: stools <= 2\n hours: 3 chairs <= 15\n wood: chairs "
        "<= 10\nend\n");
  const ParsedJson changed = run_json(call, 0, "optimal");
  EXPECT_NEAR(changed.number("/objective"), 22, 1e-12);
  EXPECT_THAT(changed.texts("/warnings"),
              ElementsAre(HasSubstr("1 new row and 1 new column, and has lost 1 name")));
}

TEST_F(Lp, BadUsageAndBadInputWriteNothing) {
  write("m.lp", kPlan);
  write("cut.lp", with(kPlan, "End", ""));
  write("bare.json", kClashSolution);
  write("odd.json", with(kPlanSolution, "at_upper", "high"));
  std::filesystem::create_symlink("m.lp", path("link"));
  expect_error({"lp", "m.lp", "--basis", "lu"}, 2, {"--basis", "expected auto, dense or sparse"});
  expect_error({"lp", "m.lp", "--iteration-limit", "-1"}, 2, {"--iteration-limit"});
  expect_error({"lp", "m.lp", "--time-limit", "soon"}, 2, {"--time-limit"});
  expect_error({"lp", "m.lp", "-o", "link"}, 2, {"would replace the model"});
  expect_error({"lp", "m.lp", "-o", "no/s.json"}, 2, {"no/s.json"});
  expect_error({"lp", "m.lp", "-o", "-"}, 2, {"standard output"});
  expect_error({"lp", "-", "--warm-start", "-"}, 2, {"only one file"});
  expect_error({"lp", "cut.lp", "-o", "s.json"}, 2, {"cut.lp:", "truncated"});
  expect_error({"lp", "m.lp", "-o", "s.json", "--warm-start", "bare.json"}, 2, {"has no 'basis'"});
  expect_error({"lp", "m.lp", "--warm-start", "odd.json"}, 2, {"the place of 'wood'"});
  EXPECT_EQ(read("m.lp"), kPlan);
}

TEST_F(Lp, AFullDiskOrTooLittleMemoryIsAnError) {
  write("m.lp", covering(1000));
  expect_error({"lp", "m.lp", "--device", "cpu", "--basis", "dense", "--memory-limit", "1M"}, 3,
               {"memory"});
  expect_error({"lp", "m.lp", "--basis", "sparse", "--memory-limit", "300K"}, 3,
               {"reading m.lp", "memory"});
  expect_error({"lp", "m.lp", "--device", "cpu", "--iteration-limit", "1", "-o", "/dev/full"}, 3,
               {"/dev/full"});
}

class LpStops : public CommandTest {
 protected:
  // Signals a slow run twice, as `timeout` does, once its log has begun.
  [[nodiscard]] std::string interrupt(int signal, Words more) const {
    more.insert(more.end(), {"--device", "cpu", "--basis", "dense", "--threads", "1"});
    more.insert(more.begin(), {"lp", "m.lp"});
    Channel log = make_pipe();
    Launch slow = launch(more);
    slow.errors = log.writer.number();
    Process process(slow);
    log.writer.close();
    EXPECT_THAT(read_until(log.reader, "iteration"), HasSubstr("iteration"));
    process.send(signal);
    process.send(signal);
    std::string errors = read_until(log.reader);
    EXPECT_EQ(process.wait().exit_code, 3);
    return errors;
  }

  [[nodiscard]] std::string status_in(const std::string& name) const {
    return ParsedJson(read(name)).text("/status");
  }
};

TEST_F(LpStops, AnInterruptKeepsTheBasis) {
  write("m.lp", covering(3000, 80));
  const double optimum = run_json({"lp", "m.lp"}, 0, "optimal").number("/objective");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::filesystem::remove(path("s.json"));
    EXPECT_THAT(interrupt(signal, {"-o", "s.json"}),
                ContainsRegex("cancelled after .*--warm-start goes on from the output"));
    EXPECT_EQ(status_in("s.json"), "limit");
  }
  // A run from the slack basis may have come less far than the file.
  ASSERT_EQ(run({"lp", "m.lp", "-o", "s.json", "--iteration-limit", "20"}).exit_code, 3);
  const std::string further = read("s.json");
  EXPECT_THAT(interrupt(SIGINT, {"-o", "s.json"}), HasSubstr("goes on from s.limit.json"));
  EXPECT_TRUE(read("s.json") == further);
  EXPECT_THAT(interrupt(SIGINT, {"-o", "s.json", "--warm-start", "s.json"}),
              HasSubstr("goes on from the output"));
  EXPECT_NEAR(run_json({"lp", "m.lp", "--warm-start", "s.json", "-o", "s.json"}, 0, "optimal")
                  .number("/objective"),
              optimum, 1e-9 * optimum);

  const std::string proved = read("s.json");
  EXPECT_THAT(interrupt(SIGTERM, {"-o", "s.json"}), HasSubstr("goes on from s.limit.json"));
  EXPECT_TRUE(read("s.json") == proved);
  EXPECT_EQ(status_in("s.limit.json"), "limit");

  EXPECT_THAT(interrupt(SIGHUP, {}), HasSubstr("-o FILE keeps what it has reached"));
  EXPECT_EQ(files(), (Words{"m.lp", "s.json", "s.limit.json"}));
}

TEST_F(LpStops, ALimitIsWrittenBesideAProvedAnswer) {
  write("m.lp", covering(60));
  const Words call = {"lp", "m.lp", "--iteration-limit", "3", "-o", "s.json"};
  for (const std::string& proof : {kPlanSolution, kClashSolution, kEndlessSolution,
                                   with(kPlanSolution, "\"version\": 1", "\"version\": 2")}) {
    write("s.json", proof);
    const ParsedJson report = run_json(call, 3, "limit");
    EXPECT_EQ(report.text("/basis_file"), "s.limit.json");
    EXPECT_THAT(report.text("/message"), HasSubstr("s.json keeps its earlier solution"));
    EXPECT_EQ(read("s.json"), proof);
    EXPECT_EQ(status_in("s.limit.json"), "limit");
  }
  write("s.limit.json", "notes");
  EXPECT_THAT(run(call).output, ContainsRegex("output +s.limit2.json"));
  EXPECT_EQ(read("s.limit.json"), "notes");

  for (const std::string& unproved : {read("s.limit2.json"), std::string("old")}) {
    write("s.json", unproved);
    EXPECT_EQ(run_json(call, 3, "limit").text("/basis_file"), "s.json");
    EXPECT_EQ(status_in("s.json"), "limit");
  }
}

TEST_F(LpStops, ShortRunsThroughOneFileReachTheOptimumOfAChangedModel) {
  write("m.lp", covering(60, 9));
  ASSERT_EQ(run({"lp", "m.lp", "-o", "s.json.gz"}).exit_code, 0);
  const std::string proved = read("s.json.gz");
  const Words call = {"lp", "m.lp",      "--warm-start",      "s.json.gz",
                      "-o", "s.json.gz", "--iteration-limit", "10"};
  write("m.lp", covering(60));
  int stops = 0;
  for (; stops < 50 && run(call).exit_code == 3; ++stops) EXPECT_TRUE(read("s.json.gz") == proved);
  EXPECT_GT(stops, 1);
  EXPECT_TRUE(run_json({"check", "lp", "m.lp", "s.json.gz"}).flag("/check/passed"));

  // A later run from the slack basis is no better a start than the optimum.
  EXPECT_EQ(run_json({"lp", "m.lp", "-o", "s.json.gz", "--iteration-limit", "1"}, 3, "limit")
                .text("/basis_file"),
            "s.limit.json.gz");
  EXPECT_EQ(run_json(call, 0, "optimal").number("/iterations"), 0);
}

TEST(IterationLog, ItStartsAtOnceAndThinsOut) {
  const auto start = cli::IterationLog::Clock::now();
  cli::IterationLog log(start);
  const auto line_at = [&](int milliseconds) {
    return log.line_for({.iterations = 7, .phase = lp::Phase::primal, .objective = -1.5},
                        start + std::chrono::milliseconds(milliseconds));
  };
  EXPECT_THAT(line_at(0), ContainsRegex("^ iteration.*\n +7 +primal +-1.5"));
  EXPECT_EQ(line_at(900), "");
  EXPECT_THAT(line_at(1000), ContainsRegex("^ +7 .* 1.00\n$"));
  EXPECT_NE(line_at(100'000), "");
  EXPECT_EQ(line_at(109'000), "");
  EXPECT_NE(line_at(110'000), "");
}

}  // namespace
}  // namespace pivotry::test
