// The default routines are as right for D₁·B·D₂ as for B, whatever the diagonal D₁ and D₂. The
// oracle sees only B, and answers are judged in B's units.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include "tiny/fixture.hpp"

namespace pivotry::test {
namespace {

class TinyScales : public InThread {};
PIVOTRY_TEST_ON(TinyScales, Target::cpu, Target::cuda);

using Matrices = std::vector<ExactMatrix>;

/// B·Y = C in other units, given by the exponents of D₁ and D₂.
struct Rescaled {
  ExactMatrix b, c;
  std::vector<int> rows, columns;

  [[nodiscard]] ExactMatrix matrix() const {
    return scaled(b, [&](Index i, Index j) { return rows[i] + columns[j]; });
  }
  [[nodiscard]] ExactMatrix sides() const {
    return scaled(c, [&](Index i, Index) { return rows[i]; });
  }
};

// Runs the routine on each problem, and calls judge(problem, B's truth, answer, tolerance).
template <class Judge>
void run_rescaled(Setting& s, Routine routine, const std::vector<Rescaled>& problems, Judge judge) {
  Matrices matrices;
  Matrices sides;
  for (const Rescaled& problem : problems) {
    matrices.push_back(problem.matrix());
    sides.push_back(problem.sides());
  }
  const std::vector<Solved> answers = s.run(routine, matrices, sides);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Truth truth = truth_of(problems[i].b);
    judge(problems[i], truth, answers[i], s.bound() * truth.condition);
  }
}

void expect_determinants(Setting& s, Routine routine, const std::vector<Rescaled>& problems) {
  const auto judge = [&](const Rescaled& p, const Truth& truth, const Solved& solved,
                         double tolerance) {
    const int exponent =
        std::reduce(p.rows.begin(), p.rows.end()) + std::reduce(p.columns.begin(), p.columns.end());
    const long double log_abs = truth.log_abs + exponent * std::numbers::ln2_v<long double>;
    EXPECT_LE(std::abs(solved.phase - truth.phase), tolerance);
    EXPECT_LE(std::abs(solved.log_abs - log_abs),
              tolerance + 4 * s.type.roundoff * std::abs(log_abs));
    const long double size = std::exp(log_abs);
    if (size > s.type.least_normal && size < s.type.greatest / 2) {
      EXPECT_LE(std::abs(solved.determinant - truth.phase * size), tolerance * size);
    }
  };
  run_rescaled(s, routine, problems, judge);
}

void expect_solutions(Setting& s, Routine routine, const std::vector<Rescaled>& problems) {
  const auto judge = [](const Rescaled& p, const Truth& truth, const Solved& solved,
                        double tolerance) {
    EXPECT_EQ(solved.solve_status, Status::ok);
    const ExactMatrix y = scaled(solved.x, [&](Index i, Index) { return p.columns[i]; });
    EXPECT_LE(relative_error(y, product(truth.inverse, p.c)), tolerance);
  };
  run_rescaled(s, routine, problems, judge);
}

void expect_inverses(Setting& s, const std::vector<Rescaled>& problems) {
  const auto judge = [](const Rescaled& p, const Truth& truth, const Solved& solved,
                        double tolerance) {
    EXPECT_EQ(solved.status, Status::ok);
    const ExactMatrix inverse =
        scaled(solved.inverse(), [&](Index i, Index j) { return p.columns[i] + p.rows[j]; });
    EXPECT_LE(relative_error(inverse, truth.inverse), tolerance);
  };
  run_rescaled(s, Routine::inverse, problems, judge);
}

// |L·U − P·A| ≤ ε·|L|·|U| in every entry.
void expect_factors(Setting& s, const std::vector<Rescaled>& problems) {
  const auto judge = [&](const Rescaled&, const Truth&, const Solved& solved, double) {
    for (Index e = 0; e < s.n * s.n; ++e) {
      Exact difference = solved.a.view()(solved.original_rows[e / s.n], e % s.n);
      long double terms = 0;
      for (Index k = 0; k < s.n; ++k) {
        const Exact term = solved.lower.view()(e / s.n, k) * solved.upper.view()(k, e % s.n);
        difference -= term;
        terms += std::abs(term);
      }
      EXPECT_LE(std::abs(difference), s.bound() * terms);
    }
  };
  run_rescaled(s, Routine::lu, problems, judge);
}

void expect_determinants_and_solutions(Setting& s, const std::vector<Rescaled>& problems) {
  expect_determinants(s, Routine::pivoted, problems);
  expect_determinants(s, Routine::lu, problems);
  expect_solutions(s, Routine::solve, problems);
  expect_solutions(s, Routine::lu, problems);
}

ExactMatrix shuffled(const ExactMatrix& a, std::mt19937_64& engine) {
  std::vector<Index> rows(a.rows);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Index> columns = rows;
  std::ranges::shuffle(rows, engine);
  std::ranges::shuffle(columns, engine);
  return generate<Exact>(a.rows, a.rows, Layout::row_major,
                         [&](Index i, Index j) { return a.view()(rows[i], columns[j]); });
}

// Dense, sparse, triangular, Wilkinson's matrix of greatest growth, and Vandermonde.
Matrices of_each_family(Setting& s, std::mt19937_64& engine) {
  const ExactMatrix random = s.families.random(s.n);
  const auto make = [&](auto entry) {
    return generate<Exact>(s.n, s.n, Layout::row_major,
                           [&](Index i, Index j) { return s.type.round(entry(i, j)); });
  };
  const auto triangle = [&](Index i, Index j) { return j < i ? 0 : random.view()(i, j); };
  const auto growing = [&](Index i, Index j) {
    return j == s.n - 1 ? 1.0L + random.view()(i, j) / 8.0L : Exact(j < i ? -1 : j == i);
  };
  const auto power = [&](Index i, Index j) {
    const long double node = (2 * i + 1 + random.view()(i, 0).real() / 2) / s.n - 1;
    return Exact(std::pow(node, j));
  };
  return {random, shuffled(with_zeros(s, random), engine), shuffled(make(triangle), engine),
          make(growing), make(power)};
}

std::vector<int> exponents(const Setting& s, int spread, std::mt19937_64& engine) {
  std::vector<int> drawn(s.n);
  for (int& exponent : drawn) exponent = static_cast<int>(engine() % (2 * spread + 1)) - spread;
  return drawn;
}

// Those of the families that are well enough conditioned, under scales of up to 2^±spread.
std::vector<Rescaled> rescaled_families(Setting& s, int row_spread, int column_spread) {
  std::mt19937_64 engine(s.n + row_spread);
  std::vector<Rescaled> problems;
  while (problems.size() < (s.n < 16 ? 30U : 10U)) {
    for (const ExactMatrix& b : of_each_family(s, engine)) {
      if (truth_of(b).condition > (s.type.is_single ? 3e3 : 1e8)) continue;
      problems.push_back({b, s.families.random(s.n, kTinySides), exponents(s, row_spread, engine),
                          exponents(s, column_spread, engine)});
    }
  }
  return problems;
}

TEST_P(TinyScales, OfRowsOrColumnsOrBoth) {
  for_each_setting([](Setting& s) {
    const int wide = s.type.is_single ? 40 : 450;
    for (const auto& [rows, columns] : {std::pair(4, 4), std::pair(12, 0), std::pair(wide, 0),
                                        std::pair(0, wide), std::pair(wide, wide)}) {
      const std::vector<Rescaled> problems = rescaled_families(s, rows, columns);
      expect_determinants_and_solutions(s, problems);
      expect_inverses(s, problems);
      expect_factors(s, problems);
    }
  });
}

TEST_P(TinyScales, RowsSoFarApartThatMultipliersLeaveTheRange) {
  for_each_setting([](Setting& s) {
    const std::vector<Rescaled> problems = rescaled_families(s, s.type.is_single ? 90 : 980, 0);
    expect_determinants_and_solutions(s, problems);
    expect_inverses(s, problems);
  });
}

// The exponent of the least subnormal number.
int least_exponent(const Setting& s) {
  return std::ilogb(s.type.least_normal) + std::ilogb(s.type.roundoff) + 1;
}

ExactMatrix dominant_integers(Setting& s) {
  ExactMatrix b = s.families.small_integers(s.n, s.n, 2);
  for (Index i = 0; i < s.n; ++i) {
    b.view()(i, i) = 3 * s.n;
    for (Index j = 0; j < i; ++j) b.view()(j, i) = std::conj(b.view()(i, j));
  }
  return b;
}

TEST_P(TinyScales, TheSmallestSubnormals) {
  for_each_setting([](Setting& s) {
    std::mt19937_64 engine(s.n);
    const std::vector<int> none(s.n);
    const std::vector<int> least(s.n, least_exponent(s));
    const std::vector<int> half(s.n, least_exponent(s) / 2);
    std::vector<Rescaled> general;
    std::vector<Rescaled> definite;
    for (int draw = 0; draw < 10; ++draw) {
      const ExactMatrix b = dominant_integers(s);
      const ExactMatrix c = s.families.small_integers(s.n, kTinySides, 100);
      general.push_back({shuffled(b, engine), c, least, none});
      definite.push_back({b, c, half, half});
    }
    expect_determinants_and_solutions(s, general);
    expect_determinants(s, Routine::cholesky, definite);
    expect_solutions(s, Routine::cholesky, definite);
  });
}

// A is ordinary, but substitution in plain arithmetic would lose the digits of a subnormal b.
TEST_P(TinyScales, OfTheRightHandSide) {
  for_each_setting([](Setting& s) {
    const int shrink = s.type.is_single ? -40 : -100;
    const Rescaled problem{dominant_integers(s), s.families.small_integers(s.n, kTinySides, 100),
                           std::vector(s.n, least_exponent(s)),
                           std::vector(s.n, shrink - least_exponent(s))};
    for (const Routine routine :
         {Routine::solve, Routine::lu, Routine::unpivoted_lu, Routine::cholesky}) {
      expect_solutions(s, routine, {problem});
    }
  });
}

TEST_P(TinyScales, CholeskySolutions) {
  for_each_setting([](Setting& s) {
    std::mt19937_64 engine(s.n);
    std::vector<Rescaled> problems;
    for (const ExactMatrix& b : draws([&] { return s.families.positive_definite(s.n, 100); })) {
      const std::vector<int> both = exponents(s, s.type.is_single ? 50 : 490, engine);
      problems.push_back({b, s.families.random(s.n, kTinySides), both, both});
    }
    expect_solutions(s, Routine::cholesky, problems);
  });
}

using Rows = std::vector<std::vector<long double>>;

// Each entry of the solution must be right, and a zero exact.
void expect_solution(Setting& s, const Rows& corner, const std::vector<long double>& side,
                     const std::vector<long double>& solution) {
  const ExactMatrix b = generate<Exact>(s.n, kTinySides, Layout::row_major, [&](Index i, Index) {
    return s.type.round(i < std::ssize(side) ? side[i] : 0);
  });
  for (const Routine routine : {Routine::solve, Routine::lu}) {
    const Solved solved = s.run(routine, {bordered(s, corner)}, {b})[0];
    EXPECT_EQ(solved.solve_status, Status::ok);
    for (Index i = 0; i < std::ssize(solution); ++i) {
      EXPECT_LE(std::abs(solved.x.view()(i, 0) - solution[i]), s.bound() * std::abs(solution[i]));
    }
  }
}

TEST_P(TinyScales, SolutionsThatPartialPivotingLoses) {
  const auto body = [](Setting& s) {
    expect_solution(s, {{1, 1e17}, {1, 1}}, {1e17, 2}, {1, 1});
    if (s.n < 3) return;
    expect_solution(s, {{0, 1e-9, 0}, {1e-18, 3, 0}, {0, 1e-18, 1e-18}}, {1, 1, 1e9},
                    {-2.999999999e27L, 1e9, 1e27L});
    expect_solution(s, {{1, 1, 0}, {0, 1, 1e17}, {0, 1, 2e17}}, {1, 1, 1}, {0, 1, 0});
  };
  for_each_setting(body, 2);
}

void expect_determinant(Setting& s, const Rows& corner, long double determinant) {
  for (const Routine routine : {Routine::pivoted, Routine::lu}) {
    const Solved solved = s.run(routine, {bordered(s, corner)})[0];
    EXPECT_EQ(solved.status, Status::ok);
    EXPECT_LE(std::abs(solved.determinant / determinant - 1.0L), s.bound());
    EXPECT_LE(std::abs(solved.phase - std::copysign(1.0L, determinant)), s.bound());
  }
}

TEST_P(TinyScales, DeterminantsThatPartialPivotingLoses) {
  const auto body = [](Setting& s) {
    expect_determinant(s, {{3, 1e7, -3e7}, {3, 0, -1}, {-1, 0, 0}}, 1e7);
    expect_determinant(s, {{1, 1e6, -1e6}, {1, 0, 0}, {1, 0, 1}}, -1e6);
    // Every row and column has an entry near 1.
    const long double small = 0x1p-60;
    expect_determinant(s, {{2, 1, 1}, {1, small, small}, {1, small, -small}}, 2 * small);
  };
  for_each_setting(body, 3);
}

// The fill-in is far larger than any entry of A, so the factors alone leave a large residual.
TEST_P(TinyScales, SolveIsRefinedWhereFillInSwampsAnEntry) {
  const auto body = [](Setting& s) {
    const ExactMatrix a =
        bordered(s, {{s.type.is_single ? 3e-5 : 3e-12, 1, 0}, {0, 1, 0}, {1, 1, 1}});
    Matrices sides = draws([&] { return product(a, s.families.random(s.n, kTinySides)); });
    for (ExactMatrix& b : sides) {
      for (Exact& entry : b.entries) entry = s.type.round(entry);
    }
    for (const Routine routine : {Routine::solve, Routine::lu}) {
      for (const Solved& solved : s.run(routine, Matrices(sides.size(), a), sides)) {
        EXPECT_LE(backward_error(a, solved.x, solved.b), s.bound());
      }
    }
  };
  for_each_setting(body, 3);
}

// Partial pivoting adds the large row to the one that alone decides the small entry.
TEST_P(TinyScales, ASmallEntryOfTheSolutionBesideALargeOne) {
  const auto body = [](Setting& s) {
    const long double small = s.type.round(0.3L * 0x1p-40L).real();
    expect_solution(s, {{0.375, 0}, {0.875, 0.75}}, {small, 0x3p40}, {small / 0.375L, 0x1p42});
  };
  for_each_setting(body, 2);
}

// The largest |b − A·x| / (|A|·|x| + |b|) of any row and column.
long double componentwise_error(const Solved& solved) {
  long double largest = 0;
  for (Index e = 0; e < solved.a.rows * kTinySides; ++e) {
    Exact residual = solved.b.view()(e / kTinySides, e % kTinySides);
    long double terms = std::abs(residual);
    for (Index k = 0; k < solved.a.rows; ++k) {
      const Exact term = solved.a.view()(e / kTinySides, k) * solved.x.view()(k, e % kTinySides);
      residual -= term;
      terms += std::abs(term);
    }
    if (terms != 0) largest = std::max(largest, std::abs(residual) / terms);
  }
  return largest;
}

// The entries of x, or those of b, have wild sizes, and A is permuted from a triangle or sparse.
TEST_P(TinyScales, EveryRowOfASolutionHasASmallResidual) {
  for_each_setting([](Setting& s) {
    std::mt19937_64 engine(s.n);
    Matrices matrices;
    Matrices sides;
    for (const int spread : {0, 2, 20}) {
      for (const Rescaled& problem : rescaled_families(s, spread, spread)) {
        const std::vector<int> wild = exponents(s, 30, engine);
        matrices.push_back(problem.matrix());
        ExactMatrix b = scaled(problem.c, [&](Index i, Index) { return wild[i]; });
        if (engine() % 2 == 0) b = product(matrices.back(), b);
        for (Exact& entry : b.entries) entry = s.type.round(entry);
        sides.push_back(b);
      }
    }
    for (const Routine routine : {Routine::solve, Routine::lu}) {
      for (const Solved& solved : s.run(routine, matrices, sides)) {
        EXPECT_EQ(solved.solve_status, Status::ok);
        EXPECT_LE(componentwise_error(solved),
                  (s.type.is_single ? 0x1p8 : 0x1p11) * s.type.roundoff);
      }
    }
  });
}

}  // namespace
}  // namespace pivotry::test
