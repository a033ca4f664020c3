// With A = Σ aᵢ·Xⁱ, a relation f of nominal degree d is the reverse of a g for which A·g + r ≡ 0
// mod X^length, deg g ≤ d and deg r < d. So the rows (gᵀ, rᵀ) come from an order basis of Aᵀ above
// an identity, whose rows start with the degrees 0 and 1. The basis is found by divide and conquer,
// which is the PM-basis algorithm.
//
// Thomé, "Subquadratic computation of vector generating polynomials and improvement of the block
// Wiedemann algorithm", 2002.
// Giorgi, Jeannerod and Villard, "On the complexity of polynomial matrix computations", 2003.
#include "gf2/wiedemann/generator/generator.hpp"

#include <algorithm>
#include <utility>

#include "gf2/wiedemann/generator/bit_square.hpp"
#include "gf2/wiedemann/generator/m_basis.hpp"
#include "gf2/wiedemann/generator/product.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace generator {
namespace {

// One point of the transform holds 64 terms. This degree leaves a margin for uneven rows.
constexpr Index kShortProduct = 59;

// The terms that m_basis() gets. A basis gains about m/(m + n) in degree for each, so the
// product of two takes one point, and that of bases for 2ᵏ times the terms takes 2ᵏ.
Index short_length(Index m, Index n) {
  return kShortProduct * (m + n) / (2 * m);
}

// The terms that the first of two parts gets: the least short length times a power of two for which
// the rest, with twice the first basis's degree, fits the transform that gives the residual.
Index first_part(Index length, Index short_terms) {
  const Index most_rest = std::max<Index>(short_terms, 2 * kWordBits - kShortProduct - 3);
  Index scale = 1;
  while (length > scale * (short_terms + most_rest)) scale *= 2;
  return scale * short_terms;
}

// The transforms may take as much memory as the sequence, and at least 48 MiB.
Index transform_budget(Index length, Index m, Index n) {
  return std::max(Index{6} << 20, length * m * (n / kWordBits));
}

class Recursion {
 public:
  Recursion(Index length, Index m, Index n, const Progress& progress)
      : length_(length),
        short_length_(short_length(m, n)),
        n_(n),
        progress_(progress),
        degrees_(m + n, 1),
        multiplier_(transform_budget(length, m, n)) {
    std::fill_n(degrees_.begin(), n, 0);
  }

  /// As m_basis(), but the columns that would multiply the identity may be missing, and the
  /// basis that ends the sequence has only its n rows of least degree, in order. `storage`, if it
  /// holds the series, is freed as early as can be.
  PolynomialMatrix basis(PolynomialView series, PolynomialMatrix storage = {}) {
    if (series.length <= short_length_) return leaf(series);
    const Index split = first_part(series.length, short_length_);

    const PolynomialMatrix head = basis(series.terms(0, split));
    const PolynomialView first = head.view().first_words(series.rows / kWordBits);
    PolynomialMatrix residual = multiplier_.product(first, series, split, series.length);
    if (series.rows < first.rows) add_identity_part(residual);
    storage = {};

    const PolynomialView rest = residual.view();
    const PolynomialMatrix tail = basis(rest, std::move(residual));
    PolynomialMatrix whole = multiplier_.product(tail.view(), first);
    whole.trim();
    return whole;
  }

  [[nodiscard]] std::vector<Index> least_degrees() const {
    std::vector<Index> sorted = degrees_;
    std::ranges::sort(sorted);
    sorted.resize(n_);
    return sorted;
  }

 private:
  PolynomialMatrix leaf(PolynomialView series) {
    PolynomialMatrix whole = m_basis(series, degrees_);
    done_ += series.length;
    const double fraction =
        done_ == length_ ? 1 : static_cast<double>(done_) / static_cast<double>(length_);
    if (progress_ && !progress_(fraction)) throw Cancelled();
    return done_ == length_ ? least_rows(whole.view()) : std::move(whole);
  }

