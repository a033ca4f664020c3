// factor, solve, slogdet and det.
#include <numbers>

#include "core/staging.hpp"
#include "dense/careful.hpp"
#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

class Lu : public OnTarget {};

TEST_P(Lu, SolveIsBackwardStableInEveryTypeAndLayout) {
  for_each_scalar([]<class T>() {
    for (const auto& [n, count] :
         {std::pair{1, 1}, {2, 5}, {33, 1}, {129, 2}, {257, 40}, {60, 300}}) {
      for (const Layout a_layout : kLayouts) {
        for (const Layout b_layout : kLayouts) {
          const Matrix<T> a = regular_matrix<T>(n, a_layout);
          const Matrix<T> b = random_matrix<T>(n, count, b_layout, 5);
          Matrix<T> x = b;
          expect_ok(solve(context(), a.view(), x.view()));
          EXPECT_LT(solve_residual_ratio(a, x, b), 30) << n << " by " << count;
        }
      }
    }
  });
}

// Multiplying by the inverse would leave a residual about a million times larger.
TEST_P(Lu, SolveIsBackwardStableWhenIllConditioned) {
  const auto a = generate<double>(10, 10, Layout::row_major, [](Index i, Index j) {
    return 1 / static_cast<double>(i + j + 1);
  });
  const auto b = generate<double>(10, 1, Layout::row_major, [&](Index i, Index) {
    return std::accumulate(&a.view()(i, 0), &a.view()(i, 0) + 10, 0.0);
  });
  Matrix<double> x = b;
  expect_ok(solve(context(), a.view(), x.view()));
  EXPECT_LT(solve_residual_ratio(a, x, b), 30);
}

TEST_P(Lu, FactorsOutliveTheirMatrixAndContext) {
  const Matrix<double> a = regular_matrix<double>(200);
  const LuFactors<double> factors = [&] {
    Context brief = make_context(GetParam());
    return factor(brief, Matrix<double>(a).view());
  }();
  EXPECT_EQ(factors.order(), 200);
  expect_ok(factors.result());
  for (const int seed : {1, 2}) {
    const Matrix<double> b = random_matrix<double>(200, seed, Layout::column_major, seed);
    Matrix<double> x = b;
    expect_ok(solve(context(), factors, x.view()));
    EXPECT_LT(solve_residual_ratio(a, x, b), 30);
  }
}

TEST_P(Lu, RightHandSidesOfAnySizeKeepTheirDigits) {
  const Matrix<double> a = from_rows({{0x1p-500, 0x1p-500}, {1, 3}});
  Matrix<double> x = from_rows({{0x1p500, 0x1p-1000, 0.0}, {0x1p1000, 0x1p-500, 0.0}});
  expect_ok(solve(context(), a.view(), x.view()));
  expect_entries_near(x, from_rows({{0x1p1000, 0x1p-500, 0.0}, {0.0, 0.0, 0.0}}));
}

TEST_P(Lu, SmallComponentsSurviveBesideLargeOnes) {
  Matrix<float> x = from_rows<float>({{1e25F}, {1e-25F}});
  expect_ok(solve(context(), from_rows<float>({{1, 0}, {0, 1}}).view(), x.view()));
  EXPECT_EQ(x.entries, (std::vector{1e25F, 1e-25F}));
}

TEST_P(Lu, ASolutionOutOfRangeIsReported) {
  for (const bool check : {true, false}) {
    for (const double size : {1e280, 1e-280}) {
      Matrix<double> x = from_rows({{size}});
      EXPECT_EQ(solve(context(), from_rows({{1 / size}}).view(), x.view(), {.check = check}).status,
                Status::out_of_range);
    }
  }
}

TEST_P(Lu, AnEntryLostInScalingDoesNotMakeTheDeterminantZero) {
  const Matrix<double> a = from_rows({{1e-100, 1e250, 0}, {0, 1e-100, 1e250}, {0, 0, 1e200}});
  EXPECT_NEAR(det(context(), a.view()).value, 1, 1e-14);
  EXPECT_EQ(det(context(), from_rows({{1e100, 0}, {1e200, 0}}).view()).phase, 0);
}

