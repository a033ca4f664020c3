// The shared test matrices as items of batches, against the answers that their README states. Each
// stands between two regular neighbours, which it must not harm.
#include "cli/batches.hpp"

namespace pivotry::test {
namespace {

using namespace std::complex_literals;
using Complex = std::complex<double>;

class KnownBatches : public CommandOnTarget {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA("matrices/cases");
    CommandOnTarget::SetUp();
  }

  // Writes a.npy, and identities as b.npy, so that solve gives the inverses too.
  void stack(const Rows& item, io::Dtype dtype) {
    n_ = std::ssize(item);
    write_batch(path("a.npy"), between(item, 2), dtype);
    write_batch(path("b.npy"), Items(3, scaled_identity(n_, 1)), dtype);
  }

  void stack(const std::string& name) {
    const io::AnyMatrix stored = io::read_matrix(case_path(name));
    const auto matrix = std::get<io::Matrix<Complex>>(io::convert(stored, io::Dtype::c128));
    Rows item = scaled_identity(matrix.rows, 0);
    for (std::size_t at = 0; at < matrix.entries.size(); ++at) {
      const auto [row, column] = matrix.position_of(at);
      item[row][column] = matrix.entries[at];
    }
    stack(item, static_cast<io::Dtype>(stored.index()));
  }

  [[nodiscard]] Items between(const Rows& item, double diagonal) const {
    return {scaled_identity(n_, diagonal), item, scaled_identity(n_, -diagonal)};
  }

  void expect_inverse(const Rows& inverse, double tolerance = 1e-14) const {
    for (const Words& call : inverse_calls()) {
      EXPECT_TRUE(run_json(call).flag("/check/passed"));
      expect_batch(path("x.npy"), between(inverse, 0.5), tolerance);
    }
  }

  void expect_no_inverse(const std::string& kind, int exit_code) const {
    for (const Words& call : inverse_calls()) {
      expect_flagged(run_json(call, exit_code, exit_code == 1 ? kind : "error"), {{kind, {1}}});
      expect_batch(path("x.npy"), between(all_nan(n_, n_), 0.5));
    }
  }

  void expect_det(Complex det, double tolerance = 1e-14) const {
    EXPECT_EQ(run({"det", "a.npy", "-o", "d.npy"}).exit_code, 0);
    expect_written_det(det, tolerance);
    expect_log(det / std::abs(det), std::log(std::abs(det)), std::max(tolerance, 1e-12));
  }

  void expect_written_det(Complex det, double tolerance = 1e-14) const {
    expect_values(path("d.npy"), {std::pow(2, n_), det, std::pow(-2, n_)}, tolerance);
  }

  void expect_log(Complex phase, double log_abs, double tolerance) const {
    const ParsedJson json = run_json({"det", "a.npy"});
    expect_flagged(json, {});
    EXPECT_TRUE(json.flag("/check/passed"));
    EXPECT_NEAR(json.number("/phase/1/0"), phase.real(), tolerance);
    EXPECT_NEAR(json.number("/phase/1/1"), phase.imag(), tolerance);
    EXPECT_NEAR(json.number("/log_abs_det/1"), log_abs, tolerance);
  }

  void expect_no_written_det(const std::string& kind, int exit_code) const {
    expect_flagged(run_json({"det", "a.npy", "-o", "d.npy"}, exit_code, "error"), {{kind, {1}}});
    expect_written_det(kNan);
  }

  static std::vector<Words> inverse_calls() {
    return {{"inv", "a.npy", "-o", "x.npy"}, {"solve", "a.npy", "b.npy", "-o", "x.npy"}};
  }

