// With no room for a copy or a second try, an answer is still right or else not `ok`.
#include <array>
#include <numeric>
#include <utility>

#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

constexpr Index kOrder = 400;
constexpr double kMatrixBytes = kOrder * kOrder * sizeof(double);
constexpr auto kSides = {InverseSide::left, InverseSide::right};
// Narrow panels make the scratch small beside so small a matrix.
constexpr dense::Tuning kNarrow{.panel_width = 32};
constexpr dense::InverseTuning kAllAreLarge{.modest_bytes = 0};

template <class Entry>
Matrix<double> square(const Entry& entry) {
  return generate<double>(kOrder, kOrder, Layout::row_major, entry);
}

// Row exchanges cost this triangle most of its digits.
Matrix<double> triangle() {
  return square([](Index i, Index j) {
    if (i >= 38) return i == j ? 1.0 : 0.0;
    return (i == j ? 1 : i > j ? -0.9 : 0) * (1 - 0.9 * static_cast<double>(i) / 37);
  });
}

// [B C; 0 D] is full, and only B is ill conditioned. A shuffle spreads its errors to D⁻¹.
Matrix<double> block_triangle() {
  return square([](Index i, Index j) {
    if (j >= kOrder / 2) return noise(1, i, j);
    if (i >= kOrder / 2) return 0.0;
    return j == 1 ? noise(1, i, 0) + 1e-8 * noise(1, i, j) : noise(1, i, j);
  });
}

// Its inverse decays away from the diagonal, and its units make the small entries count.
Matrix<double> graded_band() {
  return square([](Index i, Index j) {
    const double entry = i == j ? 4 : std::abs(i - j) <= 2 ? noise(1, i, j) : 0;
    return std::ldexp(entry, static_cast<int>(40 * noise(2, i, 0)));
  });
}

Matrix<double> full_in_wild_units() {
  return square([](Index i, Index j) {
    return std::ldexp(noise(1, i, j), static_cast<int>(40 * noise(2, i, 0)));
  });
}

// One singular value is small, and its vectors are spread over all rows and columns.
Matrix<double> full_and_ill_conditioned() {
  Matrix<double> a = random_matrix<double>(kOrder, kOrder);
  const Matrix<double> w = random_matrix<double>(kOrder, 1, Layout::row_major, 5);
  const auto times_w = [&](const double* row) {
    return std::inner_product(w.entries.begin(), w.entries.end(), row, 0.0);
  };
  for (Index i = 0; i < kOrder; ++i) {
    const double share = (1 - 1e-7) * times_w(&a.view()(i, 0)) / times_w(w.entries.data());
    for (Index j = 0; j < kOrder; ++j) a.view()(i, j) -= share * w.entries[j];
  }
  return a;
}

// The largest error of a row of X from `first` on, relative to that row of the true inverse. That
// is found in long double with no exchanges, which keeps every zero.
double row_error(const Matrix<double>& a, const Matrix<double>& x, Index first = 0) {
  std::vector<long double> entries(kOrder * kOrder);
  const auto at = [&](Index i, Index j) -> long double& { return entries[i * kOrder + j]; };
  for (Index e = 0; e < kOrder * kOrder; ++e) entries[e] = a.view()(e / kOrder, e % kOrder);
  for (Index k = first; k < kOrder; ++k) {
    const long double pivot = std::exchange(at(k, k), 1);
    for (Index j = first; j < kOrder; ++j) at(k, j) /= pivot;
    for (Index i = first; i < kOrder; ++i) {
      if (i == k || at(i, k) == 0) continue;
      const long double multiplier = std::exchange(at(i, k), 0);
      for (Index j = first; j < kOrder; ++j) at(i, j) -= multiplier * at(k, j);
    }
  }
  double worst = 0;
  for (Index i = first; i < kOrder; ++i) {
    long double error = 0;
    long double size = 0;
    for (Index j = 0; j < kOrder; ++j) {
      error += std::abs(x.view()(i, j) - at(i, j));
      size += std::abs(at(i, j));
    }
    if (!(error <= worst * size)) worst = static_cast<double>(error / size);
  }
  return worst;
}

struct Hard {
  const char* name;
  Matrix<double> a;
  /// The rows and columns from here on are a diagonal block with zeros to its left.
  Index first = 0;

  void expect_accurate(const Matrix<double>& x) const {
    EXPECT_LT(row_error(a, x, first), 1e-11) << name;
  }
};

std::array<Hard, 3> hard_matrices() {
  return {{{"triangle", triangle()},
           {"block triangle", block_triangle(), kOrder / 2},
           {"graded band", graded_band()}}};
}

