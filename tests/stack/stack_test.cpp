// The driver for stacks. The batched and the dense calls beneath it have tests of their own.
#include "pivotry/stack.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "core/buffer.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using Numbers = std::vector<double>;

// A list in the memory of the context's device, or in the host's.
class Placed {
 public:
  Placed(Context& context, Memory memory, Numbers values)
      : backend_(core::Backend::of(context)), memory_(memory), values_(std::move(values)) {
    if (memory == Memory::device)
      backend_.run([&] { buffer_ = {backend_, std::span<const double>(values_)}; });
  }

  std::span<double> span() {
    return {memory_ == Memory::device ? buffer_.data() : values_.data(), values_.size()};
  }
  BatchView<double> stack(Index rows, Index columns) {
    return {span().data(), std::ssize(values_) / (rows * columns), rows, columns, Layout::row_major,
            memory_};
  }
  const Numbers& fetch() {
    if (memory_ == Memory::device) backend_.run([&] { values_ = buffer_.to_host(); });
    return values_;
  }

 private:
  core::Backend& backend_;
  Memory memory_;
  Numbers values_;
  core::Buffer<double> buffer_;
};

Numbers random_numbers(Index count) {
  std::mt19937_64 engine(count);
  std::normal_distribution<double> normal;
  Numbers numbers(count);
  for (double& number : numbers) number = normal(engine);
  return numbers;
}

Numbers repeated(const Numbers& item, Index count) {
  Numbers all;
  for (Index at = 0; at < count; ++at) all.insert(all.end(), item.begin(), item.end());
  return all;
}

// The largest |A·X − B| of an item, by the plain loops.
long double residual(MatrixView<const double> a, MatrixView<const double> x, const auto& b) {
  long double largest = 0;
  for (Index i = 0; i < x.rows(); ++i) {
    for (Index j = 0; j < x.columns(); ++j) {
      long double sum = -b(i, j);
      for (Index k = 0; k < x.rows(); ++k) sum += static_cast<long double>(a(i, k)) * x(k, j);
      if (!(std::abs(sum) <= largest)) largest = std::abs(sum);
    }
  }
  return largest;
}

class Stack : public OnTarget {
 protected:
  static std::vector<Memory> memories() {
    if (!context().device().is_cuda()) return {Memory::host};
    return {Memory::host, Memory::device};
  }

  static void expect_flags_and_answers(Memory memory, Index count, Index n, bool in_place) {
    Numbers a = random_numbers(count * n * n);
    std::fill_n(&a[1 * n * n], n, 0);
    a[2 * n * n] = NAN;
    const Numbers b = random_numbers(count * n * 2);
    Placed matrices(context(), memory, a);
    Placed sides(context(), memory, b);
    Placed solutions(context(), memory, b);
    Placed inverses(context(), memory, a);
    const stack::Result solved =
        stack::solve<double>(context(), matrices.stack(n, n),
                             (in_place ? solutions : sides).stack(n, 2), solutions.stack(n, 2));
    const stack::Result inverted =
        stack::inv<double>(context(), (in_place ? inverses : matrices).stack(n, n),
                           inverses.stack(n, n), {.figures = true});
    for (const stack::Result& result : {solved, inverted}) {
      EXPECT_EQ(result.status, Status::not_finite);
      EXPECT_THAT(result.flagged, testing::ElementsAre(
                                      testing::FieldsAre(1, Status::singular, 0),
                                      testing::FieldsAre(2, Status::not_finite, testing::IsNan())));
      EXPECT_EQ(result.notes.device, context().device());
    }
    EXPECT_EQ(std::ssize(inverted.rcond), count);
    EXPECT_TRUE(inverted.check.passed);

    const BatchView<const double> given(a.data(), count, n, n);
    const BatchView<const double> x(solutions.fetch().data(), count, n, 2);
    const BatchView<const double> inverse(inverses.fetch().data(), count, n, n);
    for (Index item = 0; item < count; ++item) {
      if (item == 1 || item == 2) {
        EXPECT_TRUE(std::isnan(x[item](n - 1, 1)) && std::isnan(inverse[item](n - 1, n - 1)));
        continue;
      }
      const double allowed = 1e-12 / inverted.rcond[item];
      ASSERT_LT(residual(given[item], x[item], BatchView(b.data(), count, n, 2)[item]), allowed);
      ASSERT_LT(
          residual(given[item], inverse[item], [](Index i, Index j) { return i == j ? 1 : 0; }),
          allowed);
    }
  }
};
PIVOTRY_TEST_ON(Stack, Target::cpu, Target::cuda);

