// What the product kernel needs to know of an arithmetic. An algebra has:
//
//   Word, kPivotsPerWord   what a packed snapshot holds for one vertex and one line of pivots
//   pack(at, side, line)   that word, given at(place), the snapshot's entry for each pivot
//   Best, start()          an entry's shortest path so far in this round
//   relax(best, …)         takes two lines of pivots into it
//   unpack(best)           its length and its first pivot
//   kRecords               whether that pivot is wanted
//   kPlacesPairs           whether it may in truth be the one after
//   kBulky                 whether relax() is too long to unroll
#pragma once

#include <cstdint>

#include "paths/floyd/cuda/relax.cuh"

namespace pivotry::paths::gpu {

enum class Side : std::uint8_t { columns, rows };

template <class T>
struct Found {
  bool exists;
  T length;
  int place;  ///< Of the pivot in its round.
};

/// The words of two consecutive lines.
template <class Word>
struct Pair {
  Word first;
  Word second;

  [[nodiscard]] __device__ Pair backwards() const { return {second, first}; }
};

/// Codes in 32 bits, or in 16 with the even pivots in the low halves and the odd in the high.
template <class T, class Code, bool kRecording>
struct Coded {
  using Weight = T;
  using Word = unsigned;
  using Best = unsigned;
  static constexpr bool kRecords = kRecording;
  static constexpr bool kPlacesPairs = false;
  static constexpr bool kBulky = false;
  static constexpr int kPivotsPerWord = sizeof(Code) == 2 ? 2 : 1;
  static constexpr unsigned kNone = Codes<T>::template kNone<Code>;

  Codes<T> codes;
  unsigned one = 1;  ///< As a kernel's argument it hides from the compiler that a·1 + b is a sum.

  template <class At>
  __device__ Word pack(At at, Side side, int line) const {
    Word word = 0;
    for (int half = 0; half < kPivotsPerWord; ++half) {
      const int place = kPivotsPerWord * line + half;
      const Word code = side == Side::rows ? codes.template of_row<Code>(at(place))
                                           : codes.template of_column<Code>(at(place), place);
      word |= code << (16 * half);
    }
    return word;
  }

  __device__ static Best start() { return ~0U; }

  /// DPX's add-and-minimum alone would leave the multiplier idle. So every other column adds there,
  /// with no carry between halves, and then takes one minimum of three.
  __device__ void relax(Best& best, Pair<Word> a, Pair<Word> b, int /*line*/, int column) const {
    if (column % 2 == 0) {
      const Pair<Word> sums{a.first * one + b.first, a.second * one + b.second};
      best = kPivotsPerWord == 2 ? __vimin3_u16x2(best, sums.first, sums.second)
                                 : __vimin3_u32(best, sums.first, sums.second);
    } else if constexpr (kPivotsPerWord == 2) {
      best = __viaddmin_u16x2(a.second, b.second, __viaddmin_u16x2(a.first, b.first, best));
    } else {
      best = __viaddmin_u32(a.second, b.second, __viaddmin_u32(a.first, b.first, best));
    }
  }

  [[nodiscard]] __device__ Found<T> unpack(Best best) const {
    const unsigned sum = kPivotsPerWord == 2 ? min(best >> 16, best & 0xffff) : best;
    if (sum >= kNone) return {false, 0, 0};
    const Codes<T> known{codes.least_in_columns, codes.least_in_rows, kRecords ? codes.shift : 0};
    return {true, known.length(sum), known.place(sum)};
  }
};

/// T's own sums.
template <class T, Arithmetic kArithmetic, bool kRecording>
struct Own {
  using Weight = T;
  using Word = T;
  struct Best {
    T length;
    int place;
  };
  static constexpr bool kRecords = kRecording;
  static constexpr bool kPlacesPairs = false;
  static constexpr bool kBulky = kArithmetic == Arithmetic::careful;
  static constexpr int kPivotsPerWord = 1;

  template <class At>
  __device__ Word pack(At at, Side /*side*/, int line) const {
    return at(line);
  }

  __device__ static Best start() { return {kNoPath<T>, 0}; }

  __device__ static void relax(Best& best, Pair<Word> a, Pair<Word> b, int line, int /*column*/) {
    if (gpu::relax<kArithmetic>(best.length, a.first, b.first) && kRecords) best.place = line;
    if (gpu::relax<kArithmetic>(best.length, a.second, b.second) && kRecords) best.place = line + 1;
  }

  [[nodiscard]] __device__ Found<T> unpack(Best best) const {
    return {best.length != kNoPath<T>, best.length, best.place};
  }
};

/// Floats without a sign bit order as integers do, so one instruction takes the least of three.
/// The loop then learns only which pair of pivots won, and the product tells the two apart later.
template <bool kRecording>
struct PositiveFloats : Own<float, Arithmetic::positive, kRecording> {
  struct Best {
    float length;
    float place;
  };
  static constexpr bool kPlacesPairs = kRecording;

  __device__ static Best start() { return {kNoPath<float>, 0}; }

  __device__ static void relax(Best& best, Pair<float> a, Pair<float> b, int line, int /*column*/) {
    const float before = best.length;
    best.length =
        __uint_as_float(__vimin3_u32(__float_as_uint(before), __float_as_uint(a.first + b.first),
                                     __float_as_uint(a.second + b.second)));
    if constexpr (kRecording) {
      // place ← place·0 + line if shorter. A selection would run at half this rate.
      asm("{ .reg .pred shorter;"
          "  setp.lt.f32 shorter, %1, %2;"
          "  @shorter fma.rn.f32 %0, %0, 0.0, %3; }"
          : "+f"(best.place)
          : "f"(best.length), "f"(before), "f"(static_cast<float>(line)));
    }
  }

  [[nodiscard]] __device__ static Found<float> unpack(Best best) {
    return {best.length != kNoPath<float>, best.length, static_cast<int>(best.place)};
  }
};

/// Calls body(algebra) with the algebra for a plan.
template <bool kRecords, class T, class Body>
void with_algebra(const Plan<T>& plan, Body body) {
  // Integers are never plain, and doubles gain nothing from being positive.
  using Usual = Own<T, std::is_integral_v<T> ? Arithmetic::positive : Arithmetic::plain, kRecords>;
  using Positive = std::conditional_t<std::is_same_v<T, float>, PositiveFloats<kRecords>, Usual>;
  switch (plan.arithmetic) {
    case Arithmetic::code16:
      return body(Coded<T, std::uint16_t, kRecords>{plan.codes});
    case Arithmetic::code32:
      return body(Coded<T, std::uint32_t, kRecords>{plan.codes});
    case Arithmetic::positive:
      return body(Positive{});
    case Arithmetic::plain:
      return body(Usual{});
    case Arithmetic::careful:
      return body(Own<T, Arithmetic::careful, kRecords>{});
  }
}

}  // namespace pivotry::paths::gpu
