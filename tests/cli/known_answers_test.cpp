// The shared test matrices, against the answers that their READMEs and expected.csv state. A case
// that tests only a file format runs on one device.
#include <cmath>

#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using namespace std::complex_literals;
using testing::HasSubstr;

template <class Fixture>
class WithData : public Fixture {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA("matrices/cases");
    Fixture::SetUp();
  }

  void expect_inverse(const std::string& name, const Rows& inverse) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(this->run_json({"inv", case_path(name), "-o", "x.npy"}).flag("/check/passed"));
    this->expect_matrix("x.npy", inverse);
  }

  void expect_det(const std::string& name, std::complex<double> det, double tolerance = 1e-14) {
    SCOPED_TRACE(name);
    const ParsedJson json = this->run_json({"det", case_path(name), "-o", "d.npy"});
    this->expect_matrix("d.npy", {{det}}, tolerance);
    expect_log(json, det / std::abs(det), std::log(std::abs(det)), std::max(tolerance, 1e-12));
  }

  static void expect_log(const ParsedJson& json, std::complex<double> phase, double log_abs,
                         double tolerance) {
    EXPECT_TRUE(json.flag("/check/passed"));
    EXPECT_NEAR(json.number("/phase/0"), phase.real(), tolerance);
    EXPECT_NEAR(json.number("/phase/1"), phase.imag(), tolerance);
    EXPECT_NEAR(json.number("/log_abs_det"), log_abs, tolerance);
  }
};

using KnownAnswers = WithData<CommandOnTarget>;
using KnownFiles = WithData<CommandTest>;
PIVOTRY_TEST_ON(KnownAnswers, Target::cpu, Target::cuda);

TEST_P(KnownAnswers, NeedsPivot) {
  expect_inverse("needs_pivot.mtx",
                 {{0, 0, 0, 0.125}, {0, 0, 1, 0}, {0.5, 0, 0, 0}, {0, 0.25, 0, 0}});
  expect_det("needs_pivot.mtx", -64);
}

TEST_P(KnownAnswers, DeterminantUnderflows) {
  constexpr double kUnit = 2.5e149;
  expect_inverse("det_underflow.mtx", {{3 * kUnit, -2 * kUnit, kUnit},
                                       {-2 * kUnit, 4 * kUnit, -2 * kUnit},
                                       {kUnit, -2 * kUnit, 3 * kUnit}});
  expect_log(run_json({"det", case_path("det_underflow.mtx")}), 1, -1034.7769974862, 1e-9);
}

TEST_P(KnownAnswers, PartialProductOverflows) {
  expect_det("det_partial_overflow.mtx", -6);
}

TEST_P(KnownAnswers, SubnormalPivot) {
  const std::string file = case_path("subnormal_pivot.mtx");
  expect_log(run_json({"det", file}), 1, -713.02530524487, 1e-9);
  expect_error({"inv", file, "-o", "x.npy"}, 3,
               {"subnormal_pivot.mtx", "outside the range of f64"});
}

TEST_P(KnownAnswers, HugeComplexEntries) {
  expect_inverse("complex_huge.mtx", {{1.2e-201 - 1.6e-201i, 0}, {0, -5e199i}});
  expect_det("complex_huge.mtx", -8.0 + 6i);
}

TEST_P(KnownAnswers, BadlyScaledRow) {
  constexpr double kT = 0x1p70;
  expect_inverse("row_scaled.mtx", {{-5 / (3 * kT), 2.0 / 3, 1.0 / 3},
                                    {1 / (3 * kT), -1.0 / 3, 1.0 / 3},
                                    {2 / (3 * kT), 1.0 / 3, -1.0 / 3}});
  expect_det("row_scaled.mtx", 3 * kT - 2);
}

TEST_P(KnownAnswers, NearlyRankOneInSinglePrecision) {
  expect_det("near_rank_one_f32.npy", 2130176, 0.01);
  EXPECT_THAT(read("d.npy"), HasSubstr("'<f4'"));
}

TEST_P(KnownAnswers, Empty) {
  expect_inverse("empty.npy", {});
  expect_det("empty.npy", 1);
}

