#include "sparse/plain_loop.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace pivotry::sparse {
namespace {

using gf2::Word;

// Calls take(row, column, position among the indices).
template <class Take>
void for_each_entry(const SparsePattern& a, const Take& take) {
  const bool by_rows = a.layout == Layout::row_major;
  for (Index line = 0; line + 1 < std::ssize(a.offsets); ++line) {
    for (Index at = a.offsets[line]; at < a.offsets[line + 1]; ++at) {
      const Index index = a.indices[at];
      take(by_rows ? line : index, by_rows ? index : line, at);
    }
  }
}

}  // namespace

std::optional<Index> find_wrong_row(const SparsePattern& a, MatrixView<const Word> x,
                                    MatrixView<const Word> y) {
  const Index words = y.columns();
  std::vector<Word> rest(y.data(), y.data() + y.rows() * words);
  for_each_entry(a, [&](Index row, Index column, Index /*at*/) {
    for (Index word = 0; word < words; ++word) {
      rest[row * words + word] ^= x.data()[column * words + word];
    }
  });
  const auto wrong = std::ranges::find_if(rest, [](Word word) { return word != 0; });
  if (wrong == rest.end()) return std::nullopt;
  return (wrong - rest.begin()) / words;
}

// In any order, a sum of n products is within n·u·Σ|a·x| of the truth, and ε = 2u allows for both.
template <class T>
std::optional<Index> find_wrong_row(const SparsePattern& a, std::span<const T> values,
                                    MatrixView<const T> x, MatrixView<const T> y) {
  struct Sum {
    double value = 0;
    double magnitude = 0;
    double terms = 0;
  };
  using Limits = std::numeric_limits<T>;
  std::vector<Sum> sums;
  for (Index vector = 0; vector < y.columns(); ++vector) {
    sums.assign(y.rows(), {});
    for_each_entry(a, [&](Index row, Index column, Index at) {
      const double term = double{values[at]} * x(column, vector);
      Sum& sum = sums[row];
      sum = {sum.value + term, sum.magnitude + std::abs(term), sum.terms + 1};
    });
    for (Index row = 0; row < y.rows(); ++row) {
      const auto [value, magnitude, terms] = sums[row];
      const double allowed = (terms + 1) * Limits::epsilon() * magnitude + terms * Limits::min();
      if (!(std::abs(y(row, vector) - value) <= allowed)) return row;
    }
  }
  return std::nullopt;
}

template std::optional<Index> find_wrong_row(const SparsePattern&, std::span<const float>,
                                             MatrixView<const float>, MatrixView<const float>);
template std::optional<Index> find_wrong_row(const SparsePattern&, std::span<const double>,
                                             MatrixView<const double>, MatrixView<const double>);

}  // namespace pivotry::sparse
