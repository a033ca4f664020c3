// Models whose edges lead very far from the origin.
#include <cmath>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

using FarOut = Solving;
PIVOTRY_TEST_ON_EVERY_ENGINE(FarOut);

// At z = 0 the objective is −10/3, and f's reduced cost is within every tolerance. But f can fall
// by 1.5·big for each unit of z, down to z = −2, where the fourth row allows x = 7/3.
Program with_a_long_edge(double big) {
  Program program = Program::minimizing({-2, 1, 0, 0});
  program.add_row({0, 3, 0, 0}, {.upper = 7})
      .add_row({-1, 3, 2, -3 * big}, {0, 10})
      .add_row({-1, -3, 0, -3e5}, {.lower = -3})
      .add_row({3, -1, 0, 1}, {.upper = 5})
      .add_row({0, 0, 1e6, -1}, {.upper = 10});
  return program.bound_column(1, {0, 3}).bound_column(2, {}).bound_column(3, {-2, 0});
}

TEST_P(FarOut, ATinyReducedCostOnALongEdgeHidesNoGain) {
  for (const double big : {1e7, 1e8, 1e9}) {
    SCOPED_TRACE(big);
    expect_optimum(with_a_long_edge(big), -14.0 / 3);
  }
}

// A band of coefficients of many sizes, so that values multiply from row to row. It is feasible,
// and its last column is empty and pays without end.
Program unbounded_band(std::uint64_t seed) {
  constexpr Index kRows = 120;
  constexpr Index kColumns = 300;
  Draws draws(seed);
  Program program = Program::minimizing(Numbers(kColumns + 1));
  for (Index i = 0; i < kRows; ++i) program.add_row(Numbers(kColumns + 1), {});
  Numbers x(kColumns + 1);
  for (Index j = 0; j < kColumns; ++j) {
    for (int entry = 0; entry < 4; ++entry) {
      program((j * kRows / kColumns + draws.integer(0, 7)) % kRows, j) =
          draws.sign() * std::exp2(draws.whole(-6, 6));
    }
    x[j] = draws.whole(0, 2);
    program.costs[j] = draws.whole(-1, 3);
  }
  program.costs.back() = -0x1p-10;
  program.row_lower = program.row_upper = program.activities(x);
  return program;
}

TEST_P(FarOut, ARayThatIsFoundFarOutGetsAPointNearby) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_EQ(to_string(solve(unbounded_band(seed)).status), "unbounded");
  }
}

}  // namespace
}  // namespace pivotry::test
