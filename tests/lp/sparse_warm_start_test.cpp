// After a change to a sparse model, its old basis needs only the pivots that the change calls for.
#include <array>
#include <cmath>
#include <utility>

#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"
#include "lp/real_models.hpp"

namespace pivotry::test {
namespace {

using io::LinearProgram;
using lp::Place;

// The first `count` positions below `size` that pass the test.
template <class Test>
std::vector<Index> first_where(Index count, Index size, Test test) {
  std::vector<Index> found;
  for (Index at = 0; at < size && std::ssize(found) < count; ++at) {
    if (test(at)) found.push_back(at);
  }
  return found;
}

// Each change makes the optimum wrong in `count` places, by `step` relative to 1 + |the value|.
using Change = void (*)(LinearProgram&, const lp::Result& optimum, Index count, double step);

// Moves an upper bound to below the value of each basic variable that has room above its lower.
void cut_off(const std::vector<Place>& places, const Numbers& values, const Numbers& lower,
             Numbers& upper, Index count, double step) {
  const auto cut = [&](Index at) { return values[at] - step * (1 + std::abs(values[at])); };
  const auto has_room = [&](Index at) { return places[at] == Place::basic && cut(at) > lower[at]; };
  for (const Index at : first_where(count, std::ssize(places), has_room)) upper[at] = cut(at);
}

void tighten_columns(LinearProgram& program, const lp::Result& optimum, Index count, double step) {
  cut_off(optimum.basis.columns, optimum.x, program.column_lower, program.column_upper, count,
          step);
}

void tighten_rows(LinearProgram& program, const lp::Result& optimum, Index count, double step) {
  cut_off(optimum.basis.rows, optimum.activities, program.row_lower, program.row_upper, count,
          step);
}

void improve_costs(LinearProgram& program, const lp::Result& optimum, Index count, double step) {
  const double better = program.sense == lp::Sense::maximize ? 1 : -1;
  const auto is_unused = [&](Index j) { return optimum.basis.columns[j] == Place::at_lower; };
  for (const Index j : first_where(count, program.columns(), is_unused)) {
    const double even = program.costs[j] - optimum.reduced_costs[j];
    program.costs[j] = even + better * step * (1 + std::abs(even));
  }
}

constexpr std::array<std::pair<const char*, Change>, 3> kChanges = {
    {{"bounds", tighten_columns}, {"right-hand side", tighten_rows}, {"costs", improve_costs}}};

class SparseWarmStarts : public Solving {
 protected:
  static lp::Result prove(const LinearProgram& program, const lp::Basis& start = {}) {
    lp::Result result = lp::solve(context(), program.model(), GetParam().options({.start = start}));
    EXPECT_TRUE(lp::check_solution(context(), program.model(), result).passed)
        << to_string(result.status);
    return result;
  }

  // The result from the old basis, whose answer must be that of a cold start.
  static lp::Result after(Change change, LinearProgram program, const lp::Result& optimum,
                          Index count, double step) {
    change(program, optimum, count, step);
    const lp::Result cold = prove(program);
    lp::Result warm = prove(program, optimum.basis);
    EXPECT_EQ(to_string(warm.status), to_string(cold.status));
    if (cold.status == Status::optimal) expect_objective(warm.objective, cold.objective);
    return warm;
  }

  // Returns how many of the changes left an optimum. Without one there is no near vertex to reach.
  static int expect_few_pivots_to_each_new_optimum(const LinearProgram& program) {
    const lp::Result optimum = prove(program);
    EXPECT_EQ(to_string(optimum.status), "optimal");
    if (optimum.status != Status::optimal) return 0;
    EXPECT_EQ(prove(program, optimum.basis).iterations, 0);
    int optima = 0;
    for (const auto& [name, change] : kChanges) {
      const lp::Result warm = after(change, program, optimum, 3, 0.01);
      if (warm.status != Status::optimal) continue;
      ++optima;
      EXPECT_GT(warm.iterations, 0) << name;
      EXPECT_LT(warm.iterations, program.rows() / 10) << name;
    }
    return optima;
  }
};
PIVOTRY_TEST_ON(SparseWarmStarts, kSparseCpu, presolved(kSparseCpu));

// Nothing is degenerate, so after a small enough step the next vertex is the optimum.
TEST_P(SparseWarmStarts, OneSlightChangeNeedsOnePivot) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const LinearProgram program = known_sparse(300, 5, seed).program;
    const lp::Result optimum = prove(program);
    for (const auto& [name, change] : kChanges) {
      EXPECT_EQ(after(change, program, optimum, 1, 1e-5).iterations, 1)
          << name << ", seed " << seed;
    }
  }
}

TEST_P(SparseWarmStarts, AChangeThatKeepsTheBasisOptimalNeedsNone) {
  LinearProgram program = known_sparse(300, 5).program;
  const lp::Result before = prove(program);
  for (double& bound : program.row_upper) bound *= 3;
  for (double& cost : program.costs) cost *= 5;
  program.column_upper.assign(program.columns(), 4);
  const lp::Result after = prove(program, before.basis);
  EXPECT_EQ(after.iterations, 0);
  expect_objective(after.objective, 15 * before.objective);
}

TEST_P(SparseWarmStarts, AFewChangesNeedFewPivots) {
  int optima = 0;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    optima += expect_few_pivots_to_each_new_optimum(known_sparse(1000, 3, seed).program);
  }
  EXPECT_GE(optima, 6);
}

TEST_P(SparseWarmStarts, AFewChangesToARealModelNeedFewPivots) {
  PIVOTRY_SKIP_WITHOUT_DATA("lp/netlib/expected.csv");
  int optima = 0;
  for (const char* name : {"bnl2", "pds-02", "scfxm2", "sctap3", "ship12l"}) {
    SCOPED_TRACE(name);
    optima += expect_few_pivots_to_each_new_optimum(netlib_model(name).read());
  }
  EXPECT_GE(optima, 9);
}

}  // namespace
}  // namespace pivotry::test
