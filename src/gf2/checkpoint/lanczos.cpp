#include "gf2/checkpoint/lanczos.hpp"

namespace pivotry::gf2 {

// The blocks are gathered in place, since they may be larger than the leader's share of the matrix.
std::vector<Word> encode(Team& team, const Problem& problem, const History& history,
                         const LanczosState& part) {
  const Index words = problem.block_bits / kWordBits;
  if (!team.is_leader()) {
    for (const std::vector<Word>* block : {&part.v, &part.p}) team.gather_into(*block, words, {});
    return {};
  }
  CheckpointWriter writer(Method::lanczos, problem, history);
  writer.put(part.tally.iterations);
  writer.put(part.tally.dimension);
  writer.expect(problem.columns + 2 * (problem.columns + problem.block_bits) * words);
  writer.put(history.kernel.vectors);
  const Index held = team.held(problem.columns) * words;
  for (const std::span<const Word> block : {std::span(part.v), std::span(part.p)}) {
    team.gather_into(block.first(held), words, writer.extend(problem.columns * words));
    writer.put(block.subspan(held));
  }
  return writer.finish();
}

Checkpoint decode(std::span<const std::byte> bytes, const Problem& problem) {
  CheckpointReader reader(bytes, Method::lanczos, problem);
  const Index bits = reader.block_bits();
  Checkpoint checkpoint{bits, reader.history(), {}};
  checkpoint.run.tally.iterations = reader.take_number(problem.columns);
  checkpoint.run.tally.dimension = reader.take_number(problem.columns);
  if (checkpoint.run.tally.iterations > checkpoint.run.tally.dimension)
    CheckpointReader::refuse_contents();
  checkpoint.history.kernel.vectors = reader.take(problem.columns);
  for (std::vector<Word>* block : {&checkpoint.run.v, &checkpoint.run.p}) {
    *block = reader.take((problem.columns + bits) * (bits / kWordBits));
  }
  reader.finish();
  return checkpoint;
}

}  // namespace pivotry::gf2
