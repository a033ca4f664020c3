#include "gf2/matrix/row_hashes.hpp"

#include "core/pattern.hpp"

namespace pivotry::gf2 {

std::vector<Word> row_hashes(Team& team, const SparsePattern& a) {
  const core::Lines lines = core::Lines::of(a);
  const bool by_rows = a.layout == Layout::row_major;
  std::vector<Word> hashes(a.rows);
  for (Index line = 0; line < lines.count; ++line) {
    for (const Index index : lines[line]) {
      hashes[by_rows ? line : index] ^= scramble(static_cast<Word>(by_rows ? index : line) + 1);
    }
  }
  team.sum(hashes);
  return hashes;
}

}  // namespace pivotry::gf2
