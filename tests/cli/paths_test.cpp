// pivotry paths on graphs small enough to work out on paper.
#include <fmt/format.h>

#include "cli/workspace.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kChain = "a b 0.1\nb c 0.2\nc d 1\na d 5\n";

class Paths : public CommandOnTarget {
 protected:
  Paths() { write("g.txt", std::string(kChain)); }
};

PIVOTRY_TEST_ON(Paths, Target::cpu, Target::cuda);

TEST_P(Paths, PrintsASmallAnswerWithItsLabels) {
  EXPECT_THAT(run({"paths", "g.txt"}).output, StartsWith("     a    b    c    d\n"
                                                         "a    0  0.1  0.3  1.3\n"
                                                         "b  inf    0  0.2  1.2\n"
                                                         "c  inf  inf    0    1\n"
                                                         "d  inf  inf  inf    0\n\nstatus"));
}

TEST_P(Paths, ReportsTotalsAndTheSample) {
  const ParsedJson json = run_json({"paths", "g.txt", "--seed", "7"});
  EXPECT_EQ(json.texts("/labels"), (Words{"a", "b", "c", "d"}));
  EXPECT_EQ(json.number("/reachable_pairs"), 6);
  EXPECT_EQ(json.number("/distance_sum"), 4.1);
  EXPECT_EQ(json.number("/diameter"), 1.3);
  EXPECT_TRUE(json.flag("/check/passed") && json.flag("/check/sampled"));
  EXPECT_EQ(json.number("/check/sources"), 3);
  EXPECT_FALSE(json.has("/path"));

  const ParsedJson unchecked = run_json({"paths", "g.txt", "--no-check"});
  EXPECT_FALSE(unchecked.flag("/check/passed") || unchecked.flag("/check/sampled"));
  EXPECT_EQ(unchecked.number("/check/sources"), 0);
}

TEST_P(Paths, FindsARouteOrSaysThatThereIsNone) {
  EXPECT_EQ(run({"paths", "g.txt", "--from", "a", "--to", "d", "--quiet"}).output,
            "a -> b -> c -> d\ndistance 1.3\n");
  const ParsedJson none = run_json({"paths", "g.txt", "--from", "d", "--to", "a"});
  EXPECT_TRUE(none.is_null("/path") && none.is_null("/distance"));
  EXPECT_EQ(run_json({"paths", "g.txt", "--from", "b", "--to", "b"}).texts("/path"), Words{"b"});
  EXPECT_EQ(run_json({"paths", "g.txt", "--from", "d", "--to", "b", "--undirected"}).texts("/path"),
            (Words{"d", "c", "b"}));
}

TEST_P(Paths, ARouteHasTotalsOnlyBesideAMatrix) {
  Words call = {"paths", "g.txt", "--from", "b", "--to", "d"};
  const ParsedJson alone = run_json(call);
  EXPECT_FALSE(alone.has("/reachable_pairs") || alone.has("/distance_sum") ||
               alone.has("/diameter"));
  call.insert(call.end(), {"-o", "/dev/null"});
  const ParsedJson beside = run_json(call);
  EXPECT_EQ(beside.number("/reachable_pairs"), 6);
  for (const ParsedJson* json : {&alone, &beside}) {
    EXPECT_EQ(json->texts("/path"), (Words{"b", "c", "d"}));
    EXPECT_EQ(json->number("/distance"), 1.2);
  }
}

TEST_P(Paths, FindsARouteAmongAMillionVertices) {
  write("g.gr", "p sp 1000000 3\na 7 1000000 9\na 7 500000 3\na 500000 1000000 4\n");
  const Outcome outcome = run({"paths", "g.gr", "--from", "7", "--to", "1000000"});
  EXPECT_THAT(outcome.output, StartsWith("7 -> 500000 -> 1000000\ndistance 7\n"));
  EXPECT_THAT(outcome.output, HasSubstr("passed (its one source)"));
}

TEST_P(Paths, WritesPredecessorsAndViasTogether) {
  constexpr float kNo = kNoPath<float>;
  // Column by column, the chain 2 -> 1 -> 0 -> 3.
  write_array<float>("g.npy", {0, 1, kNo, kNo, kNo, 0, 1, kNo, kNo, kNo, 0, kNo, 1, kNo, kNo, 0},
                     Layout::column_major);
  for (const std::string source : {"g.npy", "-"}) {
    const Outcome outcome =
        run_piped(read("g.npy"), {"paths", source, "--predecessors", "p.csv", "--via", "v.csv"});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.errors;
    EXPECT_EQ(read("p.csv"), ",0,1,2,3\n0,-1,-1,-1,0\n1,1,-1,-1,0\n2,1,2,-1,0\n3,-1,-1,-1,-1\n");
    EXPECT_EQ(read("v.csv"), ",0,1,2,3\n0,-1,-1,-1,-1\n1,-1,-1,-1,0\n2,1,-1,-1,1\n3,-1,-1,-1,-1\n");
  }
}

