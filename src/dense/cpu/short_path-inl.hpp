// One matrix from end to end, by one elimination of [Â | probes | B̂] and one more pass over A. An
// inverse X is judged by X·v, as the solution for a probe v.
//
// The columns' scales change no pivot and no rounding, so only the judgement uses them.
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
#include "core/scratch.hpp"
#include "core/screening.hpp"
#include "dense/cpu/crout-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

template <class T>
class ShortPath {
  static constexpr int kEach = kParts<T>;
  static constexpr Index kProbes = core::kScreenProbes;

 public:
  static std::optional<ShortAnswer<T>> run(const ShortTask<T>& task) {
    ShortPath path(task);
    Crout<T> crout(path.rows_.get(), path.n_, path.width_, path.line(kReciprocals));
    if (!path.load_matrix() || (task.wanted != Wanted::solution && !path.units_.are_alike()) ||
        !path.load_sides(task.x) || !crout.eliminate()) {
      return std::nullopt;
    }
    crout.substitute_back(path.line(kScratch));
    if (!(path.norm_ * path.inverse_norm() <= task.most_condition)) return std::nullopt;
    if (task.wanted == Wanted::inverse) {
      crout.invert(path.first_of_inverse_, path.line(kScratch));
      path.multiply_probe();
    }
    path.answer_.residual = path.backward_error();
    if (!(path.answer_.residual <= core::backward_limit<T>(path.n_) / 2)) return std::nullopt;
    switch (task.wanted) {
      case Wanted::solution:
        path.deliver_solution(task.x);
        break;
      case Wanted::determinant:
        path.multiply_pivots(crout.has_odd_exchanges());
        break;
      case Wanted::inverse:
        path.deliver_inverse(task.x);
        break;
    }
    return path.answer_;
  }

 private:
  // The lines before the rows. Those of the scratch hold a packed strip, or a solution each.
  enum Line : std::uint8_t { kZeros, kReciprocals, kLargest, kSums, kRowFactors, kScratch };
  static constexpr Index kFirstRow =
      kScratch + std::max({kStripWidth / 2, kLanes, kMostShortSides});

  // A row goes on with a copy of its sides, and then its inverse. It takes an odd number of cache
  // lines, so that a column spreads over the caches' sets.
  explicit ShortPath(const ShortTask<T>& task)
      : a_(task.a),
        n_(task.a.rows),
        sides_(task.wanted == Wanted::solution ? task.x.columns() : 0),
        first_side_(core::round_up(n_ * kEach, kLanes)),
        width_(first_side_ + core::round_up((kProbes + sides_) * kEach, kLanes)),
        first_of_inverse_(core::round_up(width_ + judged().size() * kEach, kLanes)),
        stride_(core::round_up(
                    first_of_inverse_ + (task.wanted == Wanted::inverse ? first_side_ : 0), 8) |
                8),
        room_(core::make_scratch<double>((kFirstRow + n_ + 1) * stride_)),
        rows_(std::make_unique_for_overwrite<double*[]>(n_ + kTileRows)) {
    void* start = room_.get();
    std::size_t bytes = 128;
    lines_ = static_cast<double*>(std::align(64, 64, start, bytes));
    std::fill_n(lines_, kRowFactors * stride_, 0.0);
    for (Index i = 0; i < n_; ++i) rows_[i] = line(kFirstRow + i);
    std::fill_n(&rows_[n_], kTileRows, line(kZeros));
  }

  [[nodiscard]] double* line(Index index) const { return lines_ + index * stride_; }
  [[nodiscard]] Index given_row(Index k) const { return (rows_[k] - lines_) / stride_ - kFirstRow; }
  static T& number(double* row, Index at) { return reinterpret_cast<T*>(row)[at]; }
  [[nodiscard]] T& side(Index row, Index at) const { return number(rows_[row] + first_side_, at); }

  // The sides whose residual is judged: the last probe, unless there are others.
  [[nodiscard]] core::Range judged() const {
    return {kProbes - int{sides_ == 0}, kProbes + sides_};
  }
  [[nodiscard]] T& given_side(Index row, Index at) const {
    return number(line(kFirstRow + row) + width_, at - judged().first);
  }

  // The exponent that brings it into [1, 2), if that is moderate.
  static bool balance(double largest, int& exponent) {
    exponent = -core::exponent_of(largest);
    return std::abs(exponent) <= core::kModerateExponent;
  }
  static void include(core::Span& span, int exponent) {
    span = {std::min(span.least, exponent), std::max(span.largest, exponent)};
  }

