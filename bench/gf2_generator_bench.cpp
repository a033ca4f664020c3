// The linear generator of block Wiedemann on all threads. Random terms cost what a matrix's do.
#include <fmt/format.h>

#include "duel.hpp"
#include "gf2/wiedemann/generator/generator.hpp"

namespace pivotry::bench {
namespace {

constexpr int kRuns = 3;
constexpr Index kSmallOrder = 250'000;
constexpr Index kLargeOrder = 1'000'000;

// Finds the generator of as many terms as a matrix of this order needs.
std::function<void()> generator_job(Index order, Index n) {
  const Index m = n + gf2::kWordBits;
  const Index length = order / m + order / n + 16;
  const gf2::RandomWords random(1);
  std::vector<gf2::Word> terms(length * m * n / gf2::kWordBits);
  for (Index at = 0; gf2::Word & word : terms) word = random[at++];
  return [=, terms = std::move(terms)] {
    // Random terms raise all m + n degrees evenly, by m in all for each term.
    const Index degree = gf2::find_generator(terms, m, n).degree;
    if (std::abs(degree - (length + 1) * m / (m + n)) > 1)
      throw std::runtime_error(fmt::format("the generator has degree {}", degree));
  };
}

void time_generator(benchmark::State& state, Index order, Index n) {
  Duel duel = {.reset = [] {}, .ours = generator_job(order, n)};
  if (order == kLargeOrder) duel.peer = generator_job(kSmallOrder, n);
  fight(state, duel);
  if (!duel.peer) return;
  state.counters["growth"] = state.counters["ours_ms"] / state.counters["peer_ms"];
  state.counters.erase("peer_ms");
  state.counters.erase("speedup");
}

}  // namespace

void add_gf2_generator_cases() {
  for (const Index n : {128, 256}) {
    for (const Index order : {kSmallOrder, kLargeOrder}) {
      add_case(fmt::format("cpu/gf2/generator/n{}/{}", n, order), kRuns,
               [=](auto& state) { time_generator(state, order, n); });
    }
  }
}

}  // namespace pivotry::bench
