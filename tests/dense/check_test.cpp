// The checks are shown right answers from elsewhere, and wrong ones.
#include "dense/factorization.hpp"
#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

class Checks : public OnTarget {
 protected:
  template <class T>
  static bool passes(const Matrix<T>& a, const Matrix<T>& x) {
    const DenseResult result = check_inverse(context(), a.view(), x.view());
    EXPECT_EQ(result.status, result.check.passed ? Status::ok : Status::check_failed);
    return result.check.passed;
  }

  // Its condition number, 3e13, makes LAPACK's bound more than 2.
  static Matrix<double> ill_conditioned() {
    const Index n = 40;
    return generate<double>(n, n, Layout::row_major, [](Index i, Index j) {
      return i + 1 < n ? noise(1, i, j) : noise(1, 0, j) + 4e-12 * noise(2, i, j);
    });
  }
};

TEST_P(Checks, LapacksInversesPassInAnyLayouts) {
  for_each_scalar([]<class T>() {
    for (const Layout a_layout : kLayouts) {
      for (const Layout x_layout : kLayouts) {
        const Matrix<T> a = regular_matrix<T>(90, a_layout);
        EXPECT_TRUE(passes(a, copy_as<T>(lapack_inverse(a), x_layout)));
      }
    }
  });
}

TEST_P(Checks, MultiplesOfAnIllConditionedInverseAreRejected) {
  const Matrix<double> a = ill_conditioned();
  const Matrix<double> x = lapack_inverse(a);
  const DenseResult honest = check_inverse(context(), a.view(), x.view());
  expect_ok(honest);
  ASSERT_GT(30 * 40 * kRoundoff<double> / honest.rcond, 2);
  for (const double factor : {2.0, -1.0, 0.0, 0.4}) {
    Matrix<double> wrong = x;
    for (double& entry : wrong.entries) entry *= factor;
    EXPECT_FALSE(passes(a, wrong)) << factor;
  }
}

TEST_P(Checks, OneWrongEntryIsRejected) {
  for_each_scalar([]<class T>() {
    using Limits = std::numeric_limits<RealOf<T>>;
    const RealOf<T> small = sizeof(RealOf<T>) == 4 ? 1e-3F : 1e-6F;
    const Matrix<T> a = regular_matrix<T>(120);
    const Matrix<T> x = copy_as<T>(lapack_inverse(a), a.layout);
    ASSERT_TRUE(passes(a, x));
    for (std::size_t place = 0; place < x.entries.size(); place += 251) {
      for (const RealOf<T> error : {small, Limits::quiet_NaN(), Limits::infinity()}) {
        Matrix<T> wrong = x;
        wrong.entries[place] += error;
        EXPECT_FALSE(passes(a, wrong)) << "entry " << place << " off by " << error;
      }
    }
  });
}

TEST_P(Checks, TheTransposeIsRejected) {
  const Matrix<double> a = regular_matrix<double>(50);
  Matrix<double> x = lapack_inverse(a);
  x.layout = Layout::row_major;
  EXPECT_FALSE(passes(a, x));
}

// The entries of the inverse reach 10¹⁹, but only because of the units.
TEST_P(Checks, AnInversePassesInTheUnitsThatSuitIt) {
  const auto a = generate<double>(20, 20, Layout::row_major, [](Index i, Index j) {
    return j == i ? 1.1 : j == i + 1 ? -11.3 : 0;
  });
  Matrix<double> x = lapack_inverse(a);
  EXPECT_TRUE(passes(a, x));
  x.view()(3, 17) *= 1.01;
  EXPECT_FALSE(passes(a, x));
}

TEST_P(Checks, TheSeedChoosesTheVectors) {
  const Matrix<double> a = regular_matrix<double>(50);
  const Matrix<double> x = lapack_inverse(a);
  const auto residual = [&](std::uint64_t seed) {
    return check_inverse(context(), a.view(), x.view(), {.seed = seed}).check.residual;
  };
  EXPECT_EQ(residual(1), residual(1));
  EXPECT_NE(residual(1), residual(2));
}

TEST_P(Checks, ASolveWithDamagedFactorsIsMended) {
  for_each_scalar([]<class T>() {
    const Index n = 40;
    const Matrix<T> a = regular_matrix<T>(n);
    const Matrix<T> b = random_matrix<T>(n, 3);
    for (Index place = 0; place < n * n; place += 137) {
      const LuFactors<T> damaged = dense::run_job<T>(context(), {}, [&](dense::Steps<T>& steps) {
        dense::Factorization<T> factors = dense::factor(steps, a.view(), {});
        const T wrong = 50;
        T* const entry = &factors.lu.block()(place / n, place % n);
        steps.backend().copy({entry, sizeof(T), &wrong, sizeof(T), sizeof(T), 1});
        return std::move(factors).publish();
      });
      Matrix<T> x = b;
      expect_ok(solve(context(), damaged, x.view()));
      EXPECT_LT(solve_residual_ratio(a, x, b), 30 * n) << place;
    }
  });
}

PIVOTRY_TEST_ON(Checks, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
