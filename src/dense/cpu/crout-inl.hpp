// Recursive elimination of [A | B] in Crout's form, P·A = L·U with a unit U, for a matrix that the
// outer caches hold. Rows are exchanged by their pointers, and a leaf is one vector wide.
//
// A row u of U is packed, and beside it i·u if it is complex. Then l·u = Re l·u + Im l·(i·u), so
// both types have one real product.
//
// Toledo, "Locality of reference in LU decomposition with partial pivoting", 1997.
#if defined(PIVOTRY_DENSE_CPU_CROUT) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_CROUT
#undef PIVOTRY_DENSE_CPU_CROUT
#else
#define PIVOTRY_DENSE_CPU_CROUT
#endif

#include <bit>
#include <cstdint>

#include "dense/cpu/eliminate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

/// With three vectors of each, as many rows as the registers hold.
inline constexpr int kTileRows = kLanes == 8 ? 8 : 4;
inline constexpr Index kStripWidth = 3 * kLanes;

/// Some vectors of some rows, in registers.
template <int kRows, int kVectors>
struct Tile {
  HWY_INLINE Tile(double* const* given_rows, Index given_at) : rows(given_rows), at(given_at) {
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) sums[r][v] = Whole::load(rows[r] + at + v * kLanes);
    }
  }

  /// Subtracts the rows' own reals in that range, each times a packed row.
  HWY_INLINE void subtract(core::Range reals, const double* packed) {
    for (Index k = reals.first; k < reals.last; ++k, packed += kVectors * kLanes) {
      Vector known[kVectors];
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) known[v] = Whole::load(packed + v * kLanes);
      HWY_UNROLL(8)
      for (int r = 0; r < kRows; ++r) {
        const Vector factor = broadcast(rows[r][k]);
        HWY_UNROLL(4)
        for (int v = 0; v < kVectors; ++v) sums[r][v] = hn::NegMulAdd(factor, known[v], sums[r][v]);
      }
    }
  }

  HWY_INLINE void store() const {
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
      double* const row = rows[r] + at;
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) Whole::store(sums[r][v], row + v * kLanes);
    }
  }

  double* const* rows;
  Index at;
  Vector sums[kRows][kVectors];
};

template <int kVectors>
HWY_NOINLINE void subtract_from_strip(double* const* rows, Index count, Index at, core::Range reals,
                                      const double* packed) {
  for (Index top = 0; top < count; top += kTileRows) {
    Tile<kTileRows, kVectors> tile(rows + top, at);
    // No processor foresees rows that pointers give.
    for (Index next = top + kTileRows; next < std::min(top + 2 * kTileRows, count); ++next) {
      for (Index line = 0; line < kVectors * kLanes; line += 8)
        __builtin_prefetch(rows[next] + at + line, 1);
      __builtin_prefetch(rows[next] + reals.first);
    }
    tile.subtract(reals, packed);
    tile.store();
  }
}

template <class T>
class Crout {
  static constexpr int kEach = kParts<T>;
  static constexpr int kLeafColumns = kLanes / kEach;
  // In reals. A packed strip stays in the first cache.
  static constexpr Index kMostDepth = 128;
  // A pivot's size has its row in these bits, counted backwards so that the first of equals wins.
  static constexpr std::uint64_t kRowBits = 0xfff;
  static_assert(kMostShortOrder + kTileRows <= kRowBits);

 public:
  /// A and B are each padded with zeros to whole vectors, and `width` is their reals together.
  /// After the rows come kTileRows pointers to one more, of zeros. The pivots' reciprocals are
  /// padded too.
  Crout(double** rows, Index order, Index width, double* reciprocals)
      : rows_(rows),
        reciprocals_(reciprocals),
        n_(order),
        first_side_(core::round_up(order * kEach, kLanes)),
        width_(width) {}

  /// Leaves the pivots on the diagonal, or stops at a pivot that is far out of scale.
  [[nodiscard]] bool eliminate() { return eliminate({0, width_}); }
  [[nodiscard]] bool has_odd_exchanges() const { return has_odd_exchanges_; }

