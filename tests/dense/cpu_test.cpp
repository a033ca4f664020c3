// The CPU's vector steps with each instruction set, against the plain passes and plain loops.
#include "core/vector_targets.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <complex>
#include <random>

#include "dense/cpu/passes.hpp"
#include "dense/short_path.hpp"
#include "dense/steps.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::test {
namespace {

using core::Block;
using core::Triangle;
using dense::Scaled;

template <class T>
class Checks {
 public:
  Checks(Context& context, Index n)
      : context_(context),
        steps_(dense::make_cpu_steps<T>(core::Backend::of(context), {})),
        n_(n),
        entries_(draw(n * (n + 1))) {
    for (int& exponent : exponents_) exponent = static_cast<int>(random_() % 41) - 20;
  }

  void of_passes() {
    for (const bool transposed : {false, true}) {
      const Scaled<T> a{{square(), transposed}, {exponents_.data(), exponents_.data() + n_, -1}};
      expect_alike<int>(a, n_, 0, [](auto* out) { return dense::BalancingExponent<T>{out}; });
      expect_alike<double>(a, n_, 1e-14,
                           [](auto* out) { return dense::RowNorm<T>{dense::Norm::one, out}; });
      of_products({a.matrix, transposed ? dense::Scaling{} : a.scaling});
    }
  }

