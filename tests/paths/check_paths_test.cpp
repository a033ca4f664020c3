// The proof accepts the plain loop's answers, and rejects them once they are spoiled.
#include <gmock/gmock.h>

#include <cmath>

#include "paths/edge_lists.hpp"
#include "paths/exact_oracle.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::test {
namespace {

using testing::FieldsAre;

// A graph with the plain loop's answer, for a test to spoil.
template <class T>
struct Case {
  explicit Case(const Square<T>& graph)
      : weights(graph), edges(edges_of(graph)), answer(plain_loop(graph)) {}

  [[nodiscard]] PathCheck check(bool with_predecessors = true, int threads = 1) const {
    Context context = context_with(threads);
    std::optional<MatrixView<const Vertex>> predecessors;
    if (with_predecessors) predecessors = answer.predecessors.view();
    const PathResult result = check_paths<T>(context, edges, answer.distances.view(), predecessors);
    EXPECT_EQ(result.status, result.check.passed ? Status::ok : Status::check_failed);
    return result.check;
  }

  Square<T> weights;
  Edges<T> edges;
  Answer<T> answer;
};

template <class T>
Square<T> graph_of(Index n, const Edges<T>& edges) {
  Square<T> weights(n, kNoPath<T>);
  for (const Edge<T>& edge : edges) weights(edge.from, edge.to) = edge.weight;
  return weights;
}

template <class T>
void expect_proved(const Square<T>& weights) {
  EXPECT_THAT(Case(weights).check(), FieldsAre(true, weights.n, kNoVertex, kNoVertex));
}

TEST(CheckPaths, AcceptsThePlainLoop) {
  for_each_weight([]<class T>() {
    for (const auto& recipes : {kWholeRecipes, kFractionalRecipes}) {
      for (const GraphRecipe& recipe : recipes) {
        for (const Index n : {0, 1, 2, 9, 100}) expect_proved(random_graph<T>(n, recipe, n));
      }
    }
  });
  expect_proved(random_graph<std::int32_t>(60, {.least = 1e7, .greatest = 1e9}));
  expect_proved(random_graph<std::int64_t>(60, {.greatest = 1e17, .potential = 3e18}));
}

TEST(CheckPaths, AcceptsNearTiesAndAbsorbedWeights) {
  const auto expect_for = []<class T>() {
    const GraphRecipe recipe{.least = 0, .greatest = 3, .density = 0.04, .whole = true};
    for (const T unit : {T{1} / 10, std::numeric_limits<T>::denorm_min()}) {
      Square<T> weights = random_graph<T>(120, recipe);
      for (T& weight : weights.entries) weight *= unit;
      expect_proved(weights);
    }
    Square<T> weights = random_graph<T>(120, recipe);
    for (T& weight : weights.entries) {
      if (weight == 3) weight /= std::numeric_limits<T>::epsilon();
    }
    expect_proved(weights);
  };
  expect_for.operator()<float>();
  expect_for.operator()<double>();
}

TEST(CheckPaths, AcceptsDijkstraInEitherLayout) {
  Context context = context_with(2);
  for (const GraphRecipe& recipe : kFractionalRecipes) {
    const Edges<float> edges = edges_of(random_graph<float>(80, recipe));
    const LaidOut<float> distances(Square<float>(80, 0), Layout::column_major);
    const LaidOut<Vertex> predecessors(Square<Vertex>(80, 0), Layout::column_major);
    ASSERT_EQ(dijkstra<float>(context, edges, distances.view, {predecessors.view}).status,
              Status::ok);
    EXPECT_TRUE(check_paths<float>(context, edges, distances.view, predecessors.view).check.passed);
  }
}

template <class T>
std::vector<T> wrong_values(T right) {
  std::vector<T> values{kNoPath<T>, paths::kTooFar<T>, paths::kTooLow<T>, 0};
  if (right != kNoPath<T>) {
    const T step = std::is_same_v<T, float> ? 4 : 1;  // Above the tolerance.
    values.insert(values.end(), {right - step, right + step});
  }
  if constexpr (std::is_floating_point_v<T>) values.insert(values.end(), {NAN, -kNoPath<T>});
  std::erase(values, right);
  return values;
}

TEST(CheckPaths, RejectsAnyWrongDistanceAndNamesItsRow) {
  for_each_weight([]<class T>() {
    std::mt19937_64 engine(1);
    for (const GraphRecipe& recipe : kWholeRecipes) {
      Case<T> spoiled(random_graph<T>(30, recipe));
      for (int trial = 0; trial < 20; ++trial) {
        const auto from = static_cast<Vertex>(engine() % 30);
        const auto to = static_cast<Vertex>(engine() % 30);
        const T right = spoiled.answer.distances(from, to);
        for (const T wrong : wrong_values(right)) {
          spoiled.answer.distances(from, to) = wrong;
          const PathCheck check = spoiled.check(false);
          ASSERT_FALSE(check.passed) << from << " to " << to << " as " << wrong;
          EXPECT_EQ(check.from, from);
          EXPECT_EQ(check.to, to) << wrong << " for " << right;
        }
        spoiled.answer.distances(from, to) = right;
      }
    }
  });
}

// Whether the chain from `to` is a path of the right length.
template <class T>
bool chain_is_right(const Case<T>& given, Vertex from, Vertex to) {
  const Index n = given.weights.n;
  const T distance = given.answer.distances(from, to);
  if (from == to || distance == kNoPath<T>) return given.answer.predecessors(from, to) == kNoVertex;
  T sum = 0;
  for (Index steps = 0; to != from; ++steps) {
    const Vertex above = given.answer.predecessors(from, to);
    if (steps == n || above < 0 || above >= n) return false;
    if (given.weights(above, to) == kNoPath<T>) return false;
    sum += given.weights(above, to);
    to = above;
  }
  return sum == distance;
}

TEST(CheckPaths, AcceptsAnotherPredecessorOnlyIfItIsAsGood) {
  for_each_weight([]<class T>() {
    constexpr Vertex kOrder = 7;
    Case<T> changed(random_graph<T>(
        kOrder, {.least = 0, .greatest = 1, .density = 0.4, .whole = true, .potential = 5}, 3));
    int accepted = 0;
    for (Vertex pair = 0; pair < kOrder * kOrder; ++pair) {
      Vertex& entry = changed.answer.predecessors.entries[pair];
      const Vertex right = entry;
      for (entry = -2; entry <= kOrder; ++entry) {
        const PathCheck check = changed.check();
        ASSERT_EQ(check.passed, chain_is_right(changed, pair / kOrder, pair % kOrder));
        EXPECT_EQ(check.from, check.passed ? kNoVertex : pair / kOrder);
        accepted += check.passed && entry != right ? 1 : 0;
      }
      entry = right;
    }
    EXPECT_GT(accepted, 0);
  });
}

TEST(CheckPaths, AZeroCycleCannotVouchForItself) {
  for_each_weight([]<class T>() {
    const Case<T> right(graph_of<T>(4, {{0, 1, 5}, {1, 2, 0}, {2, 1, 0}}));
    Case<T> too_near = right;
    too_near.answer.distances(0, 1) = too_near.answer.distances(0, 2) = 3;
    EXPECT_THAT(too_near.check(false), FieldsAre(false, 1, 0, 1));
    Case<T> unreachable = right;
    unreachable.answer.distances(3, 1) = unreachable.answer.distances(3, 2) = 3;
    EXPECT_THAT(unreachable.check(false), FieldsAre(false, 4, 3, 1));
    Case<T> looping = right;
    looping.answer.predecessors(0, 1) = 2;
    EXPECT_FALSE(looping.check().passed);
  });
}

// Every edge of the chain is tight to within a tenth of the tolerance at its end.
TEST(CheckPaths, SmallErrorsCannotPileUpAlongAPath) {
  constexpr Vertex kOrder = 200;
  Edges<float> chain{{0, 1, 1024}};
  for (Vertex to = 2; to < kOrder; ++to) chain.push_back({to - 1, to, 1});
  const float error = 0.1F * 2 * kOrder * std::numeric_limits<float>::epsilon() * 1024;
  for (const float drift : {-error, error}) {
    Case<float> spoiled(graph_of(kOrder, chain));
    for (Vertex to = 2; to < kOrder; ++to) {
      spoiled.answer.distances(0, to) += drift * static_cast<float>(to - 1);
    }
    EXPECT_THAT(spoiled.check(false),
                FieldsAre(false, 1, 0, testing::AllOf(testing::Gt(9), testing::Lt(14))));
  }
}

// Replaces the answer by dijkstra's. Returns whether there is one.
template <class T>
bool search(Case<T>& given) {
  Context context = context_with(1);
  return dijkstra<T>(context, given.edges, given.answer.distances.view(),
                     {given.answer.predecessors.view()})
             .status == Status::ok;
}

// A lap round the pair makes 0.3 + 1e20 − 1e20 = 0 of the plain loop's distance.
TEST(CheckPaths, RejectsDigitsLostBesideAHeavyPair) {
  for_each_real([]<class T>() {
    const auto light = static_cast<T>(0.3);
    const auto heavy = static_cast<T>(1e20);
    for (const Vertex beside : {0, 1}) {
      Case<T> given(graph_of<T>(3, {{0, 1, light}, {beside, 2, -heavy}, {2, beside, heavy}}));
      ASSERT_TRUE(search(given));
      EXPECT_TRUE(given.check().passed);
      for (const T wrong : {T{0}, light * T{1.01F}, T{1000}}) {
        given.answer.distances(0, 1) = wrong;
        EXPECT_THAT(given.check(false), FieldsAre(false, 1, 0, 1));
        EXPECT_THAT(given.check(true), FieldsAre(false, 1, 0, 1));
      }
    }
  });
}

TEST(CheckPaths, RejectsADetourBesideAHeavyPair) {
  Case<double> given(
      graph_of<double>(5, {{0, 1, 1}, {0, 2, 1}, {2, 1, 1}, {3, 4, 1e20}, {4, 3, -1e20}}));
  EXPECT_TRUE(given.check().passed);
  given.answer.predecessors(0, 1) = 2;
  EXPECT_THAT(given.check(), FieldsAre(false, 1, 0, 1));
}

// A path with no lap loses its digits in any floating-point sum, and may then seem the shortest.
TEST(CheckPaths, AcceptsTheRoundingOfAHeavyPathAndTheExactAnswer) {
  for (const double middle : {0.1, 0.5}) {
    Case<double> given(
        graph_of<double>(4, {{0, 1, 1e20}, {1, 2, middle}, {2, 3, -1e20}, {0, 3, 0.3}}));
    ASSERT_EQ(given.answer.distances(0, 3), 0);
    EXPECT_TRUE(given.check(true).passed);
    EXPECT_TRUE(given.check(false).passed);
    given.answer.distances(0, 3) = std::min(middle, 0.3);
    EXPECT_TRUE(given.check(false).passed);
  }
}

TEST(CheckPaths, AcceptsEveryMethodAndTheExactAnswerAmongOppositePairs) {
  for_each_real([]<class T>() {
    Context context = context_with(1);
    for (int seed = 0; seed < 1000; ++seed) {
      SCOPED_TRACE(seed);
      Case<T> given(graph_with_opposite_pairs<T>(seed % 250 == 0 ? 90 : 2 + seed % 15, seed));
      if (!search(given)) continue;
      EXPECT_TRUE(given.check(true).passed && given.check(false).passed);
      Square<T>& distances = given.answer.distances;
      distances = given.weights;
      ASSERT_EQ(
          floyd_warshall(context, distances.view(), Predecessors{given.answer.predecessors.view()})
              .status,
          Status::ok);
      EXPECT_TRUE(given.check(true).passed && given.check(false).passed);
      distances = given.weights;
      ASSERT_EQ(floyd_warshall(context, distances.view()).status, Status::ok);
      EXPECT_TRUE(given.check(false).passed);
      const Square<Walk> best = *exact_paths(given.weights);
      std::ranges::transform(best.entries, distances.entries.begin(), [](const Walk& walk) {
        return walk.exists ? static_cast<T>(rounded(walk.length)) : kNoPath<T>;
      });
      EXPECT_TRUE(given.check(false).passed);
    }
  });
}

// The greatest mass of the simple paths that go on from `path` to `to`, and that are as short as
// `shortest` but for their rounding.
double heaviest_tie(const Square<double>& weights, std::vector<Vertex> path, Vertex to,
                    Exact shortest) {
  const Walk walk = walk_along(weights, path);
  if (!walk.exists) return 0;
  if (path.back() == to)
    return rounded(walk.length - shortest) <= 1e-14 * walk.mass ? walk.mass : 0;
  double heaviest = 0;
  for (Vertex next = 0; next < weights.n; ++next) {
    if (std::ranges::count(path, next) != 0) continue;
    path.push_back(next);
    heaviest = std::max(heaviest, heaviest_tie(weights, path, to, shortest));
    path.pop_back();
  }
  return heaviest;
}

// Whether some distance has less than half the digits of any such mass, and of the least weight.
bool has_lost_digits(const Case<double>& given, const Square<Walk>& best) {
  double least = kNoPath<double>;
  for (const double weight : given.weights.entries) {
    if (weight != 0) least = std::min(least, std::abs(weight));
  }
  for (Vertex i = 0; i < best.n; ++i) {
    for (Vertex j = 0; j < best.n; ++j) {
      if (!best(i, j).exists) continue;
      const double error = std::abs(given.answer.distances(i, j) - rounded(best(i, j).length));
      if (error > 2e-8 * std::max(least, heaviest_tie(given.weights, {i}, j, best(i, j).length)))
        return true;
    }
  }
  return false;
}

TEST(CheckPaths, PassesThePlainLoopOnlyWhereItKeptItsDigits) {
  int lost = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    const Case<double> given(graph_with_opposite_pairs<double>(2 + seed % 7, seed));
    const auto best = exact_paths(given.weights);
    if (!best || !has_lost_digits(given, *best)) continue;
    ++lost;
    EXPECT_FALSE(given.check(false).passed) << seed;
  }
  EXPECT_GT(lost, 10);
}

