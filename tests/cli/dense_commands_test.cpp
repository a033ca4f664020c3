// inv, solve, det and check inv on matrices small enough to work out on paper.
#include <fcntl.h>

#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using namespace std::complex_literals;
using io::Dtype;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kMatrix = "0 2 1\n1 1 0\n2 0 1\n";
const Rows kInverse = {{-0.25, 0.5, 0.25}, {0.25, 0.5, -0.25}, {0.5, -1, 0.5}};
// The second pivot is 2⁻⁵², so rcond is about 2⁻⁵⁴, and every step is exact.
constexpr const char* kNearlySingular = "1 1\n1 1.0000000000000002\n";

Rows times(double factor, Rows rows) {
  for (auto& row : rows) {
    for (auto& entry : row) entry *= factor;
  }
  return rows;
}

using Dense = CommandTest;
using DenseOn = CommandOnTarget;
PIVOTRY_TEST_ON(DenseOn, Target::cpu, Target::cuda);

TEST_P(DenseOn, SolveReportsEveryKey) {
  write("a.txt", kMatrix);
  write("b.csv", "7.0,1\n3,1\n5,3\n");
  const ParsedJson json = run_json({"solve", "a.txt", "b.csv", "-o", "x.mtx"});
  expect_matrix("x.mtx", {{1, 1}, {2, 0}, {3, 1}});
  EXPECT_EQ(json.text("/device"), GetParam() == Target::cpu ? "cpu" : "cuda:0");
  EXPECT_EQ(json.text("/dtype"), "f64");
  EXPECT_TRUE(json.flag("/check/passed"));
  EXPECT_EQ(json.number("/residual"), json.number("/check/residual"));
  EXPECT_LT(json.number("/residual"), json.number("/check/limit"));
  EXPECT_GT(json.number("/rcond"), 0.05);
  EXPECT_LE(json.number("/rcond"), 1);
}

TEST_P(DenseOn, CheckRejectsMultiplesOfTheInverse) {
  // So ill-conditioned that the rounding bound alone would let both through.
  constexpr double kStep = 0x1p-46;
  write("a.npy", {{1, 1}, {1, 1 + kStep}}, Dtype::f64);
  for (const double factor : {2, -1}) {
    write("x.npy", times(factor / kStep, {{1 + kStep, -1}, {-1, 1}}), Dtype::f64);
    const ParsedJson json = run_json({"check", "inv", "a.npy", "x.npy"}, 3, "error");
    EXPECT_FALSE(json.flag("/check/passed"));
    EXPECT_EQ(json.number("/check/limit"), 0.5);
    EXPECT_THAT(json.text("/message"), StartsWith("x.npy, as the inverse of a.npy, failed"));
  }
}

TEST_P(DenseOn, CholeskyGivesEitherTriangle) {
  write("a.csv", "4,2\n2,5\n");
  EXPECT_TRUE(run_json({"cholesky", "a.csv", "-o", "l.npy"}).flag("/check/passed"));
  expect_matrix("l.npy", {{2, 0}, {1, 2}});
  std::ignore = run_json({"cholesky", "a.csv", "--upper", "-o", "r.mtx"});
  expect_matrix("r.mtx", {{2, 1}, {0, 2}});
}

TEST_F(Dense, CholeskyNamesWhyThereIsNoFactor) {
  write("half.txt", "4 0\n2 5\n");
  expect_error({"cholesky", "half.txt", "-o", "l.npy"}, 2,
               {"half.txt is not symmetric", "--one-triangle"});
  write("saddle.txt", "1 2\n2 1\n");
  EXPECT_EQ(run_json({"cholesky", "saddle.txt", "-o", "l.npy"}, 1, "not_positive_definite")
                .text("/message"),
            "saddle.txt is not positive definite");
  write("flat.txt", kNearlySingular);
  std::ignore = run_json({"cholesky", "flat.txt", "-o", "l.npy"}, 1, "singular");
  EXPECT_EQ(files(), (Words{"flat.txt", "half.txt", "saddle.txt"}));
  std::ignore = run_json({"cholesky", "half.txt", "--one-triangle", "-o", "l.npy"});
  expect_matrix("l.npy", {{2, 0}, {1, 2}});
}