// More right-hand sides than the GPU has warps for, and more rows than one substitution takes.
TEST_P(Lu, VeryManyRightHandSides) {
  for_each_scalar([]<class T>() {
    const Matrix<T> a = regular_matrix<T>(150);
    const Matrix<T> b = random_matrix<T>(150, 1301);
    Matrix<T> x = b;
    expect_ok(solve(context(), a.view(), x.view()));
    EXPECT_LT(solve_residual_ratio(a, x, b), 30);
  });
}

TEST_P(Lu, NothingToSolve) {
  const MatrixView<const double> empty(nullptr, 0, 0);
  expect_ok(solve(context(), empty, MatrixView<double>(nullptr, 0, 3)));
  expect_ok(solve(context(), regular_matrix<double>(4).view(), MatrixView<double>(nullptr, 4, 0)));
  const Determinant<double> result = det(context(), empty);
  expect_ok(result);
  EXPECT_EQ(result.value, 1);
}

TEST_P(Lu, TheConditionEstimateIsClose) {
  for_each_scalar([]<class T>() {
    for (const Index n : {40, 70, 100}) {
      const Matrix<T> a = regular_matrix<T>(n);
      const double ratio = factor(context(), a.view()).result().rcond * lapack_condition(a);
      EXPECT_GT(ratio, 0.99);
      EXPECT_LT(ratio, 3);
    }
  });
}

TEST_P(Lu, SingularMatricesAreReported) {
  const auto repeated_row = generate<double>(
      150, 150, Layout::row_major, [](Index i, Index j) { return noise(1, i == 140 ? 3 : i, j); });
  for (const Matrix<double>& a : {repeated_row, from_rows({{1, 2}, {2, 4}}), from_rows({{0}})}) {
    Matrix<double> x = random_matrix<double>(a.rows, 1);
    EXPECT_EQ(solve(context(), a.view(), x.view()).status, Status::singular);
    EXPECT_EQ(det(context(), a.view()).status, Status::singular);
  }
  const Determinant<double> zero = slogdet(context(), from_rows({{1, 2}, {2, 4}}).view());
  EXPECT_TRUE(zero.check.passed);
  EXPECT_EQ(zero.phase, 0);
  EXPECT_EQ(zero.value, 0);
  EXPECT_EQ(zero.log_abs, -std::numeric_limits<double>::infinity());
}

TEST_P(Lu, DeterminantsAgreeWithLapack) {
  for_each_scalar([]<class T>() {
    for (const Index n : {1, 2, 5, 31, 130, 513}) {
      const Matrix<T> a =
          regular_matrix<T>(n, n % 2 == 0 ? Layout::row_major : Layout::column_major);
      const Determinant<T> actual = slogdet(context(), a.view());
      expect_ok(actual);
      const std::complex<double> expected = lapack_log_determinant(a);
      const double tolerance = 1e-10 + 100 * static_cast<double>(n) * kRoundoff<T>;
      EXPECT_NEAR(actual.log_abs, expected.real(), tolerance);
      EXPECT_LT(std::abs(std::complex<double>(actual.phase) - std::polar(1.0, expected.imag())),
                tolerance);
    }
  });
}

TEST_P(Lu, DetSaysWhenItsValueDoesNotFit) {
  EXPECT_EQ(det(context(), from_rows({{0, 2}, {4, 1}}).view()).value, -8);
  for (const float entry : {1e30F, 1e-30F}) {
    const Matrix<float> a = from_rows<float>({{entry, 0}, {0, -entry}});
    EXPECT_EQ(det(context(), a.view()).status, Status::out_of_range);
    const Determinant<float> logarithmic = slogdet(context(), a.view());
    expect_ok(logarithmic);
    EXPECT_EQ(logarithmic.phase, -1);
    EXPECT_NEAR(logarithmic.log_abs, 2 * std::log(double{entry}), 1e-12);
  }
}

