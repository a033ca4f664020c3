// Single precision on tensor cores: the product against double's, and the inverses that use it.
#include "dense/cuda/split_product.hpp"

#include "core/dispatch.hpp"
#include "cuda/architecture.hpp"
#include "dense/fixture.hpp"
#include "dense/job.hpp"

namespace pivotry::test {
namespace {

using dense::gpu::ProductShape;

template <class Body>
void for_each_single(Body body) {
  for_each_scalar([&]<class T>() {
    if constexpr (sizeof(RealOf<T>) == sizeof(float)) body.template operator()<T>();
  });
}

template <class T>
Matrix<T> scaled_noise(Index rows, Index columns, int exponent, std::uint64_t seed) {
  return generate<T>(rows, columns, Layout::row_major, [=](Index i, Index j) {
    return random_entry<T>(seed, i, j) * std::ldexp(1.0F, exponent);
  });
}

// A matrix on the GPU, inside a frame of NaNs that must be neither read nor written.
template <class T>
class Framed {
 public:
  Framed(core::Backend& backend, const Matrix<T>& m)
      : rows_(m.rows), columns_(m.columns), entries_(backend, frame(m).entries) {}

  [[nodiscard]] core::Block<T> block() const {
    return {entries_.data() + columns_ + 3, rows_, columns_, columns_ + 2};
  }

  [[nodiscard]] Matrix<T> to_host() const {
    std::vector<T> all = entries_.to_host();
    Matrix<T> inside = generate<T>(rows_, columns_, Layout::row_major, [&](Index i, Index j) {
      return std::exchange(all[(i + 1) * (columns_ + 2) + j + 1], T(NAN));
    });
    EXPECT_TRUE(std::ranges::all_of(all, [](T x) { return std::isnan(std::real(x)); }));
    return inside;
  }

 private:
  static Matrix<T> frame(const Matrix<T>& m) {
    return generate<T>(m.rows + 2, m.columns + 2, Layout::row_major, [&](Index i, Index j) {
      return i > 0 && i <= m.rows && j > 0 && j <= m.columns ? m.view()(i - 1, j - 1) : T(NAN);
    });
  }

  Index rows_;
  Index columns_;
  core::Buffer<T> entries_;
};

class SplitProduct : public OnTarget {
 protected:
  static cuda::Backend& backend() { return cuda::as_cuda(core::Backend::of(context())); }

  template <class T>
  static Matrix<T> product(const Matrix<T>& a, const Matrix<T>& b, Matrix<T> c) {
    backend().run([&] {
      const Framed<T> left(backend(), a);
      const Framed<T> right(backend(), b);
      const Framed<T> sum(backend(), c);
      dense::gpu::SplitProduct<T> split(backend(), {a.rows, a.columns, b.columns});
      split.multiply_add(left.block(), right.block(), sum.block());
      c = sum.to_host();
    });
    return c;
  }

