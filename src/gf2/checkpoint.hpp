// A search for null vectors as bytes. docs/gf2.md has the format.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gf2/harvest.hpp"
#include "gf2/lanczos.hpp"

namespace pivotry::gf2 {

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
  /// The random entries in each row of the next run's mixing matrices, or 0 for none.
  Index mixing = 0;
  Harvest harvest;
};

inline constexpr Index kMostMixing = 32;

struct Checkpoint {
  Index block_bits = 0;
  History history;
  LanczosState run;
};

/// The same for every layout and order of one matrix's entries.
[[nodiscard]] Word fingerprint(const SparsePattern& pattern);

[[nodiscard]] std::vector<Word> encode(const Problem& problem, const History& history,
                                       const LanczosState& run);

/// Throws InputError unless the bytes are a whole checkpoint of this problem. A width of 0 accepts
/// any.
[[nodiscard]] Checkpoint decode(std::span<const std::byte> bytes, const Problem& problem);

}  // namespace pivotry::gf2