TEST_F(Dense, PrintsASmallInverseInAlignedColumnsAboveASummary) {
  write("a.txt", kMatrix);
  const Outcome outcome = run({"inv", "a.txt"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.output,
              StartsWith("  -0.25   0.5   0.25\n"
                         "   0.25   0.5  -0.25\n"
                         "   0.5   -1     0.5\n"
                         "\n"
                         "status  ok\n"
                         "read    a.txt: format table; delimiter blanks; header none\n"
                         "matrix  3 by 3, f64\n"));
  EXPECT_THAT(outcome.output, HasSubstr("check   passed"));
  EXPECT_EQ(outcome.errors, "");
}

TEST_F(Dense, SaysHowToGetALargeInverse) {
  write_identity("a.mtx", 30);
  const Outcome outcome = run({"inv", "a.mtx"});
  EXPECT_THAT(outcome.output, StartsWith("status  ok\n"));
  EXPECT_THAT(outcome.output, HasSubstr("-o FILE"));
}

TEST_F(Dense, ARowThatLacksItsFirstNumberIsNoSecondHeader) {
  for (const std::string first : {"", "about 2.5"}) {
    write("a.csv", std::string("a,b,c\n").append(first).append(",1,0\n1,3.25,1\n0,1,4\n"));
    expect_error({"inv", "a.csv"}, 2, {"a.csv:2:", "lacks its first number"});
  }
}

TEST_F(Dense, CommasSplitTheRightHandSidesIfTheySplitTheMatrix) {
  write("a.csv", "2,0\n0,4\n");
  write("b.csv", "1,0\n0,1\n");
  EXPECT_EQ(run({"solve", "a.csv", "b.csv", "-o", "-"}).output, "0.5 0\n0 0.25\n");
}

TEST_F(Dense, SolveAsksWhetherACommaSplitsTheRightHandSide) {
  write("a.txt", kMatrix);
  write("b.csv", "7,5\n3,5\n5,5\n");
  expect_error({"solve", "a.txt", "b.csv"}, 2, {"one number or two", "--b-decimal"});
  EXPECT_THAT(run({"solve", "a.txt", "b.csv", "--b-delimiter", ","}).output,
              HasSubstr("f64\nB       3 by 2\n"));
}

TEST_F(Dense, QuietPrintsOnlyAnAnswerThatWentNowhereElse) {
  write("a.txt", kMatrix);
  EXPECT_EQ(run({"det", "a.txt", "--quiet"}).output, "-4\n");
  EXPECT_EQ(run({"inv", "a.txt", "--quiet", "-o", "x.txt"}).output, "");
  expect_matrix("x.txt", kInverse);
}

TEST_F(Dense, WritesEachFormatAndChecksItBack) {
  write("a.txt", kMatrix);
  for (const std::string name : {"x.mtx", "x.npy", "x.csv", "x.txt", "x.mtx.gz"}) {
    EXPECT_EQ(run({"inv", "a.txt", "-o", name}).exit_code, 0);
    expect_matrix(name, kInverse);
    EXPECT_TRUE(run_json({"check", "inv", "a.txt", name}).flag("/check/passed"));
  }
  EXPECT_THAT(read("x.mtx.gz"), StartsWith("\x1f\x8b"));
}

TEST_F(Dense, WorksAsAFilterOfGzippedInput) {
  write("a.mtx.gz", kInverse, Dtype::f64);
  const io::Descriptor input(open(path("a.mtx.gz").c_str(), O_RDONLY | O_CLOEXEC));
  Launch filter = launch({"inv", "-", "-o", "-"});
  filter.input = input.number();
  const Outcome outcome = Process(filter).wait();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.errors, "");
  write("x.txt", outcome.output);
  expect_matrix("x.txt", {{0, 2, 1}, {1, 1, 0}, {2, 0, 1}});
}

TEST_F(Dense, OnlyForceWritesTheAnswerForASingularMatrix) {
  write("a.txt", kNearlySingular);
  write("b.txt", "1\n1\n");
  for (const Words& call :
       {Words{"inv", "a.txt", "-o", "x.npy"}, Words{"solve", "a.txt", "b.txt", "-o", "x.npy"}}) {
    const Outcome outcome = run(call);
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.output, StartsWith("status  singular\n"));
    EXPECT_THAT(outcome.errors, HasSubstr("a.txt is singular"));
    EXPECT_EQ(files(), (Words{"a.txt", "b.txt"}));
  }
  EXPECT_EQ(run({"inv", "a.txt", "-o", "x.npy", "--force"}).exit_code, 1);
  expect_matrix("x.npy", {{0x1p52 + 1, -0x1p52}, {-0x1p52, 0x1p52}});
  EXPECT_EQ(run({"solve", "a.txt", "b.txt", "-o", "x.npy", "--force"}).exit_code, 1);
  expect_matrix("x.npy", {{1}, {0}});
}