class ShortOfMemory : public OnTarget {
 protected:
  // Room for so many matrices, beside a GPU's copy of the argument.
  static Context room_for(double matrices) {
    const double staged = context().device().is_cuda() ? 1 : 0;
    const auto limit = static_cast<std::size_t>((staged + matrices) * kMatrixBytes);
    return make_context(GetParam(), {.memory_limit = limit});
  }

  static DenseResult invert_in(Context& where, MatrixView<const double> a, MatrixView<double> x,
                               InverseSide side, const dense::InverseTuning& tuning = {}) {
    return dense::run_job<double>(where, kNarrow, [&](dense::Steps<double>& steps) {
      return dense::invert<double>(steps, a, x, {.side = side}, tuning);
    });
  }

  static void expect_accurate_or_failed(const Hard& hard, const Matrix<double>& x,
                                        const DenseResult& result) {
    if (result.status == Status::ok) {
      hard.expect_accurate(x);
      return;
    }
    EXPECT_EQ(result.status, Status::check_failed) << hard.name;
    EXPECT_FALSE(result.check.passed) << hard.name;
  }
};

TEST_P(ShortOfMemory, AnInverseWithNoCopyIsAccurateOrFails) {
  Context small = room_for(0.5);
  for (const Hard& hard : hard_matrices()) {
    for (const InverseSide side : kSides) {
      Matrix<double> x = hard.a;
      expect_accurate_or_failed(hard, x, invert_in(small, x.view(), x.view(), side));
      x = hard.a;
      expect_ok(invert_in(context(), x.view(), x.view(), side));
      hard.expect_accurate(x);
    }
  }
}

TEST_P(ShortOfMemory, ALargeMatrixIsCopiedUnlessItIsFull) {
  for (const Hard& hard : hard_matrices()) {
    Matrix<double> x = hard.a;
    const DenseResult result =
        invert_in(context(), x.view(), x.view(), InverseSide::left, kAllAreLarge);
    expect_accurate_or_failed(hard, x, result);
    if (hard.first == 0) expect_ok(result);
  }
  for (const Matrix<double>& a : {regular_matrix<double>(kOrder), full_and_ill_conditioned()}) {
    Context fresh = make_context(GetParam());
    Matrix<double> x = a;
    expect_ok(invert_in(fresh, x.view(), x.view(), InverseSide::left, kAllAreLarge));
    EXPECT_LT(left_residual_ratio(a, x), 1);
    const double staged = fresh.device().is_cuda() ? 1 : 0;
    EXPECT_LT(core::Backend::of(fresh).peak_bytes(), (staged + 0.5) * kMatrixBytes);
  }
}

TEST_P(ShortOfMemory, FullMatricesNeedNoCopy) {
  Context small = room_for(0.5);
  for (const Matrix<double>& a : {full_in_wild_units(), full_and_ill_conditioned()}) {
    for (const InverseSide side : kSides) {
      for (const Layout layout : kLayouts) {
        Matrix<double> x = copy_as<double>(a, layout);
        const DenseResult result = invert_in(small, x.view(), x.view(), side);
        expect_ok(result);
        EXPECT_LT(distance(x, lapack_inverse(a)), 30 * kRoundoff<double> / result.rcond);
      }
    }
  }
}

TEST_P(ShortOfMemory, UnitsDoNotMakeAMatrixSingular) {
  const Matrix<double> a = square([](Index i, Index j) {
    const double entry = i == j ? 4 : std::abs(i - j) <= 3 ? noise(1, i, j) : 0;
    return std::ldexp(entry, static_cast<int>(100 * noise(2, j, 0)));
  });
  Context small = room_for(0.5);
  for (const InverseSide side : kSides) {
    Matrix<double> x = a;
    const DenseResult result = invert_in(small, x.view(), x.view(), side);
    EXPECT_LT(result.rcond, kRoundoff<double>);
    EXPECT_EQ(result.status, Status::check_failed);
    x = a;
    expect_ok(invert_in(context(), x.view(), x.view(), side));
    x = square([](Index i, Index j) { return noise(1, i == 140 ? 3 : i, j); });
    EXPECT_EQ(invert_in(small, x.view(), x.view(), side).status, Status::singular);
  }
}

TEST_P(ShortOfMemory, ANanIsFoundBeforeAnythingIsWritten) {
  Context small = room_for(0.5);
  for (const InverseSide side : kSides) {
    Matrix<double> x = triangle();
    x.view()(2, 6) = NAN;
    expect_error<InputError>("row 3, column 7",
                             [&] { return invert_in(small, x.view(), x.view(), side); });
    EXPECT_EQ(x.view()(1, 0), triangle().view()(1, 0));
  }
}