// SciPy's johnson reweights in floating point, so even one light edge rounds as the potentials do.
TEST(CheckPaths, AcceptsJohnsonsReweightingInFloatingPoint) {
  Case<double> given(random_graph<double>(80, {.density = 0.1, .potential = 1000}));
  std::vector<double> potentials(given.weights.n, 0);
  Square<double> reweighted = given.weights;
  const auto for_each_pair = [n = given.weights.n](auto body) {
    for (Index at = 0; at < n * n; ++at) body(at / n, at % n);
  };
  for_each_pair([&](Index i, Index j) {
    potentials[j] = std::min(potentials[j], given.answer.distances(i, j));
  });
  for_each_pair([&](Index i, Index j) {
    reweighted(i, j) = std::max(reweighted(i, j) + potentials[i] - potentials[j], 0.0);
  });
  given.answer = plain_loop(reweighted);
  for_each_pair([&](Index i, Index j) {
    if (i != j) given.answer.distances(i, j) += potentials[j] - potentials[i];
  });
  EXPECT_TRUE(given.check().passed);
}

TEST(CheckPaths, RejectsSumsThatWrappedOrWereDropped) {
  const auto expect_for = []<class T>() {
    constexpr T kBig = kNoPath<T> / 4 * 3;
    Case<T> spoiled(graph_of<T>(3, {{0, 1, kBig}}));
    spoiled.edges.push_back({1, 2, kBig});
    spoiled.answer.distances(1, 2) = kBig;
    for (const T claim : {static_cast<T>(2 * static_cast<std::uint64_t>(kBig)), kNoPath<T>}) {
      spoiled.answer.distances(0, 2) = claim;
      EXPECT_THAT(spoiled.check(false), FieldsAre(false, 1, 0, 2));
    }
  };
  expect_for.operator()<std::int32_t>();
  expect_for.operator()<std::int64_t>();
}

