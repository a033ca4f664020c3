// Every order, type and layout against the oracle.
#include "batched/fixture.hpp"

namespace pivotry::test {
namespace {

constexpr auto kLayouts = {Layout::row_major, Layout::column_major};

std::vector<Index> every_order() {
  std::vector<Index> orders(34);
  std::iota(orders.begin(), orders.end(), 0);
  orders.insert(orders.end(), {40, 64, 65, 130});
  return orders;
}

// More than a vector or a block of threads takes, and a multiple of neither.
Index count_for(Index n) {
  if (n <= 8) return 291;
  if (n <= 16) return 37;
  return n <= 40 ? 19 : 3;
}

// An odd number of problems, so that each lands in every lane. Where the oracle is slow there are
// fewer, and the families take turns.
std::vector<Problem> problems_for(const Call& call, Index n, Index right_hand_sides) {
  Families draw(call.type, 100 * n);
  const double condition = call.type.is_single ? 1e3 : 1e10;
  const int spread = call.type.is_single ? 6 : 30;
  const auto matrix = [&](Index family) {
    if (call.function == Function::cholesky) {
      return draw.positive_definite(n, family % 2 == 0 ? 10 : condition);
    }
    switch (family) {
      case 1:
        return draw.ill_conditioned(n, condition);
      case 2:
        return draw.badly_scaled(draw.random(n), spread, spread);
      case 3:
        return draw.shuffled_dominant(n);
      case 4:
        return draw.diagonally_dominant(n);
      case 5:
        return draw.positive_definite(n);
      default:
        return draw.random(n);
    }
  };
  std::vector<Problem> problems(n <= 16 ? 7 : n <= 40 ? 3 : 2);
  for (Index i = 0; i < std::ssize(problems); ++i) {
    problems[i] = {matrix((n + 3 * i) % 7), draw.random(n, right_hand_sides)};
  }
  return problems;
}

std::vector<Call> in_every_layout(Call call) {
  const bool can_overwrite = call.function == Function::inv || call.function == Function::cholesky;
  std::vector<Call> calls;
  for (const Layout input : kLayouts) {
    for (const Layout output : kLayouts) {
      if (call.is_determinant() && output != input) continue;
      calls.push_back({call.function, call.type, call.check, input, output, false});
      if (can_overwrite)
        calls.push_back({call.function, call.type, call.check, input, output, true});
    }
  }
  return calls;
}

class Accuracy : public OnTarget {
 protected:
  // The calls differ only in layout. Most answers repeat the last, and need no second judgement.
  static void expect_accurate(const std::vector<Call>& calls, Index n, Index right_hand_sides = 0) {
    const std::vector<Problem> problems = problems_for(calls[0], n, right_hand_sides);
    std::vector<Answer> judged;
    for (const Call& call : calls) {
      const std::vector<Answer> answers = answers_to(context(), call, problems, count_for(n));
      if (answers == judged) continue;
      for (std::size_t i = 0; i < problems.size(); ++i) {
        SCOPED_TRACE(testing::Message() << call << ", problem " << i);
        expect_right(call, problems[i], answers[i]);
      }
      judged = answers;
    }
  }

  static void expect_accurate_everywhere(Function function, Index right_hand_sides = 0) {
    for_each_call({{function}}, every_order(), [&](const Call& call, Index n) {
      expect_accurate(n <= 65 ? in_every_layout(call) : std::vector{call}, n, right_hand_sides);
    });
  }
};

// One run of the oracle serves all the calls on a type.
TEST_P(Accuracy, DetAndSlogdet) {
  for_each_call({{Function::det}}, every_order(), [](const Call& first, Index n) {
    if (first.check) return;
    const std::vector<Problem> problems = problems_for(first, n, 0);
    std::vector<Truth> truths(problems.size());
    std::ranges::transform(problems, truths.begin(), truth_of, &Problem::a);
    for (const Function function : {Function::det, Function::slogdet}) {
      for (const bool check : {false, true}) {
        for (const Call& call : in_every_layout({function, first.type, check})) {
          const std::vector<Answer> answers = answers_to(context(), call, problems, count_for(n));
          for (std::size_t i = 0; i < problems.size(); ++i) {
            SCOPED_TRACE(testing::Message() << call << ", problem " << i);
            expect_determinant(call, answers[i], truths[i],
                               error_bound(call.type, n) * truths[i].condition);
          }
        }
      }
    }
  });
}

TEST_P(Accuracy, Inv) {
  expect_accurate_everywhere(Function::inv);
}

TEST_P(Accuracy, Solve) {
  expect_accurate_everywhere(Function::solve, 3);
}

TEST_P(Accuracy, Cholesky) {
  expect_accurate_everywhere(Function::cholesky);
}

TEST_P(Accuracy, NoneOneOrManyRightHandSides) {
  for (const Index columns : {0, 1, 40}) {
    SCOPED_TRACE(testing::Message() << columns << " right-hand sides");
    for_each_call({{Function::solve}}, every_order(),
                  [&](const Call& call, Index n) { expect_accurate({call}, n, columns); });
  }
}

TEST_P(Accuracy, AFloatMatrixBeyondSharedMemory) {
  for (const Function function : {Function::inv, Function::solve, Function::cholesky}) {
    expect_accurate({{function, number_type<float>()}}, 250, 1);
  }
}

// Their pivot columns are full of ties and zeros.
TEST_P(Accuracy, SmallIntegers) {
  for_each_call(kPivotedFunctions, kKernelOrders, [](const Call& call, Index n) {
    Families draw(call.type, n);
    std::vector<Problem> problems;
    while (problems.size() < (n <= 8 ? 11 : 1)) {
      const ExactMatrix a = draw.small_integers(n, n, 1);
      if (truth_of(a).condition < 1e4) problems.push_back({a, draw.small_integers(n, 2)});
    }
    const std::vector<Answer> answers = answers_to(context(), call, problems);
    for (std::size_t i = 0; i < problems.size(); ++i) expect_right(call, problems[i], answers[i]);
  });
}

PIVOTRY_TEST_ON(Accuracy, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
