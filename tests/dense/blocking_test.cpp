// Unusual block sizes take small matrices through every kernel and every ragged edge.
#include "dense/factorization.hpp"
#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

using dense::Tuning;

class Blocking : public OnTarget {
 protected:
  // Random matrices exchange rows at every step, and chain those exchanges within a panel. In float
  // they may be too ill conditioned to pass, but elimination must be backward stable all the same.
  template <class T>
  static void expect_stable(Index n, const Tuning& tuning) {
    SCOPED_TRACE(testing::Message() << "n = " << n << ", panel " << tuning.panel_width << ", leaf "
                                    << tuning.leaf_width << ", rows " << tuning.rows_per_block);
    const Matrix<T> a = random_matrix<T>(n, n, Layout::row_major, n);
    Matrix<T> x = a;
    // Unchecked and in place, no second try can hide a fault.
    static_cast<void>(dense::run_job<T>(context(), tuning, [&](dense::Steps<T>& steps) {
      return dense::invert<T>(steps, x.view(), x.view(), {.check = false});
    }));
    EXPECT_LT(left_residual_ratio(a, x), 1);

    const LuFactors<T> factors = dense::run_job<T>(context(), tuning, [&](dense::Steps<T>& steps) {
      return dense::factor(steps, a.view(), {}).publish();
    });
    EXPECT_TRUE(factors.result().check.passed);
    const Matrix<T> b = random_matrix<T>(n, 2);
    x = b;
    EXPECT_TRUE(solve(context(), factors, x.view()).check.passed);
    EXPECT_LT(solve_residual_ratio(a, x, b), 30);
  }
};

TEST_P(Blocking, RaggedPanelsAndLeaves) {
  for_each_scalar([]<class T>() {
    expect_stable<T>(9, {1, 1});
    expect_stable<T>(45, {7, 3});
    expect_stable<T>(150, {100, 33});
    expect_stable<T>(150, {70, 70});
  });
}

TEST_P(Blocking, ManyBlocksWithFewRowsEach) {
  for_each_scalar([]<class T>() {
    expect_stable<T>(70, {.rows_per_block = 1});
    expect_stable<T>(140, {.rows_per_block = 32});
  });
}

TEST(CpuLeaves, AnyNumberOfThreadsMayShareOne) {
  for (const int threads : {4, 7}) {
    Context context(Device::cpu(), {.threads = threads});
    const Matrix<double> a = regular_matrix<double>(300);
    Matrix<double> x = a;
    expect_ok(invert(context, x.view()));
    EXPECT_LT(left_residual_ratio(a, x), 1);
    EXPECT_NEAR(slogdet(context, a.view()).log_abs, lapack_log_determinant(a).real(), 1e-9);
  }
}

TEST_P(Blocking, SeveralRowsForEachThread) {
  for_each_scalar([]<class T>() {
    expect_stable<T>(530, {.panel_width = 256, .rows_per_block = 512});
    expect_stable<T>(1030, {.rows_per_block = 1024});
  });
}

TEST_P(Blocking, TheTallestShape) {
  for_each_scalar([]<class T>() { expect_stable<T>(1050, {.rows_per_block = 1040}); });
}

PIVOTRY_TEST_ON_EVERY_TARGET(Blocking);

}  // namespace
}  // namespace pivotry::test
