#include "gf2/matrix/preconditioner.hpp"

#include <unordered_set>

#include "core/pattern.hpp"

namespace pivotry::gf2 {
namespace {

// Zero for a row that is zero mod 2. A collision only takes a row out of the draw.
std::vector<Word> row_hashes(const SparsePattern& a) {
  const core::Lines lines = core::Lines::of(a);
  const bool by_rows = a.layout == Layout::row_major;
  std::vector<Word> hashes(a.rows);
  for (Index line = 0; line < lines.count; ++line) {
    for (const Index index : lines[line]) {
      hashes[by_rows ? line : index] ^= scramble(static_cast<Word>(by_rows ? index : line) + 1);
    }
  }
  return hashes;
}

}  // namespace

Preconditioner::Preconditioner(Team& team, const SparsePattern& a, Index weight,
                               const RandomWords& random)
    : order_(a.rows) {
  std::vector<Word> hashes = row_hashes(a);
  team.sum(hashes);
  std::unordered_set<Word> seen = {0};
  std::vector<std::uint32_t> distinct;
  for (Index row = 0; row < order_; ++row) {
    for (Index at = 0; at < weight && !distinct.empty(); ++at) {
      indices_.push_back(distinct[random[row * weight + at] % distinct.size()]);
    }
    indices_.push_back(static_cast<std::uint32_t>(row));
    offsets_.push_back(std::ssize(indices_));
    if (seen.insert(hashes[row]).second) distinct.push_back(static_cast<std::uint32_t>(row));
  }
}

}  // namespace pivotry::gf2
