// What the check adds: equilibration, the condition number and the residual.
#include <cmath>

#include "batched/fixture.hpp"

namespace pivotry::test {
namespace {

ExactMatrix transposed(const ExactMatrix& a) {
  return generate<Exact>(a.columns, a.rows, Layout::row_major,
                         [&](Index i, Index j) { return a.view()(j, i); });
}

class Checks : public OnTarget {
 protected:
  static void for_each_checked_call(std::span<const Index> orders,
                                    const std::function<void(const Call&, Index)>& body) {
    for_each_call(kPivotedFunctions, orders, [&](const Call& call, Index n) {
      if (call.check) body(call, n);
    });
  }

  static Answer answer_to(const Call& call, const ExactMatrix& a) {
    return answers_to(context(), call, {{a, Families(call.type).random(a.rows, 2)}}, 3)[0];
  }
};

// Every entry is near 1, so equilibration changes nothing, and the condition grows as 1/gap.
TEST_P(Checks, RcondAndResidualAreReported) {
  for_each_checked_call(kKernelOrders, [](const Call& call, Index n) {
    const long double gap = call.type.is_single ? 1e-1 : 1e-6;
    ExactMatrix a = Families(call.type).shuffled_dominant(n);
    for (Exact& x : a.entries) x = call.type.round(1.5L + gap * x / static_cast<long double>(n));
    const double condition = truth_of(a).condition;
    const double bound = error_bound(call.type, n);
    const Answer answer = answer_to(call, a);
    EXPECT_NEAR(answer.rcond * condition, 1, 0.01);
    EXPECT_GE(answer.residual, 0);
    EXPECT_LE(answer.residual, call.function == Function::solve ? bound : bound * condition);
    EXPECT_TRUE(n < 4 || answer.residual > 0);
  });
}

TEST_P(Checks, RoundingNoiseIsSingular) {
  for_each_checked_call(kOrdersAboveOne, [](const Call& call, Index n) {
    const Answer answer = answer_to(call, Families(call.type).singular(n, (n + 1) / 2));
    if (call.is_determinant()) {
      expect_status(answer, Status::singular);
      EXPECT_FALSE(std::isnan(std::abs(answer.value())));
    } else {
      expect_no_answer(call, answer, Status::singular);
    }
  });
}

// A = [1 1; 1 1 + 2u] ⊕ I has rcond u/2, and elimination is exact on it.
TEST_P(Checks, OnlyTheCheckSeesThatAMatrixIsNearlySingular) {
  for_each_call(kPivotedFunctions, {{2, 5, 9, 33}}, [](const Call& call, Index n) {
    ExactMatrix a = identity(n);
    a.view()(0, 1) = a.view()(1, 0) = 1;
    a.view()(1, 1) += 2 * call.type.roundoff;
    const Answer answer = answer_to(call, a);
    expect_status(answer, call.check ? Status::singular : Status::ok);
    if (call.function == Function::det) {
      EXPECT_EQ(answer.value(), Exact(2 * call.type.roundoff));
    }
  });
}

TEST_P(Checks, ANearlySingularMatrixCanKeepItsAnswer) {
  for_each_checked_call({{2, 5, 9, 33}}, [](Call call, Index n) {
    if (call.is_determinant()) return;
    call.keep_singular = true;
    Problem problem = {identity(n), identity(n)};
    problem.a.view()(0, 1) = problem.a.view()(1, 0) = 1;
    expect_no_answer(call, answers_to(context(), call, {problem})[0], Status::singular);
    problem.a.view()(1, 1) += 2 * call.type.roundoff;
    const Answer answer = answers_to(context(), call, {problem})[0];
    expect_status(answer, Status::singular);
    EXPECT_EQ(product(answer.x, problem.a).entries, identity(n).entries);
  });
}

// A call that asks for no figures may pass a determinant without inverting the matrix.
TEST_P(Checks, VerdictsDoNotDependOnAskingForFigures) {
  for_each_checked_call({{3, 4, 5, 6}}, [](Call call, Index n) {
    if (!call.is_determinant()) return;
    Families draw(call.type, n);
    std::vector<Problem> problems = {{draw.singular(n, n - 1)}, {draw.singular(n, 1)}};
    for (int digits = 0; digits < 80; ++digits) {
      const ExactMatrix a = draw.ill_conditioned(n, std::pow(10, digits / 4.0));
      problems.push_back({digits % 2 == 0 ? a : draw.badly_scaled(a, 10, 10)});
    }
    for (const long double poison : {NAN, INFINITY}) {
      problems.push_back({draw.random(n)});
      problems.back().a.entries.back() = poison;
    }
    const std::vector<Answer> judged = answers_to(context(), call, problems);
    call.figures = false;
    const std::vector<Answer> screened = answers_to(context(), call, problems);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      SCOPED_TRACE(i);
      expect_status(screened[i], judged[i].status);
      if (judged[i].status != Status::ok) continue;
      EXPECT_EQ(screened[i].value(), judged[i].value());
      EXPECT_EQ(screened[i].log_abs, judged[i].log_abs);
    }
  });
}

// With powers of two R and C, the answers for R·A·C follow exactly from those for A.
TEST_P(Checks, BadScalingCostsNoAccuracy) {
  for_each_checked_call(kKernelOrders, [](const Call& call, Index n) {
    Families draw(call.type, n);
    const int spread = call.type.is_single ? 25 : 200;
    const ExactMatrix r = draw.badly_scaled(identity(n), spread, 0);
    const ExactMatrix c = draw.badly_scaled(identity(n), 0, spread);
    // Entries of one size leave equilibration only R and C to find.
    Problem plain = {draw.random(n), draw.random(n, 2)};
    for (Exact& x : plain.a.entries) x = call.type.round(x + x / std::abs(x));
    const Problem problem = {product(r, product(plain.a, c)), product(r, plain.b)};

    Answer answer = answers_to(context(), call, {problem})[0];
    if (call.is_determinant()) {
      Truth truth = truth_of(plain.a);
      truth.log_abs += truth_of(product(r, c)).log_abs;
      expect_determinant(call, answer, truth, error_bound(call.type, n) * truth.condition);
      return;
    }
    answer.x = product(c, call.function == Function::inv ? product(answer.x, r) : answer.x);
    expect_right(call, plain, answer);
  });
}

TEST_P(Checks, PivotGrowthCostsNoAccuracy) {
  for_each_checked_call({{32, 70}}, [](const Call& call, Index n) {
    if (call.type.is_single != (n == 32)) return;
    Problem problem = {copy_as<Exact>(growth_matrix(n), Layout::row_major),
                       Families(call.type).random(n, 2)};
    for (Exact& x : problem.a.entries) x = call.type.round(x);
    const Answer answer = answers_to(context(), call, {problem}, 3)[0];
    // The oracle's own pivots would grow, but not those of the transpose.
    if (call.is_determinant()) problem.a = transposed(problem.a);
    expect_right(call, problem, answer);
  });
}

// Equilibration leaves I − 2ᵏ·(the shift) with a condition number of 2ᵏ⁽ⁿ⁻¹⁾, and other units make
// it nearly I. Such matrices stand among easy ones, in more places than a GPU has blocks for.
TEST_P(Checks, EachKindOfCallGivesHardMatricesASecondTry) {
  for_each_checked_call({{3, 5, 9, 34}}, [](Call call, Index n) {
    const int k = static_cast<int>((call.type.is_single ? 70 : 140) / (n - 1));
    Problem hard = {identity(n), generate<Exact>(n, 2, Layout::row_major, [&](Index i, Index j) {
                      return Exact(i == n - 2 + j ? 1 : 0);
                    })};
    for (Index i = 0; i + 1 < n; ++i) hard.a.view()(i, i + 1) = -std::ldexp(1.0L, k);
    std::vector<Problem> problems = easy_problems(call, n, 3);
    problems[1] = hard;
    for (const InverseSide side : {InverseSide::left, InverseSide::right}) {
      call.side = side;
      call.in_place = call.function == Function::inv && n != 5;
      const std::vector<Answer> answers = answers_to(context(), call, problems, n < 9 ? 2500 : 7);
      expect_right(call, problems[0], answers[0]);
      expect_right(call, problems[2], answers[2]);
      expect_status(answers[1], Status::ok);
      if (call.is_determinant()) {
        EXPECT_EQ(answers[1].value(), Exact(1));
      } else {
        EXPECT_EQ(product(hard.a, answers[1].x).entries,
                  (call.function == Function::inv ? identity(n) : hard.b).entries);
      }
      if (call.function != Function::inv) break;
    }
  });
}

TEST_P(Checks, AnInverseKeepsTheResidualOfItsSide) {
  for_each_call({{Function::inv}}, {{3, 5, 7, 12, 33, 50}}, [](Call call, Index n) {
    const ExactMatrix a = Families(call.type).ill_conditioned(n, call.type.is_single ? 3e3 : 1e12);
    call.side = InverseSide::right;
    const Answer answer = answers_to(context(), call, {{a}}, 3)[0];
    expect_status(answer, Status::ok);
    EXPECT_LE(inverse_error(transposed(a), transposed(answer.x)), error_bound(call.type, n) / 30);
  });
}

PIVOTRY_TEST_ON(Checks, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