TEST_P(Paths, WidensUntilTheAnswerFits) {
  const auto chain_of = [&](std::string_view weight) {
    write("w.txt", fmt::format("a b {0}\nb c {0}\n", weight));
    return run_json({"paths", "w.txt", "-o", "d.csv"}).text("/dtype");
  };
  EXPECT_EQ(chain_of("1000000000"), "i32");
  EXPECT_EQ(chain_of("20000000.01"), "i64");
  EXPECT_THAT(read("d.csv"), HasSubstr("a,0,20000000.01,40000000.02\n"));
  EXPECT_EQ(chain_of("-2000000000"), "i64");
  EXPECT_EQ(chain_of("50000000000000000.01"), "f64");
  EXPECT_THAT(read("d.csv"), HasSubstr("a,0,5e+16,1e+17\n"));
}

TEST_P(Paths, WidensAMatrixThatItHasOverwritten) {
  constexpr std::int32_t kNo = kNoPath<std::int32_t>;
  constexpr std::int32_t kFar = 2000000000;
  write_array<std::int32_t>("g.npy", {0, kFar, kNo, kNo, 0, kFar, kNo, kNo, 0});
  for (const std::string source : {"g.npy", "-"}) {
    EXPECT_EQ(run_piped(read("g.npy"), {"paths", source, "-o", "-"}).output,
              "\"\" 0 1 2\n0 0 2000000000 4000000000\n1 inf 0 2000000000\n2 inf inf 0\n");
  }
}

TEST_P(Paths, KeepsEveryDigitOfTheSumAndWarnsOfRounding) {
  write("w.txt", "a b 4000000000000000001\nb c 4000000000000000001\n");
  const Outcome outcome = run({"paths", "w.txt", "-o", "d.npy"});
  EXPECT_THAT(outcome.output, HasSubstr(" 16000000000000000004\n"));
  EXPECT_THAT(outcome.errors, HasSubstr("d.npy holds f64, which rounds"));
  write("w.txt", "a b 9007199254740993\n");
  EXPECT_THAT(run({"paths", "w.txt", "--json"}).output,
              HasSubstr("\"distance_sum\":9007199254740993,"));
}

TEST_P(Paths, AddsInAForcedType) {
  EXPECT_EQ(run_json({"paths", "g.txt", "--dtype", "float64", "--from", "a", "--to", "c"})
                .number("/distance"),
            0.1 + 0.2);
  EXPECT_EQ(run_json({"paths", "g.txt", "--dtype", "f32", "-o", "d.npy"}).text("/dtype"), "f32");
  EXPECT_THAT(read("d.npy"), HasSubstr("'<f4'"));
}

TEST_P(Paths, PredecessorsNeverLoop) {
  // In f32, 0.3 + 1 - 1 < 0.3.
  write("g.txt", "s a 0.3\na b 1\nb a -1\n");
  const ParsedJson json = run_json({"paths", "g.txt", "--dtype", "f32", "--predecessors", "p.csv",
                                    "--method", "floyd", "--from", "s", "--to", "b"});
  EXPECT_EQ(json.texts("/path"), (Words{"s", "a", "b"}));
  EXPECT_EQ(json.texts("/warnings"), Words{});
  EXPECT_THAT(read("p.csv"), HasSubstr("s,-1,0,1\n"));
}

using PathsOnCpu = CommandTest;

TEST_F(PathsOnCpu, WorksADenseArrayInItsOwnMemory) {
  constexpr Index kOrder = 2048;  // 16 MiB, so the limit has no room for a copy.
  write_array("g.npy", std::vector<float>(kOrder * kOrder, 0.5F));
  const ParsedJson json =
      run_json({"paths", "g.npy", "--device", "cpu", "--threads", "1", "--memory-limit", "31M"});
  EXPECT_EQ(json.text("/dtype"), "f32");
  EXPECT_EQ(json.text("/method"), "floyd");
  EXPECT_EQ(json.number("/distance_sum"), kOrder * (kOrder - 1) / 2);
}

TEST_F(PathsOnCpu, EliminatesASparseGraph) {
  std::string chain = "p sp 3000 2999\n";
  for (int from = 1; from < 3000; ++from) chain += fmt::format("a {} {} 3\n", from, from + 1);
  write("g.gr", chain);
  const ParsedJson json = run_json({"paths", "g.gr"});
  EXPECT_EQ(json.text("/method"), "elimination");
  EXPECT_EQ(json.text("/device"), "cpu");
}

TEST_F(PathsOnCpu, SendsNoControlSequenceToTheTerminal) {
  write("g.txt", "\x1b[2J \xC2\x9Bx 1\n東京 \x1b[2J 1\n");
  for (const Words& call : {Words{"paths", "g.txt"},
                            {"paths", "g.txt", "--json"},
                            {"paths", "g.txt", "--from", "東京", "--to", "\xC2\x9Bx"}}) {
    const Outcome outcome = run(call);
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_EQ(outcome.output.find('\x1b'), std::string::npos);
    EXPECT_EQ(outcome.output.find("\xC2\x9B"), std::string::npos);
  }
  EXPECT_EQ(run_json({"paths", "g.txt"}).texts("/labels"), (Words{"\x1b[2J", "\xC2\x9Bx", "東京"}));
}

}  // namespace
}  // namespace pivotry::test
