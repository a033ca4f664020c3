#include "gf2/wiedemann/state.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::gf2::wiedemann {
namespace {

constexpr Index kMostPasses = 1 << 20;

auto standing_of(const State& state) {
  const std::optional<Solution>& solution = state.solution;
  return std::tuple(state.history.runs, solution ? solution->passes : -1,
                    solution ? solution->steps : -1);
}

// Of a checkpoint, after its header.
std::size_t most_words(const State& state) {
  constexpr std::size_t kNumbers = 6;
  std::size_t words = kNumbers + state.history.kernel.vectors.size();
  for (const Sequence& sequence : state.sequences) {
    words += 1 + sequence.terms.size() + sequence.power.size();
  }
  if (!state.solution) return words;
  return words + state.solution->generator.coefficients.size() + state.solution->sum.size();
}

Solution take_solution(CheckpointReader& reader, const Blocking& blocking, Index columns,
                       Index length) {
  Solution solution;
  solution.generator.degree = reader.take_number(length + 1);
  solution.passes = reader.take_number(kMostPasses);
  solution.failures = reader.take_number(solution.passes);
  solution.steps = reader.take_number(solution.generator.degree + 1);
  solution.generator.coefficients =
      reader.take((solution.generator.degree + 1) * blocking.n() * blocking.n() / kWordBits);
  solution.sum = reader.take(solution.steps > 0 ? columns : 0);
  return solution;
}

}  // namespace

void State::absorb(State other) {
  if (other.blocking.bits != blocking.bits || other.blocking.sequences != blocking.sequences) {
    throw InputError(fmt::format("the checkpoint has {} × {} bits, but those before it {} × {}",
                                 other.blocking.sequences, other.blocking.bits, blocking.sequences,
                                 blocking.bits));
  }
  if (standing_of(other) > standing_of(*this)) {
    *this = std::move(other);
  } else if (standing_of(other) == standing_of(*this)) {
    for (std::size_t at = 0; at < sequences.size(); ++at) {
      if (other.sequences[at].length <= sequences[at].length) continue;
      history.iterations += other.sequences[at].length - sequences[at].length;
      sequences[at] = std::move(other.sequences[at]);
    }
  }
}

std::vector<Word> encode(const Problem& problem, const State& state) {
  CheckpointWriter writer(Method::wiedemann, problem, state.history);
  writer.expect(most_words(state));
  writer.put(state.blocking.sequences);
  writer.put(state.solution ? 1 : 0);
  if (state.history.kernel.count > 0) writer.put(state.history.kernel.vectors);
  for (const Sequence& sequence : state.sequences) {
    writer.put(sequence.length);
    writer.put(sequence.terms);
    writer.put(sequence.power);
  }
  if (const std::optional<Solution>& solution = state.solution) {
    for (const Index number :
         {solution->generator.degree, solution->passes, solution->failures, solution->steps}) {
      writer.put(number);
    }
    writer.put(solution->generator.coefficients);
    writer.put(solution->sum);
  }
  return writer.finish();
}

State decode(std::span<const std::byte> bytes, const Problem& problem) {
  CheckpointReader reader(bytes, Method::wiedemann, problem);
  State state{{reader.block_bits(), 0}, reader.history(), {}, {}};
  Blocking& blocking = state.blocking;
  blocking.sequences = reader.take_number(Blocking::kMostBits / blocking.bits);
  if (!blocking.is_possible()) CheckpointReader::refuse_contents();
  const bool has_generator = reader.take_number(1) == 1;
  KernelBasis& kernel = state.history.kernel;
  kernel.vectors = reader.take(kernel.count > 0 ? problem.columns : 0);

  const Index length = blocking.length(std::min(problem.rows, problem.columns));
  if (has_generator) {
    state.solution = take_solution(reader, blocking, problem.columns, length);
  } else {
    state.sequences.resize(blocking.sequences);
  }
  for (Sequence& sequence : state.sequences) {
    sequence.length = reader.take_number(length);
    sequence.terms = reader.take(sequence.length * blocking.m() * blocking.words());
    const bool goes_on = sequence.length > 0 && sequence.length < length;
    sequence.power = reader.take(goes_on ? problem.columns * blocking.words() : 0);
  }
  reader.finish();
  return state;
}

}  // namespace pivotry::gf2::wiedemann
