// The programs in examples/.
#include <gmock/gmock.h>

#include "cli/process.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

Outcome run(const std::string& program, const std::vector<std::string>& arguments = {}) {
  return Process({.program = program, .arguments = arguments, .environment = {}}).wait();
}

TEST(Examples, UseLibrary) {
  const Outcome outcome = run("use_library");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("determinant: -4\nsolution: 1 2 3\n"));
  EXPECT_THAT(outcome.output, testing::EndsWith("-0.25 0.5 0.25\n0.25 0.5 -0.25\n0.5 -1 0.5\n"));
}

TEST(Examples, FactorSplitsItsOwnNumberByBlockLanczos) {
  const Outcome outcome = run("factor");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, testing::ContainsRegex("64 dependencies after [1-9]"));
  EXPECT_THAT(outcome.output, testing::EndsWith("8539734250799242291 = 2718281831 * 3141592661\n"));
}

TEST(Examples, FactorSplitsOtherNumbers) {
  for (const std::string answer : {"91 = 7 * 13", "400880483 = 20021 * 20023",
                                   "18446743979220271189 = 4294967279 * 4294967291",
                                   "18446744030759878681 = 4294967291 * 4294967291"}) {
    const Outcome outcome = run("factor", {answer.substr(0, answer.find(' '))});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
    EXPECT_THAT(outcome.output, testing::EndsWith(answer + "\n"));
  }
}

TEST(Examples, FactorRefusesPrimesAndWhatIsNoNumber) {
  for (const std::string prime : {"2", "20011", "18446744073709551557"}) {
    const Outcome outcome = run("factor", {prime});
    EXPECT_EQ(outcome.exit_code, 1) << prime;
    EXPECT_THAT(outcome.errors, HasSubstr("prime"));
  }
  for (const std::string text : {"1", "-6", "12x", "18446744073709551616"}) {
    EXPECT_EQ(run("factor", {text}).exit_code, 2) << text;
  }
}

class CudaExamples : public testing::Test {
 protected:
  void SetUp() override { require_gpu(); }
};

TEST_F(CudaExamples, AverageDeterminantPassesItsOwnCheck) {
  const Outcome outcome = run("average_determinant");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("passed"));
}

class GaussJordanExample : public testing::TestWithParam<int> {
 protected:
  void SetUp() override { require_gpu(); }
};

INSTANTIATE_TEST_SUITE_P(Order, GaussJordanExample, testing::Values(1, 100, 1025),
                         testing::PrintToStringParamName());

TEST_P(GaussJordanExample, PassesItsOwnCheck) {
  const Outcome outcome = run("gauss_jordan", {std::to_string(GetParam())});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("passed"));
}

}  // namespace
}  // namespace pivotry::test
