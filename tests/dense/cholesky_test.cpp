// Cholesky's method and the caller's own factors. tests/python holds them to SciPy too.
#include "core/vector_targets.hpp"

#include <hwy/targets.h>

#include "dense/factorization.hpp"
#include "dense/fixture.hpp"
#include "dense/hermitian.hpp"
#include "dense/job.hpp"
#include "dense/short_path.hpp"

namespace pivotry::test {
namespace {

constexpr auto kTriangles = {MatrixTriangle::upper, MatrixTriangle::lower};
constexpr auto kDefinite = MatrixStructure::positive_definite;

template <class T>
Matrix<T> adjoint(const Matrix<T>& a) {
  return generate<T>(a.columns, a.rows, a.layout,
                     [&](Index i, Index j) { return core::conjugate(a.view()(j, i)); });
}

template <class T>
Matrix<T> definite_matrix(Index n, Layout layout = Layout::row_major, std::uint64_t seed = 1) {
  const T diagonal = static_cast<RealOf<T>>(3 * std::sqrt(n) + 2);
  return generate<T>(n, n, layout, [&](Index i, Index j) {
    const T entry = random_entry<T>(seed, std::min(i, j), std::max(i, j));
    return i == j ? diagonal + std::real(entry) : i < j ? entry : core::conjugate(entry);
  });
}

template <class T>
Matrix<T> one_triangle(const Matrix<T>& a, MatrixTriangle triangle, T other) {
  return generate<T>(a.rows, a.rows, a.layout, [&](Index i, Index j) {
    return i == j || (i < j) == (triangle == MatrixTriangle::upper) ? a.view()(i, j) : other;
  });
}

template <class T>
BatchView<T> alone(Matrix<T>& a) {
  return {a.entries.data(), 1, a.rows, a.columns, a.layout};
}

template <class T>
void expect_factor_of(const Matrix<T>& a, const Matrix<T>& factor, MatrixTriangle triangle) {
  EXPECT_EQ(factor.entries, one_triangle(factor, triangle, T(0)).entries);
  const Matrix<T> l = triangle == MatrixTriangle::lower ? factor : adjoint(factor);
  EXPECT_LT(norm1(residual(a, l, adjoint(l))), 10 * kRoundoff<T> * norm1(a));
}

using Cholesky = OnTarget;
PIVOTRY_TEST_ON(Cholesky, Target::cpu, Target::cuda);

TEST_P(Cholesky, RaggedPanelsAndLeaves) {
  for_each_scalar([]<class T>() {
    for (const auto& [n, tuning] :
         {std::pair<Index, dense::Tuning>{9, {1, 1}}, {45, {7, 3}}, {210, {50, 13}}}) {
      const Matrix<T> a = definite_matrix<T>(n);
      // No second try follows these.
      const DenseResult factors = dense::run_job<T>(context(), tuning, [&](dense::Steps<T>& steps) {
        const dense::GivenMatrix<T> given(steps, a.view(), {});
        return dense::factor_hermitian(steps, given.operand(), {}).result;
      });
      expect_ok(factors);
      Matrix<T> x = a;
      static_cast<void>(dense::run_job<T>(context(), tuning, [&](dense::Steps<T>& steps) {
        return dense::invert<T>(steps, x.view(), x.view(),
                                {.check = false, .structure = kDefinite});
      }));
      EXPECT_LT(left_residual_ratio(a, x), 1);
      EXPECT_EQ(x.entries, adjoint(x).entries);
    }
  });
}

TEST_P(Cholesky, EitherTriangleInEitherLayoutMultipliesBackAndSolves) {
  for_each_scalar([]<class T>() {
    for (const Index n : {1, 6, 75}) {
      for (const Layout layout : kLayouts) {
        for (const MatrixTriangle triangle : kTriangles) {
          const Matrix<T> a = definite_matrix<T>(n, layout);
          Matrix<T> factor = one_triangle(a, triangle, T(NAN));
          const stack::Options options{.structure = kDefinite, .triangle = triangle};
          ASSERT_EQ(stack::cholesky<T>(context(), alone(factor), alone(factor), options).status,
                    Status::ok);
          expect_factor_of(a, factor, triangle);

          const Matrix<T> b = random_matrix<T>(n, 1 + n % 2, layout);
          Matrix<T> x = b;
          factor = one_triangle(factor, triangle, T(NAN));
          EXPECT_EQ(stack::solve_cholesky<T>(context(), alone(factor), alone(x), alone(x), options)
                        .status,
                    Status::ok);
          EXPECT_LT(solve_residual_ratio(a, x, b), 30);
        }
      }
    }
  });
}

TEST_P(Cholesky, LargeMatricesTakeSeveralPanels) {
  Context crowded(Device::cpu(), {.threads = 3});  // Fewer would take order 800 as one leaf.
  for (const auto& [in, n] : {std::pair{&context(), 600}, {&context(), 800}, {&crowded, 800}}) {
    const Matrix<double> a = definite_matrix<double>(n);
    Matrix<double> factor = a;
    ASSERT_EQ(stack::cholesky<double>(*in, alone(factor), alone(factor)).status, Status::ok);
    expect_factor_of(a, factor, MatrixTriangle::upper);
    const Determinant<double> found = slogdet(*in, a.view(), {.structure = kDefinite});
    expect_ok(found);
    EXPECT_NEAR(found.log_abs, lapack_log_determinant(a).real(), 1e-9);
  }
}

TEST_P(Cholesky, BothTrianglesCountUnlessTheCallerVouches) {
  const auto status_with = [](double asymmetry, double last, MatrixStructure structure) {
    Matrix<double> a = definite_matrix<double>(20);
    a.view()(9, 2) += asymmetry;
    a.view()(19, 19) *= last;
    return stack::cholesky<double>(context(), alone(a), alone(a), {.structure = structure}).status;
  };
  EXPECT_EQ(status_with(1e-15, 1, MatrixStructure::unknown), Status::ok);
  EXPECT_EQ(status_with(1e-9, 1, MatrixStructure::unknown), Status::not_hermitian);
  EXPECT_EQ(status_with(NAN, 1, MatrixStructure::unknown), Status::not_finite);
  EXPECT_EQ(status_with(1, 1, kDefinite), Status::ok);
  EXPECT_EQ(status_with(0, 1e-3, MatrixStructure::unknown), Status::not_positive_definite);
}

TEST_P(Cholesky, FactorsThatFailedLeaveTheRightHandSide) {
  const Matrix<double> a = from_rows({{1, 2}, {2, 1}});
  const LuFactors<double> factors = factor(context(), a.view(), {.structure = kDefinite});
  EXPECT_EQ(factors.result().status, Status::not_positive_definite);
  Matrix<double> b = from_rows({{3}, {4}});
  EXPECT_EQ(solve(context(), factors, b.view()).status, Status::not_positive_definite);
  EXPECT_EQ(b.entries, (std::vector<double>{3, 4}));
}

TEST_P(Cholesky, LuFactorsSolveWithTheMatrixAndItsAdjoint) {
  for_each_scalar([]<class T>() {
    for (const Layout layout : kLayouts) {
      const Matrix<T> a = regular_matrix<T>(40, layout);
      Matrix<T> factors = a;
      std::vector<int> pivots(40);
      ASSERT_EQ(stack::lu<T>(context(), alone(factors), alone(factors), pivots).status, Status::ok);
      for (const auto how : {stack::Transposition::none, stack::Transposition::adjoint}) {
        const Matrix<T> b = random_matrix<T>(40, 3);
        Matrix<T> x = b;
        EXPECT_EQ(stack::solve_lu<T>(context(), alone(factors), pivots, alone(x), alone(x),
                                     {.transposition = how})
                      .status,
                  Status::ok);
        EXPECT_LT(solve_residual_ratio(how == stack::Transposition::none ? a : adjoint(a), x, b),
                  30);
      }
    }
  });
}

// The short path takes each ordinary matrix of a stack, and gives it the bits of the full call.
template <class T>
void expect_short_path_like_the_full(Context& context, Index n, MatrixTriangle triangle) {
  constexpr Index kCount = 11;
  std::vector<T> a;
  for (Index item = 0; item < kCount; ++item) {
    Matrix<T> matrix = definite_matrix<T>(n, Layout::row_major, item);
    if (item == 2) matrix.view()(n - 1, n - 1) = -1;
    if (item == 5) matrix.view()(0, n - 1) = matrix.view()(n - 1, 0) = NAN;
    if (item == 9)
      matrix = generate<T>(n, n, Layout::row_major,
                           [](Index i, Index j) { return T(i == j ? 1 + 1e-13 : 1); });
    a.insert(a.end(), matrix.entries.begin(), matrix.entries.end());
  }
  std::vector<T> expected(a.size());
  static_cast<void>(stack::cholesky<T>(context, {a.data(), kCount, n, n},
                                       {expected.data(), kCount, n, n},
                                       {.figures = true, .triangle = triangle}));
  for (const Index count : {Index{1}, kCount}) {
    std::vector<T> actual(a.size());
    std::vector<Status> statuses(count);
    dense::try_short_cholesky<T>({a.data(), count, n, n}, {actual.data(), count, n, n}, statuses,
                                 {.triangle = triangle}, 1);
    for (Index item = 0; item < count; ++item) {
      const bool is_left = item == 2 || item == 5 || item == 9;
      EXPECT_EQ(statuses[item], is_left ? Status::check_failed : Status::ok) << item;
      for (Index at = item * n * n; at < (item + 1) * n * n; ++at)
        ASSERT_EQ(actual[at], is_left ? T(0) : expected[at]) << item;
    }
  }
}

TEST(ShortCholesky, TakesOrdinaryMatricesOnEachInstructionSet) {
  Context context(Device::cpu(), {.threads = 1});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    for (const Index n : {2, 5, 12, 38, 67}) {
      if (!dense::has_short_cholesky<double>(context, n)) continue;
      for (const MatrixTriangle triangle : kTriangles) {
        SCOPED_TRACE(n);
        expect_short_path_like_the_full<double>(context, n, triangle);
        expect_short_path_like_the_full<std::complex<double>>(context, n, triangle);
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace pivotry::test
