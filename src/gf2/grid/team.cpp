#include "gf2/grid/team.hpp"

#include "core/parallel.hpp"
#include "gf2/matrix/prepared.hpp"

namespace pivotry::gf2 {

std::vector<Word> Team::gather(std::vector<Word> part, Index count, Index words) {
  if (is_alone()) return part;
  std::vector<Word> whole(is_leader() ? count * words : 0);
  gather_into(part, words, whole);
  return whole;
}

std::vector<Word> Team::draw(const RandomWords& random, Index count, Index words) const {
  std::vector<Word> block(held(count) * words);
  core::for_each_part(held(count), 1024, held(count), [&](core::Range part) {
    for (Index at = part.first; at < part.last; ++at) {
      const Index first = position(at) * words;
      for (Index word = 0; word < words; ++word) block[at * words + word] = random[first + word];
    }
  });
  return block;
}

std::unique_ptr<Operator> Solo::prepare(core::Backend& backend, const SparsePattern& pattern,
                                        const Purpose& purpose, const Tuning& tuning) {
  return std::make_unique<Prepared>(backend, pattern, purpose, tuning);
}

}  // namespace pivotry::gf2
