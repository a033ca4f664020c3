// rank, nullspace --all and solve --gf2, and the files that they share with nullspace and multiply.
#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"
#include "io/npy_bytes.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

// The Hamming code of length 7, with the sum of its first two checks as a fourth.
constexpr const char* kTable = "1 0 1 0 1 0 1\n0 1 1 0 0 1 1\n0 0 0 1 1 1 1\n1 1 0 0 1 1 0\n";
constexpr const char* kKernel = "1 1 0 1\n1 0 1 1\n1 0 0 0\n0 1 1 1\n0 1 0 0\n0 0 1 0\n0 0 0 1\n";
constexpr const char* kAlistHead = "7 4\n3 4\n2 2 2 1 3 3 3\n4 4 4 4\n";
constexpr const char* kAlistColumns = "1 4 0\n2 4 0\n1 2 0\n3 0 0\n1 3 4\n2 3 4\n1 2 3\n";
constexpr const char* kAlistRows = "1 3 5 7\n2 3 6 7\n4 5 6 7\n1 2 5 6\n";

std::string alist() {
  return std::string(kAlistHead) + kAlistColumns + kAlistRows;
}

std::string entries_as_bytes() {
  std::string bytes;
  for (const char c : std::string_view(kTable)) {
    if (c >= '0') bytes += static_cast<char>(c - '0');
  }
  return bytes;
}

class EliminationCommands : public CommandOnTarget {};
PIVOTRY_TEST_ON(EliminationCommands, Target::cpu, Target::cuda);

TEST_P(EliminationCommands, RankAndKernelAreReported) {
  write("h.txt", kTable);
  const ParsedJson ranked = run_json({"rank", "h.txt"});
  EXPECT_EQ(ranked.number("/rank"), 3);
  EXPECT_TRUE(ranked.flag("/check/passed"));
  EXPECT_EQ(run_json({"nullspace", "h.txt", "--all", "-o", "k.txt"}).number("/dependencies"), 4);
  EXPECT_EQ(read("k.txt"), kKernel);
}

TEST_P(EliminationCommands, ASystemHasASolutionOrAProof) {
  write("h.txt", kTable);
  write("b.txt", "1\n0\n1\n1\n");
  EXPECT_EQ(
      run_json({"solve", "--gf2", "h.txt", "b.txt", "-o", "x.csv"}).number("/kernel_dimension"), 4);
  EXPECT_EQ(read("x.csv"), "1\n0\n0\n1\n0\n0\n0\n");
  write("b.txt", "1010\n");
  const ParsedJson refuted =
      run_json({"solve", "--gf2", "h.txt", "b.txt", "-o", "none.csv"}, 1, "infeasible");
  EXPECT_THAT(refuted.text("/message"), HasSubstr("rows 0, 1, 3 (counted from 0)"));
  EXPECT_EQ(refuted.number("/proof/2"), 3);
  EXPECT_THAT(files(), testing::Not(testing::Contains("none.csv")));
}

using EliminationFiles = CommandTest;

TEST_F(EliminationFiles, EveryFormatGivesTheSameAnswers) {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"h.csv",
       "a,b,c,d,e,f,g\r\n1,0,1,0,1,0,1\r\n0,1,1,0,0,1,1\r\n0,0,0,1,1,1,1\r\n1,1,0,0,1,1,0"},
      {"runs.txt", "Hamming's code\n# H\n1010101\n0110011\n\n0001111 \n1100110\n"},
      {"groups.txt", "1010 101\n0110 011\n0001 111\n1100 110\n"},
      {"h.alist", alist()},
      {"unnamed", alist()},
      {"unpadded.alist",
       std::string(kAlistHead) + "1 4\n2 4\n1 2\n3\n1 3 4\n2 3 4\n1 2 3\n" + kAlistRows},
      {"h.npy", npy("|u1", "(4, 7)", entries_as_bytes())}};
  write("x.txt", "1\n1\n0\n0\n0\n0\n1\n");
  for (const auto& [name, bytes] : forms) {
    SCOPED_TRACE(name);
    write(name, bytes);
    EXPECT_EQ(run_json({"nullspace", name, "--all", "-o", "k.txt"}).number("/rank"), 3);
    EXPECT_EQ(read("k.txt"), kKernel);
    EXPECT_EQ(run_json({"nullspace", name}).number("/dependencies"), 4);
    EXPECT_EQ(run_json({"multiply", "--gf2", name, "x.txt", "-o", "y.txt"}).text("/dtype"), "gf2");
    EXPECT_EQ(read("y.txt"), "0\n0\n1\n0\n");
    EXPECT_EQ(run_json({"multiply", name, "x.txt", "-o", "y.txt"}).text("/dtype"), "f64");
    expect_matrix("y.txt", {{2}, {2}, {1}, {2}});
  }
}