// Pivots grow in the last block, so the first try fails and a shuffled one follows.
TEST_P(ShortOfMemory, TheShuffledTryAfterGrowthIsJudgedToo) {
  Hard hard{"growth and a triangle", triangle()};
  const Matrix<double> growth = growth_matrix(100);
  for (Index e = 0; e < 100 * 100; ++e)
    hard.a.view()(kOrder - 100 + e / 100, kOrder - 100 + e % 100) = growth.entries[e];
  Context small = room_for(context().device().is_cuda() ? 1.5 : 0.5);
  Matrix<double> x = hard.a;
  EXPECT_EQ(invert_in(small, hard.a.view(), x.view(), InverseSide::left).status,
            Status::check_failed);
}

TEST_P(ShortOfMemory, ADeterminantIsAccurateOrRefused) {
  const Matrix<double> a = triangle();
  double expected = 0;
  for (Index i = 0; i < kOrder; ++i) expected += std::log(a.view()(i, i));
  int refusals = 0;
  for (const double matrices : {2.1, 2.4, 6.0}) {
    Context small = room_for(matrices);
    try {
      const Determinant<double> found = slogdet(small, a.view());
      expect_ok(found);
      EXPECT_NEAR(found.log_abs, expected, 1e-11) << matrices;
    } catch (const MemoryError&) {
      ++refusals;
    }
  }
  EXPECT_LT(refusals, 3);
}

PIVOTRY_TEST_ON_EVERY_TARGET(ShortOfMemory);

// The CPU posing as a GPU, so that the driver tells its memory from the host's.
class PosingBackend final : public core::Backend {
 public:
  explicit PosingBackend(double matrices)
      : Backend(Device::cuda(0),
                {.memory_limit = static_cast<std::size_t>(matrices * kMatrixBytes)}) {}

  void run(const Work& job) override { cpu_->run(job); }
  void overlap(const Work& urgent, const Work& background, const Work& then) override {
    cpu_->overlap(urgent, background, then);
  }
  void wait() override {}
  void copy(const core::Transfer& transfer) override { cpu_->copy(transfer); }
  void require_device_pointer(const void* /*data*/, std::size_t /*alignment*/) const override {}

 private:
  [[nodiscard]] std::size_t free_bytes(double /*enough*/) const override { return SIZE_MAX; }
  void* try_allocate(std::size_t bytes) override { return ::operator new(bytes); }
  void deallocate(void* data) noexcept override { ::operator delete(data); }

  std::shared_ptr<Backend> cpu_ = core::make_cpu_backend({});
};

// Inverts in place, with room for so many matrices beside `x`.
DenseResult invert_posing(Matrix<double>& x, Memory memory, double matrices, InverseSide side) {
  const auto backend = std::make_shared<PosingBackend>(matrices + (memory == Memory::host ? 1 : 0));
  const MatrixView<double> view(x.entries.data(), kOrder, kOrder, x.layout, memory);
  DenseResult result;
  backend->run([&] {
    result = dense::invert<double>(*dense::make_cpu_steps<double>(*backend, kNarrow), view, view,
                                   {.side = side}, kAllAreLarge);
  });
  return result;
}

TEST(MatrixOnTheHost, GivesAFullMatrixItsSecondTry) {
  const Hard hard = hard_matrices()[1];
  for (const Layout layout : kLayouts) {
    Matrix<double> x = copy_as<double>(hard.a, layout);
    expect_ok(invert_posing(x, Memory::host, 20, InverseSide::left));
    hard.expect_accurate(x);
  }
}

TEST(MatrixOnTheHost, TellsAGoodSparseInverseFromABadOne) {
  const Matrix<double> good = square([](Index i, Index j) {
    return i == j ? std::ldexp(1.5 + noise(1, i, j), static_cast<int>(i % 60)) : 0.0;
  });
  for (const Memory memory : {Memory::host, Memory::device}) {
    for (const InverseSide side : kSides) {
      for (const Layout layout : kLayouts) {
        Matrix<double> x = copy_as<double>(good, layout);
        expect_ok(invert_posing(x, memory, 0.5, side));
        EXPECT_LT(row_error(good, x), 1e-15);
        x = copy_as<double>(triangle(), layout);
        EXPECT_EQ(invert_posing(x, memory, 0.5, side).status, Status::check_failed);
      }
    }
  }
}

}  // namespace
}  // namespace pivotry::test
