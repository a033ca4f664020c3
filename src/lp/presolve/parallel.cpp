// Rows, and columns, that are multiples of each other. They are found by hashing.
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "lp/presolve/reductions.hpp"

namespace pivotry::lp::presolve {
namespace {

// It depends neither on the order of the entries nor, but for rare roundings, on their scale.
std::uint64_t hash_of(std::span<const Entry> line) {
  constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  const double scale = 1 / std::ranges::min(line, {}, &Entry::index).value;
  std::uint64_t sum = 0;
  for (const Entry& entry : line) {
    const std::uint64_t digits =
        std::bit_cast<std::uint32_t>(static_cast<float>(entry.value * scale));
    const std::uint64_t mixed = ((digits << 32) + entry.index) * kOddMultiplier;
    sum += (mixed ^ (mixed >> 32)) * kOddMultiplier;
  }
  return sum ^ (sum >> 32);
}

// With column = ratio·other, the reduced costs are tied: d = ratio·d_other + excess. If the other
// lacks a bound then d_other has a sign, and d may have one too.
bool fix_if_dominated(Problem& problem, int column, int other, double ratio) {
  const double excess = difference(problem.cost(column), ratio * problem.cost(other));
  for (const double sign : {1, -1}) {
    const Place side = side_for(sign);
    if (sign * excess < 0 || !is_near(problem.bounds(column).at(side))) continue;
    if (problem.bounds(other).has(side_for(-sign * ratio))) continue;
    problem.fix_column(column, side);
    return true;
  }
  return false;
}

void reduce_columns(Problem& problem, int column, int other, double ratio) {
  if (fix_if_dominated(problem, column, other, ratio)) return;
  if (fix_if_dominated(problem, other, column, 1 / ratio)) return;
  if (difference(problem.cost(column), ratio * problem.cost(other)) != 0) return;
  // A free sum could rest at zero, where its two parts cannot both be at a bound.
  if (problem.bounds(other).plus(problem.bounds(column).times(ratio)).is_free()) return;
  problem.merge_column(column, other, ratio);
}

class Search {
 public:
  explicit Search(Problem& problem)
      : problem_(problem), a_(problem.matrix()), values_(a_.lines()) {}

  // Each line is compared with one other at most: the one that stands for its hash.
  void reduce(int first, int last) {
    slots_.assign(std::bit_ceil(2 * static_cast<std::size_t>(last - first) + 1), {});
    for (int line = first; line < last; ++line) {
      if (!a_.has(line) || a_.size(line) == 0) continue;
      Slot& slot = slot_for(hash_of(a_[line]));
      if (slot.line != kEmpty) reduce_pair(line, slot.line);
      if (a_.has(line)) slot.line = line;
    }
  }

 private:
  static constexpr int kEmpty = -1;

  struct Slot {
    std::uint32_t tag = 0;
    int line = kEmpty;
  };

  Slot& slot_for(std::uint64_t hash) {
    const auto tag = static_cast<std::uint32_t>(hash >> 32);
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    while (slots_[at].line != kEmpty && slots_[at].tag != tag) at = (at + 1) & mask;
    slots_[at].tag = tag;
    return slots_[at];
  }

  void reduce_pair(int line, int other) {
    const std::optional<double> ratio = ratio_of(line, other);
    if (!ratio) return;
    if (!a_.is_row(line)) {
      reduce_columns(problem_, line, other, *ratio);
    } else if (problem_.pass_bounds({line, other, -1, *ratio})) {
      problem_.drop_row(line);
    }
  }

  // line = ratio·other.
  std::optional<double> ratio_of(int line, int other) {
    if (a_.size(line) != a_.size(other)) return std::nullopt;
    for (const Entry& entry : a_[line]) values_[entry.index] = entry.value;
    const double ratio = values_[a_[other][0].index] / a_[other][0].value;
    const bool matches = std::ranges::all_of(a_[other], [&](const Entry& entry) {
      return difference(values_[entry.index], ratio * entry.value) == 0;
    });
    for (const Entry& entry : a_[line]) values_[entry.index] = 0;
    return matches && std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
  }

  Problem& problem_;
  const Matrix& a_;
  std::vector<double> values_;
  std::vector<Slot> slots_;
};

}  // namespace

void reduce_parallel_lines(Problem& problem) {
  const Matrix& a = problem.matrix();
  Search search(problem);
  search.reduce(a.columns(), a.lines());
  search.reduce(0, a.columns());
}

}  // namespace pivotry::lp::presolve
