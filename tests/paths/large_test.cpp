// Sizes for which the plain loop is too slow an oracle.
#include "core/host_memory.hpp"
#include "paths/fixture.hpp"
#include "pivotry/system.hpp"

namespace pivotry::test {
namespace {

class LargeGraph : public OnTarget {
 protected:
  template <class T>
  static void expect_as_on_cpu(const Square<T>& weights) {
    Context cpu(Device::cpu());
    Answer<T> expected{weights, {weights.n, 0}, {weights.n, 0}};
    Square<T> again = weights;
    ASSERT_EQ(floyd_warshall(cpu, again.view(), Via{expected.via.view()}).status, Status::ok);
    ASSERT_EQ(
        floyd_warshall(cpu, expected.distances.view(), Predecessors{expected.predecessors.view()})
            .status,
        Status::ok);
    expect_answer(context(), weights, expected);
  }
};

// There are more tiles than run at once, so the next round's snapshots are taken beside them.
TEST_P(LargeGraph, TheGpuGivesTheCpusBits) {
  expect_as_on_cpu(random_graph<float>(2300, {}));
  expect_as_on_cpu(random_graph<std::int32_t>(2100, {.density = 0.002, .potential = 50'000}));
}

// The graph is copies of a small one, with no edge between them.
TEST_P(LargeGraph, MoreEntriesThanAnIntCanCount) {
  constexpr Index kPart = 100;
  constexpr Index kOrder = 46'500;
  const std::size_t needed = 9 * kOrder * kOrder;
  if (needed > core::available_host_memory() || needed > system_info().gpus.at(0).memory) {
    GTEST_SKIP() << "needs 20 GB on the host and on the GPU";
  }
  const Square<std::int32_t> part = random_graph<std::int32_t>(kPart, {.density = 0.1});
  const Answer<std::int32_t> expected = plain_loop(part);
  // Left uninitialised, so that the threads share the first touch.
  const auto distances = std::make_unique_for_overwrite<std::int32_t[]>(kOrder * kOrder);
  const auto predecessors = std::make_unique_for_overwrite<Vertex[]>(kOrder * kOrder);
  const MatrixView d(distances.get(), kOrder, kOrder);
  const MatrixView before(predecessors.get(), kOrder, kOrder);
#pragma omp parallel for
  for (Index i = 0; i < kOrder; ++i) {
    std::fill_n(&d(i, 0), kOrder, kNoPath<std::int32_t>);
    std::fill_n(&before(i, 0), kOrder, 0);
    std::copy_n(&part.entries[i % kPart * kPart], kPart, &d(i, i / kPart * kPart));
  }
  ASSERT_EQ(floyd_warshall(context(), d, Predecessors{before}).status, Status::ok);

  Index wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (Index i = 0; i < kOrder; ++i) {
    const Index first = i / kPart * kPart;
    for (Index j = 0; j < kOrder; ++j) {
      const bool inside = j >= first && j < first + kPart;
      const auto distance =
          inside ? expected.distances(i - first, j - first) : kNoPath<std::int32_t>;
      const Vertex local = inside ? expected.predecessors(i - first, j - first) : kNoVertex;
      if (d(i, j) != distance || before(i, j) != (local == kNoVertex ? local : first + local))
        ++wrong;
    }
  }
  EXPECT_EQ(wrong, 0);
}

PIVOTRY_TEST_ON(LargeGraph, Target::cuda);

}  // namespace
}  // namespace pivotry::test
