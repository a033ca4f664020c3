// Public matrices, and small ones that trip other libraries, against their stated answers.
#include <fstream>
#include <sstream>

#include "dense/fixture.hpp"
#include "dense/hermitian.hpp"

namespace pivotry::test {
namespace {

using Complex = std::complex<double>;

// A row of expected.csv.
struct Expected {
  Complex phase;
  double log_abs = 0;
  double tolerance = 0;
  double equilibrated_condition = 0;
  bool singular = false;
};

Expected expected_for(const std::string& file) {
  std::ifstream table(data_path("matrices/expected.csv"));
  std::string line;
  while (std::getline(table, line) && !line.starts_with(file + ",")) {
  }
  std::vector<std::string> fields;
  std::istringstream row(line);
  for (std::string field; std::getline(row, field, ',');) fields.push_back(field);
  const auto number = [&](int column) { return std::strtod(fields.at(column).c_str(), nullptr); };
  return {{number(6), number(7)}, number(8), number(9), number(11), fields.at(12) == "yes"};
}

class RealData : public OnTarget {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA("matrices");
    OnTarget::SetUp();
  }

  template <class T = double>
  static Matrix<T> read(const std::string& file) {
    return std::get<Matrix<T>>(io::read_matrix(data_path("matrices/" + file)));
  }

  template <class T = double>
  static void expect_stated_answers(const std::string& file) {
    SCOPED_TRACE(file);
    const Expected expected = expected_for(file);
    const Matrix<T> a = read<T>(file);
    const Determinant<T> determinant = slogdet(context(), a.view());
    Matrix<T> x = a;
    const DenseResult inverted = invert(context(), x.view());
    if (expected.singular) {
      EXPECT_EQ(determinant.status, Status::singular);
      EXPECT_EQ(inverted.status, Status::singular);
      return;
    }
    expect_ok(determinant);
    EXPECT_NEAR(determinant.log_abs, expected.log_abs, expected.tolerance);
    EXPECT_LT(std::abs(Complex(determinant.phase) - expected.phase), 1e-9);
    expect_ok(inverted);
    EXPECT_LT(left_residual_ratio(a, x), 30);
    // The table's scaling is not by powers of two, and Cholesky's symmetric one can be better.
    const double gain = std::log2(inverted.rcond * expected.equilibrated_condition);
    EXPECT_GT(gain, -2);
    EXPECT_LT(gain, dense::is_hermitian(core::operand_of<const T>(a.view()).stored) ? 4 : 2);
    EXPECT_NEAR(std::log2(determinant.rcond / inverted.rcond), 1, 1.01);

    const Matrix<T> b = random_matrix<T>(a.rows, 3);
    x = b;
    expect_ok(solve(context(), a.view(), x.view()));
    EXPECT_LT(solve_residual_ratio(a, x, b), 30);
  }

