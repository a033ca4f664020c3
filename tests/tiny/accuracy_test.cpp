// Each method meets the bound that docs/tiny.md gives it, on the domain given there.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tiny/fixture.hpp"

namespace pivotry::test {
namespace {

class TinyAccuracy : public InThread {};
PIVOTRY_TEST_ON(TinyAccuracy, Target::cpu, Target::cuda);

using Matrices = std::vector<ExactMatrix>;

double high_condition(const Setting& s) {
  return s.type.is_single ? 1e4 : 1e12;
}

// Far enough that squares and partial products leave the range.
int wide_spread(const Setting& s) {
  return s.type.is_single ? 90 : 800;
}

// `condition` is that of the matrix before any scaling that the method is blind to.
void expect_determinant(const Setting& s, const Solved& solved, double condition) {
  const Truth truth = truth_of(solved.a);
  const double tolerance = s.bound() * condition;
  EXPECT_LE(std::abs(solved.phase - truth.phase), tolerance);
  EXPECT_LE(std::abs(solved.log_abs - truth.log_abs),
            tolerance + 4 * s.type.roundoff * std::abs(truth.log_abs));
  const long double size = std::abs(truth.determinant());
  if (size > 2.0L * s.type.greatest) {
    EXPECT_TRUE(std::isinf(std::abs(solved.determinant)));
  } else if (size < s.type.greatest / 2) {
    const long double underflow = 4.0L * s.type.least_normal * s.type.roundoff;
    EXPECT_LE(std::abs(solved.determinant - truth.determinant()), tolerance * size + underflow);
  }
}

// Runs `routine` on scale(A) for each A.
void expect_determinants(
    Setting& s, Routine routine, const Matrices& matrices,
    const std::function<ExactMatrix(const ExactMatrix&)>& scale = std::identity()) {
  Matrices given;
  for (const ExactMatrix& a : matrices) given.push_back(scale(a));
  const std::vector<Solved> answers = s.run(routine, given);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    expect_determinant(s, answers[i], truth_of(matrices[i]).condition);
  }
}

std::vector<Matrices> general_families(Setting& s) {
  return {draws([&] { return s.families.random(s.n); }),
          draws([&] { return s.families.shuffled_dominant(s.n); }),
          draws([&] { return s.families.ill_conditioned(s.n, high_condition(s)); })};
}

std::vector<Matrices> definite_families(Setting& s) {
  return {draws([&] { return s.families.positive_definite(s.n); }),
          draws([&] { return s.families.positive_definite(s.n, high_condition(s)); })};
}

std::vector<Matrices> pivot_free_families(Setting& s) {
  std::vector<Matrices> families = definite_families(s);
  families.push_back(draws([&] { return s.families.diagonally_dominant(s.n); }));
  return families;
}

TEST_P(TinyAccuracy, PivotedDeterminantsWhateverTheColumnsScales) {
  for_each_setting([](Setting& s) {
    for (const Matrices& matrices : general_families(s)) {
      for (const Routine routine : {Routine::pivoted, Routine::lu}) {
        expect_determinants(s, routine, matrices);
        expect_determinants(s, routine, matrices, [&](const ExactMatrix& a) {
          return s.families.badly_scaled(a, 0, wide_spread(s));
        });
      }
    }
  });
}

bool is_double_complex(const Setting& s) {
  return s.type.is_complex && !s.type.is_single;
}

long double larger_part(Exact x) {
  return std::max(std::abs(x.real()), std::abs(x.imag()));
}

long double determinant_error(const Solved& solved) {
  return std::abs(solved.determinant / truth_of(solved.a).determinant() - 1.0L);
}

void expect_within_six_bits(const Setting& s, const Solved& solved) {
  EXPECT_LE(determinant_error(solved), 0x1p6 * s.bound() * truth_of(solved.a).condition);
}

// A random matrix in which, without exchanges, the pivot of step k is 2^shortfall(k) times smaller
// than the largest entry below it. A shortfall of 0 leaves the pivot as it was drawn.
ExactMatrix with_small_pivots(Setting& s, const std::function<double(Index)>& shortfall) {
  ExactMatrix a = s.families.random(s.n);
  ExactMatrix reduced = a;
  const auto schur = reduced.view();
  for (Index k = 0; k + 1 < s.n; ++k) {
    long double below = 0;
    for (Index i = k + 1; i < s.n; ++i) below = std::max(below, larger_part(schur(i, k)));
    Exact pivot = schur(k, k);
    if (shortfall(k) > 0) pivot *= below / larger_part(pivot) / std::exp2(shortfall(k));
    a.view()(k, k) = s.type.round(a.view()(k, k) + pivot - schur(k, k));
    for (Index i = k + 1; i < s.n; ++i) {
      for (Index j = k + 1; j < s.n; ++j) schur(i, j) -= schur(i, k) / pivot * schur(k, j);
    }
  }
  return a;
}

// One step or all of them use up the threshold 2⁶: just, just over, and by far.
TEST_P(TinyAccuracy, PivotsOnEitherSideOfTheThreshold) {
  const auto body = [](Setting& s) {
    if (!is_double_complex(s)) return;
    const int steps = s.n - 2;
    for (const double total : {5.9, 6.1, 5.9 * steps, 20.0}) {
      for (int step = 0; step <= steps; ++step) {
        const auto shortfall = [&](Index k) {
          return step == steps ? total / steps : k == step ? total : 0;
        };
        const Matrices matrices = draws([&] { return with_small_pivots(s, shortfall); });
        for (const Solved& solved : s.run(Routine::pivoted, matrices))
          expect_within_six_bits(s, solved);
      }
    }
  };
  for_each_setting(body, 4, 8);
}

// J + δ·R, where J is all ones and δ makes the determinant 2^−loss times the largest entry's cube.
// Its condition is about 1/δ, but an expansion errs by u/δ².
ExactMatrix near_rank_one(Setting& s, double loss) {
  const ExactMatrix random = s.families.random(3);
  ExactMatrix a;
  long double delta = std::exp2(-loss / 2);
  for (int round = 0; round < 8; ++round) {
    a = generate<Exact>(3, 3, Layout::row_major, [&](Index i, Index j) {
      return s.type.round(1.0L + delta * random.view()(i, j));
    });
    const long double largest = larger_part(std::ranges::max(a.entries, {}, larger_part));
    delta *=
        std::sqrt(std::exp2(-loss) * std::pow(largest, 3) / larger_part(truth_of(a).determinant()));
  }
  return a;
}

TEST_P(TinyAccuracy, ExpansionsOnEitherSideOfTheGuard) {
  for_each_setting([](Setting& s) {
    if (!is_double_complex(s) || s.n != 3) return;
    for (const double loss : {7.7, 8.3, 20.0, 40.0}) {
      for (const int exponent : {-320, -270, 0, 270, 320}) {
        const Matrices matrices = draws(
            [&] { return scaled(near_rank_one(s, loss), [&](Index, Index) { return exponent; }); });
        for (const Solved& solved : s.run(Routine::pivoted, matrices)) {
          expect_within_six_bits(s, solved);
          if (loss > 8) continue;
          EXPECT_LE(determinant_error(solved), 0x1p16 * s.type.roundoff);
        }
      }
    }
  });
}

TEST_P(TinyAccuracy, UnpivotedDeterminantsWhateverTheScales) {
  for_each_setting([](Setting& s) {
    for (const Matrices& matrices : pivot_free_families(s)) {
      for (const Routine routine : {Routine::unpivoted, Routine::unpivoted_lu}) {
        expect_determinants(s, routine, matrices);
        expect_determinants(s, routine, matrices, [&](const ExactMatrix& a) {
          return s.families.badly_scaled(a, wide_spread(s) / 3, wide_spread(s) / 2);
        });
      }
    }
  });
}

// The permanent of |A|: what the expansion would give if no term cancelled another.
long double permanent(const ExactMatrix& a) {
  std::vector<long double> of_columns(1U << a.rows);
  of_columns[0] = 1;
  for (unsigned set = 1; set < of_columns.size(); ++set) {
    for (Index j = 0; j < a.rows; ++j) {
      if ((set >> j) % 2 == 0) continue;
      of_columns[set] +=
          std::abs(a.view()(std::popcount(set) - 1, j)) * of_columns[set ^ (1U << j)];
    }
  }
  return of_columns.back();
}

TEST_P(TinyAccuracy, ExpansionErrsByAShareOfThePermanent) {
  const auto body = [](Setting& s) {
    std::vector<Matrices> families = general_families(s);
    families.push_back(
        draws([&] { return s.families.badly_scaled(s.families.random(s.n), 5, 5); }));
    for (const Matrices& matrices : families) {
      for (const Solved& solved : s.run(Routine::expansion, matrices)) {
        EXPECT_LE(std::abs(solved.determinant - truth_of(solved.a).determinant()),
                  3 * s.n * s.n * s.type.roundoff * permanent(solved.a));
      }
    }
  };
  for_each_setting(body, 1, kLargestExpansion);
}

TEST_P(TinyAccuracy, ExpansionIsExactOnSmallIntegers) {
  const auto body = [](Setting& s) {
    const int largest = s.type.is_single ? 1 : 9;
    for (const Solved& solved : s.run(Routine::expansion, draws([&] {
                                        return s.families.small_integers(s.n, s.n, largest);
                                      }))) {
      const Exact truth = truth_of(solved.a).determinant();
      EXPECT_EQ(solved.determinant, Exact(std::round(truth.real()), std::round(truth.imag())));
    }
  };
  for_each_setting(body, 1, kLargestExpansion);
}

TEST_P(TinyAccuracy, ASingularMatrixHasADeterminantOfRoundingSize) {
  const auto body = [](Setting& s) {
    const Matrices matrices = draws([&] { return s.families.singular(s.n, s.n - 1); });
    for (const Routine routine : {Routine::pivoted, Routine::lu}) {
      for (const Solved& solved : s.run(routine, matrices)) {
        long double size = 1;  // The product of the columns' 1-norms.
        for (Index j = 0; j < s.n; ++j) {
          long double norm = 0;
          for (Index i = 0; i < s.n; ++i) norm += std::abs(solved.a.view()(i, j));
          size *= norm;
        }
        EXPECT_LE(std::abs(solved.determinant), s.bound() * size);
      }
    }
  };
  for_each_setting(body, 2);
}

void expect_lu(const Setting& s, const Solved& solved) {
  ASSERT_EQ(solved.status, Status::ok);
  ASSERT_EQ(solved.solve_status, Status::ok);
  std::vector<int> rows = solved.original_rows;
  std::ranges::sort(rows);
  for (int i = 0; i < s.n; ++i) {
    ASSERT_EQ(rows[i], i);
    EXPECT_EQ(solved.lower.view()(i, i), Exact(1));
    for (int j = 0; j < i; ++j)
      EXPECT_TRUE(solved.upper.view()(i, j) == 0.0L && solved.lower.view()(j, i) == 0.0L);
  }
  const ExactMatrix permuted = generate<Exact>(s.n, s.n, Layout::row_major, [&](Index i, Index j) {
    return solved.a.view()(solved.original_rows[i], j);
  });
  EXPECT_LE(relative_error(product(solved.lower, solved.upper), permuted), s.bound());
  EXPECT_LE(backward_error(solved.a, solved.x, solved.b), s.bound());
}

std::vector<Matrices> general_and_scaled_families(Setting& s) {
  std::vector<Matrices> families = general_families(s);
  const int spread = wide_spread(s) / 3;
  families.push_back(
      draws([&] { return s.families.badly_scaled(s.families.random(s.n), spread, spread); }));
  return families;
}

TEST_P(TinyAccuracy, LuFactorsMultiplyBackAndSolve) {
  for_each_setting([](Setting& s) {
    for (const Matrices& matrices : general_and_scaled_families(s)) {
      for (const Solved& solved : s.run(Routine::lu, matrices)) expect_lu(s, solved);
      for (const Solved& solved : s.run(Routine::solve, matrices)) {
        EXPECT_LE(backward_error(solved.a, solved.x, solved.b), s.bound());
      }
    }
    for (const Solved& solved : s.run(Routine::lu, draws([&] { return s.families.random(s.n); }))) {
      for (const Exact multiplier : solved.lower.entries) EXPECT_LE(std::abs(multiplier), 1.415);
    }
    for (const Matrices& matrices : pivot_free_families(s)) {
      for (const Solved& solved : s.run(Routine::unpivoted_lu, matrices)) {
        expect_lu(s, solved);
        EXPECT_TRUE(std::ranges::is_sorted(solved.original_rows));
      }
    }
  });
}

TEST_P(TinyAccuracy, InversesHaveASmallLeftResidual) {
  for_each_setting([](Setting& s) {
    for (const Matrices& matrices : general_and_scaled_families(s)) {
      for (const Solved& solved : s.run(Routine::inverse, matrices)) {
        EXPECT_EQ(solved.status, Status::ok);
        EXPECT_LE(inverse_error(solved.a, solved.inverse()), s.bound());
      }
    }
  });
}

// Wilkinson's matrix, with inexact entries: partial pivoting doubles its last column in each step.
TEST_P(TinyAccuracy, GrowthHarmsNoSolutionOrInverse) {
  for_each_setting([](Setting& s) {
    const Matrices matrices = draws([&] {
      const ExactMatrix noise = s.families.random(s.n);
      return generate<Exact>(s.n, s.n, Layout::row_major, [&](Index i, Index j) {
        const long double entry = j == s.n - 1 || j == i ? 1 : j < i ? -0.95L : 0;
        return s.type.round(entry * (1.0L + noise.view()(i, j) / 64.0L));
      });
    });
    for (const Routine routine : {Routine::solve, Routine::lu}) {
      for (const Solved& solved : s.run(routine, matrices))
        EXPECT_LE(backward_error(solved.a, solved.x, solved.b), s.bound());
    }
    for (const Solved& solved : s.run(Routine::inverse, matrices))
      EXPECT_LE(inverse_error(solved.a, solved.inverse()), s.bound());
  });
}

TEST_P(TinyAccuracy, CholeskyWhateverTheScales) {
  for_each_setting([](Setting& s) {
    const auto grade = [&](const ExactMatrix& a) {
      const auto exponent = [&](Index i) {
        return static_cast<int>(i % 3 - 1) * wide_spread(s) / 2;
      };
      return scaled(a, [&](Index i, Index j) { return exponent(i) + exponent(j); });
    };
    for (const Matrices& matrices : definite_families(s)) {
      expect_determinants(s, Routine::cholesky, matrices);
      expect_determinants(s, Routine::cholesky, matrices, grade);
      for (const Solved& solved : s.run(Routine::cholesky, matrices)) {
        EXPECT_EQ(solved.status, Status::ok);
        EXPECT_EQ(solved.solve_status, Status::ok);
        EXPECT_LE(cholesky_error(solved.a, solved.lower), s.bound());
        EXPECT_LE(backward_error(solved.a, solved.x, solved.b), s.bound());
      }
    }
  });
}

}  // namespace
}  // namespace pivotry::test
