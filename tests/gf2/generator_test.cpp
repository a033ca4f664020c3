// The linear generator and its polynomial products, against plain loops over bits.
#include "gf2/wiedemann/generator/generator.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <numeric>

#include "gf2/wiedemann/generator/product.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using gf2::bit_of;
using gf2::find_generator;
using gf2::Generator;
using gf2::kWordBits;
using gf2::Word;
using gf2::generator::Multiplier;
using gf2::generator::PolynomialMatrix;
using gf2::generator::PolynomialView;

struct Dense {
  Dense(Index row_count, Index column_count)
      : rows(row_count), columns(column_count), bits(rows * columns / kWordBits) {}

  Word* row(Index i) { return &bits[i * columns / kWordBits]; }
  const Word* row(Index i) const { return &bits[i * columns / kWordBits]; }
  bool operator()(Index i, Index j) const { return bit_of(row(i), j); }
  void set(Index i, Index j, bool bit) { row(i)[j / kWordBits] |= Word{bit} << j % kWordBits; }
  void add_row(Index i, const Word* addend) {
    std::transform(addend, addend + columns / kWordBits, row(i), row(i), std::bit_xor());
  }
  void add_product(const Dense& a, const Dense& b) {
    for (Index i = 0; i < rows; ++i) {
      for (Index k = 0; k < a.columns; ++k) {
        if (a(i, k)) add_row(i, b.row(k));
      }
    }
  }
  bool is_zero() const {
    return std::ranges::all_of(bits, [](Word word) { return word == 0; });
  }

  Index rows;
  Index columns;
  std::vector<Word> bits;
};

Dense operator*(const Dense& a, const Dense& b) {
  Dense product(a.rows, b.columns);
  product.add_product(a, b);
  return product;
}

Index rank_of(Dense a) {
  Index rank = 0;
  for (Index i = 0; i < a.rows; ++i) {
    Index j = 0;
    while (j < a.columns && !a(i, j)) ++j;
    if (j == a.columns) continue;
    ++rank;
    for (Index below = i + 1; below < a.rows; ++below) {
      if (a(below, j)) a.add_row(below, a.row(i));
    }
  }
  return rank;
}

// Random bits where `is_free(i, j)`, and zeros elsewhere.
Dense random_where(Index rows, Index columns, Word seed, const auto& is_free) {
  const gf2::RandomWords random(seed);
  Dense a(rows, columns);
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < columns; ++j)
      a.set(i, j, is_free(i, j) && random[i * columns + j] % 2 == 1);
  }
  return a;
}

Dense random_dense(Index rows, Index columns, Word seed) {
  const gf2::RandomWords random(seed);
  Dense a(rows, columns);
  for (Index at = 0; Word & word : a.bits) word = random[at++];
  return a;
}

// Term t, of terms that lie one below the other.
Dense term_of(std::span<const Word> terms, Index t, Index rows, Index columns) {
  Dense term(rows, columns);
  std::ranges::copy(terms.subspan(t * term.bits.size(), term.bits.size()), term.bits.begin());
  return term;
}

Dense term_of(PolynomialView a, Index t) {
  Dense term(a.rows, a.words * kWordBits);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index word = 0; word < a.words; ++word) term.row(i)[word] = a(t, i, word);
  }
  return term;
}

PolynomialMatrix random_polynomials(Index rows, Index columns, Index length, Word seed) {
  const gf2::RandomWords random(seed);
  PolynomialMatrix a(rows, columns / kWordBits, length);
  for (Index at = 0, t = 0; t < length; ++t) {
    for (Index i = 0; i < rows; ++i) {
      for (Index word = 0; word < columns / kWordBits; ++word) a(t, i, word) = random[at++];
    }
  }
  return a;
}