  [[nodiscard]] PolynomialMatrix least_rows(PolynomialView whole) const {
    const std::vector<Index> order = by_degree(degrees_);
    PolynomialMatrix least(n_, whole.words, whole.length);
    for (Index row = 0; row < n_; ++row) {
      for (Index word = 0; word < whole.words; ++word) {
        for (Index term = 0; term < whole.length; ++term)
          least(term, row, word) = whole(term, order[row], word);
      }
    }
    least.trim();
    return least;
  }

  // r reaches X^done only in a row of the identity that every term so far has multiplied by X.
  void add_identity_part(PolynomialMatrix& residual) const {
    for (Index bit = 0; n_ + bit < std::ssize(degrees_); ++bit) {
      if (degrees_[n_ + bit] > done_)
        residual(0, n_ + bit, bit / kWordBits) ^= Word{1} << bit % kWordBits;
    }
  }

  Index length_;
  Index short_length_;
  Index n_;
  const Progress& progress_;
  Index done_ = 0;
  std::vector<Index> degrees_;
  Multiplier multiplier_;
};

PolynomialMatrix transposed_series(std::span<const Word> terms, Index length, Index m, Index n) {
  const Index words = n / kWordBits;
  auto series = PolynomialMatrix::uninitialised(n, m / kWordBits, length);
#pragma omp parallel for
  for (Index term = 0; term < length; ++term) {
    for (Index row = 0; row < m; row += kWordBits) {
      for (Index word = 0; word < words; ++word) {
        BitSquare square;
        for (Index i = 0; i < kWordBits; ++i)
          square[i] = terms[(term * m + row + i) * words + word];
        transpose(square);
        for (Index j = 0; j < kWordBits; ++j)
          series(term, word * kWordBits + j, row / kWordBits) = square[j];
      }
    }
  }
  return series;
}

// Column j of F is row j of `g`, reversed about its nominal degree.
Generator reversed_columns(PolynomialView g, std::span<const Index> degrees) {
  const Index n = g.rows;
  const Index words = n / kWordBits;
  Generator f{degrees.back(), std::vector<Word>((degrees.back() + 1) * n * words)};
#pragma omp parallel for
  for (Index k = 0; k <= f.degree; ++k) {
    for (Index column = 0; column < n; column += kWordBits) {
      for (Index word = 0; word < words; ++word) {
        BitSquare square;
        for (Index j = 0; j < kWordBits; ++j) {
          const Index term = degrees[column + j] - k;
          square[j] = term >= 0 && term < g.length ? g(term, column + j, word) : 0;
        }
        transpose(square);
        for (Index i = 0; i < kWordBits; ++i)
          f.coefficients[(k * n + word * kWordBits + i) * words + column / kWordBits] = square[i];
      }
    }
  }
  return f;
}

}  // namespace
}  // namespace generator

Generator find_generator(std::span<const Word> terms, Index m, Index n, const Progress& progress) {
  const Index length = std::ssize(terms) / (m * (n / kWordBits));
  generator::PolynomialMatrix series = generator::transposed_series(terms, length, m, n);
  const generator::PolynomialView whole = series.view();
  generator::Recursion recursion(length, m, n, progress);
  const generator::PolynomialMatrix g = recursion.basis(whole, std::move(series));
  return generator::reversed_columns(g.view(), recursion.least_degrees());
}

double generator_bytes(Index length, Index m, Index n) {
  // At worst a basis gains a degree for each term. The peak is then the last product for the second
  // half of the sequence: two square factors, their product, and n columns for the first half.
  const auto size = static_cast<double>(m + n);
  const auto sequence = static_cast<double>(length) * static_cast<double>(m * n);
  const double bases = static_cast<double>(length) * size * (size + static_cast<double>(n) / 2);
  const Index short_terms = std::min(length, generator::short_length(m, n));
  constexpr Index kPadding = 32;  // in terms, of the M-basis's rows
  const double m_basis = 4 * static_cast<double>(short_terms + kPadding) * size * size;
  const generator::Multiplier multiplier(generator::transform_budget(length, m, n));
  const double transforms = length > short_terms ? multiplier.most_words(2 * length, m + n) : 0;
  return (sequence + bases + m_basis) / 8 + transforms * sizeof(Word);
}

}  // namespace pivotry::gf2