  // One f16 product alone would be wrong by thousands of u.
  template <class T>
  static void expect_accurate(ProductShape shape, int left_exponent, int right_exponent) {
    const auto [m, k, n] = shape;
    SCOPED_TRACE(testing::Message() << m << " × " << k << " × " << n << ", exponents "
                                    << left_exponent << " and " << right_exponent);
    const Matrix<T> a = scaled_noise<T>(m, k, left_exponent, 1);
    const Matrix<T> b = scaled_noise<T>(k, n, right_exponent, 2);
    const Matrix<T> c = scaled_noise<T>(m, n, left_exponent + right_exponent, 3);
    Matrix<T> minus_a = a;
    for (T& entry : minus_a.entries) entry = -entry;
    EXPECT_LT(distance(product(a, b, c), residual(c, minus_a, b)) / kRoundoff<T>,
              16 + static_cast<double>(k) / 4);
  }
};
PIVOTRY_TEST_ON(SplitProduct, Target::cuda);

TEST_P(SplitProduct, IsAsAccurateAsFloatAtAnyShape) {
  for_each_single([]<class T>() {
    for (const ProductShape shape :
         {ProductShape{9, 1, 3}, {7, 63, 65}, {256, 256, 254}, {301, 257, 515}, {130, 1024, 258}}) {
      expect_accurate<T>(shape, 0, 0);
    }
  });
}

TEST_P(SplitProduct, IsAsAccurateAtAnyScale) {
  for_each_single([]<class T>() {
    for (const auto& [left, right] :
         {std::pair{-58, -58}, {-110, 0}, {-110, 120}, {127, -100}, {58, 58}}) {
      expect_accurate<T>({67, 300, 45}, left, right);
    }
  });
}

TEST_P(SplitProduct, AZeroOperandAddsNothing) {
  for_each_single([]<class T>() {
    const Matrix<T> zero =
        generate<T>(40, 40, Layout::row_major, [](Index, Index) { return T(0); });
    const Matrix<T> c = random_matrix<T>(40, 40);
    EXPECT_EQ(product(zero, c, c).entries, c.entries);
    EXPECT_EQ(product(c, zero, c).entries, c.entries);
    EXPECT_EQ(product(zero, zero, c).entries, c.entries);
  });
}

TEST_P(SplitProduct, WhatIsNotFiniteSpoilsItsRowOrColumnAlone) {
  for_each_single([]<class T>() {
    for (const float bad : {NAN, INFINITY, -INFINITY}) {
      Matrix<T> a = scaled_noise<T>(33, 70, 0, 1);
      Matrix<T> b = scaled_noise<T>(70, 35, 0, 2);
      const Matrix<T> c = scaled_noise<T>(33, 35, 0, 3);
      const Matrix<T> clean = product(a, b, c);
      a.view()(5, 69) = bad;
      b.view()(11, 34) = bad;
      const Matrix<T> found = product(a, b, c);
      for (Index i = 0; i < c.rows; ++i) {
        for (Index j = 0; j < c.columns; ++j) {
          const float change = std::abs(found.view()(i, j) - clean.view()(i, j));
          ASSERT_TRUE(i == 5 || j == 34 ? !std::isfinite(change) : change < 1e-4F)
              << bad << " at " << i << ", " << j;
        }
      }
    }
  });
}

// Panels of 1024 columns make both streams split. With no room, the plain product gives other bits.
TEST_P(SplitProduct, AnInverseKeepsLapacksRatioWithAndWithoutRoomForIt) {
  constexpr Index kOrder = 3203;
  bool splits = false;
  backend().run([&] { splits = cuda::architecture_of(backend()).card >= 80; });
  for_each_single([&]<class T>() {
    const Matrix<T> a = random_matrix<T>(kOrder, kOrder);
    const auto inverse_in = [&](Context& where) {
      Matrix<T> x = a;
      const DenseResult result =
          dense::run_job<T>(where, {.panel_width = 1024}, [&](dense::Steps<T>& steps) {
            return dense::invert<T>(steps, x.view(), x.view(),
                                    {.check = false, .side = InverseSide::left});
          });
      EXPECT_NE(result.status, Status::check_failed);
      EXPECT_LT(left_residual_ratio(a, x), 1);
      EXPECT_EQ(core::Backend::of(where).allocated_bytes(), 0U);
      return x;
    };
    Context roomy = make_context(GetParam());
    Context tight = make_context(GetParam(), {.memory_limit = 2 * kOrder * kOrder * sizeof(T)});
    EXPECT_EQ(inverse_in(roomy).entries != inverse_in(tight).entries, splits);
  });
}

TEST_P(SplitProduct, ADefaultInversePassesItsCheck) {
  for_each_single([]<class T>() {
    const Matrix<T> a = regular_matrix<T>(4100);
    Matrix<T> x = a;
    expect_ok(invert(context(), x.view()));
    EXPECT_LT(left_residual_ratio(a, x), 1);
  });
}

}  // namespace
}  // namespace pivotry::test