TEST_P(Stack, EveryOrderAndCountGetsTheSameKindOfResult) {
  for (const Memory memory : memories()) {
    for (const auto& [count, n] : {std::pair(4, 3), {4, 60}, {300, 9}, {9, 60}, {9, 260}}) {
      SCOPED_TRACE(testing::Message() << count << " of order " << n);
      expect_flags_and_answers(memory, count, n, /*in_place=*/false);
      expect_flags_and_answers(memory, count, n, /*in_place=*/true);
    }
  }
}

// Short enough for a race detector. On a GPU these reach lanes, a warp, shared and global memory,
// two rows in a thread, several blocks, and the stages of a large matrix.
TEST_P(Stack, EachKindOfTeamFactorsAndSolves) {
  for (const auto& [count, n] :
       {std::pair(20, 6), {133, 17}, {2, 40}, {133, 66}, {2, 170}, {1, 330}}) {
    SCOPED_TRACE(testing::Message() << count << " of order " << n);
    Numbers general = random_numbers(count * n * n);
    Numbers definite(general.size());
    Numbers b = random_numbers(count * n);
    const BatchView a(general.data(), count, n, n);
    const BatchView hermitian(definite.data(), count, n, n);
    for (Index e = 0; e < std::ssize(general); ++e) {
      const Index item = e / n / n;
      const auto [i, j] = std::pair(e / n % n, e % n);
      definite[e] = a[item](i, j) + a[item](j, i) + (i == j ? 5.0 * n : 0);
    }
    Numbers answers(general.size());
    Numbers solutions(b.size());
    const BatchView square(answers.data(), count, n, n);
    const BatchView sides(b.data(), count, n, 1);
    const BatchView x(solutions.data(), count, n, 1);
    const Index last = count - 1;
    const auto identity = [](Index i, Index j) { return i == j ? 1 : 0; };

    EXPECT_TRUE(stack::solve<double>(context(), a, sides, x, {.figures = true}).check.passed);
    EXPECT_LT(residual(a[last], x[last], sides[last]), 1e-9);
    EXPECT_EQ(stack::inv<double>(context(), hermitian, square).status, Status::ok);
    EXPECT_LT(residual(hermitian[last], square[last], identity), 1e-13);
    EXPECT_EQ(stack::cholesky<double>(context(), hermitian, square).status, Status::ok);
    EXPECT_EQ(stack::solve_cholesky<double>(context(), square, sides, x).status, Status::ok);
    EXPECT_LT(residual(hermitian[last], x[last], sides[last]), 1e-13);
  }
}

TEST_P(Stack, ASystemGetsOneAnswerAloneAndInAnyStack) {
  // The solution (2^-1040, 2^-1041) is subnormal.
  const Numbers a = {2, 0, 0, 4};
  const Numbers b = {0x1p-1039, 0x1p-1039};
  for (const Memory memory : memories()) {
    for (const Index count : {1, 7, 8, 100}) {
      Placed matrices(context(), memory, repeated(a, count));
      Placed x(context(), memory, repeated(b, count));
      EXPECT_EQ(stack::solve<double>(context(), matrices.stack(2, 2), x.stack(2, 1), x.stack(2, 1))
                    .status,
                Status::ok);
      EXPECT_EQ(x.fetch(), repeated({0x1p-1040, 0x1p-1041}, count));
    }
  }
}

TEST_P(Stack, DeterminantsWhosePivotsGrowAreTriedAgain) {
  // Wilkinson's matrix with a last column of 1, 1/2, 1/3, ...: det = 1/n + Σ 2^(n−1−k) / k.
  constexpr Index kOrder = 62;
  Numbers a(kOrder * kOrder);
  long double expected = 1.0L / kOrder;
  for (Index i = 0; i < kOrder; ++i) {
    std::fill_n(&a[i * kOrder], i, -1);
    a[i * kOrder + i] = 1;
    a[i * kOrder + kOrder - 1] = 1 / static_cast<double>(i + 1);
    if (i + 1 < kOrder) expected += std::ldexp(1.0L / (i + 1), static_cast<int>(kOrder - 2 - i));
  }
  for (const Memory memory : memories()) {
    for (const Index count : {1, 8}) {
      Placed matrices(context(), memory, repeated(a, count));
      Placed values(context(), memory, Numbers(count));
      EXPECT_EQ(stack::det<double>(context(), matrices.stack(kOrder, kOrder), values.span()).status,
                Status::ok);
      EXPECT_THAT(values.fetch(),
                  testing::Each(testing::DoubleNear(static_cast<double>(expected),
                                                    1e-12 * static_cast<double>(expected))));
    }
  }
}