  /// Replaces B by the solution. The scratch has a vector for each real of a row of A.
  void substitute_back(double* scratch) const {
    for (Index at = first_side_; at < width_; at += kLanes) solve_upper<1>(at, scratch);
  }

  /// Writes (P·A)⁻¹ into the rows, from their real `first` on. The scratch has a strip's width for
  /// each real of a row of A.
  void invert(Index first, double* scratch) const {
    for (Index k = 0; k < n_; ++k) {
      for (Index at = 0; at < first_side_; at += kLanes)
        Whole::store(hn::Zero(Tag()), rows_[k] + first + at);
      rows_[k][first + k * kEach] = 1;
    }
    for_each_strip({0, first_side_}, [&]<int kVectors>(Index at) HWY_ATTR {
      solve_lower<kVectors>({at, first_side_}, first + at, scratch);
      solve_upper<kVectors>(first + at, scratch);
    });
  }

 private:
  static T& number(double* reals) { return *reinterpret_cast<T*>(reals); }
  HWY_INLINE static Vector times_i(Vector v) {
    return hn::Mul(swap_parts(v), hn::OddEven(broadcast(1), broadcast(-1)));
  }
  HWY_INLINE static Vector minus_product(Vector sum, const double* factor, Vector v) {
    sum = hn::NegMulAdd(broadcast(factor[0]), v, sum);
    if constexpr (core::kIsComplex<T>) sum = hn::NegMulAdd(broadcast(factor[1]), times_i(v), sum);
    return sum;
  }

  bool eliminate(core::Range reals) {
    const Index size = std::min(reals.last, first_side_) - reals.first;
    const Index half = std::min(kMostDepth, core::round_up(size / 2, kLanes));
    const core::Range left = reals.head(half);
    const core::Range right{left.last, reals.last};
    if (!(half == kLanes ? eliminate_leaf(left.first) : eliminate(left))) return false;
    if (right.empty()) return true;
    update(left, right);
    return size == half || eliminate(right);
  }

  // The largest sizes of a leaf's columns, in four rows from `top` on.
  template <class Change>
  HWY_INLINE Vector largest_of_rows(Index top, Index at, Change change) const {
    const hn::RebindToUnsigned<Tag> bits;
    const Vector mask = hn::BitCast(Tag(), hn::Set(bits, kRowBits));
    auto row_bits = hn::Set(bits, kRowBits - top);
    Vector largest = hn::Zero(Tag());
    for (double *const *row = rows_ + top, *const *const end = rows_ + n_; row < end; row += 4) {
      Vector sizes[4];
      HWY_UNROLL(4)
      for (int r = 0; r < 4; ++r, row_bits = hn::Sub(row_bits, hn::Set(bits, 1))) {
        sizes[r] = hn::Or(hn::AndNot(mask, magnitudes<T>(change(row[r] + at))),
                          hn::BitCast(Tag(), row_bits));
      }
      largest = hn::Max(largest, hn::Max(hn::Max(sizes[0], sizes[1]), hn::Max(sizes[2], sizes[3])));
    }
    return largest;
  }