  // Rows in like units all take the first one's scale, so that the pivots are those of A itself. A
  // dominant diagonal then stays in place, and an M-matrix's inverse keeps its signs.
  //
  // A NaN that the maxima lose spoils the residual.
  bool load_matrix() {
    double* const largests = line(kLargest);
    double* const sums = line(kSums);
    double* const factors = line(kRowFactors);
    for (Index i = 0; i < n_; ++i) {
      const double* const from = reals_of(&a_(i, 0));
      double* const to = rows_[i];
      Vector largest = hn::Zero(Tag());
      for_each_vector(0, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
        largest = hn::Max(largest, hn::Abs(piece.load(from + at)));
      });
      int exponent = 0;
      if (!balance(hn::GetLane(hn::MaxOfLanes(Tag(), largest)), exponent)) return false;
      include(units_.rows, exponent);
      const Vector own = broadcast(factors[i] = core::times_power_of_two(1.0, exponent));
      const Vector common = broadcast(factors[0]);
      for_each_vector(0, n_ * kEach, [=](Index at, auto piece) HWY_ATTR {
        const Vector v = piece.load(from + at);
        const Vector size = hn::Mul(hn::Abs(v), own);
        Whole::store(hn::Mul(v, common), to + at);
        Whole::store(hn::Max(Whole::load(largests + at), size), largests + at);
        Whole::store(hn::Add(Whole::load(sums + at), size), sums + at);
      });
    }
    for (Index i = 0; i < n_ && !has_like_rows(); ++i) {
      for_each_vector(0, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
        Whole::store(hn::Mul(piece.load(reals_of(&a_(i, 0)) + at), broadcast(factors[i])),
                     rows_[i] + at);
      });
    }
    return weigh_columns();
  }

  [[nodiscard]] bool has_like_rows() const { return units_.rows.width() <= core::kAlikeExponents; }
  [[nodiscard]] double row_factor(Index i) const {
    return line(kRowFactors)[has_like_rows() ? 0 : i];
  }

  // Finds ‖Â‖₁, and leaves the reciprocals of the columns' scales in place of their largest.
  bool weigh_columns() {
    for (Index j = 0; j < n_; ++j) {
      const T largest = number(line(kLargest), j);
      int exponent = 0;
      if (!balance(std::max(std::real(largest), std::imag(largest)), exponent)) return false;
      include(units_.columns, exponent);
      line(kLargest)[j] = core::times_power_of_two(1.0, -exponent);
      const double sum = core::magnitude(number(line(kSums), j));
      norm_ = std::max(norm_, sum * core::times_power_of_two(1.0, exponent));
    }
    return true;
  }

  bool load_sides(core::Operand<const T> b) {
    std::array<double, kMostShortSides> factors{};
    for (Index j = 0; j < sides_; ++j) {
      double largest = 0;
      for (Index i = 0; i < n_; ++i) {
        const T entry = b(i, j) * row_factor(i);
        largest = std::max({largest, std::abs(std::real(entry)), std::abs(std::imag(entry))});
      }
      if (!balance(largest, side_scales_[j])) return false;
      factors[j] = core::times_power_of_two(1.0, side_scales_[j] += core::kLift<T>);
    }
    for (Index i = 0; i < n_; ++i) {
      for (Index at = first_side_; at < width_; at += kLanes)
        Whole::store(hn::Zero(Tag()), rows_[i] + at);
      const double unit = row_factor(i) / line(kRowFactors)[i];
      for (Index j = 0; j < kProbes; ++j) side(i, j) = unit * core::screen_probe(i, j);
      for (Index j = 0; j < sides_; ++j)
        side(i, kProbes + j) = b(i, j) * (row_factor(i) * factors[j]);
      for (Index j = judged().first; j < judged().last; ++j) given_side(i, j) = side(i, j);
    }
    return true;
  }

  // Replaces the last probe's solution by (P·Â)⁻¹·(P·v).
  void multiply_probe() const {
    constexpr Index kLast = kProbes - 1;
    double* const probe = line(kScratch);
    std::fill_n(probe, first_side_, 0.0);
    for (Index k = 0; k < n_; ++k) number(probe, k) = number(rows_[k] + width_, 0);
    for (Index i = 0; i < n_; ++i) {
      Vector straight = hn::Zero(Tag());
      Vector crossed = straight;
      for (Index at = 0; at < first_side_; at += kLanes) {
        const Vector x = Whole::load(rows_[i] + first_of_inverse_ + at);
        straight = hn::MulAdd(x, Whole::load(probe + at), straight);
        if constexpr (core::kIsComplex<T>)
          crossed = hn::MulAdd(x, swap_parts(Whole::load(probe + at)), crossed);
      }
      side(i, kLast) = dot_of<T>(straight, crossed);
    }
  }

  // The largest componentwise one. The last rows are the likeliest to be in a cache.
  [[nodiscard]] double backward_error() const {
    const core::Range sides = judged();
    const auto solution = [&](Index j) { return line(kScratch + j - sides.first); };
    for (Index j = sides.first; j < sides.last; ++j) {
      Whole::store(hn::Zero(Tag()), solution(j) + first_side_ - kLanes);
      for (Index k = 0; k < n_; ++k) number(solution(j), k) = side(k, j);
    }
    double worst = 0;
    for (Index i = n_ - 1; i >= 0; --i) {
      for (Index j = sides.first; j < sides.last; ++j) {
        const double error = row_error(i, solution(j), given_side(i, j));
        if (!(error <= worst)) worst = std::isnan(error) ? HUGE_VAL : error;
      }
    }
    return worst;
  }

  // No row is scaled down here, since that could round its least entries. Moderate scales leave
  // the products room.
  HWY_INLINE double row_error(Index i, const double* solution, T b) const {
    const double* const row = reals_of(&a_(i, 0));
    const int exponent = core::exponent_of(row_factor(i));
    const Vector factor = broadcast(std::max(row_factor(i), 1.0));
    b *= core::times_power_of_two(1.0, std::max(-exponent, 0));
    Vector straight = hn::Zero(Tag());
    Vector crossed = straight;
    Vector sizes = straight;
    for_each_vector(0, n_ * kEach, [&](Index at, auto piece) HWY_ATTR {
      const Vector a = hn::Mul(piece.load(row + at), factor);
      const Vector x = Whole::load(solution + at);
      straight = hn::MulAdd(a, x, straight);
      if constexpr (core::kIsComplex<T>) crossed = hn::MulAdd(a, swap_parts(x), crossed);
      sizes = hn::MulAdd(hn::Abs(a), magnitudes<T>(x), sizes);
    });
    const double size = core::magnitude(b) + core::magnitude(fold(sizes));
    return core::magnitude(b - dot_of<T>(straight, crossed)) / size;
  }

  // A pivot's reciprocal is a lower bound too, which no chance can hide.
  [[nodiscard]] double inverse_norm() const {
    double sum = 0;
    double of_pivots = 0;
    for (Index i = 0; i < n_; ++i) {
      const double unit = line(kLargest)[i];
      for (Index j = 0; j < kProbes; ++j) sum += core::magnitude(side(i, j)) * unit;
      of_pivots = std::max(of_pivots, core::magnitude(number(line(kReciprocals), i)) * unit);
    }
    return sum < of_pivots ? of_pivots : sum;
  }

  void multiply_pivots(bool has_odd_exchanges) {
    T product = has_odd_exchanges ? -1 : 1;
    for (Index k = 0; k < n_; ++k) {
      product = core::multiply(product, number(rows_[k], k));
      answer_.exponent -= core::exponent_of(row_factor(k));
      const double size = core::magnitude(product);
      if (size > 0x1p-400 && size < 0x1p400 && k + 1 < n_) continue;
      const int exponent = core::exponent_of(product);
      product *= core::times_power_of_two(1.0, -exponent);
      answer_.exponent += exponent;
    }
    answer_.mantissa = product;
  }

  void deliver_solution(core::Operand<T> x) const {
    for (Index j = 0; j < sides_; ++j) {
      const double factor = core::times_power_of_two(1.0, -side_scales_[j]);
      for (Index i = 0; i < n_; ++i) x(i, j) = side(i, kProbes + j) * factor;
    }
  }

  // A⁻¹ = (P·R·A)⁻¹·P·R, by bands of rows that suit either layout.
  void deliver_inverse(core::Operand<T> x) const {
    double* const places = line(kScratch);
    for (Index k = 0; k < n_; ++k) places[given_row(k)] = static_cast<double>(k);
    const double factor = row_factor(0);
    const auto entry = [&](Index i, Index j) {
      return number(rows_[i] + first_of_inverse_, static_cast<Index>(places[j])) * factor;
    };
    constexpr Index kBand = 8;
    for (Index top = 0; top < n_; top += x.transposed ? kBand : 1) {
      for (Index j = 0; j < n_ && !x.transposed; ++j) x.stored(top, j) = entry(top, j);
      for (Index j = 0; j < n_ && x.transposed; ++j) {
        for (Index i = top; i < std::min(top + kBand, n_); ++i) x.stored(j, i) = entry(i, j);
      }
    }
  }

  core::Block<const T> a_;
  Index n_;
  Index sides_;
  /// In reals.
  Index first_side_;
  Index width_;
  Index first_of_inverse_;
  Index stride_;
  std::unique_ptr<double[]> room_;
  std::unique_ptr<double*[]> rows_;
  double* lines_;
  std::array<int, kMostShortSides> side_scales_{};
  core::Units units_{{INT_MAX, INT_MIN}, {INT_MAX, INT_MIN}};
  double norm_ = 0;
  ShortAnswer<T> answer_;
};

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
