// The min-plus product of one register tile, and its merge into the tables.
#if defined(PIVOTRY_PATHS_CPU_TILE) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_TILE
#undef PIVOTRY_PATHS_CPU_TILE
#else
#define PIVOTRY_PATHS_CPU_TILE
#endif

#include <array>
#include <bit>
#include <numeric>

#include "paths/floyd/cpu/lanes-inl.hpp"
#include "paths/floyd/cpu/pivot_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {

/// What is broadcast to a vector of lanes. Loading 32 bits to every lane takes no arithmetic unit,
/// while 16 bits take a shuffle, so a 16-bit code is stored twice over.
template <class Lane>
using Factor = std::conditional_t<sizeof(Lane) == 2, std::uint32_t, Lane>;

template <class Lane>
Factor<Lane> as_factor(Lane lane) {
  if constexpr (sizeof(Lane) == 2) {
    return lane * 0x10001U;
  } else {
    return lane;
  }
}

/// 0, 1, 2, … to broadcast from. From a general register g++ would broadcast once for every use.
template <class Place>
inline constexpr auto kPlaces = [] {
  std::array<Place, kMaxRoundWidth> places{};
  std::iota(places.begin(), places.end(), Place{0});
  return places;
}();

/// The least sums of a tile. With `Tracked`, also the place of the first pivot to reach each.
template <class Sum, int Rows, int Vectors, bool Tracked>
struct Tile {
  using Lane = typename Sum::Lane;
  using Place = hwy::MakeSigned<Lane>;
  static constexpr bool kTracked = Tracked;
  static constexpr Index kRows = Rows;
  static constexpr Index kColumns = Vectors * kLanes<Lane>;

  HWY_ALIGN Lane sums[kRows][kColumns];
  HWY_ALIGN Place places[kRows][kColumns];

  /// sums[i][j] = min over the pivots k of factors[k·factor_step + i] + lines[k·kColumns + j].
  /// A term takes two instructions, or four if tracked. Branching round the other two does not pay:
  /// in a random complete graph a third of the entries improve in a typical round.
  HWY_NOINLINE void multiply(const Factor<Lane>* factors, Index factor_step, const Lane* lines,
                             const PivotSet& pivots) {
    const Tag<Lane> tag;
    const Tag<Place> place_tag;
    Vector<Lane> least[Rows * Vectors];
    Vector<Place> first[Rows * Vectors];
    HWY_UNROLL(32)
    for (int at = 0; at < Rows * Vectors; ++at) {
      least[at] = hn::Set(tag, Sum::kNone);
      first[at] = hn::Zero(place_tag);
    }

    for (Index word = 0; word < PivotSet::kWords; ++word) {
      for (std::uint64_t bits = pivots.words[word]; bits != 0; bits &= bits - 1) {
        const Index k = word * PivotSet::kWordBits + std::countr_zero(bits);
        const Vector<Place> place = hn::Set(place_tag, kPlaces<Place>[k]);
        HWY_UNROLL(32)
        for (int at = 0; at < Rows * Vectors; ++at) {
          const auto factor = hn::Set(Tag<Factor<Lane>>(), factors[k * factor_step + at / Vectors]);
          const auto line = hn::Load(tag, lines + k * kColumns + at % Vectors * kLanes<Lane>);
          const Vector<Lane> sum = Sum::sum(line, broadcast_as_lanes(factor));
          if constexpr (Tracked) {
            const auto shorter = hn::RebindMask(place_tag, hn::Lt(sum, least[at]));
            first[at] = hn::IfThenElse(shorter, place, first[at]);
          }
          least[at] = improve(least[at], sum);
        }
      }
    }

    HWY_UNROLL(32)
    for (int at = 0; at < Rows * Vectors; ++at) {
      const Index column = at % Vectors * kLanes<Lane>;
      hn::Store(least[at], tag, &sums[at / Vectors][column]);
      if constexpr (Tracked) hn::Store(first[at], place_tag, &places[at / Vectors][column]);
    }
  }

 private:
  static HWY_INLINE Vector<Lane> broadcast_as_lanes(Vector<Factor<Lane>> factor) {
#if HWY_TARGET == HWY_SCALAR  // Its vectors have one lane, and so differ in size.
    return hn::Set(Tag<Lane>(), static_cast<Lane>(hn::GetLane(factor)));
#else
    return hn::BitCast(Tag<Lane>(), factor);
#endif
  }
};

/// What a tile records at (i, j) for the pivot at place k: first_pivot + k, or with predecessors
/// predecessors[k·pivot_step + i·row_step + j·column_step].
struct Marks {
  Record record = Record::nothing;
  Vertex first_pivot = 0;
  const Vertex* predecessors = nullptr;
  std::int32_t pivot_step = 0;
  std::int32_t row_step = 0;
  std::int32_t column_step = 0;
};

/// Records the pivots at `places` in the lanes that are `shorter`, of the vector at (i, j).
template <class T>
HWY_INLINE void mark(const Marks& marks, int i, int j, hn::Mask<Tag<T>> shorter, Ints<T> places,
                     Vertex* vertices) {
  const IntTag<T> tag;
  const auto chosen = hn::MaskFromVec(low_bits<T>(hn::VecFromMask(Tag<T>(), shorter)));
  Ints<T> marked = hn::Add(places, hn::Set(tag, marks.first_pivot));
  if (marks.record == Record::predecessors) {
    const Ints<T> columns = hn::Add(hn::Iota(tag, 0), hn::Set(tag, j));
    const Ints<T> offsets = hn::Add(hn::Mul(places, hn::Set(tag, marks.pivot_step)),
                                    hn::Mul(columns, hn::Set(tag, marks.column_step)));
    // The other lanes may lie beyond the matrix, so they read an entry that does not.
    const Ints<T> safe_offsets =
        hn::IfThenElseZero(chosen, hn::Add(offsets, hn::Set(tag, i * marks.row_step)));
    marked = hn::GatherIndex(tag, marks.predecessors, safe_offsets);
  }
  hn::StoreU(hn::IfThenElse(chosen, marked, hn::LoadU(tag, vertices)), tag, vertices);
}

/// Lowers a whole tile of distances to the tile's lengths, and marks the entries that it lowers.
template <class T, class Encoding, class AnyTile>
HWY_NOINLINE void merge(Encoding encoding, const AnyTile& tile, Block<T> distances,
                        Block<Vertex> vertices, Marks marks) {
  const Tag<T> tag;
  for (int i = 0; i < AnyTile::kRows; ++i) {
    for (int j = 0; j < AnyTile::kColumns; j += int{kLanes<T>}) {
      const Vector<T> before = hn::LoadU(tag, &distances(i, j));
      const Vector<T> lengths = encoding.lengths(&tile.sums[i][j]);
      hn::StoreU(improve(before, lengths), tag, &distances(i, j));

      const auto shorter = hn::Lt(lengths, before);
      if (marks.record == Record::nothing || hn::AllFalse(tag, shorter)) continue;
      if constexpr (Encoding::kSumsHoldPlaces) {
        mark<T>(marks, i, j, shorter, encoding.places(&tile.sums[i][j]), &vertices(i, j));
      } else if constexpr (AnyTile::kTracked) {
        using Place = typename AnyTile::Place;
        const Ints<T> places = low_bits<Place>(hn::Load(Tag<Place>(), &tile.places[i][j]));
        mark<T>(marks, i, j, shorter, places, &vertices(i, j));
      }
    }
  }
}

}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