TEST_F(EliminationFiles, ASievesWholeKernelPassesTheSeparateCheck) {
  const Sets sets = random_sets(900, 700, 12);
  write("a.mat", msieve_bytes(sets, 700, 40));
  write("a.sparse.bin", cado_bytes(sets));
  const double rank = run_json({"rank", "a.mat"}).number("/rank");
  EXPECT_EQ(run_json({"nullspace", "a.sparse.bin", "--all", "-o", "k.npy"}).number("/rank"), rank);
  EXPECT_EQ(run_json({"check", "nullspace", "a.sparse.bin", "k.npy"}).number("/check/rank"),
            900 - rank);
}

TEST_F(EliminationFiles, SidesKeepTheirShapeAndFollowTheirLabels) {
  write("a.csv", "row,x,y\nfirst,1,0\nsecond,1,1\n");
  write("b.npy", npy("|b1", "(2,)", std::string("\1\0", 2)));
  EXPECT_EQ(run_json({"solve", "--gf2", "a.csv", "b.npy", "-o", "x.npy"}).number("/rank"), 2);
  EXPECT_EQ(read("x.npy"), io::format_npy_header({"u1", false, Layout::row_major, {2}}) + "\1\1");
  write("b.csv", "row,b\nsecond,0\nfirst,1\n");
  EXPECT_EQ(run_json({"solve", "--gf2", "a.csv", "b.csv", "-o", "x.txt"}).number("/rank"), 2);
  EXPECT_EQ(read("x.txt"), "1\n1\n");
  EXPECT_EQ(run_json({"nullspace", "a.csv", "--all"}, 1, "no_dependency").number("/rank"), 2);
}

TEST_F(EliminationFiles, MultiplyReadsVectorsAsSolveDoes) {
  write("a.csv", "row,x,y\nfirst,1,0\nsecond,1,1\n");
  write("runs.txt", "01\n00\n");
  write("bytes.npy", npy("|u1", "(2, 2)", std::string("\0\1\0\0", 4)));
  for (const char* const name : {"runs.txt", "bytes.npy"}) {
    EXPECT_EQ(run_json({"multiply", "--gf2", "a.csv", name, "-o", "y.txt"}).text("/dtype"), "gf2");
    EXPECT_EQ(read("y.txt"), "0 1\n0 1\n");
  }
  write("x.csv", ",s\ny,1\nx,0\n");
  expect_error({"multiply", "a.csv", "x.csv", "-o", "y.txt"}, 2, {"--ignore-labels"});
  expect_error({"multiply", "--gf2", "a.csv", "x.csv", "-o", "y.txt"}, 2, {"--ignore-labels"});
  EXPECT_EQ(run_json({"multiply", "--gf2", "a.csv", "x.csv", "-o", "y.txt", "--ignore-labels"})
                .text("/dtype"),
            "gf2");
  EXPECT_EQ(read("y.txt"), "1\n1\n");
}

TEST_F(EliminationFiles, DamageAndMisuseAreNamed) {
  const std::string head = std::string(kAlistHead) + kAlistColumns;
  const std::vector<std::array<std::string, 3>> refusals = {
      {"a.txt", "1 0\n0 2\n", "row 2, column 2 is 2"},
      {"a.txt", "H = 1010101\n    0110011\n", "line 1 may be a title"},
      {"a.txt", "O110\n1010\n", "line 1 may be a title"},
      {"a.txt", "\u200b0110\n1010\n", "line 1 may be a title"},
      {"a.txt", "1\u00a00\u00a01\n0 1 1\n1 1 1\n", "a.txt"},
      {"a.txt", "0110\n011\n", "the row has 3 digits"},
      {"a.txt", "0110\n0120\n", "in column 3"},
      {"a.npy", npy("|u1", "(1, 2)", "\1\x80"), "index [0, 1] is neither 0 nor 1"},
      {"a.npy", npy("|u1", "(1, 1, 1)", "\1"), "a matrix is 2-D"},
      {"a.alist", head, "truncated"},
      {"a.alist", head + "1 3 5 7\n2 3 6 7\n4 5 6 7\n1 2 5 7\n", "row 4 and of column 6 disagree"},
      {"a.alist", head + "1 3 5 8\n", "a column of row 1 is 8"},
      {"a.alist", head + "1 3 5 5\n", "lists column 5 twice"},
      {"a.alist", alist() + "1\n", "more entries"},
      {"a.alist", "7 4 16\n", "larger field"}};
  for (const auto& [name, bytes, cause] : refusals) {
    write(name, bytes);
    expect_error({"rank", name}, 2, {name, cause});
  }
  write("h.txt", kTable);
  write("b.txt", "1\n0\n");
  expect_error({"solve", "--gf2", "h.txt", "b.txt"}, 2, {"b.txt", "has 4 rows"});
  expect_error({"solve", "--gf2", "h.txt", "b.txt", "--dtype", "f32"}, 2, {"not for --gf2"});
  expect_error({"nullspace", "h.txt", "--all", "--checkpoint", "c"}, 2, {"--all"});
  expect_error({"rank", "h.txt", "--memory-limit", "20K"}, 3, {"memory"});
}

}  // namespace
}  // namespace pivotry::test
