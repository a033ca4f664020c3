#include "gf2/dense/cpu/affine.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace pivotry::gf2::dense {

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): Highway has no such product.
namespace {

#define PIVOTRY_GFNI __attribute__((target("avx512f,avx512bw,avx512vbmi,gfni")))
#define PIVOTRY_GFNI_INLINE PIVOTRY_GFNI __attribute__((always_inline)) inline

constexpr int kStripBytes = kStripBits / 8;

// Eight rows of a strip. As lines, part i is row i. As tiles, word j of the whole has byte j of row
// i in its byte i.
struct Octet {
  __m512i parts[8];
};

// Word j of part i and word i of part j change places, in three rounds of exchanges.
PIVOTRY_GFNI_INLINE void transpose_words(Octet& octet) {
  alignas(64) static constexpr Word kPicks[3][2][8] = {
      {{0, 8, 2, 10, 4, 12, 6, 14}, {1, 9, 3, 11, 5, 13, 7, 15}},
      {{0, 1, 8, 9, 4, 5, 12, 13}, {2, 3, 10, 11, 6, 7, 14, 15}},
      {{0, 1, 2, 3, 8, 9, 10, 11}, {4, 5, 6, 7, 12, 13, 14, 15}}};
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      if ((i >> round & 1) != 0) continue;
      __m512i& first = octet.parts[i];
      __m512i& second = octet.parts[i + (1 << round)];
      const __m512i lower =
          _mm512_permutex2var_epi64(first, _mm512_load_si512(kPicks[round][0]), second);
      second = _mm512_permutex2var_epi64(first, _mm512_load_si512(kPicks[round][1]), second);
      first = lower;
    }
  }
}

// The same for the bytes of each part's words.
PIVOTRY_GFNI_INLINE void transpose_bytes(Octet& octet) {
  static constexpr auto kPicks = [] {
    std::array<std::uint8_t, kStripBytes> picks{};
    for (int at = 0; at < kStripBytes; ++at)
      picks[at] = static_cast<std::uint8_t>(at % 8 * 8 + at / 8);
    return picks;
  }();
#pragma GCC unroll 8
  for (__m512i& part : octet.parts) {
    part = _mm512_maskz_permutexvar_epi8(~Word{0}, _mm512_loadu_si512(kPicks.data()), part);
  }
}

// Rows past the end repeat the last.
PIVOTRY_GFNI_INLINE Octet tiles_of(const Strips& from, Index first_row, Index step) {
  Octet octet;
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    octet.parts[i] = _mm512_loadu_si512(from.at(std::min(first_row + step * i, from.rows - 1)));
  }
  transpose_words(octet);
  transpose_bytes(octet);
  return octet;
}

PIVOTRY_GFNI_INLINE void store_tiles(Octet octet, const Strips& y, Index first_row, bool adds) {
  transpose_bytes(octet);
  transpose_words(octet);
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if (first_row + i >= y.rows) break;
    Word* const line = y.at(first_row + i);
    _mm512_storeu_si512(line, adds ? octet.parts[i] ^ _mm512_loadu_si512(line) : octet.parts[i]);
  }
}

PIVOTRY_GFNI_INLINE __m512i times(__m512i bytes, __m512i matrices) {
  return _mm512_gf2p8affine_epi64_epi8(bytes, matrices, 0);
}

PIVOTRY_GFNI void multiply(Strips y, Strips x, Strips factor, bool adds) {
  // The instruction wants a matrix's columns as bytes, from the last to the first. It turns them
  // round itself, as the product of a tile with its rows reversed and the unit vectors.
  const __m512i units = _mm512_set1_epi64(0x0102040810204080);
  Octet matrices[kStripBytes];
  for (Index k = 0; k < kStripBytes; ++k) {
    matrices[k] = tiles_of(factor, 8 * k + 7, -1);
    for (__m512i& part : matrices[k].parts) part = times(units, part);
  }

  constexpr int kOctets = 2;  // Their sums take half of the registers.
  constexpr int kRows = 8 * kOctets;
  constexpr int kXorOfThree = 0x96;
  for (Index row = 0; row < y.rows; row += kRows) {
    alignas(64) std::int64_t tiles[kOctets][kStripBytes];
    Octet sums[kOctets] = {};
    for (Index o = 0; o < kOctets; ++o) {
      const Octet octet = tiles_of(x, row + 8 * o, 1);
      for (Index j = 0; j < 8; ++j) _mm512_store_si512(&tiles[o][8 * j], octet.parts[j]);
    }
    for (int k = 0; k < kStripBytes; k += 2) {
      __builtin_prefetch(y.at(std::min(row + k / 4, y.rows - 1)));
#pragma GCC unroll 8
      for (int j = 0; j < 8; ++j) {
#pragma GCC unroll 2
        for (int o = 0; o < kOctets; ++o) {
          sums[o].parts[j] = _mm512_ternarylogic_epi64(
              sums[o].parts[j], times(_mm512_set1_epi64(tiles[o][k]), matrices[k].parts[j]),
              times(_mm512_set1_epi64(tiles[o][k + 1]), matrices[k + 1].parts[j]), kXorOfThree);
        }
      }
    }
#pragma GCC unroll 2
    for (Index o = 0; o < kOctets; ++o) store_tiles(sums[o], y, row + 8 * o, adds);
  }
}

}  // namespace
// NOLINTEND(portability-simd-intrinsics)

StripProduct affine_product() {
  const bool is_there = __builtin_cpu_supports("gfni") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512vbmi");
  return is_there ? multiply : nullptr;
}
#else
StripProduct affine_product() {
  return nullptr;
}
#endif

}  // namespace pivotry::gf2::dense
