// The dense basis and the sparse one: that they agree, which is taken, and what each can hold.
#include <numeric>

#include "core/backend.hpp"
#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using lp::BasisForm;

// The test's engine is the dense one.
class BothBases : public Solving {
 protected:
  static void expect_agreement(const Known& made) {
    const lp::Result dense = expect_answer(made, {}, Storage::sparse_columns);
    const lp::Result sparse = solve_on(kSparseCpu, made.program, {}, Storage::sparse_columns);
    ASSERT_EQ(to_string(sparse.status), to_string(dense.status));
    if (dense.status != Status::optimal) return;
    expect_objective(sparse.objective, dense.objective);
    // They may reach different optima, but each must accept the other's.
    EXPECT_EQ(expect_answer(made, {.start = sparse.basis}).iterations, 0);
    EXPECT_EQ(solve_on(kSparseCpu, made.program, {.start = dense.basis}).iterations, 0);
  }

  static void expect_agreement(const Recipe& recipe) {
    for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
      SCOPED_TRACE(testing::Message() << to_string(status) << ", " << to_string(recipe));
      expect_agreement(known(status, recipe));
    }
  }

  static Recipe recipe_for(std::uint64_t seed, Index least_rows, Index most_rows) {
    Draws draws(seed);
    const Index rows = draws.integer(least_rows, most_rows);
    return {.seed = seed,
            .rows = rows,
            .columns = draws.integer(rows / 2 + 1, 2 * rows),
            .density = draws.real(2, 8) / static_cast<double>(rows),
            .primal_degeneracy = draws.chance(0.5) ? 0.5 : 0,
            .dual_degeneracy = draws.chance(0.5) ? 0.5 : 0,
            .redundant = draws.chance(0.3),
            .decades = draws.whole(0, 2)};
  }
};
PIVOTRY_TEST_ON(BothBases, kDenseCpu, kDenseCuda);

TEST_P(BothBases, AgreeOnSmallPrograms) {
  for (std::uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) {
    expect_agreement(recipe_for(seed, 2, 50));
  }
}

TEST_P(BothBases, AgreeOnSparseProgramsOfSeveralHundredRows) {
  for (std::uint64_t seed = 1; seed <= 6 && !HasFailure(); ++seed) {
    expect_agreement(recipe_for(seed, 300, 600));
  }
}

TEST_P(BothBases, FindTheSameBasisWhereOnlyOneIsOptimal) {
  for (const Index per_column : {2, 4, 12}) {
    SCOPED_TRACE(per_column);
    const KnownSparse made = known_sparse(400, per_column);
    const lp::Result dense = lp::solve(context(), made.program.model(), GetParam().options());
    const lp::Result sparse = lp::solve(context(), made.program.model(), kSparseCpu.options());
    for (const lp::Result* result : {&dense, &sparse}) {
      ASSERT_EQ(to_string(result->status), "optimal");
      expect_near(result->x, made.answer.x);
      expect_near(result->duals, made.answer.duals);
    }
    EXPECT_EQ(sparse.basis.columns, dense.basis.columns);
    EXPECT_EQ(sparse.basis.rows, dense.basis.rows);
  }
}

using BasisForms = OnTarget;
PIVOTRY_TEST_ON(BasisForms, Target::cpu, Target::cuda);

TEST_P(BasisForms, ALargeSparseModelTakesTheSparseOne) {
  const KnownSparse made = known_sparse(10'000, 2);
  for (const bool presolve : {false, true}) {
    const lp::Result result = lp::solve(context(), made.program.model(), {.presolve = presolve});
    EXPECT_EQ(result.basis_form, BasisForm::sparse);
    expect_objective(result.objective, made.answer.objective);
  }
}

TEST_P(BasisForms, ADenseModelTakesTheDenseOneHoweverItIsStored) {
  const Known made = known_dense(200, 400);
  for (const Storage storage : {Storage::dense_rows, Storage::sparse_columns}) {
    const lp::Result result = lp::solve(context(), Stored(made.program, storage).model());
    EXPECT_EQ(result.basis_form, BasisForm::dense);
    expect_objective(result.objective, made.answer.objective);
  }
}

TEST_P(BasisForms, AnInverseThatNoMachineCouldHoldIsRefused) {
  constexpr Index kOrder = 2'000'000;
  std::vector<Index> offsets(kOrder + 1);
  std::vector<std::uint32_t> indices(kOrder);
  std::iota(offsets.begin(), offsets.end(), 0);
  std::iota(indices.begin(), indices.end(), 0);
  const Numbers ones(kOrder, 1);
  const lp::Model model{lp::SparseView{{kOrder, kOrder, offsets, indices}, ones}, ones, ones};
  const lp::Options dense{.basis_form = BasisForm::dense, .presolve = false};
  expect_error<MemoryError>("TiB", [&] { return lp::solve(context(), model, dense); });
}

TEST(SparseBasis, FitsInALimitThatTheDenseOneExceeds) {
  const KnownSparse made = known_sparse(5000, 2);
  Context context(Device::cpu(), {.memory_limit = 32 << 20});
  EXPECT_THROW(std::ignore = lp::solve(context, made.program.model(), kDenseCpu.options()),
               MemoryError);
  expect_objective(lp::solve(context, made.program.model(), kSparseCpu.options()).objective,
                   made.answer.objective);
}

// The values of the scaled matrix alone would take half the limit.
TEST(SparseBasis, IsRefusedBeyondTheMemoryLimit) {
  const KnownSparse made = known_sparse(16'384, 2);
  Context context(Device::cpu(), {.memory_limit = 1 << 20});
  for (const Engine& engine : {kSparseCpu, presolved(kSparseCpu)}) {
    expect_error<MemoryError>(
        "MiB", [&] { return lp::solve(context, made.program.model(), engine.options()); });
    EXPECT_EQ(core::Backend::of(context).allocated_bytes(), 0U);
  }
}

}  // namespace
}  // namespace pivotry::test
