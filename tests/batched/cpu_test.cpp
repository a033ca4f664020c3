// The vector kernels, with each instruction set that this machine has and with any number of
// threads.
#include "core/vector_targets.hpp"

#include <hwy/aligned_allocator.h>
#include <hwy/targets.h>

#include <cmath>

#include "batched/cpu/kernels.hpp"
#include "batched/fixture.hpp"

namespace pivotry::test {
namespace {

namespace cpu = batched::cpu;

// Matrices smaller than a tile, every width of strip, and both sides of the largest order.
constexpr std::array<Index, 9> kOrders = {1, 2, 3, 4, 5, 9, 16, cpu::kMaxOrder, cpu::kMaxOrder + 1};

class InstructionSet : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Context context{Device::cpu(), {.threads = 1}};
};

// Five problems take turns, so that each meets every lane, and the last group is not full.
TEST_P(InstructionSet, OrdinaryAndOddMatricesShareAGroup) {
  for_each_call(kFunctions, kOrders, [&](Call call, Index n) {
    if (call.check && n > 5) return;
    const bool hermitian = call.function == Function::cholesky;
    call.in_place = hermitian || call.function == Function::inv;
    std::vector<Problem> problems = easy_problems(call, n, 5);
    if (!hermitian) problems[0].a = Families(call.type).random(n);
    problems[1].a = scaled(problems[1].a, [](Index, Index) { return -90; });
    problems[2].a.view()(n - 1, 0) = std::nan("");
    std::ranges::fill(problems[3].a.entries, 0);

    const std::vector<Answer> answers = answers_to(context, call, problems, n <= 16 ? 83 : 7);
    for (const int i : {0, 1, 4}) expect_right(call, problems[i], answers[i]);
    expect_no_answer(call, answers[2], Status::not_finite);
    expect_status(answers[3], hermitian ? Status::not_positive_definite : Status::singular);
  });
}

std::vector<Problem> mixed_problems(const Call& call, Index n) {
  Families draw(call.type);
  std::vector<ExactMatrix> matrices = {draw.random(n), draw.random(n), draw.small_integers(n, n, 1),
                                       draw.singular(n, n - 1), draw.shuffled_dominant(n)};
  for (const double condition : {1e3, 1e6, 1e9, 1e12, 1e15, 1e18}) {
    matrices.push_back(draw.ill_conditioned(n, condition));
  }
  for (const int spread : {3, 40, 190, 400})
    matrices.push_back(draw.badly_scaled(draw.random(n), spread, spread));
  for (const double odd : {std::nan(""), HUGE_VAL, 1e-310}) {
    matrices.emplace_back(draw.random(n)).view()(n - 1, 0) = odd;
  }
  // Wilkinson's matrix, whose pivots double.
  const MatrixView<Exact> growing = matrices.emplace_back(draw.random(n)).view();
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j + 1 < n; ++j) growing(i, j) = j == i ? 1 : -int{j < i};
  }
  std::vector<Problem> problems;
  problems.reserve(matrices.size());
  for (const ExactMatrix& a : matrices) {
    problems.push_back(
        {a, draw.badly_scaled(draw.random(n, 2), 0, problems.size() % 2 == 0 ? 0 : 300)});
  }
  return problems;
}

void expect_same_answer(const Answer& screened, const Answer& full) {
  const auto same = [](Exact x, Exact y) {
    return x == y || (std::isnan(std::abs(x)) && std::isnan(std::abs(y)));
  };
  expect_status(screened, full.status);
  EXPECT_TRUE(same(screened.log_abs, full.log_abs));
  EXPECT_TRUE(std::ranges::equal(screened.x.entries, full.x.entries, same));
}

// A call that wants no figures takes the screen first.
TEST_P(InstructionSet, TheScreenChangesNoVerdictAndNoBit) {
  for_each_call(kPivotedFunctions, {{2, 3, 5, 9, 30}}, [&](Call call, Index n) {
    if (!call.check || call.type.is_single) return;
    call.in_place = call.function == Function::inv && n % 2 == 0;
    call.side = n % 3 == 0 ? InverseSide::right : InverseSide::left;
    const std::vector<Problem> problems = mixed_problems(call, n);
    const std::vector<Answer> full = answers_to(context, call, problems);
    call.figures = false;
    const std::vector<Answer> screened = answers_to(context, call, problems, 41);
    for (std::size_t i = 0; i < problems.size(); ++i) {
      SCOPED_TRACE(i);
      expect_same_answer(screened[i], full[i]);
    }
  });
}

// The plain code would hide a kernel that left its work undone.
template <class T>
void expect_finished(batched::Operation operation, cpu::Kernel<T> kernel = cpu::best_kernel<T>()) {
  constexpr int kOrder = 7;
  constexpr Index kCount = 19;
  const ExactMatrix a = Families(number_type<T>()).positive_definite(kOrder);
  std::vector<T> entries(kCount * a.entries.size());
  for (std::size_t at = 0; at < entries.size(); ++at) {
    entries[at] = narrow<T>(a.entries[at % a.entries.size()]);
  }
  std::vector<T> output = entries;
  std::vector<Status> status(kCount, cpu::kUnfinished);
  batched::Task<T> task{.operation = operation,
                        .count = kCount,
                        .a = {entries.data(), kOrder, kOrder},
                        .status = status.data()};
  if (operation == batched::Operation::determinant) {
    task.values = output.data();
  } else {
    task.x = {output.data(), kOrder, kOrder};
  }
  ASSERT_GT(kernel.workspace_bytes(task), 0);
  const auto workspace = hwy::AllocateAligned<std::byte>(kernel.workspace_bytes(task));
  kernel.run(task, {0, kCount}, workspace.get());
  EXPECT_EQ(std::ranges::count(status, Status::ok), kCount) << number_type<T>().name;
}

TEST_P(InstructionSet, AKernelFinishesOrdinaryMatrices) {
  if (GetParam() == HWY_SCALAR) GTEST_SKIP() << "has no vectors";
  using enum batched::Operation;
  for (const batched::Operation operation : {determinant, inverse, solve, cholesky}) {
    expect_finished<float>(operation);
    expect_finished<std::complex<double>>(operation);
    if (operation != cholesky) expect_finished(operation, cpu::best_screen<double>());
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, InstructionSet,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

TEST(CpuBatch, MoreRightHandSidesThanAGroupHolds) {
  Context context(Device::cpu());
  for_each_call({{Function::solve}}, {{3}}, [&](const Call& call, Index n) {
    Families draw(call.type);
    const Problem problem = {draw.random(n), draw.random(n, cpu::kMaxWorkspaceBytes / 48)};
    expect_right(call, problem, answers_to(context, call, {problem}, 2)[0]);
  });
}

// Large enough that every step takes threads.
TEST(CpuBatch, TheNumberOfThreadsChangesNoBit) {
  Context one(Device::cpu(), {.threads = 1});
  Context five(Device::cpu(), {.threads = 5});
  for_each_call(kFunctions, {{6}}, [&](const Call& call, Index n) {
    const std::vector<Problem> problems = easy_problems(call, n, 7);
    EXPECT_TRUE(answers_to(five, call, problems, 1001) == answers_to(one, call, problems));
  });
}

}  // namespace
}  // namespace pivotry::test
