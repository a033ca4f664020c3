// The shape of the GPU's launches changes nothing, and a launch that fails is an error.
#include "lp/fixture.hpp"
#include "lp/solve.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

class Launches : public Solving {
 protected:
  static void expect_same_under(std::initializer_list<lp::Tuning> tunings, const Known& program) {
    const lp::Result usual = expect_answer(program);
    for (const lp::Tuning& tuning : tunings) {
      SCOPED_TRACE(testing::Message()
                   << tuning.blocks << " blocks of " << tuning.threads_per_block << " threads");
      expect_same_bits(lp::solve(context(), program.program.model(), GetParam().options(), tuning),
                       usual);
    }
  }

  // It starts feasible and is not dual feasible, so the primal method solves it.
  static Known feasible_at_zero(const Recipe& recipe) {
    Draws draws(recipe.seed);
    Program program = Program::maximizing(Numbers(recipe.columns));
    for (Index j = 0; j < recipe.columns; ++j) {
      program.costs[j] = draws.real(0.5, 1);
      if (j % 2 == 0) program.bound_column(j, {0, draws.real(0.01, 0.5)});
    }
    program.add_row(Numbers(recipe.columns, 1), {.upper = 100});
    while (program.rows() < recipe.rows) {
      Numbers row(recipe.columns);
      for (double& entry : row) entry = draws.chance(recipe.density) ? draws.real(-0.5, 1) : 0;
      program.add_row(row, {.upper = draws.real(0.5, 1)});
    }
    Context cpu(Device::cpu());
    const lp::Solution answer = lp::solve(cpu, program.model());
    return {program, answer};
  }
};

TEST_P(Launches, EveryBlockSizeGivesTheSameBits) {
  const auto tunings = {lp::Tuning{32, 1},  lp::Tuning{64, 3},   lp::Tuning{96, 7, true},
                        lp::Tuning{256, 0}, lp::Tuning{512, 16}, lp::Tuning{480, 2, true}};
  expect_same_under(tunings, known_dense(150, 300));
  for (const double density : {1.0, 0.05}) {
    const Recipe recipe{.seed = 5,
                        .rows = 97,
                        .columns = 1100,
                        .density = density,
                        .primal_degeneracy = 0.3,
                        .dual_degeneracy = 0.3};
    expect_same_under(tunings, feasible_at_zero(recipe));
    for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
      expect_same_under(tunings, known(status, recipe));
    }
  }
}

// Short enough for the race detector.
TEST_P(Launches, EachKernelOnASmallProgram) {
  for (const double density : {1.0, 0.15}) {
    const Recipe recipe{.seed = 2, .rows = 13, .columns = 40, .density = density};
    expect_same_under({{64, 2}, {96, 2, true}}, known_optimum(recipe));
    expect_same_under({{64, 2}, {96, 2, true}}, feasible_at_zero(recipe));
  }
}

TEST_P(Launches, ALaunchThatFailsIsAnErrorAndSpoilsNothing) {
  const Known dense = known_dense(20, 40);
  for (const lp::Tuning& tuning : {lp::Tuning{2048, 1}, lp::Tuning{512, 100'000}}) {
    expect_error<DeviceError>("launching iterate_simplex", [&] {
      std::ignore = lp::solve(context(), dense.program.model(), GetParam().options(), tuning);
    });
  }
  expect_answer(dense);
}

PIVOTRY_TEST_ON(Launches, kDenseCuda);

}  // namespace
}  // namespace pivotry::test
