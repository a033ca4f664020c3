// Sizes that only a GPU inverts quickly. A's entries are generated again when needed, and X·A is
// judged on sampled columns, so one matrix is all the memory that a test takes.
#include "core/host_memory.hpp"
#include "dense/fixture.hpp"
#include "pivotry/system.hpp"

namespace pivotry::test {
namespace {

class Large : public OnTarget {
 protected:
  static bool fits(double bytes) {
    return bytes < static_cast<double>(core::available_host_memory()) &&
           bytes < static_cast<double>(system_info().gpus.at(0).memory);
  }

  // M·v for the matrix with the given entries.
  template <class Entry>
  static std::vector<double> product(const Entry& entry, const std::vector<double>& v) {
    const Index n = std::ssize(v);
    std::vector<double> result(n);
#pragma omp parallel for
    for (Index i = 0; i < n; ++i) {
      double sum = 0;
      for (Index j = 0; j < n; ++j) sum += entry(i, j) * v[j];
      result[i] = sum;
    }
    return result;
  }

  template <class T>
  static void expect_inverted(Index n) {
    SCOPED_TRACE(testing::Message() << "n = " << n);
    const ShuffledDominant<T> a(n);
    Matrix<T> x = generate<T>(n, n, Layout::row_major, a);
    expect_ok(invert(context(), x.view()));

    // ‖A‖₁‖X‖₁ is at least 1, so these bound the left residual ratio of each column from above.
    for (const Index column : {Index{0}, n / 2 + 1, n - 1}) {
      std::vector<double> v(n);
      for (Index i = 0; i < n; ++i) v[i] = a(i, column);
      v = product(x.view(), v);
      v[column] -= 1;
      double error = 0;
      for (const double entry : v) error += std::abs(entry);
      EXPECT_LT(error / (static_cast<double>(n) * kRoundoff<T>), 0.1) << "column " << column;
    }
    const std::vector<double> v = random_matrix<double>(n, 1).entries;
    expect_same(product(x.view(), product(a, v)), v, 1000 * kRoundoff<T>);
  }

  template <class T>
  static void expect_solved(Index n) {
    SCOPED_TRACE(testing::Message() << "n = " << n);
    const ShuffledDominant<T> a(n);
    const Matrix<T> b = random_matrix<T>(n, 1);
    Matrix<T> x = b;
    expect_ok(solve(context(), generate<T>(n, n, Layout::row_major, a).view(), x.view()));
    expect_same(product(a, {x.entries.begin(), x.entries.end()}),
                {b.entries.begin(), b.entries.end()}, 1000 * kRoundoff<T>);
  }

  static void expect_same(const std::vector<double>& actual, const std::vector<double>& expected,
                          double tolerance) {
    for (std::size_t i = 0; i < actual.size(); ++i)
      ASSERT_NEAR(actual[i], expected[i], tolerance) << i;
  }
};

// Past 4096 and 8192 rows a thread takes more rows, and past 16,384 one cluster no longer suffices.
TEST_P(Large, SizesAroundTheChangesOfKernel) {
  if (!fits(4e9)) GTEST_SKIP() << "needs 4 GB on the host and on the GPU";
  for (const Index n : {4096, 4097, 8192, 8193}) {
    expect_inverted<double>(n);
    expect_solved<double>(n);
  }
  for (const Index n : {16384, 16385}) {
    expect_inverted<float>(n);
    expect_solved<float>(n);
  }
}

TEST_P(Large, MoreEntriesThanAnIntCanCount) {
  if (!fits(11e9)) GTEST_SKIP() << "needs 11 GB on the host and on the GPU";
  expect_inverted<float>(47'000);
}

PIVOTRY_TEST_ON(Large, Target::cuda);

}  // namespace
}  // namespace pivotry::test
