#include "lp/known_sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "lp/known.hpp"

namespace pivotry::test {
namespace {

// `count` different rows in order, one of which is `first`.
std::vector<std::uint32_t> draw_rows(Draws& draws, Index rows, Index count, Index first) {
  std::vector<bool> is_taken(rows);
  std::vector<std::uint32_t> taken;
  for (Index row = first; std::ssize(taken) < count; row = draws.integer(0, rows - 1)) {
    if (!is_taken[row]) taken.push_back(static_cast<std::uint32_t>(row));
    is_taken[row] = true;
  }
  std::ranges::sort(taken);
  return taken;
}

}  // namespace

// The even rows are tight. Each has a positive column of its own with an entry in it, which makes
// the optimal basis regular however sparse the matrix is.
KnownSparse known_sparse(Index rows, Index per_column, std::uint64_t seed) {
  Draws draws(seed);
  const auto size = [&] { return draws.real(0.1, 1); };
  const Index columns = 2 * rows;
  const std::vector<bool> is_positive = draws.subset((rows + 1) / 2, columns);

  io::LinearProgram program;
  program.sense = lp::Sense::maximize;
  program.row_lower.assign(rows, -kInfinity);
  program.column_lower.assign(columns, 0);
  program.column_upper.assign(columns, kInfinity);
  lp::Solution answer{.status = Status::optimal};
  for (Index i = 0; i < rows; ++i) {
    const bool is_tight = i % 2 == 0;
    program.row_names.push_back(fmt::format("r{}", i));
    program.row_upper.push_back(is_tight ? 0 : size());
    answer.duals.push_back(is_tight ? size() : 0);
  }

  // b = A·x + slacks, and c = Aᵀ·y + reduced costs.
  Index positives = 0;
  for (Index j = 0; j < columns; ++j) {
    const Index first = is_positive[j] ? 2 * positives++ : draws.integer(0, rows - 1);
    const double value = is_positive[j] ? size() : 0;
    double cost = is_positive[j] ? 0 : -size();
    for (const std::uint32_t row : draw_rows(draws, rows, std::min(per_column, rows), first)) {
      const double sign = draws.sign();
      const double entry = sign * size();
      program.indices.push_back(row);
      program.values.push_back(entry);
      program.row_upper[row] += entry * value;
      cost += entry * answer.duals[row];
    }
    program.offsets.push_back(std::ssize(program.values));
    program.column_names.push_back(fmt::format("c{}", j));
    program.costs.push_back(cost);
    answer.x.push_back(value);
  }
  answer.objective =
      std::inner_product(answer.x.begin(), answer.x.end(), program.costs.begin(), 0.0);
  return {std::move(program), std::move(answer)};
}

}  // namespace pivotry::test
