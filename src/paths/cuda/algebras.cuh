// What the product kernel needs to know of an arithmetic. An algebra has:
//
//   Word, kPivotsPerWord   what a packed snapshot holds for one vertex and one line of pivots
//   pack(at, side, line)   that word, given at(place), the snapshot's entry for each pivot
//   Best, start()          an entry's shortest path so far in this round
//   relax(best, …)         takes two lines of pivots into it
//   unpack(best)           its length and its first pivot
#pragma once

#include <cstdint>

#include "paths/cuda/relax.cuh"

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
};

/// Codes in 32 bits, or in 16 with the even pivots in the low halves and the odd in the high.
template <class T, class Code, bool kRecording>
struct Coded {
  using Weight = T;
  using Word = unsigned;
  using Best = unsigned;
  static constexpr bool kRecords = kRecording;
  static constexpr int kPivotsPerWord = sizeof(Word) / sizeof(Code);
  static constexpr unsigned kNone = Codes<T>::template kNone<Code>;

  Codes<T> codes;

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

  __device__ static void relax(Best& best, Pair<Word> a, Pair<Word> b, int /*line*/) {
    if constexpr (kPivotsPerWord == 2) {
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
  static constexpr int kPivotsPerWord = 1;

  template <class At>
  __device__ Word pack(At at, Side /*side*/, int line) const {
    return at(line);
  }

  __device__ static Best start() { return {kNoPath<T>, 0}; }

  __device__ static void relax(Best& best, Pair<Word> a, Pair<Word> b, int line) {
    if (gpu::relax<kArithmetic>(best.length, a.first, b.first) && kRecords) best.place = line;
    if (gpu::relax<kArithmetic>(best.length, a.second, b.second) && kRecords) best.place = line + 1;
  }

  [[nodiscard]] __device__ Found<T> unpack(Best best) const {
    return {best.length != kNoPath<T>, best.length, best.place};
  }
};

/// Floats without a sign bit order as integers do, so one instruction takes the least of three.
struct PositiveFloats : Own<float, Arithmetic::plain, false> {
  __device__ static void relax(Best& best, Pair<Word> a, Pair<Word> b, int /*line*/) {
    best.length = __uint_as_float(__vimin3_u32(__float_as_uint(best.length),
                                               __float_as_uint(a.first + b.first),
                                               __float_as_uint(a.second + b.second)));
  }
};

/// A selection runs at half the rate of a multiply-add. So the length and the place are kept by
/// predicated multiply-adds, a·1 + b and place·0 + line, which the compiler cannot fold away.
struct RecordedFloats : Own<float, Arithmetic::plain, true> {
  struct Best {
    float length;
    float place;
  };

  __device__ static Best start() { return {kNoPath<float>, 0}; }

  __device__ static void relax(Best& best, Pair<Word> a, Pair<Word> b, int line) {
    relax_one(best, a.first, b.first, static_cast<float>(line));
    relax_one(best, a.second, b.second, static_cast<float>(line + 1));
  }

  [[nodiscard]] __device__ static Found<float> unpack(Best best) {
    return {best.length != kNoPath<float>, best.length, static_cast<int>(best.place)};
  }

 private:
  __device__ static void relax_one(Best& best, float a, float b, float line) {
    asm("{ .reg .pred less; .reg .f32 sum;"
        "  add.rn.f32 sum, %2, %3;"
        "  setp.lt.f32 less, sum, %0;"
        "  @less fma.rn.f32 %0, %2, 1.0, %3;"
        "  @less fma.rn.f32 %1, %1, 0.0, %4; }"
        : "+f"(best.length), "+f"(best.place)
        : "f"(a), "f"(b), "f"(line));
  }
};

/// Calls body(algebra) with the algebra for a plan.
template <bool kRecords, class T, class Body>
void with_algebra(const Plan<T>& plan, Body body) {
  if (plan.arithmetic == Arithmetic::code16)
    return body(Coded<T, std::uint16_t, kRecords>{plan.codes});
  if (plan.arithmetic == Arithmetic::code32)
    return body(Coded<T, std::uint32_t, kRecords>{plan.codes});
  if constexpr (std::is_same_v<T, float> && kRecords) {
    if (plan.arithmetic != Arithmetic::careful) return body(RecordedFloats{});
    body(Own<T, Arithmetic::careful, kRecords>{});
  } else {
    if constexpr (std::is_same_v<T, float>) {
      if (plan.arithmetic == Arithmetic::positive) return body(PositiveFloats{});
    }
    with_own_arithmetic<T>(
        plan.arithmetic, [&]<Arithmetic kArithmetic>() { body(Own<T, kArithmetic, kRecords>{}); });
  }
}

}  // namespace pivotry::paths::gpu
