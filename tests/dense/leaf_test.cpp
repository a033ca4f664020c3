// Each shape of the GPU's leaf kernels against the CPU's leaf. One short leaf for each is little
// enough work for a race detector, which is thousands of times slower than the kernels.
#include "core/staging.hpp"
#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

using dense::Form;

class Leaves : public OnTarget {
 protected:
  // Eliminates all columns of `a`, and returns the pivot rows.
  template <class T>
  static std::vector<int> eliminate(dense::Steps<T>& steps, Form form, Matrix<T>& a) {
    const core::Staged<T> staged(steps.backend(), a.view());
    const core::Buffer<dense::Pivot<T>> pivots(steps.backend(), a.columns);
    const core::Buffer<T> scratch(steps.backend(), a.columns * a.columns);
    steps.eliminate_leaf(form, staged.operand().stored, {0, a.columns}, pivots.data(),
                         {scratch.data(), a.columns, a.columns, a.columns});
    staged.write_back();
    std::vector<int> rows;
    for (const dense::Pivot<T>& pivot : pivots.to_host()) rows.push_back(pivot.row);
    return rows;
  }

  static void expect_as_on_cpu(Index rows, Index rows_per_block) {
    Context cpu(Device::cpu());
    for_each_scalar([&]<class T>() {
      for (const Form form : {Form::gauss_jordan, Form::lu}) {
        Matrix<T> actual;
        Matrix<T> expected;
        const std::vector<int> pivots = dense::run_job<T>(
            context(), {.rows_per_block = rows_per_block}, [&](dense::Steps<T>& steps) {
              // Past the end of the first strip, with one clear pivot in each column.
              const Index width = std::min<Index>(steps.leaf_width(rows), sizeof(T) < 16 ? 34 : 18);
              expected = actual =
                  generate<T>(rows, width, Layout::row_major, [&](Index i, Index j) {
                    return random_entry<T>(1, i, j) + T(i == (37 * j + 11) % rows ? 10 : 0);
                  });
              return eliminate(steps, form, actual);
            });
        EXPECT_EQ(pivots, dense::run_job<T>(cpu, {}, [&](dense::Steps<T>& steps) {
                    return eliminate(steps, form, expected);
                  }));
        EXPECT_LT(distance(actual, expected), 100 * kRoundoff<T>);
      }
    });
  }
};

TEST_P(Leaves, OneRowForEachThread) {
  expect_as_on_cpu(100, 32);
}

TEST_P(Leaves, TwoRowsForEachThread) {
  expect_as_on_cpu(530, 512);
}

TEST_P(Leaves, FourRowsOrMoreForEachThread) {
  expect_as_on_cpu(1050, 1040);
}

PIVOTRY_TEST_ON(Leaves, Target::cuda, Target::cuda_portable);

}  // namespace
}  // namespace pivotry::test
