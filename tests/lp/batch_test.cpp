// Batches, against programs that are built around their answers.
#include "pivotry/lp/batch.hpp"

#include "lp/fixture.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

// Programs of one shape and sense, and the room for their solutions.
struct Batch {
  void add(Known made) {
    Program& p = made.program;
    if (p.sense == lp::Sense::maximize) {
      for (double& cost : p.costs) cost = -cost;
      p.constant = -p.constant;
      p.sense = lp::Sense::minimize;
      made.answer.objective = -made.answer.objective;
    }
    for (std::size_t at = 0; const Numbers& list : {p.entries,
                                                    p.costs,
                                                    p.row_lower,
                                                    p.row_upper,
                                                    p.column_lower,
                                                    p.column_upper,
                                                    {p.constant}}) {
      given[at].insert(given[at].end(), list.begin(), list.end());
      ++at;
    }
    items.push_back(std::move(made));
    const Index count = std::ssize(items);
    const Index m = items[0].program.rows();
    const Index n = items[0].program.columns();
    for (std::size_t at = 0; const Index size : {Index{1}, n, m, m, n, m, n})
      found[at++].resize(count * size);
    status.resize(count);
    basis.resize(count * (m + n));
  }

  [[nodiscard]] lp::BatchModel models() const {
    const Index count = std::ssize(items);
    return {count,
            BatchView(given[0].data(), count, items[0].program.rows(), items[0].program.columns()),
            given[1],
            given[2],
            given[3],
            given[4],
            given[5],
            given[6]};
  }

  lp::BatchSolutions room() {
    return {status, found[0], found[1], found[2], found[3], found[4], found[5], found[6], basis};
  }

  [[nodiscard]] lp::Solution solution(Index item) const {
    const auto list = [&](std::size_t at) {
      const Index size = std::ssize(found[at]) / std::ssize(items);
      const auto first = found[at].begin() + item * size;
      return std::isnan(*first) ? Numbers() : Numbers(first, first + size);
    };
    const Index m = items[0].program.rows();
    const Index n = items[0].program.columns();
    const auto places = basis.begin() + item * (m + n);
    return {status[item], found[0][item], list(1),
            list(2),      list(3),        list(4),
            list(5),      list(6),        {{places, places + n}, {places + n, places + n + m}}};
  }

  void expect_answers() const {
    for (Index item = 0; const auto& [program, answer] : items) {
      SCOPED_TRACE(testing::Message() << "item " << item);
      const lp::Solution claim = solution(item++);
      ASSERT_EQ(to_string(claim.status), to_string(answer.status));
      if (answer.status == Status::optimal) expect_objective(claim.objective, answer.objective);
      EXPECT_TRUE(lp::check_solution(shared_context(Target::cpu), program.model(), claim).passed);
    }
  }

  std::vector<Known> items;
  std::array<Numbers, 7> given;
  std::array<Numbers, 7> found;
  std::vector<Status> status;
  std::vector<lp::Place> basis;
};

Batch mixed(Index rows, Index columns, int count) {
  constexpr std::array kStatuses = {Status::optimal, Status::infeasible, Status::unbounded};
  Batch batch;
  for (int item = 0; item < count; ++item) {
    const double degeneracy = item % 2 == 1 ? 0.5 : 0;
    batch.add(known(kStatuses[item % 3], {.seed = static_cast<std::uint64_t>(item + 1),
                                          .rows = rows,
                                          .columns = columns,
                                          .density = item % 5 == 4 ? 0.3 : 1,
                                          .primal_degeneracy = degeneracy,
                                          .dual_degeneracy = degeneracy}));
  }
  return batch;
}

using Batches = OnTarget;
PIVOTRY_TEST_ON_EVERY_TARGET(Batches);

// A GPU has a warp for the first few. The last need its global memory, for rows or for everything.
TEST_P(Batches, EveryShapeGetsItsAnswers) {
  for (const auto& [rows, columns, count] : {std::tuple{1, 1, 30},
                                             {3, 7, 60},
                                             {32, 64, 30},
                                             {33, 65, 12},
                                             {150, 9, 12},
                                             {7, 600, 12},
                                             {128, 256, 6},
                                             {4, 3000, 3}}) {
    SCOPED_TRACE(testing::Message() << rows << " by " << columns);
    Batch batch = mixed(rows, columns, count);
    const lp::BatchResult result = lp::solve_batch(context(), batch.models(), batch.room());
    batch.expect_answers();
    EXPECT_LE(result.solved_singly, count / 6);
    EXPECT_EQ(result.notes.device, context().device());
  }
}

// Short enough for the race detector.
TEST_P(Batches, EachKindOfBlock) {
  for (const auto& [rows, columns] : {std::pair{5, 8}, {40, 30}, {35, 70}, {3, 700}}) {
    Batch batch = mixed(rows, columns, 3);
    EXPECT_EQ(lp::solve_batch(context(), batch.models(), batch.room()).solved_singly, 0);
    batch.expect_answers();
  }
}

TEST_P(Batches, BadlyScaledAndRedundantItemsGetTheirAnswers) {
  Batch batch;
  for (std::uint64_t seed = 1; seed <= 40; ++seed)
    batch.add(
        known_optimum({.seed = seed, .density = 0.5, .redundant = seed % 2 == 0, .decades = 4}));
  std::ignore = lp::solve_batch(context(), batch.models(), batch.room());
  batch.expect_answers();
}

TEST_P(Batches, AnItemsBitsDependNeitherOnItsPlaceNorOnTheSlices) {
  Batch batch = mixed(12, 20, 30);
  for (int item = 0; item < 600; ++item) batch.add(batch.items[item]);
  Context small = make_context(GetParam(), {.memory_limit = 1 << 20});
  std::ignore = lp::solve_batch(small, batch.models(), batch.room());
  batch.expect_answers();
  for (Index item = 30; item < 630; ++item)
    EXPECT_TRUE(same_bits(batch.solution(item).x, batch.solution(item % 30).x)) << item;
}

TEST_P(Batches, OnlyTheStatusesNeedRoom) {
  Batch batch = mixed(4, 6, 9);
  std::ignore = lp::solve_batch(context(), batch.models(), {batch.status});
  for (std::size_t item = 0; item < 9; ++item)
    EXPECT_EQ(batch.status[item], batch.items[item].answer.status);
}

TEST_P(Batches, MisuseIsRefused) {
  Batch batch = mixed(4, 6, 9);
  const auto expect_refusal = [&](const std::string& text, auto spoil) {
    lp::BatchModel models = batch.models();
    lp::BatchSolutions room = batch.room();
    spoil(models, room);
    expect_error<UsageError>(text, [&] { return lp::solve_batch(context(), models, room); });
  };
  expect_refusal("costs must have 6 entries",
                 [](auto& models, auto&) { models.costs = models.costs.first(7); });
  expect_refusal("9 matrices for 8", [](auto& models, auto&) { models.count = 8; });
  expect_refusal("room for its statuses", [](auto&, auto& room) { room.status = {}; });
  expect_refusal("x must have 6", [](auto&, auto& room) { room.x = room.x.first(6); });
  expect_refusal("overlap", [](auto&, auto& room) { room.ray = room.x; });
  batch.given[0][5 * 24 + 7] = kInfinity;
  expect_error<InputError>("item 5 of the batch, the coefficient at row 1, column 1", [&] {
    return lp::solve_batch(context(), batch.models(), batch.room());
  });
}

}  // namespace
}  // namespace pivotry::test
