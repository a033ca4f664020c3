// What the checkpoints of both methods share: a header, whole words, and a checksum. docs/gf2.md
// has the formats.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "gf2/dense/kernel_basis.hpp"

namespace pivotry::gf2 {

/// A checkpoint's first word.
inline constexpr std::string_view kCheckpointMark = "PIVOTGF2";

/// What the answer depends on.
struct Problem {
  Index rows = 0;
  Index columns = 0;
  Word fingerprint = 0;
  Word seed = 0;
  Index block_bits = 0;
};

/// What the finished runs have left.
struct History {
  Index runs = 0;
  Index iterations = 0;
  /// The random entries in each line of the next run's preconditioners, or 0 for none.
  Index preconditioner_weight = 0;
  KernelBasis kernel;
};

inline constexpr Index kMostPreconditionerWeight = 32;

/// What an entry adds to a fingerprint, with ⊕.
[[nodiscard]] constexpr Word fingerprint_of_entry(Word row, Word column) {
  return scramble((row << 32 | column) + 1);
}

/// The same for every layout and order of one matrix's entries.
[[nodiscard]] Word fingerprint(const SparsePattern& pattern);

class CheckpointWriter {
 public:
  /// The header has all of the history but its vectors.
  CheckpointWriter(Method method, const Problem& problem, const History& history);

  void put(Index number) { words_.push_back(static_cast<Word>(number)); }
  void put(std::span<const Word> part) { words_.insert(words_.end(), part.begin(), part.end()); }
  /// Adds words for the caller to fill, before anything else is put.
  [[nodiscard]] std::span<Word> extend(std::size_t words) {
    words_.resize(words_.size() + words);
    return std::span(words_).last(words);
  }
  /// Makes room for so many more words.
  void expect(std::size_t words) { words_.reserve(words_.size() + words + 1); }
  [[nodiscard]] std::vector<Word> finish();

 private:
  std::vector<Word> words_;
};

/// Every call throws InputError for bytes that are not what it expects.
class CheckpointReader {
 public:
  /// They must be a whole checkpoint of this method and problem. A width of 0 accepts any.
  CheckpointReader(std::span<const std::byte> bytes, Method method, const Problem& problem);

  [[nodiscard]] Index block_bits() const { return block_bits_; }
  /// Without its vectors.
  [[nodiscard]] const History& history() const { return history_; }

  [[nodiscard]] Index take_number(Index most);
  [[nodiscard]] std::vector<Word> take(Index count);
  /// Nothing may be left.
  void finish() const;
  [[noreturn]] static void refuse_contents();

 private:
  std::span<const std::byte> rest_;
  Index block_bits_ = 0;
  History history_;
};

}  // namespace pivotry::gf2
