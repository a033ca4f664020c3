#include "gf2/checkpoint.hpp"

namespace pivotry::gf2 {

std::vector<Word> encode(const Problem& problem, const History& history, const LanczosState& run) {
  CheckpointWriter writer(Method::lanczos, problem, history);
  writer.put(run.tally.iterations);
  writer.put(run.tally.dimension);
  writer.expect(problem.columns + 2 * run.v.size());
  for (const std::vector<Word>* part : {&history.harvest.vectors, &run.v, &run.p})
    writer.put(*part);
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
  checkpoint.history.harvest.vectors = reader.take(problem.columns);
  for (std::vector<Word>* block : {&checkpoint.run.v, &checkpoint.run.p}) {
    *block = reader.take((problem.columns + bits) * (bits / kWordBits));
  }
  reader.finish();
  return checkpoint;
}

}  // namespace pivotry::gf2
