#include "gf2/matrix/preconditioner.hpp"

#include <unordered_set>

#include "gf2/matrix/row_hashes.hpp"

namespace pivotry::gf2 {

Preconditioner::Preconditioner(Team& team, const SparsePattern& a, Index weight,
                               const RandomWords& random)
    : order_(a.rows) {
  // A collision only takes a row out of the draw.
  const std::vector<Word> hashes = row_hashes(team, a);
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
