// The sparse product: sums of the rows that slices list.
#if defined(PIVOTRY_GF2_CPU_GATHER) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_CPU_GATHER
#undef PIVOTRY_GF2_CPU_GATHER
#else
#define PIVOTRY_GF2_CPU_GATHER
#endif

#include <hwy/cache_control.h>

#include "gf2/matrix/cpu/kernels.hpp"
#include "gf2/matrix/cpu/row-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::cpu::HWY_NAMESPACE {

/// Sums neighbouring pieces of a slice, whose lines are at `lines`. Two of them may share a line.
/// The gathers crowd out the hardware's own prefetching, so the data is fetched from `ahead` on.
template <int kWords, int kPieces>
HWY_INLINE void add_pieces(Slice slice, const std::uint32_t* lines, Index ahead, const Word* x,
                           Word* y) {
#pragma GCC unroll 8
  for (int piece = 0; piece < kPieces; ++piece) hwy::Prefetch(y + Index{lines[piece]} * kWords);

  Row<kWords> sums[kPieces];
  const std::uint32_t* indices = lines;
  int steps_left = slice.length();
  do {  // No piece is empty, and knowing so keeps the compiler from copying the sums at each step.
    indices += slice.height();
    hwy::Prefetch(indices + ahead);
#pragma GCC unroll 8
    for (int piece = 0; piece < kPieces; ++piece) {
      sums[piece] += Row<kWords>(x + Index{indices[piece]} * kWords);
    }
  } while (--steps_left > 0);

#pragma GCC unroll 8
  for (int piece = 0; piece < kPieces; ++piece) {
    sums[piece].add_to(y + Index{lines[piece]} * kWords);
  }
}

template <int kWords>
void add_gathered(std::span<const Slice> slices, const std::uint32_t* data, const Word* x,
                  Word* y) {
  constexpr int kPieces = kStrip / Row<kWords>::kVectors;  // Their sums take eight registers.
  constexpr Index kAhead = 256;
  for (const Slice slice : slices) {
    const std::uint32_t* const lines = data + slice.first();
    const Index end = slice.first() + Index{slice.height()} * (slice.length() + 1);
    const Index ahead = end + kAhead <= slices.back().first() ? kAhead : 0;
    int piece = 0;
    for (; piece + kPieces <= slice.height(); piece += kPieces) {
      add_pieces<kWords, kPieces>(slice, lines + piece, ahead, x, y);
    }
    for (; piece < slice.height(); ++piece) {
      add_pieces<kWords, 1>(slice, lines + piece, ahead, x, y);
    }
  }
}

}  // namespace pivotry::gf2::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