TEST_P(KnownAnswers, SingularWithOrWithoutAZeroPivot) {
  for (const std::string name : {"singular_no_zero_pivot.mtx", "singular_zero_column.mtx"}) {
    const ParsedJson json = run_json({"inv", case_path(name), "-o", "x.npy"}, 1, "singular");
    EXPECT_LT(json.number("/rcond"), 0x1p-53);
    EXPECT_THAT(json.text("/message"), HasSubstr(name));
    EXPECT_EQ(files(), Words{});
  }
}

TEST_P(KnownAnswers, DeterminantAtAZeroPivotIsZero) {
  const ParsedJson json = run_json({"det", case_path("singular_zero_column.mtx"), "-o", "d.txt"});
  EXPECT_EQ(json.number("/phase/0"), 0);
  EXPECT_EQ(json.number("/phase/1"), 0);
  EXPECT_TRUE(json.is_null("/log_abs_det"));
  EXPECT_FALSE(json.has("/warnings/0"));
  expect_matrix("d.txt", {{0}}, 0);
}

TEST_P(KnownAnswers, PivotGrowthGivesAGoodInverseOrNone) {
  const std::string file = case_path("pivot_growth.npy");
  expect_log(run_json({"det", file}), 1, 39.9833221993, 1e-9);
  const Outcome outcome = run({"inv", file, "-o", "x.npy"});
  if (outcome.exit_code == 0) {
    EXPECT_LT(run_json({"check", "inv", file, "x.npy", "--seed", "1"}).number("/residual"), 1e-10);
    return;
  }
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.errors, HasSubstr("failed its check"));
  EXPECT_EQ(files(), Words{});
}

TEST_P(KnownAnswers, Fidap007IsInvertedStably) {
  const std::string file = matrix_path("fidap007.mtx.gz");
  EXPECT_TRUE(run_json({"inv", file, "-o", "x.npy"}).flag("/check/passed"));
  EXPECT_TRUE(run_json({"check", "inv", file, "x.npy", "--seed", "1"}).flag("/check/passed"));
}

TEST_P(KnownAnswers, Young1cHasAComplexPhase) {
  expect_log(run_json({"det", matrix_path("young1c.mtx")}), -0.12430391769 + 0.992244191743i,
             4062.629753625, 1e-7);
}

TEST_F(KnownFiles, EveryStorageOrderGivesTheSameInverse) {
  for (const std::string name :
       {"order_c.npy", "order_fortran.npy", "big_endian.npy", "order_array.mtx"}) {
    expect_inverse(name, {{1, -2, 2.5}, {0, 1, -2}, {0, 0, 0.5}});
    expect_det(name, 2);
  }
}

TEST_F(KnownFiles, MatrixMarketOddities) {
  expect_det("d_exponent.mtx", 1);
  expect_det("duplicates.mtx", 20);
  expect_det("skew_array.mtx", 81);
  expect_det("loose_header.mtx", 5);
}

TEST_F(KnownFiles, BadFilesAreRefusedByName) {
  const std::vector<Words> refusals = {
      {"nan_entry.mtx", "finite"}, {"truncated.mtx", "4 entries"}, {"not_square.mtx", "2 by 3"}};
  for (const Words& causes : refusals) {
    expect_error({"inv", case_path(causes.front()), "-o", "x.npy"}, 2, causes);
    expect_error({"det", case_path(causes.front()), "-o", "x.npy"}, 2, causes);
  }
}

TEST_F(KnownFiles, DeterminantOfASingularMatrixIsZeroOrComesWithAWarning) {
  const ParsedJson json = run_json({"det", case_path("singular_no_zero_pivot.mtx")});
  EXPECT_NE(json.is_null("/log_abs_det"), json.has("/warnings/0"));
}

TEST_F(KnownFiles, DeterminantsOutOfRangeArePrintedAsPowersOfTen) {
  EXPECT_EQ(run({"det", case_path("det_underflow.mtx"), "--quiet"}).output, "4e-450\n");
  EXPECT_THAT(run({"det", matrix_path("orsirr_1.mtx"), "--quiet"}).output,
              testing::MatchesRegex("1\\.1223[0-9]*e\\+3973\n"));
}

}  // namespace
}  // namespace pivotry::test
