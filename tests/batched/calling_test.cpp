// What every batched call promises about counts, memory and misuse.
#include "batched/fixture.hpp"
#include "core/backend.hpp"
#include "pivotry/batched.hpp"
#include "pivotry/error.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

class Calling : public OnTarget {};

TEST_P(Calling, TheCountChangesNoAnswer) {
  for_each_call(kFunctions, {{3, 9}}, [](const Call& call, Index n) {
    const std::vector<Problem> problems = easy_problems(call, n, 1);
    const std::vector<Answer> alone = answers_to(context(), call, problems);
    Batch(call, problems, 0).run(context());
    for (const Index count : {2, 15, 32, 33, 128, 257}) {
      EXPECT_TRUE(answers_to(context(), call, problems, count) == alone) << count << " matrices";
    }
  });
}

TEST_P(Calling, MoreMatricesThanSixteenBitsCanCount) {
  for_each_call(kFunctions, {{2, 9}}, [](const Call& call, Index n) {
    if (!call.type.is_single || call.type.is_complex || (n > 2 && call.check)) return;
    const std::vector<Problem> problems = easy_problems(call, n, 7);
    const std::vector<Answer> few = answers_to(context(), call, problems);
    for (const Index count : {65'536, 65'537}) {
      EXPECT_TRUE(answers_to(context(), call, problems, count) == few) << count << " matrices";
    }
  });
}

TEST_P(Calling, ASmallMemoryLimitChangesNoAnswer) {
  constexpr std::size_t kLimit = 256 << 10;
  Context small = make_context(GetParam(), {.memory_limit = kLimit});
  for_each_call(kFunctions, {{5, 33}}, [&](const Call& call, Index n) {
    const std::vector<Problem> problems = easy_problems(call, n, 7);
    const Index count = static_cast<Index>(kLimit) / (3 * n * n);
    EXPECT_TRUE(answers_to(small, call, problems, count) == answers_to(context(), call, problems));
  });
  EXPECT_LE(core::Backend::of(small).peak_bytes(), kLimit);
  EXPECT_EQ(core::Backend::of(small).allocated_bytes(), 0);
}

TEST_P(Calling, TheCheckIsOnByDefaultAndItsFiguresAreOptional) {
  const std::array<double, 8> a = {2, 1, 1, 1, 1, 1, 1, 1 + 0x1p-52};
  std::array<double, 2> values{};
  std::array<Status, 2> status{};
  batched::det(context(), BatchView(a.data(), 2, 2, 2), values, {status});
  EXPECT_EQ(values, (std::array{1.0, 0x1p-52}));
  EXPECT_EQ(status, (std::array{Status::ok, Status::singular}));
}

// Four matrices of order 3, and room for any output.
class Misuse : public OnTarget {
 protected:
  void TearDown() override {
    EXPECT_EQ(std::ranges::count(entries, 7), entries.size());
    EXPECT_EQ(std::ranges::count(status, Status::negative_cycle), status.size());
  }

  static void expect_refused(const std::string& text, const std::function<void()>& call) {
    expect_error<UsageError>(text, std::cref(call));
  }
  void expect_inv_refused(const std::string& text, BatchView<const double> from,
                          BatchView<double> to) {
    expect_refused(text, [&] { batched::inv(context(), from, to, {status}); });
    expect_refused(text, [&] { batched::cholesky(context(), from, to, status); });
  }

  std::vector<double> entries = std::vector<double>(100, 7);
  std::vector<Status> status = std::vector(4, Status::negative_cycle);
  BatchView<double> a{entries.data(), 4, 3, 3};
  BatchView<double> x{&entries[40], 4, 3, 3};
  std::span<double> values{&entries[80], 4};
  std::span<double> figures{&entries[90], 4};
};

TEST_P(Misuse, BadShapes) {
  expect_inv_refused("square, but are 4 of 2 by 3", {a.data(), 4, 2, 3}, {x.data(), 4, 2, 3});
  expect_inv_refused("negative", {a.data(), -1, 3, 3}, {x.data(), -1, 3, 3});
  expect_inv_refused("negative", {a.data(), 4, -3, -3}, {x.data(), 4, -3, -3});
  expect_inv_refused("are 3 of 3 by 3", a, {x.data(), 3, 3, 3});
  expect_inv_refused("are 4 of 3 by 2", a, {x.data(), 4, 3, 2});
  expect_refused("are 4 of 2 by 3",
                 [&] { batched::solve(context(), a, {x.data(), 4, 2, 3}, {status}); });
  expect_refused("negative", [&] { batched::solve(context(), a, {x.data(), 4, 3, -1}, {status}); });
}

TEST_P(Misuse, SpansOfTheWrongLength) {
  expect_refused("values has 3 elements",
                 [&] { batched::det(context(), a, values.first(3), {status}); });
  expect_refused("status has 0 elements", [&] { batched::det(context(), a, values, {}); });
  expect_refused("log_abs has 0 elements",
                 [&] { batched::slogdet(context(), a, values, {}, {status}); });
  expect_refused("rcond has 3 elements",
                 [&] { batched::inv(context(), a, x, {status, figures.first(3)}); });
  expect_refused("residual has 1 element",
                 [&] { batched::inv(context(), a, x, {status, {}, figures.first(1)}); });
}

TEST_P(Misuse, FiguresWithoutTheCheck) {
  expect_refused("only by a call that checks",
                 [&] { batched::inv(context(), a, x, {status, figures}, {.check = false}); });
}

TEST_P(Misuse, BadPointers) {
  const auto on_device = [](BatchView<double> view) {
    return BatchView(view.data(), 4, 3, 3, Layout::row_major, Memory::device);
  };
  expect_inv_refused("null pointer for the matrices", {nullptr, 4, 3, 3}, x);
  expect_inv_refused("null pointer", a, {nullptr, 4, 3, 3});
  expect_inv_refused("same memory", a, on_device(x));
  expect_inv_refused("device memory", on_device(a), on_device(x));
}

TEST_P(Misuse, OutputsThatOverlap) {
  expect_inv_refused("overlap", a, {a.data() + 9, 4, 3, 3});
  expect_refused("overlap", [&] { batched::solve(context(), a, a, {status}); });
  expect_refused("overlap", [&] { batched::det(context(), a, {a.data() + 35, 4}, {status}); });
  expect_refused("overlap", [&] { batched::slogdet(context(), a, values, values, {status}); });
  expect_refused("overlap", [&] { batched::inv(context(), a, x, {status, figures, figures}); });
}

PIVOTRY_TEST_ON(Calling, Target::cpu, Target::cuda);
PIVOTRY_TEST_ON(Misuse, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
