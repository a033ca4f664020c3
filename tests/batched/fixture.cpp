#include "batched/fixture.hpp"

#include <cmath>

namespace pivotry::test {
namespace {

void expect_in_or_out_of_range(const NumberType& type, const Answer& answer, const Truth& truth,
                               double tolerance) {
  const long double size = std::abs(answer.value());
  const long double exact_size = std::abs(truth.determinant());
  // The factors of 2 allow for any measure of a complex number's size.
  if (std::isinf(size)) {
    expect_status(answer, Status::out_of_range);
    EXPECT_GT(2 * exact_size * (1 + tolerance), type.greatest);
    return;
  }
  const long double subnormal_spacing = 2.0L * type.roundoff * type.least_normal;
  EXPECT_LE(std::abs(answer.value() - truth.determinant()),
            tolerance * exact_size + subnormal_spacing);
  if (size < type.least_normal / 2) expect_status(answer, Status::out_of_range);
  if (size > type.least_normal * 2) expect_status(answer, Status::ok);
}

void expect_triangular(const ExactMatrix& l) {
  for (Index i = 0; i < l.rows; ++i) {
    ASSERT_TRUE(l.view()(i, i).real() > 0 && l.view()(i, i).imag() == 0) << "row " << i;
    for (Index j = i + 1; j < l.columns; ++j) ASSERT_EQ(l.view()(i, j), Exact(0)) << "row " << i;
  }
}

}  // namespace

void for_each_call(std::span<const Function> functions, std::span<const Index> orders,
                   const std::function<void(const Call&, Index)>& body) {
  // A period of 5 shares no factor with the loops, so each order meets each pair of layouts.
  constexpr Layout kRows = Layout::row_major;
  constexpr Layout kColumns = Layout::column_major;
  constexpr std::array kInputs = {kRows, kColumns, kRows, kColumns, kRows};
  constexpr std::array kOutputs = {kRows, kColumns, kColumns, kRows, kRows};
  int turn = 0;
  const auto run = [&](Function function, const NumberType& type, bool check, Index n) {
    if (testing::Test::HasFailure()) return;
    const Call call{function, type, check, kInputs.at(turn), kOutputs.at(turn)};
    turn = (turn + 1) % 5;
    SCOPED_TRACE(testing::Message() << call << ", n = " << n);
    body(call, n);
  };
  for (const Index n : orders) {
    for (const Function function : functions) {
      for (const NumberType& type : kNumberTypes) {
        run(function, type, false, n);
        if (function != Function::cholesky) run(function, type, true, n);
      }
    }
  }
}

std::vector<Problem> easy_problems(const Call& call, Index n, int count, std::uint64_t seed) {
  Families draw(call.type, seed);
  std::vector<Problem> problems(count);
  for (Problem& problem : problems) {
    const bool hermitian = call.function == Function::cholesky;
    problem = {hermitian ? draw.positive_definite(n) : draw.shuffled_dominant(n),
               draw.random(n, 2)};
  }
  return problems;
}

std::vector<Answer> answers_to(Context& context, const Call& call,
                               const std::vector<Problem>& problems, Index count) {
  Batch batch(call, problems, std::max(count, std::ssize(problems)));
  batch.run(context);
  std::vector<Answer> answers(problems.size());
  for (Index i = 0; i < std::ssize(answers); ++i) answers[i] = batch.answer(i);
  return answers;
}

double error_bound(const NumberType& type, Index n) {
  return 30 * static_cast<double>(n) * type.roundoff;
}

void expect_status(const Answer& answer, Status status) {
  EXPECT_EQ(to_string(answer.status), to_string(status))
      << "rcond " << answer.rcond << ", residual " << answer.residual;
}

void expect_determinant(const Call& call, const Answer& answer, const Truth& truth,
                        double tolerance) {
  if (call.function == Function::det) {
    expect_in_or_out_of_range(call.type, answer, truth, tolerance);
    return;
  }
  expect_status(answer, Status::ok);
  EXPECT_LE(std::abs(answer.value() - truth.phase), tolerance);
  EXPECT_LE(std::abs(std::abs(answer.value()) - 1), error_bound(call.type, truth.inverse.rows));
  EXPECT_LE(std::abs(answer.log_abs - truth.log_abs),
            tolerance + 0x1p-51 * std::abs(truth.log_abs));
}

void expect_right(const Call& call, const Problem& problem, const Answer& answer) {
  const double bound = error_bound(call.type, problem.a.rows);
  if (call.is_determinant()) {
    const Truth truth = truth_of(problem.a);
    expect_determinant(call, answer, truth, bound * truth.condition);
    return;
  }
  expect_status(answer, Status::ok);
  if (call.function == Function::inv) {
    EXPECT_LE(inverse_error(problem.a, answer.x), bound);
  } else if (call.function == Function::solve) {
    EXPECT_LE(backward_error(problem.a, answer.x, problem.b), bound);
  } else {
    EXPECT_LE(cholesky_error(problem.a, answer.x), bound);
    expect_triangular(answer.x);
  }
}

void expect_no_answer(const Call& call, const Answer& answer, Status status) {
  expect_status(answer, status);
  EXPECT_TRUE(std::ranges::all_of(answer.x.entries, [](Exact x) { return std::isnan(x.real()); }));
  EXPECT_TRUE(call.function != Function::slogdet || std::isnan(answer.log_abs)) << answer.log_abs;
}

}  // namespace pivotry::test
