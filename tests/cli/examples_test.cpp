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

class CudaExamples : public testing::Test {
  void SetUp() override { require_gpu(); }
};

TEST_F(CudaExamples, AverageDeterminantPassesItsOwnCheck) {
  const Outcome outcome = run("average_determinant");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("passed"));
}

class GaussJordanExample : public testing::TestWithParam<int> {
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