 private:
  Index n_ = 0;
};

PIVOTRY_TEST_ON(KnownBatches, Target::cpu, Target::cuda);

TEST_P(KnownBatches, OneSingularItem) {
  const std::string file = case_path("batch_one_singular.npy");
  expect_flagged(run_json({"inv", file, "-o", "x.npy"}, 1, "singular"), {{"singular", {1}}});
  expect_batch(path("x.npy"), {{{1, -1}, {-1, 2}}, all_nan(2, 2), {{0, 0.5}, {1, 0}}});
  expect_flagged(run_json({"det", file, "-o", "d.npy"}), {{"singular", {1}}});
  expect_values(path("d.npy"), {1, 0, -2});
}

TEST_P(KnownBatches, SingularWithOrWithoutAZeroPivot) {
  for (const std::string name : {"singular_no_zero_pivot.mtx", "singular_zero_column.mtx"}) {
    SCOPED_TRACE(name);
    stack(name);
    expect_no_inverse("singular", 1);
    const ParsedJson json = run_json({"det", "a.npy", "-o", "d.npy"});
    expect_flagged(json, {{"singular", {1}}});
    expect_written_det(0, json.has("/warnings/0") ? 1e-9 : 0);
    EXPECT_NE(json.is_null("/log_abs_det/1"), json.has("/warnings/0"));
    EXPECT_TRUE(json.is_null("/log_abs_det/1") || name == "singular_no_zero_pivot.mtx");
  }
}

TEST_P(KnownBatches, NeedsPivot) {
  stack("needs_pivot.mtx");
  expect_inverse({{0, 0, 0, 0.125}, {0, 0, 1, 0}, {0.5, 0, 0, 0}, {0, 0.25, 0, 0}});
  expect_det(-64);
}

TEST_P(KnownBatches, PartialProductOverflows) {
  stack("det_partial_overflow.mtx");
  expect_inverse({{1e-200, 0, 0, 0}, {0, -5e-201, 0, 0}, {0, 0, 1e200, 0}, {0, 0, 0, 1e200 / 3}});
  expect_det(-6);
}

TEST_P(KnownBatches, DeterminantUnderflows) {
  constexpr double kUnit = 2.5e149;
  stack("det_underflow.mtx");
  expect_inverse({{3 * kUnit, -2 * kUnit, kUnit},
                  {-2 * kUnit, 4 * kUnit, -2 * kUnit},
                  {kUnit, -2 * kUnit, 3 * kUnit}});
  expect_log(1, -1034.7769974862, 1e-9);
  expect_no_written_det("out_of_range", 3);
}

// That of nan_entry.mtx, which no reader of single matrices takes.
TEST_P(KnownBatches, NanEntry) {
  stack({{4, 1, 0}, {kNan, 3, 1}, {0, 1, 2}}, io::Dtype::f64);
  expect_no_inverse("not_finite", 2);
  expect_no_written_det("not_finite", 2);
}

TEST_P(KnownBatches, SubnormalPivot) {
  stack("subnormal_pivot.mtx");
  expect_no_inverse("out_of_range", 3);
  expect_log(1, -713.02530524487, 1e-9);
  expect_no_written_det("out_of_range", 3);
}

TEST_P(KnownBatches, HugeComplexEntries) {
  stack("complex_huge.mtx");
  expect_inverse({{1.2e-201 - 1.6e-201i, 0}, {0, -5e199i}});
  expect_det(-8.0 + 6i);
}

TEST_P(KnownBatches, BadlyScaledRow) {
  constexpr double kT = 0x1p70;
  stack("row_scaled.mtx");
  expect_inverse({{-5 / (3 * kT), 2.0 / 3, 1.0 / 3},
                  {1 / (3 * kT), -1.0 / 3, 1.0 / 3},
                  {2 / (3 * kT), 1.0 / 3, -1.0 / 3}});
  expect_det(3 * kT - 2);
}

TEST_P(KnownBatches, NearlyRankOneInSinglePrecision) {
  stack("near_rank_one_f32.npy");
  expect_det(2130176, 0.01);
  EXPECT_THAT(read("d.npy"), testing::HasSubstr("'<f4'"));
  EXPECT_TRUE(run_json({"inv", "a.npy"}).flag("/check/passed"));
}

TEST_P(KnownBatches, PivotGrowthGivesAGoodInverseOrNone) {
  stack("pivot_growth.npy");
  expect_log(1, 39.9833221993, 1e-9);
  for (const Words& call : inverse_calls()) {
    const bool is_answered = run(call).exit_code == 0;
    const auto batch = std::get<io::Matrix<double>>(
        io::read_matrix(path("x.npy"), {.dtype = std::nullopt, .batches = io::Batches::required}));
    if (!is_answered) {
      expect_flagged(run_json(call, 3, "error"), {{"check_failed", {1}}});
      expect_batch(path("x.npy"), between(all_nan(batch.rows, batch.rows), 0.5));
      continue;
    }
    const double* const inverse = batch.stack()[1].data();
    write_array("one.npy", std::vector(inverse, inverse + batch.rows * batch.rows));
    EXPECT_EQ(run({"check", "inv", case_path("pivot_growth.npy"), "one.npy"}).exit_code, 0);
  }
}

TEST_P(KnownBatches, EveryStorageOrderGivesTheSameInverse) {
  for (const std::string name :
       {"order_c.npy", "order_fortran.npy", "big_endian.npy", "order_array.mtx"}) {
    SCOPED_TRACE(name);
    stack(name);
    expect_inverse({{1, -2, 2.5}, {0, 1, -2}, {0, 0, 0.5}});
    expect_det(2);
  }
}

TEST_P(KnownBatches, Empty) {
  stack("empty.npy");
  expect_inverse({});
  expect_det(1);
}

TEST_P(KnownBatches, MatrixMarketOddities) {
  stack("d_exponent.mtx");
  expect_inverse({{0.004, -0.5}, {0, 250}});
  expect_det(1);
  stack("duplicates.mtx");
  expect_inverse({{0.25, 0}, {-0.05, 0.2}});
  expect_det(20);
  stack("loose_header.mtx");
  expect_inverse({{0.6, -0.2}, {-0.2, 0.4}});
  expect_det(5);
  stack("skew_array.mtx");
  expect_inverse({{0, 7.0 / 9, -5.0 / 9, 4.0 / 9},
                  {-7.0 / 9, 0, 3.0 / 9, -2.0 / 9},
                  {5.0 / 9, -3.0 / 9, 0, 1.0 / 9},
                  {-4.0 / 9, 2.0 / 9, -1.0 / 9, 0}});
  expect_det(81);
}

}  // namespace
}  // namespace pivotry::test