  void of_substitution() {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < n_; ++j)
        square()(i, j) = i == j ? T(2) + square()(i, j) : square()(i, j) / static_cast<double>(n_);
    }
    for (const Triangle triangle : {Triangle::unit_lower, Triangle::upper}) {
      for (const auto operation : {core::Operation::none, core::Operation::transpose}) {
        const std::vector<T> x = draw(n_);
        std::vector<T> b = product(triangle, operation == core::Operation::transpose, x, 1);
        steps_->solve_vector(triangle, operation, square(), b.data());
        expect_near(b, x, 1e-13);
      }
    }
    for (const Index columns : {1, 7, 21}) {
      const std::vector<T> x = draw(n_ * columns);
      std::vector<T> b = product(Triangle::unit_lower, false, x, columns);
      steps_->solve_triangular(Triangle::unit_lower, core::Operation::none, square(),
                               {b.data(), n_, columns, columns});
      expect_near(b, x, 1e-13);
    }
  }

  // In either layout and in unlike units, beside the full calls.
  void of_the_short_path() {
    for (const Layout layout : {Layout::row_major, Layout::column_major}) {
      std::vector<T> entries = draw(n_ * n_);
      const MatrixView<T> a(entries.data(), n_, n_, layout);
      const auto quick = dense::try_short_determinant<T>(context_, a, {});
      const Determinant<T> full = slogdet<T>(context_, a);
      ASSERT_TRUE(quick.has_value());
      expect_near<T>({quick.value_or(full).phase}, {full.phase}, 1e-11);
      EXPECT_NEAR(quick.value_or(full).log_abs, full.log_abs, 1e-11);
      for (const InverseSide side : {InverseSide::left, InverseSide::right}) {
        std::vector<T> x = entries;
        std::vector<T> expected = entries;
        const MatrixView<T> in_place(x.data(), n_, n_, layout);
        const auto found =
            dense::try_short_inverse<T>(context_, in_place, in_place, {.side = side}, true);
        const double rcond = invert<T>(context_, {expected.data(), n_, n_, layout}).rcond;
        EXPECT_NEAR(found.value_or(DenseResult{}).rcond / rcond, 1, 1e-9);
        expect_near(x, expected, 1e-10);
      }

      for (Index i = 0; i < n_; ++i) {
        for (Index j = 0; j < n_; ++j) a(i, j) *= std::ldexp(1.0, exponents_[i]);
      }
      for (const Index columns : {1, 6}) {
        std::vector<T> x = draw(n_ * columns);
        std::vector<T> expected = x;
        ASSERT_EQ(solve<T>(context_, a, {expected.data(), n_, columns, layout}).status, Status::ok);
        EXPECT_TRUE(dense::try_short_solve<T>(context_, a, {x.data(), n_, columns, layout}, {})
                        .has_value());
        expect_near(x, expected, 1e-10);
      }
    }
  }

  void of_what_the_short_path_leaves() {
    const auto expect_left = [&](const char* name, auto spoil) {
      std::vector<T> entries = draw(n_ * n_);
      const MatrixView<T> a(entries.data(), n_, n_);
      for (Index i = 0; i < n_; ++i) {
        for (Index j = 0; j < n_; ++j) spoil(a, i, j);
      }
      // It is consistent, so that only the probes can tell.
      std::vector<T> b(n_);
      for (Index i = 0; i < n_; ++i) b[i] = a(i, 1);
      const std::vector<T> given = b;
      EXPECT_FALSE(dense::try_short_solve<T>(context_, a, {b.data(), n_, 1}, {}).has_value())
          << name;
      EXPECT_FALSE(dense::try_short_determinant<T>(context_, a, {}).has_value()) << name;
      EXPECT_EQ(b, given) << name;
      std::vector<T> x(n_ * n_);
      EXPECT_FALSE(dense::try_short_inverse<T>(context_, a, {x.data(), n_, n_},
                                               {.side = InverseSide::right}, false))
          << name;
      EXPECT_THAT(x, testing::Each(T(0))) << name;
    };
    expect_left("a sum of rows", [](auto a, Index i, Index j) {
      if (i == 2) a(i, j) = a(0, j) + a(1, j);
    });
    expect_left("a sum of columns", [](auto a, Index i, Index j) {
      if (j == 2) a(i, j) = a(i, 0) - a(i, 1) / 3.0;
    });
    expect_left("a vast row", [](auto a, Index i, Index j) { a(i, j) *= i == 0 ? 1e300 : 1; });
    for (const double odd : {std::nan(""), HUGE_VAL}) {
      expect_left("no number", [&](auto a, Index i, Index j) {
        if (i == n_ - 1 && j == 0) a(i, j) = odd;
      });
    }
    if (n_ < 47) return;
    expect_left("growth", [&](auto a, Index i, Index j) {
      if (j + 1 < n_) a(i, j) = j == i ? 1 : -int{j < i};
    });
  }

 private:
  void of_products(Scaled<T> a) {
    using dense::Part;
    const std::vector<T> probes = draw(dense::kProbeCount * n_);
    for (const Part part : {Part::whole, Part::unit_upper, Part::lower}) {
      expect_alike<T>(a, dense::kProbeCount * n_, 1e-13, [&](T* out) {
        return dense::ProbeProduct<T>{
            part, {probes.data(), dense::kProbeCount, n_, n_}, {out, dense::kProbeCount, n_, n_}};
      });
    }
    expect_alike<T>(a, 2 * n_, 1e-13, [&](T* out) {
      return dense::RowResidual<T>{
          {probes.data(), n_, 1, 1}, {out, n_, 1, 1}, {out + n_, n_, 1, 1}};
    });
    for (const Triangle triangle :
         {Triangle::unit_lower, Triangle::upper, Triangle::lower, Triangle::unit_upper}) {
      expect_alike<T>(a, 2 * n_, 1e-13, [&](T* out) {
        return dense::TriangleResidual<T>{
            {{probes.data(), n_, 1, 1}, {out, n_, 1, 1}, {out + n_, n_, 1, 1}}, triangle};
      });
    }
  }

  std::vector<T> draw(Index count) {
    std::uniform_real_distribution<double> uniform(-1, 1);
    std::vector<T> values(count);
    for (T& value : values) {
      value = uniform(random_);
      if constexpr (core::kIsComplex<T>) value.imag(uniform(random_));
    }
    return values;
  }

  Block<T> square() { return {entries_.data(), n_, n_, n_ + 1}; }

  std::vector<T> product(Triangle triangle, bool transposed, const std::vector<T>& x,
                         Index columns) {
    std::vector<T> b = triangle == Triangle::upper ? std::vector<T>(x.size()) : x;
    for (Index i = 0; i < n_; ++i) {
      for (Index k = 0; k < n_; ++k) {
        if ((triangle == Triangle::upper) != (k >= i)) continue;
        const auto [to, from] = transposed ? std::pair(k, i) : std::pair(i, k);
        for (Index j = 0; j < columns; ++j)
          b[to * columns + j] += square()(i, k) * x[from * columns + j];
      }
    }
    return b;
  }

  template <class U, class Reduction>
  void expect_alike(Scaled<T> a, Index count, double tolerance, Reduction into) {
    std::vector<U> actual(count);
    std::vector<U> expected(count);
    steps_->reduce_rows(a, into(actual.data()));
    dense::cpu::reduce_rows(a, into(expected.data()));
    expect_near(actual, expected, tolerance);
  }

  template <class U>
  static void expect_near(const std::vector<U>& actual, const std::vector<U>& expected,
                          double tolerance) {
    double largest = 0;
    for (const U& value : expected) largest = std::max<double>(largest, std::abs(value));
    for (std::size_t at = 0; at < actual.size(); ++at) {
      ASSERT_LE(std::abs(actual[at] - expected[at]), tolerance * largest) << "at " << at;
    }
  }

  std::mt19937 random_{1};
  Context& context_;
  std::unique_ptr<dense::Steps<T>> steps_;
  Index n_;
  std::vector<T> entries_;
  std::vector<int> exponents_ = std::vector<int>(2 * n_);
};

