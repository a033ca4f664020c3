// Floyd-Warshall gives the plain loop's bits, whatever the arithmetic, the tiling and the layout.
#include <cmath>

#include "paths/fixture.hpp"

namespace pivotry::test {
namespace {

class PlainLoop : public OnTarget {
 protected:
  static void expect_for_each_weight(Index n, const GraphRecipe& recipe,
                                     const Variant& variant = {}) {
    for_each_weight(
        [&]<class T>() { expect_plain_loop(context(), random_graph<T>(n, recipe, n), variant); });
  }
};

TEST_P(PlainLoop, TinyGraphs) {
  for (const Index n : {0, 1, 2, 3, 7}) expect_for_each_weight(n, {.density = 0.7});
}

TEST_P(PlainLoop, SizesAroundTheEdgeOfATile) {
  for (const Index n : {63, 64, 65, 127, 128, 129}) expect_for_each_weight(n, {});
}

TEST_P(PlainLoop, SeveralTilesAndRounds) {
  expect_for_each_weight(388, {});
  expect_for_each_weight(259, {.density = 0.02});
}

TEST_P(PlainLoop, TiesAndZeroCycles) {
  expect_for_each_weight(140, {.least = 0, .greatest = 2, .density = 0.03, .whole = true});
  expect_for_each_weight(133, {.least = 0, .greatest = 40, .whole = true});
}

TEST_P(PlainLoop, NegativeEdgesBesideMissingOnes) {
  expect_for_each_weight(
      150, {.least = 0, .greatest = 3, .density = 0.015, .whole = true, .potential = 20});
  expect_for_each_weight(135, {.density = 0.1, .potential = 30'000});
}

TEST_P(PlainLoop, RoundsOfAnyWidth) {
  for (const Index width : {1, 2, 5, 16, 33}) {
    expect_for_each_weight(37, {.least = 0, .greatest = 9, .density = 0.1, .whole = width != 5},
                           {.tuning = {.round_width = width}});
  }
  expect_for_each_weight(270, {.density = 0.05}, {.tuning = {.round_width = 100}});
}

TEST_P(PlainLoop, EitherLayoutOfEitherMatrix) {
  constexpr Layout kRows = Layout::row_major;
  constexpr Layout kColumns = Layout::column_major;
  const GraphRecipe recipe{.least = 0, .greatest = 30, .density = 0.05};
  expect_for_each_weight(132, recipe, {{}, kColumns, kColumns});
  expect_for_each_weight(133, recipe, {{}, kColumns, kRows});
  expect_for_each_weight(70, {.density = 0.2, .potential = 9000}, {{}, kRows, kColumns});
}

// The distances pass from one arithmetic to the next as they grow from round to round.
TEST_P(PlainLoop, WeightsOfEverySize) {
  for (int power = 0; power < 9; ++power) {
    expect_for_each_weight(45,
                           {.greatest = 20 * std::pow(7, power), .density = 0.06, .whole = true},
                           {.tuning = {.round_width = 16}});
  }
}

TEST_P(PlainLoop, IntegersNearTheEndOfTheirRange) {
  expect_plain_loop(context(), random_graph<std::int32_t>(131, {.least = 1e7, .greatest = 1e9}));
  expect_plain_loop(context(), random_graph<std::int64_t>(131, {.least = 1e16, .greatest = 4e18}));
  expect_plain_loop(context(),
                    random_graph<std::int32_t>(131, {.greatest = 1e8, .potential = 8e8}));
  expect_plain_loop(context(),
                    random_graph<std::int64_t>(131, {.greatest = 1e17, .potential = 3e18}));
}

// Sums that round to the same number tie, and the first pivot must win.
TEST_P(PlainLoop, FloatsThatAbsorbOneAnother) {
  Square<float> weights = random_graph<float>(140, {.least = 0, .greatest = 4, .density = 0.05});
  for (Index i = 0; i < weights.n; ++i) {
    for (Index j = 0; j < weights.n; ++j) weights(i, j) += i % 7 == j % 7 ? 0 : 3e7F;
  }
  expect_plain_loop(context(), weights);
}

TEST_P(PlainLoop, SubnormalWeightsAndZerosOfEitherSign) {
  const auto expect_for = [](auto zero) {
    using T = decltype(zero);
    const GraphRecipe recipe{.least = 0, .greatest = 3, .density = 0.05, .whole = true};
    Square<T> weights = random_graph<T>(90, recipe);
    for (T& weight : weights.entries) weight *= std::numeric_limits<T>::denorm_min();
    expect_plain_loop(context(), weights);

    weights = random_graph<T>(90, recipe);
    for (T& weight : weights.entries) weight = weight == 1 ? -zero : weight;
    expect_plain_loop(context(), weights);
  };
  expect_for(0.0F);
  expect_for(0.0);
}

TEST_P(PlainLoop, ComponentsThatLeaveWholeTilesEmpty) {
  for_each_weight([]<class T>() {
    Square<T> weights = random_graph<T>(330, {.density = 0.04});
    for (Index i = 0; i < weights.n; ++i) {
      for (Index j = 0; j < weights.n; ++j) {
        if (i / 150 != j / 150 && (i != 320 || j != 3)) weights(i, j) = kNoPath<T>;
      }
    }
    expect_plain_loop(context(), weights);
  });
}

PIVOTRY_TEST_ON_EVERY_TARGET(PlainLoop);

}  // namespace
}  // namespace pivotry::test
