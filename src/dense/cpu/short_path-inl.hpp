// One small system from end to end, by one elimination of [Â | probes | B̂].
#if defined(PIVOTRY_DENSE_CPU_SHORT_PATH) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_SHORT_PATH
#undef PIVOTRY_DENSE_CPU_SHORT_PATH
#else
#define PIVOTRY_DENSE_CPU_SHORT_PATH
#endif

#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include "core/criteria.hpp"
#include "core/screening.hpp"
#include "dense/cpu/eliminate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

template <class T>
class ShortPath {
  static constexpr int kEach = kParts<T>;
  static constexpr Index kProbes = core::kScreenProbes;

 public:
  static std::optional<ShortAnswer<T>> run(core::Operand<const T> a, core::Operand<T> b) {
    ShortPath path(a.rows(), b.columns());
    if (!path.load(a, b) || !path.equilibrate() || !path.eliminate()) return std::nullopt;
    path.substitute_back();
    path.answer_.residual = path.backward_error();
    const bool is_determinant = b.columns() == 0;
    if (!(path.answer_.residual <= core::backward_limit<T>(a.rows()) / 2) ||
        !(path.norm_ * path.inverse_norm() <= core::most_screened_condition(is_determinant)) ||
        (is_determinant && !path.units().are_alike())) {
      return std::nullopt;
    }
    path.deliver(b);
    return path.answer_;
  }

 private:
  // Rows are padded with zeros to whole vectors, before the sides and after.
  ShortPath(Index n, Index sides)
      : n_(n),
        sides_(sides),
        first_side_(core::round_up(n * kEach, kLanes)),
        width_(first_side_ + core::round_up((kProbes + sides) * kEach, kLanes)),
        room_(std::make_unique_for_overwrite<double[]>((2 * n + 1) * width_ + kLanes)) {
    void* start = room_.get();
    std::size_t bytes = sizeof(Vector) * 2;
    columns_ = static_cast<double*>(std::align(sizeof(Vector), sizeof(Vector), start, bytes));
    for (Index i = 0; i < n; ++i) rows_[i] = given(i) + n * width_;
  }

  [[nodiscard]] double* given(Index row) const { return columns_ + (row + 1) * width_; }
  static T& number(double* row, Index at) { return reinterpret_cast<T*>(row)[at]; }
  [[nodiscard]] T& side(double* row, Index at) const { return number(row + first_side_, at); }

  // The exponent that brings it into [1, 2), if that is moderate.
  static bool balance(double largest, int& exponent) {
    exponent = -core::exponent_of(largest);
    return std::abs(exponent) <= core::kModerateExponent;
  }

