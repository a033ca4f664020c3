// Matrices that have no answer, or whose answer lies near the ends of the range.
#include <cmath>

#include "batched/fixture.hpp"

namespace pivotry::test {
namespace {

constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
constexpr long double kNan = std::numeric_limits<long double>::quiet_NaN();

// About 1e30 and 1e200, whose squares overflow.
int huge_exponent(const NumberType& type) {
  return type.is_single ? 100 : 664;
}

Problem with_zeros(Problem problem, const std::function<bool(Index, Index)>& is_zero) {
  for (std::size_t at = 0; at < problem.a.entries.size(); ++at) {
    const auto [i, j] = problem.a.position_of(at);
    if (is_zero(i, j)) problem.a.entries[at] = 0;
  }
  return problem;
}

// Every offset of a small matrix. Of a larger one, the corners and an entry inside.
std::vector<Index> offsets_in(const ExactMatrix& a) {
  const Index size = a.rows * a.columns;
  if (a.rows > 6) return {0, a.columns - 1, size / 2 + 1, size - a.columns, size - 1};
  std::vector<Index> offsets(size);
  std::iota(offsets.begin(), offsets.end(), 0);
  return offsets;
}

// Copies of `clean`, each with a NaN or an infinity in one part of one entry.
std::vector<Problem> spoiled(const Problem& clean, ExactMatrix Problem::* matrix,
                             const NumberType& type) {
  std::vector<Problem> problems;
  for (const Index at : offsets_in(clean.*matrix)) {
    for (const long double oddity : {kNan, at % 2 == 0 ? kInfinity : -kInfinity}) {
      (problems.emplace_back(clean).*matrix).entries[at].real(oddity);
      if (type.is_complex) (problems.emplace_back(clean).*matrix).entries[at].imag(oddity);
    }
  }
  return problems;
}

// Whether the parts that Cholesky reads are all finite.
bool has_finite_lower_triangle(const ExactMatrix& a) {
  long double sum = 0;
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j <= i; ++j) sum += a.view()(i, j).real();
    for (Index j = 0; j < i; ++j) sum += a.view()(i, j).imag();
  }
  return std::isfinite(sum);
}

void expect_zero_pivot(const Call& call, const Answer& answer) {
  if (!call.is_determinant()) {
    const bool hermitian = call.function == Function::cholesky;
    expect_no_answer(call, answer, hermitian ? Status::not_positive_definite : Status::singular);
    return;
  }
  expect_status(answer, Status::singular);
  EXPECT_EQ(answer.value(), Exact(0));
  EXPECT_TRUE(call.function == Function::det || answer.log_abs == -kInfinity) << answer.log_abs;
}

class Statuses : public OnTarget {
 protected:
  // The answers to `odd`, each of which stands between good neighbours that it must not change.
  static std::vector<Answer> answers_among_good(const Call& call, const std::vector<Problem>& odd) {
    Problem good = easy_problems(call, odd[0].a.rows, 1)[0];
    good.b = Families(call.type).random(good.a.rows, odd[0].b.columns);
    std::vector<Problem> problems = {good};
    for (const Problem& problem : odd) problems.insert(problems.end(), {problem, good});
    const Answer alone = answers_to(context(), call, {good})[0];
    const std::vector<Answer> all = answers_to(context(), call, problems);
    std::vector<Answer> answers;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i % 2 == 1) answers.push_back(all[i]);
      EXPECT_TRUE(i % 2 == 1 || all[i] == alone) << "item " << i << " was spoiled";
    }
    return answers;
  }
};