  bool eliminate_leaf(Index at) {
    Index k = at / kEach;
    Vector largest =
        largest_of_rows(k, at, [](const double* row) HWY_ATTR { return Whole::load(row); });
    for (Index lane = 0; lane < kLanes && k < n_; lane += kEach, ++k) {
      double sizes[kLanes];
      Whole::store(largest, sizes);
      if (!(sizes[lane] > 0x1p-300 && sizes[lane] < 0x1p60)) return false;
      const auto best = static_cast<Index>(~std::bit_cast<std::uint64_t>(sizes[lane]) & kRowBits);
      has_odd_exchanges_ ^= best != k;
      std::swap(rows_[k], rows_[best]);
      double* const own = rows_[k] + at;
      const T inverse = number(reciprocals_ + at + lane) = reciprocal(number(own + lane));
      const auto is_done = hn::FirstN(Tag(), lane + kEach);
      const Vector given = Whole::load(own);
      const Vector u = hn::IfThenZeroElse(is_done, Factor<T>(inverse).times(given));
      Whole::store(hn::IfThenElse(is_done, given, u), own);
      if (lane + kEach == kLanes) break;
      largest = largest_of_rows(k + 1, at, [u, lane](double* row) HWY_ATTR {
        const Vector v = minus_product(Whole::load(row), row + lane, u);
        Whole::store(v, row);
        return v;
      });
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

  template <class Body>
  HWY_INLINE static void for_each_strip(core::Range reals, Body body) {
    Index at = reals.first;
    for (; at + kStripWidth <= reals.last; at += kStripWidth) body.template operator()<3>(at);
    if (at + 2 * kLanes == reals.last) body.template operator()<2>(at);
    if (at + kLanes == reals.last) body.template operator()<1>(at);
  }

  HWY_NOINLINE void update(core::Range done, core::Range rest) const {
    HWY_ALIGN double packed[kMostDepth * kStripWidth];
    const Index top = done.last / kEach;
    for_each_strip(rest, [&]<int kVectors>(Index at) HWY_ATTR {
      solve_lower<kVectors>(done, at, packed);
      subtract_from_strip<kVectors>(rows_ + top, n_ - top, at, done, packed);
    });
  }

  // With the square of L on those reals.
  template <int kVectors>
  HWY_NOINLINE void solve_lower(core::Range reals, Index at, double* packed) const {
    for (Index first = reals.first; first < reals.last; first += kLanes) {
      Tile<kLeafColumns, kVectors> tile(rows_ + first / kEach, at);
      tile.subtract({reals.first, first}, packed);
      HWY_UNROLL(8)
      for (int k = 0; k < kLeafColumns; ++k) {
        const Factor<T> inverse(number(reciprocals_ + first + k * kEach));
        HWY_UNROLL(4)
        for (Vector& sum : tile.sums[k]) sum = inverse.times(sum);
        pass_on(tile, k, first, {k + 1, kLeafColumns},
                packed + (first - reals.first) * kVectors * kLanes);
      }
      tile.store();
    }
  }

  template <int kVectors>
  HWY_NOINLINE void solve_upper(Index at, double* packed) const {
    for (Index first = first_side_ - kLanes; first >= 0; first -= kLanes) {
      Tile<kLeafColumns, kVectors> tile(rows_ + first / kEach, at);
      tile.subtract({first + kLanes, first_side_}, packed + (first + kLanes) * kVectors * kLanes);
      HWY_UNROLL(8)
      for (int k = kLeafColumns - 1; k >= 0; --k)
        pass_on(tile, k, first, {0, k}, packed + first * kVectors * kLanes);
      tile.store();
    }
  }

  // Packs a finished row of a tile, and subtracts it from others. Their leaf starts at `first`.
  template <int kVectors>
  HWY_INLINE static void pass_on(Tile<kLeafColumns, kVectors>& tile, int k, Index first,
                                 core::Range others, double* packed) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      double* const to = packed + (k * kEach * kVectors + v) * kLanes;
      Whole::store(tile.sums[k][v], to);
      if constexpr (core::kIsComplex<T>)
        Whole::store(times_i(tile.sums[k][v]), to + kVectors * kLanes);
    }
    HWY_UNROLL(8)
    for (int r = 0; r < kLeafColumns; ++r) {
      if (r < others.first || r >= others.last) continue;
      const double* const factor = tile.rows[r] + first + k * kEach;
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v)
        tile.sums[r][v] = minus_product(tile.sums[r][v], factor, tile.sums[k][v]);
    }
  }

  double** rows_;
  double* reciprocals_;
  Index n_;
  /// In reals.
  Index first_side_;
  Index width_;
  bool has_odd_exchanges_ = false;
};

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
