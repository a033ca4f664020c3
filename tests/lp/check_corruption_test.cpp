// The check passes the exact answers of seeded programs, and none of their corruptions.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "lp/known.hpp"

namespace pivotry::test {
namespace {

using lp::Solution;

constexpr std::array kClaims = {Status::optimal, Status::infeasible, Status::unbounded};

// Calls body(known, passes) for programs in every storage.
template <class Body>
void for_each_program(Status status, Body body) {
  Context context(Device::cpu());
  for (std::uint64_t seed = 0; seed < 2 * kStorages.size(); ++seed) {
    const Recipe recipe{.seed = seed, .rows = 12, .columns = 17};
    SCOPED_TRACE(to_string(recipe));
    const Known made = known(status, recipe);
    const Stored stored(made.program, kStorages[seed % kStorages.size()]);
    body(made, [&](const Solution& claim) {
      return lp::check_solution(context, stored.model(), claim).passed;
    });
  }
}

Solution moved(Solution claim, auto list, Index at, double step) {
  (claim.*list)[at] += step;
  claim.objective = std::nan("");
  return claim;
}

TEST(CheckOfKnownAnswers, PassesThemAll) {
  Context context(Device::cpu());
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    Draws draws(seed);
    const Recipe recipe{.seed = seed,
                        .rows = draws.integer(1, 40),
                        .columns = draws.integer(1, 40),
                        .density = draws.real(0.1, 1.5),
                        .primal_degeneracy = draws.real(-1, 1),
                        .dual_degeneracy = draws.real(-1, 1),
                        .redundant = draws.chance(0.5),
                        .decades = draws.whole(0, 5)};
    for (const Status status : kClaims) {
      const Known made = known(status, recipe);
      const Stored stored(made.program, kStorages[seed % kStorages.size()]);
      EXPECT_TRUE(lp::check_solution(context, stored.model(), made.answer).passed)
          << to_string(status) << ", " << to_string(recipe);
    }
  }
}

// The optimum is unique, and so are its duals.
TEST(CheckOfKnownAnswers, FailsAnOptimumWithAnyEntryMoved) {
  for_each_program(Status::optimal, [](const Known& made, const auto& passes) {
    for (const auto list : {&Solution::x, &Solution::duals}) {
      for (Index at = 0; at < std::ssize(made.answer.*list); ++at) {
        for (const double step : {-1e-4, 1e-4}) {
          EXPECT_FALSE(passes(moved(made.answer, list, at, step))) << at;
        }
        EXPECT_TRUE(passes(moved(made.answer, list, at, 1e-14))) << at;
      }
    }
  });
}

TEST(CheckOfKnownAnswers, FailsAnyClaimWithAnEntryThatIsNotFinite) {
  for (const Status status : kClaims) {
    for_each_program(status, [](const Known& made, const auto& passes) {
      for (const auto list : {&Solution::x, &Solution::duals, &Solution::farkas, &Solution::ray}) {
        for (Index at = 0; at < std::ssize(made.answer.*list); ++at) {
          for (const double poison : {std::nan(""), kInfinity, -kInfinity}) {
            EXPECT_FALSE(passes(moved(made.answer, list, at, poison))) << at;
          }
        }
      }
    });
  }
}

// A program with an optimum has no Farkas vector and no ray, and its duals and x look most like
// one.
TEST(CheckOfKnownAnswers, FailsEveryFalseStatus) {
  for_each_program(Status::optimal, [](const Known& made, const auto& passes) {
    const Solution& answer = made.answer;
    const Solution farkas{.status = Status::infeasible, .farkas = answer.duals};
    const Solution ray{.status = Status::unbounded, .x = answer.x, .ray = answer.x};
    for (const double step : {-1e9, -1.0, 1.0, 1e9}) {
      for (Index i = 0; i < made.program.rows(); ++i) {
        EXPECT_FALSE(passes(moved(farkas, &Solution::farkas, i, step))) << i;
      }
      for (Index j = 0; j < made.program.columns(); ++j) {
        EXPECT_FALSE(passes(moved(ray, &Solution::ray, j, step))) << j;
      }
    }
  });
}

TEST(CheckOfKnownAnswers, FailsACertificateOnceItsProgramHasChanged) {
  Context context(Device::cpu());
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Known feasible = known_infeasible({.seed = seed}, 0);
    EXPECT_FALSE(lp::check_solution(context, feasible.program.model(), feasible.answer).passed);
    const Known barely = known_infeasible({.seed = seed}, 1e-9);
    EXPECT_TRUE(lp::check_solution(context, barely.program.model(), barely.answer).passed);

    const auto [program, answer] = known_unbounded({.seed = seed});
    for (Index j = 0; j < program.columns(); ++j) {
      Program boxed = program;
      boxed.bound_column(j, {-1e30, 1e30});
      EXPECT_EQ(lp::check_solution(context, boxed.model(), answer).passed, answer.ray[j] == 0);
    }
  }
}

TEST(CheckOfKnownAnswers, GivesTheSameBitsForAnyThreadsAndFindsOneWrongEntryAmongMany) {
  const auto bits_of = [](const lp::Check& check) {
    return std::bit_cast<std::array<std::uint64_t, 3>>(
        std::array{check.primal_violation, check.dual_violation, check.gap});
  };
  const auto [program, answer] = known_dense(301, 523);
  Context one(Device::cpu(), {.threads = 1});
  Context three(Device::cpu(), {.threads = 3});
  for (const Storage storage : kStorages) {
    SCOPED_TRACE(to_string(storage));
    const Stored stored(program, storage);
    const lp::Check alone = lp::check_solution(one, stored.model(), answer);
    EXPECT_TRUE(alone.passed);
    EXPECT_EQ(bits_of(lp::check_solution(three, stored.model(), answer)), bits_of(alone));
    EXPECT_FALSE(
        lp::check_solution(three, stored.model(), moved(answer, &Solution::x, 522, 1e-4)).passed);
    EXPECT_FALSE(
        lp::check_solution(three, stored.model(), moved(answer, &Solution::duals, 300, 1e-4))
            .passed);
  }
}

}  // namespace
}  // namespace pivotry::test