TEST_P(Statuses, AZeroPivotAtAnyStep) {
  std::vector<Index> orders(kKernelOrders.begin(), kKernelOrders.end());
  orders.push_back(130);
  for_each_call(kFunctions, orders, [](const Call& call, Index n) {
    if (n > 40 && (call.type.is_single || !call.type.is_complex)) return;
    const Problem good = easy_problems(call, n, 1)[0];
    std::vector<Problem> problems = {with_zeros(good, [](Index, Index) { return true; })};
    for (Index k = n - 1; k >= 0; k -= n <= 8 ? 1 : n / 2) {
      problems.push_back(with_zeros(good, [k](Index, Index j) { return j == k; }));
      if (n <= 40) problems.push_back(with_zeros(good, [k](Index i, Index) { return i == k; }));
    }
    for (const Answer& answer : answers_among_good(call, problems)) expect_zero_pivot(call, answer);
  });
}

TEST_P(Statuses, AZeroPivotWithNoRightHandSide) {
  for_each_call({{Function::solve}}, kKernelOrders, [](const Call& call, Index n) {
    Problem problem = {identity(n), Families(call.type).random(n, 0)};
    problem.a.entries.back() = 0;
    expect_status(answers_among_good(call, {problem})[0], Status::singular);
  });
}

TEST_P(Statuses, ANanOrAnInfinityInAnyPosition) {
  for_each_call(kPivotedFunctions, kKernelOrders, [](const Call& call, Index n) {
    const Problem regular = easy_problems(call, n, 1)[0];
    // Its zero pivot comes first, and its zero multipliers hide entries from a careless search.
    const Problem singular = with_zeros(regular, [](Index i, Index j) { return i > j || j == 0; });
    for (const Problem& clean : {regular, singular}) {
      for (const auto matrix : {&Problem::a, &Problem::b}) {
        if (matrix == &Problem::b && call.function != Function::solve) continue;
        for (const Answer& answer : answers_among_good(call, spoiled(clean, matrix, call.type))) {
          expect_no_answer(call, answer, Status::not_finite);
        }
      }
    }
  });
}

TEST_P(Statuses, CholeskyReadsOnlyTheLowerTriangle) {
  for_each_call({{Function::cholesky}}, kKernelOrders, [](const Call& call, Index n) {
    const Problem definite = easy_problems(call, n, 1)[0];
    Problem indefinite = definite;
    indefinite.a.entries[0] = -1;
    for (const Problem& clean : {definite, indefinite}) {
      const Answer expected = answers_to(context(), call, {clean})[0];
      const std::vector<Problem> problems = spoiled(clean, &Problem::a, call.type);
      const std::vector<Answer> answers = answers_among_good(call, problems);
      for (std::size_t i = 0; i < problems.size(); ++i) {
        if (!has_finite_lower_triangle(problems[i].a)) {
          expect_no_answer(call, answers[i], Status::not_finite);
        } else if (expected.status == Status::ok) {
          EXPECT_TRUE(answers[i] == expected) << "problem " << i;
        } else {
          expect_no_answer(call, answers[i], Status::not_positive_definite);
        }
      }
    }
  });
}

TEST_P(Statuses, APositiveDiagonalIsNotEnoughForCholesky) {
  for_each_call({{Function::cholesky}}, kOrdersAboveOne, [](const Call& call, Index n) {
    std::vector<Problem> problems = easy_problems(call, n, 2);
    problems[0].a.view()(n - 1, 0) = 2;
    problems[1].a.view()(n - 1, 0) = call.type.greatest;  // Its square overflows.
    for (const Answer& answer : answers_among_good(call, problems)) {
      expect_no_answer(call, answer, Status::not_positive_definite);
    }
  });
}

TEST_P(Statuses, HugeAndTinyEntries) {
  for_each_call(kFunctions, kKernelOrders, [](const Call& call, Index n) {
    std::vector<Problem> problems = easy_problems(call, n, 2);
    problems[0].a = scaled(problems[0].a, [&](Index, Index) { return huge_exponent(call.type); });
    problems[1].a = scaled(problems[1].a, [&](Index, Index) { return -huge_exponent(call.type); });
    const std::vector<Answer> answers = answers_among_good(call, problems);
    for (const int i : {0, 1}) expect_right(call, problems[i], answers[i]);
  });
}