  // Balances the rows, and leaves each column's largest in columns_. A NaN that the maxima lose
  // spoils the residual.
  bool load(core::Operand<const T> a, core::Operand<const T> b) {
    std::fill_n(columns_, width_, 0.0);
    for (Index i = 0; i < n_; ++i) {
      double* const row = given(i);
      for (Index at = first_side_ - kLanes; at < width_; at += kLanes)
        Whole::store(hn::Zero(Tag()), row + at);
      for (Index j = 0; a.transposed && j < n_; ++j) number(row, j) = a(i, j);
      for (Index j = 0; j < sides_; ++j) side(row, kProbes + j) = b(i, j);
      const double* const from = a.transposed ? row : reals_of(&a(i, 0));
      Vector largest = hn::Zero(Tag());
      for_each_vector(0, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
        const Vector v = piece.load(from + at);
        Whole::store(v, row + at);
        largest = hn::Max(largest, hn::Abs(v));
      });
      if (!balance(hn::GetLane(hn::MaxOfLanes(Tag(), largest)), row_scales_[i])) return false;
    }
    for (Index i = 0; i < n_; ++i) {
      const Vector scale = broadcast(core::times_power_of_two(1.0, row_scales_[i]));
      for (Index at = 0; at < width_; at += kLanes) {
        const Vector size = hn::Abs(hn::Mul(Whole::load(given(i) + at), scale));
        Whole::store(hn::Max(Whole::load(columns_ + at), size), columns_ + at);
      }
    }
    return true;
  }

  bool balance_column(T& column, int lift, int& exponent) const {
    if (!balance(std::max(std::real(column), std::imag(column)), exponent)) return false;
    std::fill_n(reals_of(&column), kEach, core::times_power_of_two(1.0, exponent += lift));
    return true;
  }

  bool equilibrate() {
    for (Index j = 0; j < n_; ++j) {
      if (!balance_column(number(columns_, j), 0, column_scales_[j])) return false;
    }
    for (Index j = 0; j < sides_; ++j) {
      if (!balance_column(side(columns_, kProbes + j), core::kLift<T>, side_scales_[j]))
        return false;
    }
    Vector norm = hn::Zero(Tag());
    for (Index at = 0; at < width_; at += kLanes) {
      const Vector scale = Whole::load(columns_ + at);
      Vector sum = hn::Zero(Tag());
      for (Index i = 0; i < n_; ++i) {
        const Vector factor =
            hn::Mul(scale, broadcast(core::times_power_of_two(1.0, row_scales_[i])));
        const Vector v = hn::Mul(Whole::load(given(i) + at), factor);
        Whole::store(v, given(i) + at);
        Whole::store(v, rows_[i] + at);
        sum = hn::Add(sum, magnitudes<T>(v));
      }
      if (at < first_side_) norm = hn::Max(norm, sum);
    }
    norm_ = hn::GetLane(hn::MaxOfLanes(Tag(), norm));
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < kProbes; ++j)
        side(rows_[i], j) = side(given(i), j) = core::screen_probe(i, j);
    }
    return true;
  }

  // Takes [Â | sides] to [U | L⁻¹·P·sides], with the pivots' reciprocals on the diagonal. Rows are
  // exchanged by their pointers, and L is not kept.
  bool eliminate() {
    for (Index k = 0; k < n_; ++k) {
      Index best = k;
      double largest = 0;
      for (Index i = k; i < n_; ++i) {
        const double size = core::magnitude(number(rows_[i], k));
        best = size > largest ? i : best;
        largest = std::max(largest, size);
      }
      if (!(largest > 0x1p-60 && largest < 0x1p60)) return false;
      std::swap(rows_[k], rows_[best]);
      T& pivot = number(rows_[k], k);
      multiply_determinant(best == k ? pivot : -pivot, k);
      const T inverse = reciprocal(pivot);
      Index i = k + 1;
      for (; i + 4 <= n_; i += 4) clear<4>(k, i, inverse);
      for (; i < n_; ++i) clear<1>(k, i, inverse);
      pivot = inverse;
    }
    return true;
  }

  static T reciprocal(T x) {
    if constexpr (core::kIsComplex<T>) {
      return std::conj(x) * (1 / core::squared_modulus(x));
    } else {
      return 1 / x;
    }
  }

  void multiply_determinant(T pivot, Index k) {
    const T product = core::multiply(answer_.mantissa, pivot);
    const int exponent = core::exponent_of(product);
    answer_.mantissa = product * core::times_power_of_two(1.0, -exponent);
    answer_.exponent += exponent - row_scales_[k] - column_scales_[k];
  }

  template <int kRows>
  HWY_INLINE void clear(Index k, Index first, T inverse) {
    const double* const pivot_row = rows_[k];
    double* rows[kRows];
    Factor<T> multipliers[kRows];
    HWY_UNROLL(4)
    for (int r = 0; r < kRows; ++r) {
      rows[r] = rows_[first + r];
      multipliers[r] = Factor<T>(core::multiply(number(rows[r], k), inverse));
    }
    Index at = (k + 1) * kEach / kLanes * kLanes;
    // What is left of the diagonal stays, so that it cannot dwindle to slow subnormals.
    Vector known =
        hn::IfThenZeroElse(hn::FirstN(Tag(), (k + 1) * kEach - at), Whole::load(pivot_row + at));
    for (const Index width = width_;; known = Whole::load(pivot_row + at)) {
      HWY_UNROLL(4)
      for (int r = 0; r < kRows; ++r) {
        Whole::store(multipliers[r].subtract_times(known, Whole::load(rows[r] + at)), rows[r] + at);
      }
      if ((at += kLanes) == width) break;
    }
  }

  void substitute_back() {
    for (Index at = first_side_; at < width_; at += kLanes) {
      for (Index k = n_ - 1; k >= 0; --k) {
        const Vector x = Factor<T>(number(rows_[k], k)).times(Whole::load(rows_[k] + at));
        Whole::store(x, rows_[k] + at);
        for (Index i = k - 1; i >= 0; --i) {
          double* const row = rows_[i];
          Whole::store(Factor<T>(number(row, k)).subtract_times(x, Whole::load(row + at)),
                       row + at);
        }
      }
    }
  }

  // The largest componentwise one, of the last probe or else of the solutions. It may be NaN.
  double backward_error() {
    double worst = 0;
    for (Index j = kProbes - int{sides_ == 0}; j < kProbes + sides_; ++j) {
      std::fill_n(columns_ + first_side_ - kLanes, kLanes, 0.0);
      for (Index k = 0; k < n_; ++k) number(columns_, k) = side(rows_[k], j);
      for (Index i = 0; i < n_; ++i) {
        const double error = row_error(given(i), side(given(i), j));
        if (!(error <= worst)) worst = std::isnan(error) ? HUGE_VAL : error;
      }
    }
    return worst;
  }

  // For the x in columns_.
  HWY_INLINE double row_error(const double* row, T b) const {
    Vector straight = hn::Zero(Tag());
    Vector crossed = straight;
    Vector sizes = straight;
    for (Index at = 0; at < first_side_; at += kLanes) {
      const Vector a = Whole::load(row + at);
      const Vector x = Whole::load(columns_ + at);
      straight = hn::MulAdd(a, x, straight);
      if constexpr (core::kIsComplex<T>) crossed = hn::MulAdd(a, swap_parts(x), crossed);
      sizes = hn::MulAdd(hn::Abs(a), magnitudes<T>(x), sizes);
    }
    const double size = core::magnitude(b) + core::magnitude(fold(sizes));
    return core::magnitude(b - dot_of<T>(straight, crossed)) / size;
  }

  [[nodiscard]] double inverse_norm() const {
    double sum = 0;
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < kProbes; ++j) sum += core::magnitude(side(rows_[i], j));
    }
    return sum;
  }

  [[nodiscard]] core::Units units() const {
    return {core::Span::of(row_scales_.data(), n_), core::Span::of(column_scales_.data(), n_)};
  }

  void deliver(core::Operand<T> x) const {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < sides_; ++j) {
        x(i, j) = core::times_power_of_two(side(rows_[i], kProbes + j),
                                           column_scales_[i] - side_scales_[j]);
      }
    }
  }

  Index n_;
  Index sides_;
  /// In reals.
  Index first_side_;
  Index width_;
  /// A row of scratch, the rows as given, and the rows that are eliminated.
  std::unique_ptr<double[]> room_;
  double* columns_;
  std::array<double*, kMostShortOrder> rows_{};
  std::array<int, kMostShortOrder> row_scales_{};
  std::array<int, kMostShortOrder> column_scales_{};
  std::array<int, kMostShortSides> side_scales_{};
  double norm_ = 0;
  ShortAnswer<T> answer_;
};

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
