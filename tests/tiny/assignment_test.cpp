// The Hungarian method against a search of all permutations.
#include "pivotry/tiny/assignment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

namespace pivotry::test {
namespace {

TEST(TinyAssignment, TheFirstRowIsThatOfACheapestMatching) {
  std::mt19937_64 engine(1);  // NOLINT(bugprone-random-generator-seed): repeatable.
  for (int draw = 0; draw < 600; ++draw) {
    const int order = 1 + draw % 6;
    const unsigned range = draw % 5 == 0 ? 3 : 1000;  // A small one makes ties.
    std::int64_t costs[6][6];
    for (auto& row : costs) {
      for (std::int64_t& cost : row) cost = static_cast<std::int64_t>(engine() % range) - range / 2;
    }

    // For each row that column 0 may take, the least total.
    std::vector least(order, std::numeric_limits<std::int64_t>::max());
    std::vector<int> rows(order);
    std::iota(rows.begin(), rows.end(), 0);
    for (bool more = true; more; more = std::ranges::next_permutation(rows).found) {
      std::int64_t total = 0;
      for (int j = 0; j < order; ++j) total += costs[rows[j]][j];
      least[rows[0]] = std::min(least[rows[0]], total);
    }

    const auto cost = [&](int i, int j) { return costs[i][j]; };
    const int row = tiny::detail::Assignment<16>(order, cost).row_of(0);
    ASSERT_EQ(least.at(row), std::ranges::min(least)) << "draw " << draw;
  }
}

}  // namespace
}  // namespace pivotry::test