TEST_P(Stack, SlogdetHasTheRangeThatTheValuesLack) {
  const Numbers a = {2, 0, 0, -4, 1e200, 0, 0, 1e200, 1, 2, 2, 4};
  Numbers values(3);
  Numbers phases(3);
  Numbers logs(3);
  const BatchView<const double> matrices(a.data(), 3, 2, 2);
  EXPECT_EQ(stack::det<double>(context(), matrices, values).status, Status::out_of_range);
  EXPECT_EQ(stack::slogdet<double>(context(), matrices, phases, logs, values).status,
            Status::singular);
  EXPECT_EQ(values, (Numbers{-8, INFINITY, 0}));
  EXPECT_EQ(phases, (Numbers{-1, 1, 0}));
  EXPECT_THAT(logs, testing::Pointwise(testing::DoubleEq(),
                                       {std::log(8.0), 400 * std::log(10.0), -HUGE_VAL}));
}

TEST_P(Stack, ALoneMatrixHasItsConditionJudgedWithoutTheCheck) {
  Numbers a = {1, 1, 1, 1 + 0x1p-52};
  const BatchView x(a.data(), 1, 2, 2);
  const stack::Result result =
      stack::inv<double>(context(), x, x, {.check = false, .keep_singular = true, .figures = true});
  EXPECT_EQ(result.status, Status::singular);
  EXPECT_FALSE(result.check.passed);
  EXPECT_EQ(a[3], 0x1p52);
}

TEST_P(Stack, ASmallMemoryLimitOnlyShortensTheSlices) {
  constexpr Index kCount = 100'000;
  const Numbers a = random_numbers(kCount * 9);
  Numbers whole = a;
  Numbers sliced = a;
  const auto invert_in = [](Context& where, Numbers& entries, const Progress& progress) {
    const BatchView x(entries.data(), kCount, 3, 3);
    return stack::inv<double>(where, x, x, {.progress = progress}).status;
  };
  Context small = make_context(GetParam(), {.memory_limit = 2 << 20});
  EXPECT_EQ(invert_in(context(), whole, {}), Status::ok);
  EXPECT_EQ(invert_in(small, sliced, {}), Status::ok);
  EXPECT_EQ(whole, sliced);
  EXPECT_THROW(invert_in(small, sliced, [](double) { return false; }), Cancelled);
}

TEST(StackOnCpu, ThreadsThatTakeMatricesOfTheirOwnChangeNothing) {
  constexpr Index kOrder = 70;
  constexpr Index kCount = 11;
  constexpr Index kEach = kOrder * kOrder;
  Numbers a = random_numbers(kCount * kEach);
  std::fill_n(a.begin() + 3 * kEach, kOrder, 0);
  a[8 * kEach] = NAN;
  const auto inverses_on = [&](int threads) {
    Context context(Device::cpu(), {.threads = threads});
    Numbers x(a.size());
    const stack::Result result =
        stack::inv<double>(context, BatchView(a.data(), kCount, kOrder, kOrder),
                           BatchView(x.data(), kCount, kOrder, kOrder));
    EXPECT_THAT(result.flagged,
                testing::ElementsAre(testing::FieldsAre(3, Status::singular, 0),
                                     testing::FieldsAre(8, Status::not_finite, testing::_)));
    return x;
  };
  const Numbers shared = inverses_on(3);
  EXPECT_THAT(shared, testing::Pointwise(testing::NanSensitiveDoubleEq(), inverses_on(1)));
  EXPECT_LT(residual({shared.data(), kOrder, kOrder}, {a.data(), kOrder, kOrder},
                     [](Index i, Index j) { return i == j ? 1 : 0; }),
            1e-10);
}

TEST_P(Stack, RefusesShapesThatDoNotFit) {
  Numbers a(12);
  Numbers out(12);
  const BatchView<const double> squares(a.data(), 3, 2, 2);
  EXPECT_THROW(
      std::ignore = stack::det<double>(context(), {a.data(), 2, 2, 3}, std::span(out).first(2)),
      UsageError);
  EXPECT_THROW(std::ignore = stack::det<double>(context(), squares, std::span(out).first(2)),
               UsageError);
  EXPECT_THROW(std::ignore = stack::inv<double>(context(), squares, {out.data(), 2, 2, 2}),
               UsageError);
  EXPECT_THROW(std::ignore = stack::inv<double>(context(), squares,
                                                {out.data(), 3, 2, 2, Layout::column_major}),
               UsageError);
  EXPECT_EQ(stack::inv<double>(context(), {nullptr, 0, 2, 2}, {nullptr, 0, 2, 2}).status,
            Status::ok);
}