class DenseInstructionSet : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  template <class Body>
  void for_each_case(Body body) {
    for (const Index n : {3, 8, 13, 32, 47, 101}) {
      SCOPED_TRACE(n);
      body(Checks<double>(context, n));
      body(Checks<std::complex<double>>(context, n));
    }
  }

  Context context{Device::cpu(), {.threads = 1}};
};
INSTANTIATE_TEST_SUITE_P(Each, DenseInstructionSet,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& set) { return std::string(hwy::TargetName(set.param)); });

TEST_P(DenseInstructionSet, PassesAgreeWithThePlainOnes) {
  for_each_case([](auto checks) { checks.of_passes(); });
}

TEST_P(DenseInstructionSet, SubstitutionUndoesAProduct) {
  for_each_case([](auto checks) { checks.of_substitution(); });
}

TEST_P(DenseInstructionSet, TheShortPathTakesOrdinaryMatricesAndNoOthers) {
  if (GetParam() == HWY_SCALAR || GetParam() == HWY_EMU128) GTEST_SKIP() << "has no vectors";
  for_each_case([](auto checks) {
    checks.of_the_short_path();
    checks.of_what_the_short_path_leaves();
  });
  // Beyond the depth of one product.
  Checks<double>(context, 267).of_the_short_path();
}

// The second difference matrix has the determinant n + 1, and its inverse is known. With its rows
// reversed, every step exchanges some.
TEST_P(DenseInstructionSet, EliminationGivesAKnownInverseAndDeterminant) {
  using T = std::complex<double>;
  constexpr Index kOrder = 77;
  const T unit(0.6, 0.8);
  std::vector<T> entries(kOrder * kOrder);
  const MatrixView<T> a(entries.data(), kOrder, kOrder);
  for (Index i = 0; i < kOrder; ++i) {
    for (Index j = std::max<Index>(i - 1, 0); j < std::min(i + 2, kOrder); ++j) {
      a(kOrder - 1 - i, j) = unit * (i == j ? 2.0 : -1.0);
    }
  }
  EXPECT_NEAR(slogdet<T>(context, a).log_abs, std::log(kOrder + 1), 1e-11);
  ASSERT_EQ(invert(context, a).status, Status::ok);
  for (Index i = 0; i < kOrder; ++i) {
    for (Index j = 0; j < kOrder; ++j) {
      const auto green = static_cast<double>((std::min(i, j) + 1) * (kOrder - std::max(i, j)));
      ASSERT_LE(std::abs(a(i, kOrder - 1 - j) * unit - green / (kOrder + 1)), 1e-10);
    }
  }
}

}  // namespace
}  // namespace pivotry::test
