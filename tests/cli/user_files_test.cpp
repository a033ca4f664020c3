// What the command does for users' files and labels beyond what the readers do.
#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using UserFiles = CommandTest;

TEST_F(UserFiles, NoOutputReplacesAnInput) {
  write("a.csv", "2,0\n0,4\n");
  write("b.csv", "1\n2\n");
  write("g.csv", "x,y,1\n");
  std::filesystem::create_symlink("a.csv", path("link.csv"));
  expect_error({"inv", "a.csv", "-o", "link.csv"}, 2, {"would replace the matrix"});
  expect_error({"det", "a.csv", "-o", "./a.csv"}, 2, {"would replace the matrix"});
  expect_error({"solve", "a.csv", "b.csv", "-o", "a.csv"}, 2, {"would replace the matrix"});
  expect_error({"solve", "a.csv", "b.csv", "-o", "b.csv"}, 2, {"would replace the right-hand"});
  for (const char* option : {"-o", "--predecessors", "--via"}) {
    expect_error({"paths", "g.csv", option, "g.csv"}, 2, {"would replace the graph"});
  }
}

TEST_F(UserFiles, TheNumberedHeaderOfPandasIsPassedOverOrNamed) {
  write("a.csv", "0,1\n0.5,0.0\n0.0,4.0\n");
  write("b.csv", "0\n1.5\n2.0\n");
  const Outcome outcome = run({"solve", "a.csv", "b.csv", "-o", "x.csv"});
  EXPECT_THAT(outcome.errors, HasSubstr("a.csv: passed over the first row as a header"));
  EXPECT_THAT(outcome.errors, HasSubstr("b.csv: passed over the first row as a header"));
  expect_matrix("x.csv", {{3}, {0.5}});

  write("whole.csv", "0,1\n2,3\n4,5\n");
  expect_error({"inv", "whole.csv"}, 2, {"must be square", "the header that pandas writes"});
  expect_error({"solve", "a.csv", "whole.csv"}, 2, {"the header that pandas writes"});
}

TEST_F(UserFiles, NoLabelPathOrArgumentSteersTheTerminal) {
  const std::string label = "a\x1b[2J\u009B\u202E\u202C\xff";
  write("g.csv", label + ",b,1\n");
  write("cycle.csv", label + ",b,1\nb," + label + ",-2\n");
  write("m.mps", "ROWS\n N z\n G r\nCOLUMNS\n " + label + " z 1 r 1\nENDATA\n");
  for (Words call : std::vector<Words>{{"paths", "g.csv", "-o", label + ".csv"},
                                       {"paths", "g.csv", "--from", label, "--to", "b"},
                                       {"paths", "cycle.csv"},
                                       {"paths", "g.csv", "--method", label},
                                       {"lp", "m.mps", "-o", "-"},
                                       {label}}) {
    for (int round = 0; round < 2; ++round, call.emplace_back("--json")) {
      const Outcome outcome = run(call);
      const std::string shown = outcome.output + outcome.errors;
      if (round == 0) {
        EXPECT_THAT(shown, HasSubstr("x1b[2J"));
      }
      for (const char* raw : {"\x1b", "\u009B", "\xE2\x80", "\xff"}) {
        EXPECT_THAT(shown, Not(HasSubstr(raw))) << call.front();
      }
    }
  }
}

TEST_F(UserFiles, LabelsThatAreNotUtf8StayApartInJson) {
  write("g.csv", "caf\xe9,caf\xe8,1\n");
  EXPECT_THAT(run({"paths", "g.csv", "--json"}).output,
              HasSubstr(R"("labels":["caf\\xe9","caf\\xe8"])"));
}

}  // namespace
}  // namespace pivotry::test