TEST_F(Dense, WarnsOfADeterminantThatMayBeNoiseEvenWhenQuiet) {
  write("a.txt", kNearlySingular);
  const Outcome outcome = run({"det", "a.txt", "--quiet"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.output, "2.220446049250313e-16\n");
  EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("warning"), HasSubstr("rounding noise")));
}

TEST_F(Dense, ADeterminantThatDoesNotFitItsFileIsAnError) {
  write("a.txt", "1e30 0\n0 -1e30\n");
  expect_error({"det", "a.txt", "--dtype", "f32", "-o", "d.npy"}, 3,
               {"-1e+60", "f32", "phase is -1", "138.155"});
  EXPECT_EQ(run({"det", "a.txt", "-o", "d.npy"}).exit_code, 0);
  expect_matrix("d.npy", {{-1e60}});
}

TEST_F(Dense, DtypeSetsTheTypeOfTheWorkAndOfTheFile) {
  write("a.txt", kMatrix);
  const std::vector<Words> types = {{"float32", "f32", "'<f4'"},
                                    {"f64", "f64", "'<f8'"},
                                    {"c64", "c64", "'<c8'"},
                                    {"complex128", "c128", "'<c16'"}};
  for (const Words& names : types) {
    EXPECT_EQ(run_json({"inv", "a.txt", "--dtype", names[0], "-o", "x.npy"}).text("/dtype"),
              names[1]);
    EXPECT_THAT(read("x.npy"), HasSubstr(names[2]));
    expect_matrix("x.npy", kInverse, 1e-6);
  }
}

TEST_F(Dense, SolvePromotesToATypeThatHoldsBothMatrices) {
  write("a.txt", "0.1 0\n0 4\n");
  write("b.npy", {{1i}, {2}}, Dtype::c64);
  EXPECT_EQ(run_json({"solve", "a.txt", "b.npy", "-o", "x.npy"}).text("/dtype"), "c128");
  expect_matrix("x.npy", {{10i}, {0.5}});
}

TEST_F(Dense, CheckJudgesAnInverseByItsOwnPrecision) {
  write("a.txt", "3 1e-60\n0 7\n");  // One entry is beyond the range of f32.
  const Rows rounded = {{1.0F / 3, 0}, {0, 1.0F / 7}};
  write("single.npy", rounded, Dtype::f32);
  write("double.npy", rounded, Dtype::f64);
  write("wrong.npy", times(1.001, rounded), Dtype::f32);
  EXPECT_TRUE(run_json({"check", "inv", "a.txt", "single.npy"}).flag("/check/passed"));
  expect_error({"check", "inv", "a.txt", "double.npy"}, 3, {"failed its check"});
  expect_error({"check", "inv", "a.txt", "wrong.npy"}, 3, {"failed its check"});
}

TEST_F(Dense, NoCheckNeverClaimsAPass) {
  write("a.txt", kMatrix);
  const ParsedJson json = run_json({"inv", "a.txt", "--no-check", "-o", "x.npy"});
  EXPECT_FALSE(json.flag("/check/passed"));
  EXPECT_TRUE(json.is_null("/residual"));
  expect_matrix("x.npy", kInverse);
  EXPECT_THAT(run({"det", "a.txt", "--no-check"}).output, HasSubstr("not made"));
}

TEST_F(Dense, TheSeedChoosesTheVectorsOfTheCheck) {
  write("a.txt", kMatrix);
  write("x.txt", "1 0 0\n0 1 0\n0 0 1\n");
  const auto residual = [&](const std::string& seed) {
    return run_json({"check", "inv", "a.txt", "x.txt", "--seed", seed}, 3, "error")
        .number("/residual");
  };
  EXPECT_EQ(residual("1"), residual("1"));
  EXPECT_NE(residual("1"), residual("2"));
}

TEST_F(Dense, ShapesThatDoNotMatchNameBothFiles) {
  write("a.txt", kMatrix);
  write("b.txt", "1 0\n0 1\n");
  expect_error({"solve", "a.txt", "b.txt"}, 2, {"a.txt", "b.txt", "2 by 2", "3 rows"});
  expect_error({"check", "inv", "a.txt", "b.txt"}, 2, {"a.txt", "b.txt", "2 by 2", "3 by 3"});
}

}  // namespace
}  // namespace pivotry::test
