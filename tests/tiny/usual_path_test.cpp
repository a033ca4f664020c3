// Ordinary matrices pass the cheap tests. One that fails them holds up its whole warp.
#include <gtest/gtest.h>

#include <cstdlib>

#include "dense/matrices.hpp"
#include "pivotry/tiny.hpp"

namespace pivotry::test {
namespace {

namespace detail = tiny::detail;

// Of 2,000 random matrices with this many diagonals on each side, how many leave the usual path.
template <class Real, int kN>
int rare_matrices(int bandwidth) {
  int count = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    detail::Matrix<Real, kN> a{};
    for (int e = 0; e < kN * kN; ++e) {
      if (std::abs(e / kN - e % kN) > bandwidth) continue;
      a.at[e / kN][e % kN] = static_cast<Real>(noise(seed, e / kN, e % kN));
    }
    const auto factors = detail::factor_lu<true>(a);
    const bool grown = !detail::kIsSmall<kN> && detail::has_grown(a, factors.lu);
    if (detail::needs_matching(a) || !detail::is_settled(factors) || grown) ++count;
  }
  return count;
}

TEST(TinyUsualPath, ServesRandomMatricesDenseOrTridiagonal) {
  for (const int bandwidth : {1, 15}) {
    EXPECT_LE((rare_matrices<float, 3>(bandwidth)), 3);
    EXPECT_LE((rare_matrices<float, 8>(bandwidth)), 6);
    EXPECT_LE((rare_matrices<double, 5>(bandwidth)), 1);
    EXPECT_LE((rare_matrices<float, 16>(bandwidth)), 6);
    EXPECT_LE((rare_matrices<double, 16>(bandwidth)), 1);
  }
}

TEST(TinyUsualPath, ServesAPermutationAndAnyUnitsOfDenseColumns) {
  using Square = detail::Matrix<double, 3>;
  EXPECT_FALSE(detail::needs_matching(Square{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}}));
  EXPECT_FALSE(
      detail::needs_matching(Square{{{1, 2e30, 3e-30}, {4, 5e30, 6e-30}, {7, 8e30, 1e-30}}}));
}

// At order 4 the deficits of a zero diagonal beside entries of 2 add up to 2³².
TEST(TinyUsualPath, TakesADiagonalForAMatchingOnlyIfItIsLarge) {
  using Square = detail::Matrix<double, 4>;
  const auto passes = [](double d) {
    return detail::has_large_diagonal<100>(
        Square{{{d, 2, 0, 0}, {2, d, 0, 0}, {0, 0, d, 2}, {0, 0, 2, d}}});
  };
  EXPECT_TRUE(passes(0.5));
  EXPECT_FALSE(passes(0.25));
  EXPECT_FALSE(passes(0));
}

}  // namespace
}  // namespace pivotry::test
