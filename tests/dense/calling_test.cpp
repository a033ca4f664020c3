// What every dense call promises about views, bad input, memory and progress.
#include <cstring>

#include "core/buffer.hpp"
#include "dense/fixture.hpp"

namespace pivotry::test {
namespace {

class Calling : public OnTarget {};

TEST_P(Calling, StridedViewsLeaveTheirPaddingAlone) {
  core::Backend& backend = core::Backend::of(context());
  for_each_scalar([&]<class T>() {
    const Index n = 131;
    const Index stride = 134;
    for (const Layout layout : kLayouts) {
      for (const Memory memory : {Memory::host, backend.memory()}) {
        const Matrix<T> a = regular_matrix<T>(n, layout);
        std::vector<T> padded(1 + n * stride,
                              T(77));  // The first entry puts the view off alignment.
        for (Index line = 0; line < n; ++line) {
          std::copy_n(&a.entries[line * n], n, &padded[1 + line * stride]);
        }
        core::Buffer<T> resident;
        backend.run([&] { resident = core::Buffer<T>(backend, padded); });
        T* const data = memory == Memory::host ? padded.data() : resident.data();
        const MatrixView<T> view(data + 1, n, n, layout, memory, stride);

        EXPECT_EQ(slogdet(context(), view).log_abs, slogdet(context(), a.view()).log_abs);
        expect_ok(invert(context(), view));
        if (memory == Memory::device) backend.run([&] { padded = resident.to_host(); });
        const MatrixView<T> result(padded.data() + 1, n, n, layout, Memory::host, stride);
        EXPECT_LT(left_residual_ratio(a, generate<T>(n, n, layout, result)), 30);
        EXPECT_EQ(std::ranges::count(padded, T(77)), 1 + n * (stride - n));
      }
    }
  });
}

TEST_P(Calling, ANonFiniteEntryIsNamedAndNothingIsOverwritten) {
  for (const Layout layout : kLayouts) {
    for (const bool nan : {true, false}) {
      const std::string cause = std::string(nan ? "a NaN" : "an infinity") + " in row 41, column 3";
      auto a = regular_matrix<std::complex<float>>(50, layout);
      a.view()(40, 2) = {1, nan ? std::nanf("") : -std::numeric_limits<float>::infinity()};
      const auto before = a;
      expect_error<InputError>(cause, [&] { return invert(context(), a.view()); });
      expect_error<InputError>(cause, [&] { return slogdet(context(), a.view()); });
      expect_error<InputError>("the right-hand side has " + cause, [&] {
        return solve(context(), regular_matrix<std::complex<float>>(50).view(), a.view());
      });
      const auto* const bytes = reinterpret_cast<const char*>(a.entries.data());
      EXPECT_EQ(std::memcmp(bytes, before.entries.data(), a.entries.size() * 8), 0);
    }
  }
}

TEST_P(Calling, BadViewsAreRefused) {
  Matrix<double> wide = random_matrix<double>(2, 3);
  Matrix<double> square = random_matrix<double>(3, 3);
  double* const data = square.entries.data();
  const auto inverting = [](MatrixView<double> view) {
    return [view] { return invert(context(), view); };
  };
  expect_error<UsageError>("square, but it is 2 by 3", inverting(wide.view()));
  expect_error<UsageError>("negative", inverting({data, -1, -1}));
  expect_error<UsageError>("null", inverting({nullptr, 2, 2}));
  expect_error<UsageError>("stride", inverting({data, 3, 3, Layout::row_major, Memory::host, 2}));
  expect_error<UsageError>("device memory",
                           inverting({data, 3, 3, Layout::row_major, Memory::device}));
  expect_error<UsageError>("2 by 3", [&] { return det(context(), wide.view()); });
  expect_error<UsageError>("2 by 3", [&] { return solve(context(), square.view(), wide.view()); });
  expect_error<UsageError>("2 by 3",
                           [&] { return check_inverse(context(), square.view(), wide.view()); });
}

TEST_P(Calling, AJobThatCannotFitIsRefusedWithBothFigures) {
  Context small = make_context(GetParam(), {.memory_limit = 200 << 10});
  const Matrix<double> a = regular_matrix<double>(400);
  Matrix<double> x = a;
  expect_error<MemoryError>("MiB, and ", [&] { return solve(small, a.view(), x.view()); });
  expect_error<MemoryError>("inverting a 400 by 400 matrix",
                            [&] { return invert(small, x.view()); });
  EXPECT_EQ(x.entries, a.entries);
  EXPECT_EQ(core::Backend::of(small).allocated_bytes(), 0);

  // The shape alone is refused, before any entry is read.
  expect_error<MemoryError>("TiB", [&] {
    return slogdet(context(), MatrixView<const double>(a.entries.data(), 2'000'000, 2'000'000));
  });
}

TEST_P(Calling, ProgressRisesToOneAndCanCancel) {
  const Matrix<double> a = regular_matrix<double>(600);
  std::vector<double> fractions;
  const DenseOptions recording{.progress = [&](double fraction) {
    fractions.push_back(fraction);
    return true;
  }};
  Matrix<double> x = a;
  expect_ok(invert(context(), x.view(), recording));
  ASSERT_GT(fractions.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);

  const DenseOptions cancelling{.progress = [](double) { return false; }};
  expect_error<Cancelled>("cancelled", [&] { return invert(context(), x.view(), cancelling); });
  expect_error<Cancelled>("cancelled", [&] { return det(context(), a.view(), cancelling); });
  EXPECT_EQ(core::Backend::of(context()).allocated_bytes(), 0);
  expect_ok(slogdet(context(), a.view()));
}

PIVOTRY_TEST_ON(Calling, Target::cpu, Target::cuda);

}  // namespace
}  // namespace pivotry::test