TEST_P(Lu, PivotGrowthCostsNoAccuracy) {
  for (const Index n : {70, 600}) {
    const Matrix<double> a = growth_matrix(n);
    const Matrix<double> b = random_matrix<double>(n, 5);
    Matrix<double> x = b;
    expect_ok(solve(context(), factor(context(), a.view()), x.view()));
    EXPECT_LT(solve_residual_ratio(a, x, b), 30);

    const Determinant<double> result = slogdet(context(), a.view());
    expect_ok(result);
    Matrix<double> transposed = a;
    transposed.layout = Layout::column_major;
    EXPECT_NEAR(result.log_abs, lapack_log_determinant(transposed).real(), 1e-9);
  }
}

// The inverse of such a matrix has true zeros, and entries of every size down to underflow.
TEST_P(Lu, EveryRowOfEveryColumnHolds) {
  for_each_scalar([]<class T>() {
    for (const Index count : {1, 3, 40}) {
      const Index n = 90;
      const auto a = generate<T>(n, n, Layout::column_major, [](Index i, Index j) {
        const auto unit = static_cast<RealOf<T>>(std::exp2(std::round(6 * noise(4, 0, j))));
        if (j == (7 * i) % n) return T(3 * unit);
        return noise(2, i, j) > 0.96 ? unit * random_entry<T>(3, i, j) : T(0);
      });
      const auto b = generate<T>(n, count, Layout::column_major,
                                 [](Index i, Index j) { return T(i == j ? 1 : 0); });
      Matrix<T> x = b;
      expect_ok(solve(context(), a.view(), x.view()));
      EXPECT_LT(componentwise_error(a, x, b), 30 * n * kRoundoff<T>) << count;
    }
  });
}

// A = [2²⁰ t; 0 1] ⊕ I. Scaling its first row rounds t, which decides x₀ = −t·b₁ / 2²⁰.
TEST_P(Lu, AnEntryThatScalingRoundsStillCounts) {
  for_each_scalar([]<class T>() {
    using Real = core::Real<T>;
    const Real t = Real(1.2345) * std::numeric_limits<Real>::min();
    for (const Layout layout : kLayouts) {
      for (const auto& [n, count] : {std::pair{2, 1}, {70, 1}, {70, 9}}) {
        auto a = generate<T>(n, n, layout, [](Index i, Index j) { return T(i == j ? 1 : 0); });
        a.view()(0, 0) = T(0x1p20F);
        a.view()(0, 1) = T(t);
        auto x =
            generate<T>(n, count, layout, [](Index i, Index) { return T(i == 1 ? 0x1p30F : 0); });
        expect_ok(solve(context(), a.view(), x.view()));
        EXPECT_LT(std::abs(x.view()(0, count - 1) / (t * 0x1p10F) + T(1)), 8 * kRoundoff<T>) << n;
      }
    }
  });
}

// Their inverses overflow.
TEST_P(Lu, TriangularMatricesAreRegularInUnitsThatSuitThem) {
  for (const Layout layout : kLayouts) {
    auto a = generate<double>(300, 300, Layout::row_major, [](Index i, Index j) {
      return i == j ? 1.0 : (i < j ? -0.99 : 0.0);
    });
    a.layout = layout;
    const Determinant<float> found = det(context(), copy_as<float>(a, layout).view());
    expect_ok(found);
    EXPECT_NEAR(found.value, 1, 1e-3);
  }
}

TEST_P(Lu, TheLastResortGivesTheDeterminant) {
  for_each_scalar([]<class T>() {
    const Matrix<T> a = regular_matrix<T>(200, Layout::column_major);
    const auto found = dense::run_job<T>(context(), {}, [&](dense::Steps<T>& steps) {
      const core::Staged<const T> staged(steps.backend(), a.view());
      return dense::find_determinant_carefully(steps.backend(), staged.operand(), {});
    });
    expect_ok(found.result);
    const std::complex<double> logarithm = std::log(std::complex<double>(found.mantissa)) +
                                           static_cast<double>(found.exponent) * std::numbers::ln2;
    EXPECT_LT(std::abs(std::exp(logarithm - lapack_log_determinant(a)) - 1.0), 1e5 * kRoundoff<T>);
  });
}

PIVOTRY_TEST_ON_EVERY_TARGET(Lu);

}  // namespace
}  // namespace pivotry::test