TEST_P(Stack, RefusesArraysThatOverlapAtEveryOrder) {
  for (const Index n : {3, 30, 300}) {
    Numbers numbers = random_numbers(4 * n * n);
    const Numbers before = numbers;
    const auto at = [&](Index item) { return BatchView(numbers.data() + item * n * n, 2, n, n); };
    const std::span<double> pair(numbers.data() + 3 * n * n, 2);
    EXPECT_THROW(std::ignore = stack::inv<double>(context(), at(0), at(1)), UsageError);
    EXPECT_THROW(std::ignore = stack::inv<double>(context(), at(0), {nullptr, 2, n, n}),
                 UsageError);
    EXPECT_THROW(std::ignore = stack::solve<double>(context(), at(0), at(2), at(0)), UsageError);
    EXPECT_THROW(std::ignore = stack::det<double>(context(), at(2), pair), UsageError);
    EXPECT_THROW(std::ignore = stack::slogdet<double>(context(), at(0), pair, pair), UsageError);
    EXPECT_EQ(numbers, before);
  }
}

// The statuses of a stack in `memory`, whose bytes travel in doubles.
class PlacedStatuses {
 public:
  PlacedStatuses(Context& context, Memory memory, Index count)
      : placed_(context, memory, Numbers(count, NAN)) {}

  std::span<Status> span() {
    return {reinterpret_cast<Status*>(placed_.span().data()), placed_.span().size()};
  }
  std::vector<Status> fetch() {
    const Numbers& numbers = placed_.fetch();
    const auto* const first = reinterpret_cast<const Status*>(numbers.data());
    return {first, first + numbers.size()};
  }

 private:
  Placed placed_;
};

TEST_P(Stack, GivesStatusesInTheArraysMemoryAndAnInverseWithItsDeterminant) {
  constexpr Index kCount = 4;
  for (const Memory memory : memories()) {
    for (const Index n : {2, 9, 20, 70}) {
      Numbers a = random_numbers(kCount * n * n);
      std::fill_n(&a[1 * n * n], n, 0);
      a[2 * n * n] = NAN;
      // Too small a row for any screen.
      const Numbers unscaled(a.begin() + 3 * n * n, a.end());
      for (Index j = 0; j < n; ++j) a[3 * n * n + j] *= 0x1p-700;
      Placed matrices(context(), memory, a);
      Placed inverses(context(), memory, a);
      Placed phases(context(), memory, Numbers(kCount));
      Placed log_abs(context(), memory, Numbers(kCount));
      PlacedStatuses statuses(context(), memory, kCount);
      const stack::Result result = stack::inv_slogdet<double>(
          context(), matrices.stack(n, n), inverses.stack(n, n), phases.span(), log_abs.span(),
          {.side = InverseSide::right, .statuses = statuses.span()});
      EXPECT_THAT(result.flagged, testing::IsEmpty());
      EXPECT_THAT(statuses.fetch(), testing::ElementsAre(Status::ok, Status::singular,
                                                         Status::not_finite, Status::ok));

      Context cpu(Device::cpu());
      const auto first = slogdet<double>(cpu, {a.data(), n, n});
      const auto last = slogdet<double>(cpu, {unscaled.data(), n, n});
      EXPECT_THAT(log_abs.fetch(),
                  testing::ElementsAre(
                      testing::DoubleNear(first.log_abs, 1e-9), -HUGE_VAL, testing::IsNan(),
                      testing::DoubleNear(last.log_abs - 700 * std::numbers::ln2, 1e-9)));
      EXPECT_THAT(phases.fetch(),
                  testing::ElementsAre(first.phase, 0, testing::IsNan(), last.phase));
      const BatchView<const double> x(inverses.fetch().data(), kCount, n, n);
      const auto identity = [](Index i, Index j) { return i == j ? 1 : 0; };
      EXPECT_LT(residual({a.data(), n, n}, x[0], identity), 1e-9);
      Numbers rescaled(x[3].data(), x[3].data() + n * n);
      for (Index i = 0; i < n; ++i) rescaled[i * n] *= 0x1p-700;
      EXPECT_LT(residual({unscaled.data(), n, n}, {rescaled.data(), n, n}, identity), 1e-9);
      EXPECT_TRUE(std::isnan(x[1](0, 0)) && std::isnan(x[2](0, 0)));
    }
  }
}

TEST_P(Stack, TheDeterminantOfASingularMatrixPassesItsCheck) {
  for (const Numbers& a : {Numbers{1, 2, 2, 4}, Numbers{1, 1, 1, 1 + 0x1p-52}}) {
    Numbers value(1);
    const stack::Result result =
        stack::det<double>(context(), {a.data(), 1, 2, 2}, value, {.figures = true});
    EXPECT_EQ(result.status, Status::singular);
    EXPECT_TRUE(result.check.passed);
  }
}

}  // namespace
}  // namespace pivotry::test
