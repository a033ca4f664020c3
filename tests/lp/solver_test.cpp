// A solver that is changed from one known program into another.
#include "pivotry/lp/solver.hpp"

#include <numeric>

#include "lp/fixture.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

class Solvers : public OnTarget {
 protected:
  static void expect_answer(lp::Solver& solver, const Known& made,
                            const lp::Options& options = {}) {
    const lp::Result result = solver.solve(context(), options);
    ASSERT_EQ(to_string(result.status), to_string(made.answer.status));
    if (result.status == Status::optimal) expect_objective(result.objective, made.answer.objective);
    EXPECT_TRUE(lp::check_solution(context(), made.program.model(), result).passed);
  }

  static void set_lists(lp::Solver& solver, const Program& p) {
    solver.set_costs(p.costs);
    solver.set_row_bounds(p.row_lower, p.row_upper);
    solver.set_column_bounds(p.column_lower, p.column_upper);
    solver.set_sense(p.sense);
    solver.set_constant(p.constant);
  }

  static std::vector<Index> first(Index count) {
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
};
PIVOTRY_TEST_ON(Solvers, Target::cpu, Target::cuda);

constexpr std::array kStatuses = {Status::optimal, Status::infeasible, Status::optimal,
                                  Status::unbounded};

TEST_P(Solvers, NewCoefficientsGiveTheNewAnswer) {
  for (const lp::BasisForm form :
       {lp::BasisForm::automatic, lp::BasisForm::dense, lp::BasisForm::sparse}) {
    lp::Solver solver(context(), known_optimum({}).program.model());
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      const Known made = known(kStatuses[seed % 4], {.seed = seed, .density = 0.4});
      const Program& p = made.program;
      std::vector<Index> rows = first(std::ssize(p.entries));
      std::vector<Index> columns = rows;
      for (Index& row : rows) row /= p.columns();
      for (Index& column : columns) column %= p.columns();
      solver.set_coefficients(rows, columns, p.entries);
      set_lists(solver, p);
      expect_answer(solver, made, {.basis_form = form});
      expect_answer(solver, made,
                    {.iteration_limit = made.answer.status == Status::optimal ? 0 : 1000,
                     .basis_form = form});
    }
  }
}

TEST_P(Solvers, RowsAndColumnsComeAndGo) {
  lp::Solver solver(context(), {});
  for (int step = 0; const Storage storage : kStorages) {
    const Known made =
        known(kStatuses[step % 4], {.seed = 1U + step, .rows = 5 + step, .columns = 12 - step});
    const Stored stored(made.program, storage);
    const lp::Model& model = stored.model();
    solver.remove_columns(first(solver.columns()));
    solver.remove_rows(first(solver.rows()));
    if (step++ % 2 == 0) {
      solver.add_rows({MatrixView<const double>(nullptr, made.program.rows(), 0)});
      solver.add_columns({model.matrix, model.costs});
    } else {
      solver.add_columns(
          {MatrixView<const double>(nullptr, 0, made.program.columns()), model.costs});
      solver.add_rows({model.matrix});
    }
    set_lists(solver, made.program);
    expect_answer(solver, made);
  }
}

TEST_P(Solvers, AnInterruptedRunGoesOn) {
  Known made = known_dense(60, 120);
  lp::Solver solver(context(), made.program.model());
  solver.set_costs(Numbers(120));
  EXPECT_EQ(solver.solve(context()).status, Status::optimal);
  solver.set_costs(made.program.costs);
  EXPECT_THROW(
      std::ignore = solver.solve(context(), {.progress = [](const lp::Iterate&) { return false; }}),
      lp::Interrupted);
  const lp::Result stopped = solver.solve(context(), {.iteration_limit = 5});
  EXPECT_EQ(stopped.cause, lp::Cause::iteration_limit);
  EXPECT_EQ(stopped.iterations, 5);
  expect_answer(solver, made);
}

TEST_P(Solvers, MisuseChangesNothing) {
  const Known made = known_optimum({});
  lp::Solver solver(context(), made.program.model());
  const std::vector<Index> beyond = {0, 30};
  const Numbers two = {1, 2};
  expect_error<UsageError>("no column 30", [&] { solver.set_costs(two, beyond); });
  expect_error<UsageError>("2 costs for 30 columns", [&] { solver.set_costs(two); });
  expect_error<UsageError>("no row 30", [&] { solver.remove_rows(beyond); });
  expect_error<UsageError>("2 columns, but",
                           [&] { solver.add_rows({MatrixView(two.data(), 1, 2)}); });
  expect_error<UsageError>("an epsilon", [&] { solver.set_epsilons({.matrix = 0}); });
  expect_answer(solver, made);
  const lp::Solver moved = std::move(solver);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  expect_error<UsageError>("moved from", [&] { return solver.rows(); });
}

}  // namespace
}  // namespace pivotry::test
