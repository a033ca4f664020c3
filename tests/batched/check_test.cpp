// What the check adds: equilibration, the condition number and the residual.
#include <cmath>

#include "batched/fixture.hpp"

namespace pivotry::test {
namespace {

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

TEST_P(Checks, PivotGrowthFailsTheCheck) {
  for_each_checked_call({{32, 60}}, [](const Call& call, Index n) {
    if (call.is_determinant() || call.type.is_single != (n == 32)) return;
    const ExactMatrix a = copy_as<Exact>(growth_matrix(n), Layout::row_major);
    expect_no_answer(call, answer_to(call, a), Status::check_failed);
  });
}

PIVOTRY_TEST_ON(Checks, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