  template <class T = double>
  static void expect_case(const std::string& file, T determinant, const Matrix<T>& inverse) {
    SCOPED_TRACE(file);
    Matrix<T> a = read<T>("cases/" + file);
    const Determinant<T> result = det(context(), a.view());
    expect_ok(result);
    EXPECT_LE(std::abs(result.value - determinant), 1e-14 * std::abs(determinant));
    expect_ok(invert(context(), a.view()));
    expect_entries_near(a, inverse);
  }
};

TEST_P(RealData, SmallerMatrices) {
  for (const char* file : {"hilbert10.mtx", "plskz362.mtx", "west0479.mtx", "orsirr_1.mtx"}) {
    expect_stated_answers(file);
  }
}

TEST_P(RealData, ComplexMatrices) {
  expect_stated_answers<Complex>("young1c.mtx");
  expect_stated_answers<Complex>("mhd1280b.mtx.gz");
}

TEST_P(RealData, TheMatrixThatExposesUnstableBlockUpdates) {
  expect_stated_answers("fidap007.mtx.gz");
}

TEST_P(RealData, AnInverseThatIsGoodOnTheRightPassesTheCheck) {
  const Matrix<double> a = read("fidap007.mtx.gz");
  auto x = generate<double>(a.rows, a.rows, Layout::row_major,
                            [](Index i, Index j) { return i == j ? 1 : 0; });
  expect_ok(solve(context(), a.view(), x.view()));
  ASSERT_GT(left_residual_ratio(a, x), 30);
  expect_ok(check_inverse(context(), a.view(), x.view()));
}

TEST_P(RealData, LargerMatrices) {
  expect_stated_answers("bcsstk13.mtx.gz");
  expect_stated_answers("rdb3200l.mtx.gz");
}

TEST_P(RealData, SingularMatrices) {
  expect_stated_answers("gent113.mtx");
  expect_stated_answers("bcspwr10.mtx.gz");
  for (const char* file : {"cases/singular_no_zero_pivot.mtx", "cases/singular_zero_column.mtx"}) {
    Matrix<double> a = read(file);
    EXPECT_EQ(slogdet(context(), a.view()).status, Status::singular) << file;
    EXPECT_EQ(invert(context(), a.view()).status, Status::singular) << file;
  }
  EXPECT_EQ(slogdet(context(), read("cases/singular_zero_column.mtx").view()).phase, 0);
}

TEST_P(RealData, CasesWithKnownInverses) {
  expect_case(
      "needs_pivot.mtx", -64.0,
      from_rows({{0., 0., 0., 0.125}, {0., 0., 1., 0.}, {0.5, 0., 0., 0.}, {0., 0.25, 0., 0.}}));
  expect_case("det_partial_overflow.mtx", -6.0,
              from_rows({{1e-200, 0., 0., 0.},
                         {0., -5e-201, 0., 0.},
                         {0., 0., 1e200, 0.},
                         {0., 0., 0., 1e200 / 3}}));
  expect_case("complex_huge.mtx", Complex(-8, 6),
              from_rows<Complex>({{Complex(1.2e-201, -1.6e-201), 0}, {0, Complex(0, -5e199)}}));
  const double t = 0x1p70;
  const double third = 1.0 / 3;
  expect_case("row_scaled.mtx", 3 * t,
              from_rows({{-5 * third / t, 2 * third, third},
                         {third / t, -third, third},
                         {2 * third / t, third, -third}}));
  for (const char* file :
       {"order_c.npy", "order_fortran.npy", "big_endian.npy", "order_array.mtx"}) {
    expect_case(file, 2.0, from_rows({{1., -2., 2.5}, {0., 1., -2.}, {0., 0., 0.5}}));
  }
  expect_case("d_exponent.mtx", 1.0, from_rows({{0.004, -0.5}, {0., 250.}}));
  expect_case("duplicates.mtx", 20.0, from_rows({{0.25, 0.}, {-0.05, 0.2}}));
  expect_case("loose_header.mtx", 5.0, from_rows({{0.6, -0.2}, {-0.2, 0.4}}));
}

TEST_P(RealData, CasesWithKnownDeterminants) {
  const auto log_abs = [](const std::string& file) {
    const Determinant<double> result = slogdet(context(), read("cases/" + file).view());
    expect_ok(result);
    EXPECT_EQ(result.phase, 1) << file;
    return result.log_abs;
  };
  EXPECT_NEAR(log_abs("det_underflow.mtx"), -1034.7769974862, 1e-9);
  EXPECT_NEAR(log_abs("subnormal_pivot.mtx"), -713.02530524487, 1e-9);
  EXPECT_NEAR(log_abs("pivot_growth.npy"), 39.9833221993, 1e-9);
  EXPECT_NEAR(log_abs("skew_array.mtx"), std::log(81), 1e-14);
  EXPECT_EQ(log_abs("empty.npy"), 0);
  EXPECT_NEAR(det(context(), read<float>("cases/near_rank_one_f32.npy").view()).value, 2130176,
              21301);
}

TEST_P(RealData, CasesAtTheEdgeOfTheRange) {
  Matrix<double> a = read("cases/det_underflow.mtx");
  expect_ok(invert(context(), a.view()));
  const double unit = 2.5e149;
  expect_entries_near(a, from_rows({{3 * unit, -2 * unit, unit},
                                    {-2 * unit, 4 * unit, -2 * unit},
                                    {unit, -2 * unit, 3 * unit}}));
  EXPECT_EQ(invert(context(), read("cases/subnormal_pivot.mtx").view()).status,
            Status::out_of_range);
  const Matrix<double> growing = read("cases/pivot_growth.npy");
  Matrix<double> inverse = growing;
  expect_ok(invert(context(), inverse.view()));
  EXPECT_LT(left_residual_ratio(growing, inverse), 30);
}

PIVOTRY_TEST_ON_EVERY_TARGET(RealData);

}  // namespace
}  // namespace pivotry::test
