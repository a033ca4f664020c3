// The driver for one product.
#include <gtest/gtest.h>

#include <cmath>

#include "pivotry/error.hpp"
#include "pivotry/product.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

// The matrix [a b; 0 c].
const std::vector<Index> kOffsets = {0, 2, 3};
const std::vector<std::uint32_t> kIndices = {0, 1, 1};
const SparsePattern kTriangle{2, 2, kOffsets, kIndices};

using CheckedProduct = OnTarget;
PIVOTRY_TEST_ON(CheckedProduct, Target::cpu, Target::cuda);

TEST_P(CheckedProduct, TakesAnyNumberOfWordsButNotInPlace) {
  std::vector<gf2::Word> x = {1, 2, 4, 3, 2, 8};
  std::vector<gf2::Word> y(6);
  const MatrixView block(x.data(), 2, 3);
  EXPECT_THROW(std::ignore = product(context(), kTriangle, block, block), UsageError);
  EXPECT_EQ(product(context(), kTriangle, block, {y.data(), 2, 3}).status, Status::ok);
  EXPECT_EQ(y, (std::vector<gf2::Word>{2, 0, 12, 3, 2, 8}));
}

TEST_P(CheckedProduct, TellsAnOverflowFromBadInput) {
  const std::vector<double> values = {2, 3, 4};
  std::vector<double> y(2);
  const auto times = [&](std::vector<double> x) {
    return product<double>(context(), kTriangle, values, {x.data(), 2, 1}, {y.data(), 2, 1}).status;
  };
  EXPECT_EQ(times({1, 10}), Status::ok);
  EXPECT_EQ(y, (std::vector<double>{32, 40}));
  EXPECT_EQ(times({1, 1e308}), Status::out_of_range);
  EXPECT_THROW(times({1, NAN}), InputError);
}

}  // namespace
}  // namespace pivotry::test
