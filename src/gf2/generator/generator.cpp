// With A = Σ aᵢ·Xⁱ, a relation f of nominal degree d is the reverse of a g for which A·g + r ≡ 0
// mod X^length, deg g ≤ d and deg r < d. So the rows (gᵀ, rᵀ) are those of an order basis of Aᵀ
// above an identity, whose rows start with the degrees 0 and 1.
#include "gf2/generator/generator.hpp"

#include <algorithm>

#include "gf2/generator/short_basis.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {

using generator::PolynomialMatrix;

Generator find_generator(std::span<const Word> terms, Index m, Index n, const Progress& progress) {
  const Index words = n / kWordBits;
  const Index length = std::ssize(terms) / (m * words);
  PolynomialMatrix series(n, m / kWordBits, length);
  for (Index t = 0; t < length; ++t) {
    for (Index i = 0; i < m; ++i) {
      for (Index j = 0; j < n; ++j)
        series(t, j, i / kWordBits) |= Word{bit_of(&terms[(t * m + i) * words], j)}
                                       << i % kWordBits;
    }
  }
  std::vector<Index> degrees(m + n, 1);
  std::fill_n(degrees.begin(), n, 0);
  const PolynomialMatrix basis = generator::short_basis(series.view(), degrees);
  if (progress && !progress(1)) throw Cancelled();
  const std::vector<Index> order = generator::by_degree(degrees);
  Generator result{.degree = degrees[order[n - 1]], .coefficients = {}};
  result.coefficients.resize((result.degree + 1) * n * words);
  const generator::PolynomialView g = basis.view();
  for (Index j = 0; j < n; ++j) {
    const Index degree = degrees[order[j]];
    for (Index t = 0; t < std::min(g.length, degree + 1); ++t) {
      for (Index i = 0; i < n; ++i) {
        result.coefficients[((degree - t) * n + i) * words + j / kWordBits] |=
            (g(t, order[j], i / kWordBits) >> i % kWordBits & 1) << j % kWordBits;
      }
    }
  }
  return result;
}

double generator_bytes(Index length, Index m, Index n) {
  return 3.0 * static_cast<double>((length + 1) * (m + n) * (m + n)) / 8;
}

}  // namespace pivotry::gf2