TEST_P(Statuses, PartialProductsOverflowThoughTheDeterminantDoesNot) {
  for_each_call({{Function::det, Function::slogdet}}, kKernelOrders, [](const Call& call, Index n) {
    const Problem antidiagonal = with_zeros({Families(call.type).random(n)},
                                            [n](Index i, Index j) { return i + j != n - 1; });
    for (const int exponent : {huge_exponent(call.type), -huge_exponent(call.type)}) {
      const ExactMatrix a = scaled(antidiagonal.a, [&](Index i, Index j) {
        return i == j ? 0 : i < j ? exponent : -exponent;
      });
      const Answer answer = answers_among_good(call, {{a}})[0];
      expect_status(answer, Status::ok);
      expect_determinant(call, answer, truth_of(a), error_bound(call.type, n));
    }
  });
}

// A = [t 1; t/2 3] ⊕ I, where 1/t overflows.
TEST_P(Statuses, ASubnormalPivot) {
  for_each_call(kPivotedFunctions, kOrdersAboveOne, [](const Call& call, Index n) {
    const Exact t = call.type.round(Exact(1, 1) * (call.type.least_normal / 256.0L));
    Problem problem = {identity(n), identity(n)};
    const MatrixView<Exact> a = problem.a.view();
    a(0, 0) = t;
    a(0, 1) = 1;
    a(1, 0) = t / 2.0L;
    a(1, 1) = 3;
    const Answer answer = answers_among_good(call, {problem})[0];
    if (call.is_determinant()) {
      expect_determinant(call, answer, truth_of(problem.a), error_bound(call.type, n));
    } else {
      expect_no_answer(call, answer, Status::out_of_range);
    }
  });
}

// A = [2²⁰ t; 0 1] ⊕ I. Scaling its first row rounds t, which decides x₀ = −t·b₁ / 2²⁰.
TEST_P(Statuses, AnEntryThatScalingRoundsStillCounts) {
  for_each_call({{Function::solve}}, kOrdersAboveOne, [](const Call& call, Index n) {
    const Exact t = call.type.round(1.2345L * call.type.least_normal);
    Problem problem = {identity(n), identity(n)};
    problem.a.view()(0, 0) = 0x1p20L;
    problem.a.view()(0, 1) = t;
    problem.b.view()(1, 1) = 0x1p30L;
    Answer answer = answers_among_good(call, {problem})[0];
    expect_status(answer, Status::ok);
    EXPECT_LT(std::abs(answer.x.view()(0, 1) / (t * 0x1p10L) + 1.0L), error_bound(call.type, 1));
  });
}

TEST_P(Statuses, ASolutionThatOverflows) {
  for_each_call({{Function::solve}}, kKernelOrders, [](const Call& call, Index n) {
    const int exponent = huge_exponent(call.type);
    Problem problem = easy_problems(call, n, 1)[0];
    problem.a = scaled(problem.a, [&](Index, Index) { return -exponent; });
    problem.b = scaled(problem.b, [&](Index, Index j) { return j == 1 ? exponent : 0; });
    expect_no_answer(call, answers_among_good(call, {problem})[0], Status::out_of_range);
  });
}

// A = m·([1 1; -1 1] ⊕ I), whose second pivot 2m overflows. Its reciprocal would be a quiet zero.
TEST_P(Statuses, APivotThatOverflowsGivesNoWrongAnswer) {
  for_each_call(kPivotedFunctions, kOrdersAboveOne, [](const Call& call, Index n) {
    ExactMatrix a = identity(n);
    a.view()(0, 1) = 1;
    a.view()(1, 0) = -1;
    a = scaled(a, [&](Index, Index) { return std::ilogb(call.type.greatest); });
    const Problem problem = {a, scaled(identity(n), [](Index, Index) { return 60; })};
    const Answer answer = answers_among_good(call, {problem})[0];
    if (answer.status == Status::ok) expect_right(call, problem, answer);
  });
}

PIVOTRY_TEST_ON(Statuses, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