// Compares every `step`th term from `first`, and the one before `last`, with the schoolbook's.
void expect_product(PolynomialView a, PolynomialView b, Index first, Index last, Index step,
                    Index budget) {
  const PolynomialMatrix found = Multiplier(budget).product(a, b, first, last);
  for (Index next = first; next < last + step - 1; next += step) {
    const Index t = std::min(next, last - 1);
    Dense expected(a.rows, b.words * kWordBits);
    for (Index k = std::max<Index>(0, t - b.length + 1); k <= std::min(t, a.length - 1); ++k)
      expected.add_product(term_of(a, k), term_of(b, t - k));
    ASSERT_EQ(term_of(found.view(), t - first).bits, expected.bits)
        << "term " << t << " for the lengths " << a.length << " and " << b.length;
  }
}

// Checks that the columns of F are a basis of the relations between the Mᵏ·y. They are if they are
// relations, and det F has the degree of the Krylov space's dimension.
void expect_basis(const Dense& matrix, const Dense& y, Index length) {
  const Index n = y.columns;
  const Index m = n + kWordBits;
  const Dense x_transposed = random_dense(m, y.rows, 1);
  std::vector<Word> terms;
  std::vector<Dense> powers = {y};
  Dense krylov(y.rows, length * n);
  for (Index t = 0; t < length; ++t) {
    std::ranges::copy((x_transposed * powers[t]).bits, std::back_inserter(terms));
    for (Index i = 0; i < y.rows; ++i)
      std::copy_n(powers[t].row(i), n / kWordBits, krylov.row(i) + t * n / kWordBits);
    powers.push_back(matrix * powers[t]);
  }

  const Generator f = find_generator(terms, m, n);
  ASSERT_LE(f.degree, length);
  ASSERT_EQ(std::ssize(f.coefficients), (f.degree + 1) * n * n / kWordBits);
  Dense sum(y.rows, n);
  Dense leading(n, n);
  std::vector<Index> degrees(n, -1);
  for (Index k = f.degree; k >= 0; --k) {
    const Dense coefficient = term_of(f.coefficients, k, n, n);
    sum.add_product(powers[k], coefficient);
    for (Index at = 0; at < n * n; ++at) {
      if (!coefficient(at / n, at % n) || degrees[at % n] > k) continue;
      degrees[at % n] = k;
      leading.set(at / n, at % n, true);
    }
  }
  EXPECT_TRUE(sum.is_zero());
  EXPECT_EQ(rank_of(leading), n);
  EXPECT_EQ(std::reduce(degrees.begin(), degrees.end()), rank_of(krylov));
  EXPECT_EQ(std::ranges::max(degrees), f.degree);
}

std::vector<std::int64_t> machine_targets() {
  std::vector<std::int64_t> targets;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1)
    targets.push_back(left & -left);
  return targets;
}

class GeneratorKernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(Targets, GeneratorKernels, testing::ValuesIn(machine_targets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(GeneratorKernels, ProductsAboutEachSizeOfTransformMatchTheSchoolbook) {
  for (const Index length : {1, 2, 63, 64, 65, 128, 129, 1000}) {
    const PolynomialMatrix a = random_polynomials(64, 64, length / 3 + 1, 1);
    const PolynomialMatrix b = random_polynomials(64, 64, length - length / 3, 2);
    expect_product(a.view(), b.view(), 0, length, length / 8 + 1, 1 << 20);
  }
}

TEST_P(GeneratorKernels, FindABasis) {
  expect_basis(random_dense(128, 128, 2), random_dense(128, 64, 3), 50);
}

TEST(PolynomialProduct, GivesAnyRangeOfTermsInBlocksOfAnySize) {
  const PolynomialMatrix a = random_polynomials(192, 128, 7, 1);
  const PolynomialMatrix b = random_polynomials(128, 192, 90, 2);
  for (const Index budget : {0, 50'000, 200'000, 1 << 20}) {
    for (const auto& [first, last] : {std::pair{0, 3}, {5, 90}, {40, 50}, {93, 99}, {200, 202}})
      expect_product(a.view(), b.view(), first, last, 11, budget);
  }
}

constexpr Index kOrder = 512;

TEST(Generator, OfADenseMatrix) {
  for (const Index n : {64, 128, 256})
    expect_basis(random_dense(kOrder, kOrder, 2), random_dense(kOrder, n, 3), 2 * kOrder / n + 16);
}

TEST(Generator, OfASingularMatrix) {
  expect_basis(random_dense(kOrder, 192, 2) * random_dense(192, kOrder, 3),
               random_dense(kOrder, 128, 4), 24);
}

TEST(Generator, OfANilpotentMatrix) {
  const Dense lower = random_where(kOrder, kOrder, 2, [](Index i, Index j) { return j < i; });
  expect_basis(lower, random_dense(kOrder, 128, 3), 120);
}

TEST(Generator, OfTheIdentity) {
  Dense identity(kOrder, kOrder);
  for (Index i = 0; i < kOrder; ++i) identity.set(i, i, true);
  expect_basis(identity, random_dense(kOrder, 128, 2), 120);
}

TEST(Generator, OfAZeroSequence) {
  expect_basis(random_dense(64, 64, 2), Dense(64, 128), 210);
}

TEST(Generator, OfAnOrderBelowTheBlockSize) {
  expect_basis(random_dense(64, 64, 2), random_dense(64, 128, 3), 210);
}

TEST(Generator, WithVeryUnbalancedDegrees) {
  const Dense two_columns = random_where(kOrder, 64, 3, [](Index, Index j) { return j % 40 == 7; });
  expect_basis(random_dense(kOrder, kOrder, 2), two_columns, kOrder / 2 + 24);
}

TEST(Generator, OfNoTermsIsTheIdentity) {
  const Generator f = find_generator({}, 192, 128);
  ASSERT_EQ(f.degree, 0);
  const Dense a = random_dense(128, 128, 1);
  EXPECT_EQ((a * term_of(f.coefficients, 0, 128, 128)).bits, a.bits);
}

// Such sequences are split from 45 terms on, and the split moves past 110 times a power of two.
constexpr Index kM = 128;
constexpr Index kN = 64;

TEST(Generator, AnnihilatesRandomTermsAboutTheEdgesOfTheRecursion) {
  for (const Index length : {2, 43, 44, 45, 88, 89, 110, 111, 220, 221, 441}) {
    const std::vector<Word> terms = random_dense(length * kM, kN, length).bits;
    const Generator f = find_generator(terms, kM, kN);
    // The m + n degrees start with the sum m, gain m for each term, and stay level.
    EXPECT_LE(std::abs(f.degree - (length + 1) * kM / (kM + kN)), 1) << length;
    EXPECT_EQ(rank_of(term_of(f.coefficients, 0, (f.degree + 1) * kN, kN)), kN) << length;
    for (Index i = length - f.degree - 1; i >= 0; i -= length / 16 + 1) {
      Dense sum(kM, kN);
      for (Index k = 0; k <= f.degree; ++k)
        sum.add_product(term_of(terms, i + k, kM, kN), term_of(f.coefficients, k, kN, kN));
      ASSERT_TRUE(sum.is_zero()) << "at " << i << " of " << length;
    }
  }
}

TEST(Generator, IsTheSameWithAnyNumberOfThreads) {
  const std::vector<Word> terms = random_dense(200 * kM, kN, 1).bits;
  const int usual = omp_get_max_threads();
  const Generator expected = find_generator(terms, kM, kN);
  for (const int threads : {1, 2, 5}) {
    omp_set_num_threads(threads);
    EXPECT_EQ(find_generator(terms, kM, kN).coefficients, expected.coefficients) << threads;
  }
  omp_set_num_threads(usual);
}

TEST(Generator, ReportsProgressAndCanBeCancelled) {
  const std::vector<Word> terms = random_dense(200 * kM, kN, 1).bits;
  std::vector<double> fractions;
  std::ignore = find_generator(terms, kM, kN, [&](double fraction) {
    fractions.push_back(fraction);
    return true;
  });
  ASSERT_GT(fractions.size(), 1U);
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1);
  const Progress stop_halfway = [](double fraction) { return fraction < 0.5; };
  EXPECT_THROW(std::ignore = find_generator(terms, kM, kN, stop_halfway), Cancelled);
}

}  // namespace
}  // namespace pivotry::test
