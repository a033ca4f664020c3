// Double's products by cuBLAS's fixed-point emulation, which cards with slow double take.
#include "core/dispatch.hpp"
#include "cuda/backend.hpp"
#include "dense/fixture.hpp"

namespace pivotry::test {
namespace {

constexpr Index kOrder = 1501;

class EmulatedDoubles : public OnTarget {
 protected:
  void SetUp() override {
    OnTarget::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    forced_.emplace(make_context(GetParam()));
    cuda::Backend& backend = cuda::as_cuda(core::Backend::of(forced()));
    backend.force_emulated_doubles();
    bool emulates = false;
    backend.run([&] { emulates = backend.cublas().emulates_doubles(); });
    if (!emulates) GTEST_SKIP() << "this cuBLAS does not emulate double";
  }

  Context& forced() { return forced_.value(); }

  // Other bits than the usual context's show that double, and double alone, was emulated.
  template <class T>
  static void expect_emulation_shows(const Matrix<T>& found, const Matrix<T>& usual) {
    if (!cuda::as_cuda(core::Backend::of(context())).limits().fast_double) return;
    EXPECT_EQ(found.entries != usual.entries, sizeof(RealOf<T>) == sizeof(double));
  }

 private:
  std::optional<Context> forced_;
};
PIVOTRY_TEST_ON(EmulatedDoubles, Target::cuda);

TEST_P(EmulatedDoubles, AnInverseKeepsLapacksRatio) {
  for_each_scalar([&]<class T>() {
    const Matrix<T> a = regular_matrix<T>(kOrder);
    Matrix<T> x = a;
    Matrix<T> usual = a;
    expect_ok(invert(forced(), x.view()));
    expect_ok(invert(context(), usual.view()));
    EXPECT_LT(left_residual_ratio(a, x), 1);
    expect_emulation_shows(x, usual);
  });
}

TEST_P(EmulatedDoubles, ASolutionKeepsLapacksRatio) {
  for_each_scalar([&]<class T>() {
    const Matrix<T> a = regular_matrix<T>(kOrder);
    const Matrix<T> b = random_matrix<T>(kOrder, 130);
    Matrix<T> x = b;
    Matrix<T> usual = b;
    expect_ok(solve(forced(), a.view(), x.view()));
    expect_ok(solve(context(), a.view(), usual.view()));
    EXPECT_LT(solve_residual_ratio(a, x, b), std::max(30.0, 2 * solve_residual_ratio(a, usual, b)));
    expect_emulation_shows(x, usual);
  });
}

}  // namespace
}  // namespace pivotry::test
