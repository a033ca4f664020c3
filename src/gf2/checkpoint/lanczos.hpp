// A search by block Lanczos as bytes. docs/gf2.md has the format.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gf2/checkpoint/words.hpp"
#include "gf2/lanczos/lanczos.hpp"

namespace pivotry::gf2 {

struct Checkpoint {
  Index block_bits = 0;
  History history;
  LanczosState run;
};

/// Each process gives its part of the run, and the leader alone gets the checkpoint.
[[nodiscard]] std::vector<Word> encode(Team& team, const Problem& problem, const History& history,
                                       const LanczosState& part);

/// Throws InputError unless the bytes are a whole checkpoint of this problem. A width of 0 accepts
/// any.
[[nodiscard]] Checkpoint decode(std::span<const std::byte> bytes, const Problem& problem);

}  // namespace pivotry::gf2
