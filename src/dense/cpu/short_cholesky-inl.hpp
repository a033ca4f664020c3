// Small Cholesky factors from end to end, with the check of cholesky_screen.hpp.
#if defined(PIVOTRY_DENSE_CPU_SHORT_CHOLESKY) == \
    defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_SHORT_CHOLESKY
#undef PIVOTRY_DENSE_CPU_SHORT_CHOLESKY
#else
#define PIVOTRY_DENSE_CPU_SHORT_CHOLESKY
#endif

#include <cmath>
#include <memory>

#include "core/cache_line.hpp"
#include "core/scratch.hpp"
#include "dense/cpu/cholesky_lanes-inl.hpp"
#include "dense/cpu/cholesky_screen.hpp"
#include "dense/cpu/eliminate-inl.hpp"
#include "dense/cpu/hermitian-inl.hpp"
#include "dense/hermitian.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

template <class T>
class ShortCholesky {
  static constexpr int kEach = kParts<T>;

 public:
  static void run(const ShortCholeskyTask<T>& task, core::Range items) {
    const Index n = task.order;
    if (CholeskyLanes<T>::suits(n, items.size())) return CholeskyLanes<T>::run(task, items);
    ShortCholesky path(n, task.is_upper);
    for (Index item = items.first; item < items.last; ++item) {
      const core::Block<const T> a{task.a + item * n * n, n, n, n};
      const bool passes = (!task.reads_both || is_hermitian(a)) && path.factor(a);
      if (passes) path.deliver({task.factors + item * n * n, n, n, n});
      task.status[item] = passes ? Status::ok : Status::check_failed;
    }
  }

 private:
  // A row is a whole and odd number of cache lines, so that a column's entries share no cache set.
  ShortCholesky(Index n, bool is_upper)
      : n_(n),
        is_upper_(is_upper),
        width_(core::round_up(n * kEach + kProbeReals, kLanes)),
        stride_((core::divide_up(width_, kLineReals) | 1) * kLineReals),
        room_(core::make_scratch<core::CacheLine>((n + 3) * stride_ / kLineReals)) {
    std::fill_n(reals(n), 3 * stride_, 0.0);
  }

  static constexpr Index kLineReals = sizeof(core::CacheLine) / sizeof(double);

  [[nodiscard]] double* reals(Index row) const {
    return reinterpret_cast<double*>(room_.get()) + row * stride_;
  }
  [[nodiscard]] T* numbers(Index row) const { return reinterpret_cast<T*>(reals(row)); }
  [[nodiscard]] T* weights() const { return numbers(n_); }
  [[nodiscard]] T* reciprocals() const { return numbers(n_ + 1); }
  [[nodiscard]] double* roots() const { return reals(n_ + 2); }

  bool factor(core::Block<const T> a) {
    double trace = 0;
    for (Index i = 0; i < n_; ++i) {
      const double diagonal = std::real(a(i, i));
      if (!is_moderate(diagonal)) return false;
      const int exponent = core::exponent_of(diagonal) >> 1;
      const double scale = core::times_power_of_two(1.0, -exponent);
      trace += diagonal * scale * scale;
      load_row(a, i, core::times_power_of_two(1.0, exponent), scale);
    }
    double form = 0;
    for (Index i = 0; i < n_; ++i) {
      const T weight = weights()[i];
      form += 2 * std::real(core::multiply(core::conjugate(weight), weighted_sum(i))) -
              std::real(numbers(i)[i]) * core::squared_modulus(weight);
    }
    eliminate_hermitian<T>({numbers(0), n_, width_ / kEach, stride_ / kEach}, reciprocals());
    double inverse_norm = 0;
    for (Index i = 0; i < n_; ++i) {
      const double reciprocal = std::real(reciprocals()[i]);
      if (!(reciprocal > 0)) return false;
      form -= core::squared_modulus(weighted_sum(i)) * reciprocal;
      const double* const y = reals(i) + n_ * kEach;
      inverse_norm += (y[0] * y[0] + y[1] * y[1] + y[2] * y[2] + y[3] * y[3]) * reciprocal;
    }
    return passes_screen(n_, form, trace, inverse_norm);
  }

  // With zeros around it, as far as the vectors that hold it reach.
  HWY_INLINE void load_row(core::Block<const T> a, Index i, double size, double scale) const {
    double* const row = reals(i);
    const Index band = i / 4 * 4 * kEach / kLanes * kLanes;
    for (Index at = band; at < width_; at += kLanes) Whole::store(hn::Zero(Tag()), row + at);
    if (is_upper_) {
      const double* const from = reals_of(&a(i, 0));
      for_each_vector(i * kEach, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
        piece.store(piece.load(from + at), row + at);
      });
    } else {
      for (Index j = i + 1; j < n_; ++j) numbers(i)[j] = core::conjugate(a(j, i));
    }
    numbers(i)[i] = std::real(a(i, i));
    const double* const probe = cholesky_probes(i);
    for (int p = 0; p < kProbeReals; ++p) row[n_ * kEach + p] = probe[p] * size;
    for (int p = 0; p < kEach; ++p) reals(n_)[i * kEach + p] = probe[kProbeReals + p] * scale;
  }

  // Row i of the upper triangle times w, which is zero beyond the square.
  [[nodiscard]] HWY_INLINE T weighted_sum(Index i) const {
    Index at = i * kEach / kLanes * kLanes;
    Vector straight = hn::Zero(Tag());
    Vector crossed = straight;
    Vector row = hn::IfThenZeroElse(hn::FirstN(Tag(), i * kEach - at), Whole::load(reals(i) + at));
    for (;; row = Whole::load(reals(i) + at)) {
      const Vector weight = Whole::load(reals(n_) + at);
      straight = hn::MulAdd(row, weight, straight);
      if constexpr (core::kIsComplex<T>) crossed = hn::MulAdd(row, swap_parts(weight), crossed);
      if ((at += kLanes) >= n_ * kEach) return dot_of<T>(straight, crossed);
    }
  }

  // As TakeCholeskyFactor, bit for bit.
  void deliver(core::Block<T> factor) const {
    for (Index i = 0; i < n_; ++i) {
      const double root = std::sqrt(std::real(numbers(i)[i]));
      std::fill_n(roots() + i * kEach, kEach, root);
      const Vector inverse = broadcast(is_upper_ ? 1 / root : 0);
      const Index edge = (i + int{is_upper_}) * kEach;
      const double* const from = reals(i);
      double* const to = reals_of(&factor(i, 0));
      for_each_vector(0, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
        const auto is_left = hn::FirstN(Tag(), std::clamp<Index>(edge - at, 0, kLanes));
        const Vector v = Whole::load(from + at);
        piece.store(is_upper_ ? hn::IfThenZeroElse(is_left, hn::Mul(v, inverse))
                              : hn::IfThenElseZero(is_left, hn::Mul(v, Whole::load(roots() + at))),
                    to + at);
      });
      factor(i, i) = root;
    }
  }

  Index n_;
  bool is_upper_;
  /// In reals.
  Index width_;
  Index stride_;
  /// The rows, and then w, the pivots' reciprocals and their roots.
  std::unique_ptr<core::CacheLine[]> room_;
};

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
