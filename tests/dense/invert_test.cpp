#include "dense/fixture.hpp"

namespace pivotry::test {
namespace {

class Invert : public OnTarget {
 protected:
  template <class T>
  static void expect_inverted(const Matrix<T>& a) {
    SCOPED_TRACE(testing::Message() << "n = " << a.rows);
    Matrix<T> x = a;
    expect_ok(invert(context(), x.view()));
    EXPECT_LT(left_residual_ratio(a, x), 30);
  }

  static Status status_of(Matrix<double> a, const DenseOptions& options = {}) {
    return invert(context(), a.view(), options).status;
  }
};

TEST_P(Invert, AgreesWithLapackInEveryTypeAndLayout) {
  for_each_scalar([]<class T>() {
    for (const Layout layout : kLayouts) {
      for (const Index n : {1, 2, 3, 100}) {
        const Matrix<T> a = random_matrix<T>(n, n, layout, n);
        Matrix<T> x = a;
        const DenseResult result = invert(context(), x.view());
        expect_ok(result);
        const double condition = lapack_condition(a);
        EXPECT_LT(left_residual_ratio(a, x), 30);
        EXPECT_LT(distance(x, lapack_inverse(a)), 30 * kRoundoff<T> * condition);
        if (n == 100) {
          EXPECT_NEAR(result.rcond * condition, 1, 0.01);  // Its rows and columns are all alike.
        }
      }
    }
  });
}

TEST_P(Invert, SizesAroundEveryBlockEdge) {
  for_each_scalar([]<class T>() {
    for (const Index edge : {8, 16, 32, 64, 128, 256, 512}) {
      for (const Index n : {edge - 1, edge, edge + 1}) expect_inverted(regular_matrix<T>(n));
    }
  });
}

TEST_P(Invert, SizesPastTheThreadsOfABlock) {
  for (const Index n : {1022, 1023, 1024, 1025, 2000}) expect_inverted(regular_matrix<double>(n));
  expect_inverted(regular_matrix<float>(1025, Layout::column_major));
}

TEST_P(Invert, EmptyMatrix) {
  const DenseResult result = invert(context(), MatrixView<double>(nullptr, 0, 0));
  expect_ok(result);
  EXPECT_EQ(result.rcond, 1);
}

TEST_P(Invert, BitsDependOnNeitherRunNorLayoutNorCheck) {
  const Matrix<double> a = regular_matrix<double>(300);
  Matrix<double> first = a;
  Matrix<double> second = copy_as<double>(a, Layout::column_major);
  expect_ok(invert(context(), first.view()));
  const DenseResult unchecked = invert(context(), second.view(), {.check = false});
  EXPECT_EQ(unchecked.status, Status::ok);
  EXPECT_FALSE(unchecked.check.passed);
  EXPECT_EQ(first.entries, copy_as<double>(second, Layout::row_major).entries);
}

TEST_P(Invert, ScalingRowsByPowersOfTwoChangesNoDigit) {
  const auto exponent = [](Index row) { return static_cast<int>(100 * noise(3, row, 0)); };
  Matrix<double> plain = regular_matrix<double>(70);
  Matrix<double> scaled = generate<double>(70, 70, Layout::row_major, [&](Index i, Index j) {
    return std::ldexp(plain.view()(i, j), exponent(i));
  });
  const DenseResult expected = invert(context(), plain.view());
  const DenseResult actual = invert(context(), scaled.view());
  expect_ok(actual);
  EXPECT_EQ(actual.rcond, expected.rcond);
  const auto unscaled = generate<double>(70, 70, Layout::row_major, [&](Index i, Index j) {
    return std::ldexp(scaled.view()(i, j), exponent(j));
  });
  EXPECT_EQ(unscaled.entries, plain.entries);
}

TEST_P(Invert, ColumnsOfVeryDifferentSizes) {
  const double tiny = 0x1p-1000;
  Matrix<double> a = from_rows({{0x1p20, tiny}, {0x1p21, 3 * tiny}});
  expect_ok(invert(context(), a.view()));
  expect_entries_near(a, from_rows({{3 * 0x1p-20, -0x1p-20}, {-2 / tiny, 1 / tiny}}));
}

TEST_P(Invert, SingularMatricesAreReported) {
  for_each_scalar([]<class T>() {
    const Index n = 150;
    const ShuffledDominant<T> regular(n);
    const auto status = [n](auto entry) {
      Matrix<T> a = generate<T>(n, n, Layout::row_major, entry);
      const DenseResult result = invert(context(), a.view());
      EXPECT_LT(result.rcond, kRoundoff<T>);
      return result.status;
    };
    EXPECT_EQ(status([](Index, Index) { return T(0); }), Status::singular);
    EXPECT_EQ(status([](Index, Index) { return T(3); }), Status::singular);
    EXPECT_EQ(status([&](Index i, Index j) { return i == 77 ? T(0) : regular(i, j); }),
              Status::singular);
    EXPECT_EQ(status([&](Index i, Index j) { return j == 77 ? T(0) : regular(i, j); }),
              Status::singular);
    EXPECT_EQ(status([](Index i, Index j) { return random_entry<T>(1, i == 140 ? 3 : i, j); }),
              Status::singular);
  });
}

// The inverse has entries of 2ⁿ, but other units make the matrix well conditioned.
TEST_P(Invert, ATriangularMatrixIsRegularUntilItsInverseOverflows) {
  const auto triangle = [](Index n) {
    return generate<float>(n, n, Layout::row_major,
                           [](Index i, Index j) { return i == j ? 1.F : (i < j ? -1.F : 0.F); });
  };
  Matrix<float> x = triangle(80);
  expect_ok(invert(context(), x.view()));
  EXPECT_FLOAT_EQ(x.view()(0, 79), 0x1p78F);
  EXPECT_EQ(x.view()(79, 0), 0);
  x = triangle(200);
  EXPECT_EQ(invert(context(), x.view()).status, Status::out_of_range);
}

TEST_P(Invert, PivotGrowthCostsNoAccuracy) {
  for (const Index n : {70, 200, 600}) expect_inverted(growth_matrix(n));
}

TEST_P(Invert, WithoutRoomForACopyPivotsDoNotGrow) {
  const Index n = 1100;
  const Matrix<double> a = growth_matrix(n);
  const std::size_t staged = context().device().is_cuda() ? n * n * sizeof(double) : 0;
  Context small = make_context(GetParam(), {.memory_limit = staged + n * n * sizeof(double) / 2});
  for (const Layout layout : kLayouts) {
    Matrix<double> x = copy_as<double>(a, layout);
    expect_ok(invert(small, x.view()));
    EXPECT_LT(left_residual_ratio(a, x), 30);
  }
}

// Row exchanges cost this triangle most of its digits, and the second try has no room.
TEST_P(Invert, AnInverseInDoubtIsNotOk) {
  const Index n = 1100;
  const auto a = generate<double>(n, n, Layout::row_major, [](Index i, Index j) {
    if (i >= 38) return i == j ? 1.0 : 0.0;
    return (i == j ? 1 : i > j ? -0.9 : 0) * (1 - 0.9 * static_cast<double>(i) / 37);
  });
  const std::size_t matrices = context().device().is_cuda() ? 3 : 1;
  Context small = make_context(GetParam(), {.memory_limit = matrices * n * n * sizeof(double)});
  Matrix<double> x = a;
  EXPECT_EQ(invert(small, a.view(), x.view()).status, Status::check_failed);
  expect_ok(invert(context(), a.view(), x.view()));
}

// Several singular values are small, which makes one residual far larger than the other.
TEST_P(Invert, KeepsTheResidualOfEitherSide) {
  const Index n = 200;
  const auto a = generate<double>(n, n, Layout::row_major, [](Index i, Index j) {
    const double distance = static_cast<double>(i - j) / 20;
    return std::exp(-distance * distance / 2) + (i == j ? 1e-10 : 0);
  });
  for (const auto structure : {MatrixStructure::unknown, MatrixStructure::general}) {
    for (const bool check : {true, false}) {
      Matrix<double> x = a;
      DenseOptions options{.check = check, .structure = structure};
      EXPECT_EQ(invert(context(), a.view(), x.view(), options).status, Status::ok);
      EXPECT_LT(left_residual_ratio(a, x), 1);
      options.side = InverseSide::right;
      EXPECT_EQ(invert(context(), a.view(), x.view(), options).status, Status::ok);
      x.layout = Layout::column_major;  // A is symmetric.
      EXPECT_LT(left_residual_ratio(a, x), 1);
    }
  }
}

TEST_P(Invert, AnInverseThatOverflowsIsReported) {
  const Matrix<double> a = from_rows({{2e-310, 1}, {1e-310, 3}});
  EXPECT_EQ(status_of(a), Status::out_of_range);
  EXPECT_EQ(status_of(a, {.check = false}), Status::out_of_range);
}

PIVOTRY_TEST_ON_EVERY_TARGET(Invert);

}  // namespace
}  // namespace pivotry::test
