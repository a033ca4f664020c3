// Where a search by block Wiedemann stands, and that as a checkpoint. docs/gf2.md has the format.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gf2/checkpoint/words.hpp"
#include "gf2/wiedemann/generator/generator.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2::wiedemann {

/// The block y has n columns, which the sequences share, and x has m.
struct Blocking {
  /// With 64 more columns than the vectors sought, y reaches enough of the kernel to tell whether
  /// it has reached it all.
  static constexpr Index kLeastBits = 128;
  /// An inner product takes up to 16 words, and x with its check has two more than y.
  static constexpr Index kMostBits = 896;

  [[nodiscard]] Index words() const { return bits / kWordBits; }
  [[nodiscard]] Index n() const { return bits * sequences; }
  /// With 64 more than y, x misses nothing of y's Krylov space but for a chance of about 2⁻⁶⁴.
  [[nodiscard]] Index m() const { return n() + kWordBits; }
  [[nodiscard]] bool is_possible() const { return n() >= kLeastBits && n() <= kMostBits; }

  /// The terms that determine the generator, for a matrix of at most this rank.
  [[nodiscard]] Index length(Index rank) const {
    constexpr Index kSpare = 8;
    return core::divide_up(rank, m()) + core::divide_up(rank, n()) + kSpare;
  }

  /// Of one sequence.
  Index bits = 0;
  Index sequences = 0;
};

/// The terms xᵀ·Mⁱ·y for i from 1 to `length`, where y is this sequence's columns.
struct Sequence {
  Index length = 0;
  std::vector<Word> terms;
  /// The last Mⁱ·y, if there is a term and more are to come.
  std::vector<Word> power;
};

/// Each pass evaluates 64 random combinations of the generator's columns at M, by Horner's rule.
struct Solution {
  Generator generator;
  Index passes = 0;
  /// Those whose vectors were not in M's kernel.
  Index failures = 0;
  /// Of the present pass: the coefficients taken, and their sum if there are any.
  Index steps = 0;
  std::vector<Word> sum;
};

/// In a team, the leader alone keeps it.
struct State {
  Blocking blocking;
  History history;
  /// The sequences go once there is a generator.
  std::vector<Sequence> sequences;
  std::optional<Solution> solution;

  /// Takes whatever of another state of the same problem is further on. Throws InputError if their
  /// blockings differ.
  void absorb(State other);
};

/// An error in one of the gathered checkpoints, for a caller that knows their files.
class GatheredError : public InputError {
 public:
  GatheredError(Index at, const InputError& error)
      : InputError("gathered checkpoint " + std::to_string(at) + ": " + error.what()),
        number(at),
        cause(error) {}

  Index number;
  InputError cause;
};

[[nodiscard]] std::vector<Word> encode(const Problem& problem, const State& state);

/// Throws InputError unless the bytes are a whole checkpoint of this problem.
[[nodiscard]] State decode(std::span<const std::byte> bytes, const Problem& problem);

}  // namespace pivotry::gf2::wiedemann
