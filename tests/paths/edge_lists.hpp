// What the tests of calls that take a list of edges share.
#pragma once

#include <algorithm>
#include <random>
#include <thread>
#include <vector>

#include "paths/fixture.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {

template <class T>
using Edges = std::vector<Edge<T>>;

/// The graph's edges in a random order, among heavier parallel edges and edges of weight kNoPath.
template <class T>
Edges<T> edges_of(const Square<T>& weights) {
  std::mt19937_64 engine(weights.n);
  Edges<T> edges;
  for (Vertex i = 0; i < weights.n; ++i) {
    for (Vertex j = 0; j < weights.n; ++j) {
      const bool present = weights(i, j) != kNoPath<T>;
      if (present || engine() % 16 == 0) edges.push_back({i, j, weights(i, j)});
      if (present && engine() % 4 == 0) edges.push_back({i, j, weights(i, j) + 1});
    }
  }
  std::ranges::shuffle(edges, engine);
  return edges;
}

/// Sparse and dense, with ties, zero cycles, negative edges and unreachable pairs. Every type adds
/// their weights exactly.
inline const std::vector<GraphRecipe> kWholeRecipes = {
    {.density = 0.04, .whole = true},
    {.whole = true},
    {.least = 0, .greatest = 1, .density = 0.06, .whole = true},
    {.least = 0, .greatest = 20, .density = 0.5, .whole = true},
    {.least = 0, .greatest = 2, .density = 0.05, .whole = true, .potential = 30},
    {.density = 0.3, .whole = true, .potential = 30'000}};

/// In floating point their sums round.
inline const std::vector<GraphRecipe> kFractionalRecipes = {
    {.density = 0.03}, {.least = 1, .greatest = 2}, {.density = 0.05, .potential = 30'000}};

inline Context context_with(int threads) {
  return Context(Device::cpu(), {.threads = threads});
}

/// Expects call(progress) to report from this thread, never backward and up to 1, and to throw
/// Cancelled whether it is refused at the start, on the way or at the end.
template <class Call>
void expect_progress_that_cancels(Call call) {
  double done = 0;
  const PathResult result = call([&, caller = std::this_thread::get_id()](double fraction) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_GE(fraction, done);
    done = fraction;
    return true;
  });
  EXPECT_EQ(result.status, Status::ok);
  EXPECT_EQ(done, 1);
  for (const double limit : {0.0, 0.5, 1.0}) {
    expect_error<Cancelled>(
        "cancelled", [&] { return call([&](double fraction) { return fraction < limit; }); });
  }
}

}  // namespace pivotry::test
