// Snapshots, by the min-plus form of a blocked LU: factor the corner where the pivots' rows and
// columns meet, then substitute along the rows with its lower triangle and along the columns with
// its upper one.
#if defined(PIVOTRY_PATHS_CPU_SNAPSHOTS) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_SNAPSHOTS
#undef PIVOTRY_PATHS_CPU_SNAPSHOTS
#else
#define PIVOTRY_PATHS_CPU_SNAPSHOTS
#endif

#include "paths/floyd/cpu/copy.hpp"
#include "paths/floyd/cpu/kernels.hpp"
#include "paths/floyd/cpu/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {

template <class Encoding, class T>
void factor_with(Block<T> corner) {
  using Lane = typename Encoding::Lane;
  const Tag<Lane> tag;
  const Block<Lane> a{reinterpret_cast<Lane*>(corner.data), corner.rows, corner.columns,
                      corner.stride};
  for (Index k = 0; k < a.rows; ++k) {
    for (Index j = k + 1; j < a.columns; j += kLanes<Lane>) {
      const Vector<Lane> pivot_row = hn::LoadU(tag, &a(k, j));
      for (Index i = k + 1; i < a.rows; ++i) {
        const Vector<Lane> sum = Encoding::Sum::sum(pivot_row, hn::Set(tag, a(i, k)));
        hn::StoreU(improve(hn::LoadU(tag, &a(i, j)), sum), tag, &a(i, j));
      }
    }
  }
}

/// Works a strip of the lines at a time, in a copy that stays in cache.
template <class Encoding, bool Tracked, class T>
void substitute_with(const Substitution<T>& substitution, Range vertices) {
  using Lane = typename Encoding::Lane;
  using Line = Tile<typename Encoding::Sum, 1, 4, Tracked>;
  constexpr Index kWidth = Line::kColumns;
  HWY_ALIGN T line_entries[kMaxRoundWidth * kWidth];
  HWY_ALIGN Vertex predecessor_entries[kMaxRoundWidth * kWidth];
  const Marks marks{.record = Tracked ? Record::predecessors : Record::nothing,
                    .predecessors = predecessor_entries,
                    .pivot_step = kWidth,
                    .column_step = 1};
  const Operand<const T> factors = substitution.factors;
  const Range places{0, substitution.lines.rows};

  for (Index first = vertices.first; first < vertices.last; first += kWidth) {
    const Range strip = Range{first, vertices.last}.head(kWidth);
    const Block<T> lines{line_entries, places.size(), strip.size(), kWidth};
    const Block<Vertex> predecessors{predecessor_entries, places.size(), strip.size(), kWidth};
    if (strip.size() < kWidth) {
      std::fill_n(line_entries, places.size() * kWidth, kNoPath<T>);
      std::fill_n(predecessor_entries, places.size() * kWidth, kNoVertex);
    }
    copy(part_of(substitution.source, places, strip), Operand<T>{lines});
    if constexpr (Tracked) {
      copy(part_of(substitution.source_predecessors, places, strip), Operand<Vertex>{predecessors});
    }

    Line line;
    PivotSet earlier;
    for (Index k = 1; k < places.last; ++k) {
      earlier.insert(k - 1);
      line.multiply(reinterpret_cast<const Lane*>(&factors(k, 0)),
                    factors.transposed ? factors.stored.stride : 1,
                    reinterpret_cast<const Lane*>(line_entries), earlier);
      merge(Encoding{}, line, lines({k, k + 1}, {0, kWidth}), predecessors({k, k + 1}, {0, kWidth}),
            marks);
    }

    copy(Operand<T>{lines}, Operand<T>{substitution.lines(places, strip)});
    if constexpr (Tracked) {
      copy(Operand<Vertex>{predecessors},
           Operand<Vertex>{substitution.predecessors(places, strip)});
    }
  }
}

template <class T>
void factor(Block<T> corner, Arithmetic arithmetic) {
  arithmetic == Arithmetic::careful ? factor_with<Careful<T>>(corner)
                                    : factor_with<Positive<T>>(corner);
}

template <class T>
void substitute(const Substitution<T>& substitution, Arithmetic arithmetic, Range vertices) {
  const bool tracked = !substitution.predecessors.empty();
  if (arithmetic == Arithmetic::careful) {
    tracked ? substitute_with<Careful<T>, true>(substitution, vertices)
            : substitute_with<Careful<T>, false>(substitution, vertices);
  } else {
    tracked ? substitute_with<Positive<T>, true>(substitution, vertices)
            : substitute_with<Positive<T>, false>(substitution, vertices);
  }
}

}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
