// The automatic basis leaves the sparse form when its factors fill in, and only then.
#include <optional>

#include "core/backend.hpp"
#include "lp/fixture.hpp"
#include "lp/known_sparse.hpp"
#include "lp/solve.hpp"

namespace pivotry::test {
namespace {

using lp::BasisForm;

// A tenth of its entries are nonzero, and nearly all those of its bases' factors.
const KnownSparse& filling_model() {
  static const KnownSparse made = known_sparse(500, 50);
  return made;
}

void expect_optimum_in(BasisForm form, const lp::Result& result, const KnownSparse& made) {
  ASSERT_EQ(to_string(result.status), "optimal");
  EXPECT_EQ(result.basis_form, form);
  expect_near(result.x, made.answer.x);
}

using AdaptiveBasis = OnTarget;
PIVOTRY_TEST_ON(AdaptiveBasis, Target::cpu, Target::cuda);

TEST_P(AdaptiveBasis, AModelThatFillsInStartsSparseAndEndsDenseEachTimeAlike) {
  const lp::Model model = filling_model().program.model();
  EXPECT_EQ(lp::solve(context(), model, {.iteration_limit = 10}).basis_form, BasisForm::sparse);
  const lp::Result result = lp::solve(context(), model);
  expect_optimum_in(BasisForm::dense, result, filling_model());
  expect_same_bits(result, lp::solve(context(), model));
}

TEST_P(AdaptiveBasis, TheIterationLimitStaysExact) {
  for (const Index limit : {256, 512, 700, 1024}) {
    const lp::Result result =
        lp::solve(context(), filling_model().program.model(), {.iteration_limit = limit});
    EXPECT_EQ(to_string(result.status), "limit");
    EXPECT_EQ(result.iterations, limit);
  }
}

TEST_P(AdaptiveBasis, AFormThatWasAskedForStays) {
  expect_optimum_in(BasisForm::sparse,
                    lp::solve(context(), filling_model().program.model(), kSparseCpu.options()),
                    filling_model());
}

using MovingToGpu = OnTarget;
PIVOTRY_TEST_ON(MovingToGpu, Target::cuda);

TEST_P(MovingToGpu, AnInverseThatDoesNotFitLeavesItSparse) {
  Context small(Device::cuda(), {.memory_limit = 1 << 20});
  expect_optimum_in(BasisForm::sparse, lp::solve(small, filling_model().program.model()),
                    filling_model());
}

// One CPU thread would take several seconds.
TEST_P(MovingToGpu, ALongRunStartsOne) {
  const KnownSparse made = known_sparse(2000, 20);
  Context cpu(Device::cpu(), {.threads = 1});
  std::optional<Context> gpu;
  const lp::Tuning tuning{.find_gpu = cost::Processor::fastest_gpu,
                          .start_gpu = [&] { return &gpu.emplace(Device::cuda()); }};
  expect_optimum_in(BasisForm::dense,
                    lp::solve(cpu, made.program.model(), {.method = lp::Method::simplex}, tuning),
                    made);
  ASSERT_TRUE(gpu.has_value());
  EXPECT_GT(core::Backend::of(*gpu).peak_bytes(), 2000U * 2000 * sizeof(double));
  EXPECT_EQ(core::Backend::of(*gpu).allocated_bytes(), 0U);
}

TEST(MovingOnCpu, AGpuIsSoughtOnceAndOnlyInALongRun) {
  Context cpu(Device::cpu(), {.threads = 1});
  int searches = 0;
  const lp::Tuning tuning{
      .find_gpu =
          [&] {
            ++searches;
            return std::nullopt;
          },
      .start_gpu = []() -> Context* { throw std::logic_error("there is no GPU to start"); }};
  std::ignore = lp::solve(cpu, filling_model().program.model(), {}, tuning);
  EXPECT_EQ(searches, 0);
  const KnownSparse made = known_sparse(1500, 20);
  const lp::Result result = lp::solve(cpu, made.program.model(), {.iteration_limit = 7000}, tuning);
  EXPECT_EQ(searches, 1);
  EXPECT_EQ(to_string(result.status), "limit");
}

TEST(MovingOnCpu, ASlowCardIsNeverStarted) {
  Context cpu(Device::cpu(), {.threads = 1});
  cost::Processor slow = cost::Processor::fastest_gpu();
  slow.double_lanes /= 1e4;
  int searches = 0;
  const lp::Tuning tuning{
      .find_gpu =
          [&] {
            ++searches;
            return slow;
          },
      .start_gpu = []() -> Context* { throw std::logic_error("it would not pay"); }};
  const KnownSparse made = known_sparse(1500, 20);
  std::ignore = lp::solve(cpu, made.program.model(), {.iteration_limit = 7000}, tuning);
  EXPECT_EQ(searches, 1);
}

}  // namespace
}  // namespace pivotry::test
