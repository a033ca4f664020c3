// The header takes what users of plain C++ hold, with no casts.
#include "tiny/holders.hpp"

#include <vector>

#include "pivotry/view.hpp"

namespace pivotry::test {
namespace {

template <class T>
void expect_holders_work() {
  Holders<T> holders;
  HolderJudge<T>::fill(holders);
  use_holders(holders);
  HolderJudge<T>::judge(holders);
}

TEST(TinyHolders, ArraysPointersAndAccessorsOfEachType) {
  expect_holders_work<float>();
  expect_holders_work<double>();
  expect_holders_work<std::complex<float>>();
  expect_holders_work<std::complex<double>>();
}

TEST(TinyHolders, ContainersAndViews) {
  const std::vector<double> vector = {1, 2, 3, 4};
  const std::array<std::array<double, 2>, 2> nested = {{{1, 2}, {3, 4}}};
  EXPECT_EQ(tiny::determinant<2>(vector), -2);
  EXPECT_EQ(tiny::determinant<2>(nested), -2);

  std::array<double, 4> inverse{};
  ASSERT_EQ(tiny::inverse<2>(MatrixView(vector.data(), 2, 2, Layout::column_major), inverse),
            Status::ok);
  EXPECT_EQ(inverse, (std::array{-2.0, 1.5, 1.0, -0.5}));
}

}  // namespace
}  // namespace pivotry::test