TEST(CheckPaths, NoAnswerFitsANegativeCycle) {
  for_each_weight([]<class T>() {
    for (const Edge<T> closing : {Edge<T>{1, 1, -1}, Edge<T>{1, 0, -3}}) {
      Case<T> spoiled(graph_of<T>(2, {{0, 1, 2}}));
      spoiled.edges.push_back(closing);
      EXPECT_FALSE(spoiled.check(false).passed);
    }
  });
  // This one is too slight to take any length out of tolerance.
  Case<float> slight(graph_of<float>(3, {{0, 1, -1}}));
  slight.edges.push_back({2, 2, -1e-12F});
  EXPECT_THAT(slight.check(false), FieldsAre(false, 3, 2, 2));
}

TEST(CheckPaths, NamesTheFirstWrongRowOnAnyNumberOfThreads) {
  Case<std::int32_t> spoiled(random_graph<std::int32_t>(120, {}));
  for (Vertex from = 50; from < 120; ++from) spoiled.answer.distances(from, 7) -= 1;
  for (const int threads : {1, 2, 5}) {
    EXPECT_THAT(spoiled.check(true, threads), FieldsAre(false, 51, 50, 7));
  }
}

TEST(CheckPaths, ReportsProgressAndCanBeCancelled) {
  const Case<double> right(random_graph<double>(60, {}));
  Context context = context_with(3);
  expect_progress_that_cancels([&](const Progress& progress) {
    return check_paths<double>(context, right.edges, right.answer.distances.view(), {}, progress);
  });
}

TEST(CheckPaths, RefusesBadInput) {
  Case<float> given(graph_of<float>(2, {}));
  given.edges = {{0, 2, 1}};
  expect_error<UsageError>("there are 2 vertices", [&] { return given.check(); });
  given.edges = {{0, 1, NAN}};
  expect_error<InputError>("is NaN", [&] { return given.check(); });
  Context cramped(Device::cpu(), {.memory_limit = 10});
  expect_error<MemoryError>("checking the paths among 2 vertices", [&] {
    return check_paths<float>(cramped, {}, given.answer.distances.view());
  });
}

}  // namespace
}  // namespace pivotry::test
