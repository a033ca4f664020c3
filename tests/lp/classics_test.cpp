// Small programs from the textbooks, and those with next to nothing in them.
#include <cmath>

#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

using lp::Place;

class Classics : public Solving {
 protected:
  // What stalls the primal method on a program stalls the dual method on its dual. The program
  // maximises c·x subject to A·x ≤ b and x ≥ 0.
  static void expect_optimum_with_its_dual(const Program& program, double objective) {
    expect_optimum(program, objective);
    SCOPED_TRACE("the dual");
    expect_optimum(dual_of(program), objective);
  }

  static Program dual_of(const Program& program) {
    Program dual = Program::minimizing(program.row_upper);
    for (Index j = 0; j < program.columns(); ++j) {
      Numbers column(program.rows());
      for (Index i = 0; i < program.rows(); ++i) column[i] = program(i, j);
      dual.add_row(column, {.lower = program.costs[j]});
    }
    return dual;
  }

  static void expect_status(const Program& program, Status status) {
    for (const Storage storage : {Storage::dense_rows, Storage::sparse_columns}) {
      EXPECT_EQ(to_string(solve(program, {}, storage).status), to_string(status));
    }
  }
};
PIVOTRY_TEST_ON_EVERY_METHOD(Classics);

TEST_P(Classics, AProductMixGivesEveryPartOfItsAnswer) {
  Program program = Program::maximizing({3, 5, 1})
                        .add_row({1, 0, 1}, {.upper = 4})
                        .add_row({0, 2, 0}, {.upper = 12})
                        .add_row({3, 2, 2}, {.upper = 18});
  program.constant = 4;
  const lp::Result result = expect_optimum(program, 40);
  expect_near(result.x, {2, 6, 0});
  expect_near(result.activities, {2, 12, 18});
  expect_near(result.duals, {0, 1.5, 1});
  expect_near(result.reduced_costs, {0, 0, -1});
  EXPECT_EQ(result.basis.columns, (std::vector{Place::basic, Place::basic, Place::at_lower}));
  EXPECT_EQ(result.basis.rows, (std::vector{Place::basic, Place::at_upper, Place::at_upper}));
}

TEST_P(Classics, BealesCycle) {
  expect_optimum_with_its_dual(Program::maximizing({0.75, -150, 0.02, -6})
                                   .add_row({0.25, -60, -0.04, 9}, {.upper = 0})
                                   .add_row({0.5, -90, -0.02, 3}, {.upper = 0})
                                   .add_row({0, 0, 1, 0}, {.upper = 1}),
                               0.05);
}

TEST_P(Classics, KuhnsCycle) {
  expect_optimum_with_its_dual(Program::maximizing({2, 3, -1, -12})
                                   .add_row({-2, -9, 1, 9}, {.upper = 0})
                                   .add_row({1, 3, -1, -6}, {.upper = 0})
                                   .add_row({2, 3, -1, -12}, {.upper = 2}),
                               2);
}

TEST_P(Classics, ChvatalsCycle) {
  expect_optimum_with_its_dual(Program::maximizing({10, -57, -9, -24})
                                   .add_row({0.5, -5.5, -2.5, 9}, {.upper = 0})
                                   .add_row({0.5, -1.5, -0.5, 1}, {.upper = 0})
                                   .add_row({1, 0, 0, 0}, {.upper = 1}),
                               1);
}

TEST_P(Classics, HallAndMcKinnonsCycle) {
  const Program program = Program::maximizing({2.3, 2.15, -13.55, -0.4})
                              .add_row({0.4, 0.2, -1.4, -0.2}, {.upper = 0})
                              .add_row({-7.8, -1.4, 7.8, 0.4}, {.upper = 0});
  expect_status(program, Status::unbounded);
  expect_status(dual_of(program), Status::infeasible);
}

// Maximise Σ 2^(n−j)·x_j subject to Σ_{j<i} 2^(i−j+1)·x_j + x_i ≤ 5^i: 2^n vertices in a row.
TEST_P(Classics, KleeMintyCubes) {
  for (const int n : {3, 8, 14, 20}) {
    SCOPED_TRACE(n);
    Program cube = Program::maximizing(Numbers(n));
    for (int i = 0; i < n; ++i) {
      cube.costs[i] = std::exp2(n - 1 - i);
      cube.add_row(Numbers(n), {.upper = std::pow(5, i + 1)});
      for (int j = 0; j <= i; ++j) cube(i, j) = j == i ? 1 : std::exp2(i - j + 1);
    }
    expect_optimum_with_its_dual(cube, std::pow(5, n));
  }
}

TEST_P(Classics, InfeasibleAlongWithItsDual) {
  expect_status(
      Program::maximizing({2, -1}).add_row({1, -1}, {.upper = 1}).add_row({-1, 1}, {.upper = -2}),
      Status::infeasible);
}

TEST_P(Classics, TheEmptyProgram) {
  const lp::Result result = lp::solve(context(), {.constant = 7}, GetParam().options());
  EXPECT_EQ(result.status, Status::optimal);
  EXPECT_EQ(result.objective, 7);
  EXPECT_TRUE(result.check.passed);
}

TEST_P(Classics, NoRows) {
  Program program = Program::minimizing({1, -1, 0});
  expect_status(program, Status::unbounded);
  program.bound_column(0, {-2, 5}).bound_column(1, {.upper = 3}).bound_column(2, {});
  expect_near(expect_optimum(program, -5).x, {-2, 3, 0});
}

TEST_P(Classics, NoColumns) {
  Program program = Program::minimizing({}).add_row({}, {-1, 1}).add_row({}, {});
  expect_optimum(program, 0);
  expect_status(program.add_row({}, {.lower = 1}), Status::infeasible);
}

TEST_P(Classics, AMatrixOfZeros) {
  Program program = Program::minimizing({1, 2}).add_row({0, 0}, {0, 0});
  expect_optimum(program.bound_column(0, {.lower = 3}), 3);
  expect_status(program.bound_column(1, {}), Status::unbounded);
  expect_status(program.bound_row(0, {.upper = -1}), Status::infeasible);
}

TEST_P(Classics, EveryColumnFixed) {
  Program program = Program::minimizing({1, 2}).add_row({1, 1}, {.upper = 7});
  program.bound_column(0, {3, 3}).bound_column(1, {4, 4});
  expect_optimum(program, 11);
  expect_status(program.bound_row(0, {.upper = 6}), Status::infeasible);
}

TEST_P(Classics, CrossedBoundsGiveAFarkasVectorOfZeros) {
  const Program feasible = Program::minimizing({1, 1}).add_row({1, 1}, {.lower = 1});
  for (const Program& program : {Program(feasible).bound_column(1, {2, 2 - 1e-12}),
                                 Program(feasible).bound_row(0, {2, 1})}) {
    const lp::Result result = solve(program);
    EXPECT_EQ(result.status, Status::infeasible);
    EXPECT_EQ(result.farkas, Numbers{0});
  }
}

TEST_P(Classics, TheUnitsOfCostsAndBoundsDoNotMoveTheOptimum) {
  const Known made = known_dense(12, 24);
  for (const double unit : {1e-9, 1e9}) {
    SCOPED_TRACE(unit);
    Program program = made.program;
    for (double& cost : program.costs) cost *= unit;
    expect_near(expect_optimum(program, unit * made.answer.objective).x, made.answer.x);
    program = made.program;
    for (double& bound : program.row_upper) bound *= unit;
    expect_optimum(program, unit * made.answer.objective);
  }
}

}  // namespace
}  // namespace pivotry::test
