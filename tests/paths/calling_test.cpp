// floyd_warshall as a caller meets it: views, options, errors and progress.
#include <algorithm>
#include <cmath>

#include "paths/fixture.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

class CallingFloyd : public OnTarget {};

TEST_P(CallingFloyd, EachPublicOverloadRecordsWhatItNames) {
  const Square<float> weights = random_graph<float>(50, {.density = 0.1});
  const Answer<float> expected = plain_loop(weights);
  Square<float> d = weights;
  Square<Vertex> vertices(50, 0);
  const PathResult result = floyd_warshall(context(), d.view(), Via{vertices.view()});
  EXPECT_TRUE(result.check.passed);
  EXPECT_EQ(result.check.sources, 3);
  EXPECT_TRUE(same_bits(vertices.view(), expected.via));

  d = weights;
  const PathResult unchecked =
      floyd_warshall(context(), d.view(), Predecessors{vertices.view()}, {.check = false});
  EXPECT_EQ(unchecked.status, Status::ok);
  EXPECT_FALSE(unchecked.check.passed);
  EXPECT_TRUE(same_bits(vertices.view(), expected.predecessors));
  EXPECT_TRUE(same_bits(d.view(), expected.distances));
}

TEST_P(CallingFloyd, StridedViewsInTheDevicesMemoryLeaveTheirPaddingAlone) {
  constexpr Index kOrder = 131;
  constexpr Index kStride = 137;
  const auto padded = []<class T>(const Square<T>& square) {
    std::vector<T> entries(kOrder * kStride, 99'999);
    for (Index i = 0; i < kOrder; ++i) {
      std::copy_n(&square.entries[i * kOrder], kOrder, &entries[i * kStride]);
    }
    return entries;
  };
  for_each_weight([&]<class T>() {
    const Square<T> weights = random_graph<T>(kOrder, {.density = 0.05, .potential = 5000});
    const Answer<T> expected = plain_loop(weights);
    const Resident<T> distances(context(), padded(weights));
    const Resident<Vertex> predecessors(context(), padded(Square<Vertex>(kOrder, 0)));
    const PathResult result = floyd_warshall(context(), distances.view(kOrder, kStride),
                                             Predecessors{predecessors.view(kOrder, kStride)});
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_TRUE(distances.to_host() == padded(expected.distances));
    EXPECT_TRUE(predecessors.to_host() == padded(expected.predecessors));

    Square<T> cyclic = weights;
    cyclic(5, 9) = cyclic(9, 5) = -1'000'000;
    const Resident<T> refused(context(), padded(cyclic));
    EXPECT_EQ(floyd_warshall(context(), refused.view(kOrder, kStride)).status,
              Status::negative_cycle);
    EXPECT_TRUE(refused.to_host() == padded(cyclic));
  });
}

TEST_P(CallingFloyd, ABadWeightIsNamedAndNothingIsOverwritten) {
  for (const Layout layout : {Layout::row_major, Layout::column_major}) {
    for (const auto& [bad, name] :
         {std::pair{std::nan(""), "NaN"}, {-HUGE_VAL, "minus infinity"}}) {
      Square<double> weights = random_graph<double>(300, {});
      weights(4, 290) = bad;
      const LaidOut<double> distances(weights, layout);
      expect_error<InputError>(
          std::string("from vertex 4 to vertex 290, counted from 0, is ") + name,
          [&] { return floyd_warshall(context(), distances.view); });
      EXPECT_TRUE(same_bits(distances.view, weights));
    }
  }
}

TEST_P(CallingFloyd, BadShapesAreRefused) {
  Square<int> d(4, 1);
  Square<Vertex> small(3, 0);
  expect_error<UsageError>("must be square", [&] {
    return floyd_warshall(context(), MatrixView(d.entries.data(), 2, 8));
  });
  expect_error<UsageError>("the via matrix is 3 by 3",
                           [&] { return floyd_warshall(context(), d.view(), Via{small.view()}); });
  expect_error<UsageError>("the same memory", [&] {
    return floyd_warshall(context(), d.view(), Predecessors{d.view()});
  });
}

TEST_P(CallingFloyd, TheMemoryEstimateIsEnoughAndLessIsRefused) {
  const Square<double> weights = random_graph<double>(200, {.potential = 9000});
  Square<Vertex> predecessors(200, 0);
  for (std::size_t limit = 20'000;; limit += limit / 10) {
    Context limited = make_context(GetParam(), {.memory_limit = limit});
    Square<double> d = weights;
    try {
      EXPECT_EQ(floyd_warshall(limited, d.view(), Predecessors{predecessors.view()}).status,
                Status::ok);
      EXPECT_GT(limit, 20'000U);
      return;
    } catch (const MemoryError& error) {
      ASSERT_NE(std::string(error.what()).find("among 200 vertices"), std::string::npos)
          << error.what();
      ASSERT_TRUE(same_bits(d.view(), weights));
    }
  }
}

TEST_P(CallingFloyd, ProgressRisesToOneAndCanCancel) {
  Square<int> d = random_graph<int>(300, {});
  std::vector<double> seen;
  const auto note = [&](double fraction) {
    seen.push_back(fraction);
    return true;
  };
  EXPECT_EQ(floyd_warshall(context(), d.view(), {.progress = note}).status, Status::ok);
  ASSERT_GE(seen.size(), 3U);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 1);
  expect_error<Cancelled>("cancelled", [&] {
    return floyd_warshall(context(), d.view(), {.progress = [](double) { return false; }});
  });
}

PIVOTRY_TEST_ON(CallingFloyd, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
