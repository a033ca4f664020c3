// Singular, infinite and extreme input gets the right answer or a flag.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "tiny/fixture.hpp"

namespace pivotry::test {
namespace {

class TinyStatuses : public InThread {};
PIVOTRY_TEST_ON(TinyStatuses, Target::cpu, Target::cuda);

using Matrices = std::vector<ExactMatrix>;

constexpr long double kNan = std::numeric_limits<long double>::quiet_NaN();
constexpr long double kInfinity = std::numeric_limits<long double>::infinity();

bool is_nan(Exact x) {
  return std::isnan(x.real());
}

bool all_nan(const ExactMatrix& m) {
  return std::ranges::all_of(m.entries, is_nan);
}

void expect_flagged(Setting& s, Routine routine, const Matrices& matrices, Status status) {
  for (const Solved& solved : s.run(routine, matrices)) {
    EXPECT_EQ(solved.status, status);
    if (routine == Routine::inverse || routine == Routine::cholesky) {
      EXPECT_TRUE(all_nan(solved.lower));
    }
    if (routine == Routine::inverse) continue;
    EXPECT_EQ(solved.solve_status, status);
    EXPECT_TRUE(all_nan(solved.x));
    if (routine == Routine::solve) continue;
    EXPECT_EQ(is_nan(solved.determinant), status != Status::singular);
  }
}

TEST_P(TinyStatuses, AZeroRowOrColumnGivesZeroOrAFlag) {
  for_each_setting([](Setting& s) {
    Matrices matrices;
    for (int k = 0; k < 2 * s.n; ++k) {
      ExactMatrix& a = matrices.emplace_back(s.families.random(s.n));
      for (int i = 0; i < s.n; ++i) (k < s.n ? a.view()(i, k) : a.view()(k - s.n, i)) = 0;
    }
    for (const Routine routine : {Routine::pivoted, Routine::lu, Routine::expansion}) {
      if (routine == Routine::expansion && s.n > kLargestExpansion) continue;
      for (const Solved& solved : s.run(routine, matrices)) {
        EXPECT_EQ(solved.determinant, Exact(0));
        if (routine == Routine::expansion) continue;
        EXPECT_EQ(solved.phase, Exact(0));
        EXPECT_EQ(solved.log_abs, -kInfinity);
      }
    }
    expect_flagged(s, Routine::lu, matrices, Status::singular);
    expect_flagged(s, Routine::inverse, matrices, Status::singular);
  });
}

// Products of integer matrices with one column and one row too few, some with many zeros.
ExactMatrix singular_integers(Setting& s, bool sparse) {
  const auto factor = [&](Index rows, Index columns) {
    const ExactMatrix a = s.families.small_integers(rows, columns);
    return sparse ? with_zeros(s, a) : a;
  };
  const ExactMatrix left = factor(s.n, s.n - 1);
  return product(left, factor(s.n - 1, s.n));
}

TEST_P(TinyStatuses, ASingularMatrixIsNeverOk) {
  const auto body = [](Setting& s) {
    Matrices singular;
    Matrices semidefinite;
    for (int draw = 0; draw < (s.n < 16 ? 300 : 60); ++draw) {
      const ExactMatrix a = singular_integers(s, draw % 2 == 0);
      const int spread = std::array{0, 3, s.type.is_single ? 45 : 450}[draw % 3];
      singular.push_back(s.families.badly_scaled(a, spread, spread));
      semidefinite.push_back(scaled(product(a, adjoint(a)), [&](Index i, Index j) {
        return static_cast<int>(i % 3 + j % 3 - 2) * spread;
      }));
    }
    for (const Routine routine : {Routine::lu, Routine::solve, Routine::inverse}) {
      expect_flagged(s, routine, singular, Status::singular);
    }
    for (const auto& [routine, matrices] : {std::pair(Routine::unpivoted_lu, &singular),
                                            std::pair(Routine::cholesky, &semidefinite)}) {
      for (const Solved& solved : s.run(routine, *matrices)) {
        EXPECT_NE(solved.status, Status::ok);
        EXPECT_TRUE(all_nan(solved.x));
      }
    }
  };
  for_each_setting(body, 2);
}

// Rounding leaves these two last pivots that are not small beside the terms that made them.
TEST_P(TinyStatuses, NoiseThatAnEarlierStepMade) {
  const auto body = [](Setting& s) {
    const ExactMatrix general = bordered(s, {{-3, 2, 3}, {0, 1, 0}, {-5, 1, 5}});
    for (const Routine routine : {Routine::lu, Routine::solve, Routine::inverse}) {
      expect_flagged(s, routine, {general}, Status::singular);
    }
    const ExactMatrix semidefinite = bordered(s, {{2, 5, 0}, {5, 13, -1}, {0, -1, 2}});
    const Solved solved = s.run(Routine::cholesky, {semidefinite})[0];
    EXPECT_NE(solved.status, Status::ok);
    EXPECT_TRUE(all_nan(solved.x));
  };
  for_each_setting(body, 3);
}

// A triangle's spectral radius is 1, however large its inverse.
TEST_P(TinyStatuses, ATriangleWithAHugeInverseIsOk) {
  const auto body = [](Setting& s) {
    const ExactMatrix a = generate<Exact>(s.n, s.n, Layout::row_major, [&](Index i, Index j) {
      return Exact(j < i ? 0 : j == i ? 1 : s.type.is_single ? 0x1p6 : 0x1p20);
    });
    for (const Routine routine : {Routine::lu, Routine::unpivoted_lu, Routine::solve}) {
      const Solved solved = s.run(routine, {a})[0];
      EXPECT_EQ(solved.solve_status, Status::ok);
      EXPECT_LE(backward_error(a, solved.x, solved.b), s.bound());
    }
  };
  for_each_setting(body, 4);
}

// The huge entries of this one's computed inverse all meet zeros of A.
TEST_P(TinyStatuses, ASparseSingularMatrixHasNoInverse) {
  const auto body = [](Setting& s) {
    const ExactMatrix a = bordered(s, {{3, 0, 0}, {15, -18, 12}, {15, 0, 0}});
    expect_flagged(s, Routine::inverse, {a}, Status::singular);
  };
  for_each_setting(body, 3);
}

TEST_P(TinyStatuses, ATriangleWhoseColumnSpansMoreThanTheRange) {
  const auto body = [](Setting& s) {
    ExactMatrix a = identity(s.n);
    a.view()(s.n - 2, s.n - 2) = a.view()(s.n - 2, s.n - 1) = s.type.greatest / 1024;
    a.view()(s.n - 1, s.n - 1) = s.type.least_normal;
    for (const Routine routine : {Routine::pivoted, Routine::unpivoted, Routine::lu}) {
      EXPECT_EQ(s.run(routine, {a})[0].determinant,
                Exact(s.type.greatest / 1024 * s.type.least_normal));
    }
  };
  for_each_setting(body, 2);
}

TEST_P(TinyStatuses, ASolutionMayBeTheLargestNumber) {
  for_each_setting([](Setting& s) {
    ExactMatrix b = s.families.random(s.n, kTinySides);
    b.view()(0, 0) = s.type.greatest;
    EXPECT_EQ(s.run(Routine::lu, {identity(s.n)}, {b})[0].x.entries, b.entries);
  });
}

TEST_P(TinyStatuses, WithoutPivotingAZeroPivotIsNotTakenForSingularity) {
  const auto body = [](Setting& s) {
    const ExactMatrix reversal = generate<Exact>(
        s.n, s.n, Layout::row_major, [&](Index i, Index j) { return Exact(i + j == s.n - 1); });
    EXPECT_TRUE(is_nan(s.run(Routine::unpivoted, {reversal})[0].determinant));
    expect_flagged(s, Routine::unpivoted_lu, {reversal}, Status::not_finite);
    EXPECT_EQ(s.run(Routine::pivoted, {reversal})[0].determinant, Exact(s.n % 4 < 2 ? 1 : -1));
  };
  for_each_setting(body, 3);
}

// The identity's zeros would hide the bad entry from any code that skipped work for them.
Matrices with_bad_entries(const Setting& s, bool lower_triangle) {
  Matrices matrices;
  for (Index e = 0; e < s.n * s.n; ++e) {
    const Index i = e / s.n;
    const Index j = e % s.n;
    for (const Exact bad : {Exact(kNan), Exact(-kInfinity), Exact(0, kNan), Exact(1, kInfinity)}) {
      const bool in_real_part = bad.imag() == 0;
      if (!in_real_part && !s.type.is_complex) continue;
      if (lower_triangle && (j > i || (j == i && !in_real_part))) continue;
      matrices.emplace_back(identity(s.n)).view()(i, j) = bad;
    }
  }
  return matrices;
}

TEST_P(TinyStatuses, ANanOrAnInfinityComesOutFromAnyPosition) {
  for_each_setting([](Setting& s) {
    const Matrices matrices = with_bad_entries(s, false);
    for (const Routine routine : {Routine::pivoted, Routine::unpivoted}) {
      for (const Solved& solved : s.run(routine, matrices)) {
        EXPECT_TRUE(is_nan(solved.determinant) && is_nan(solved.phase) &&
                    std::isnan(solved.log_abs));
      }
    }
    for (const Solved& solved : s.run(Routine::expansion, matrices)) {
      EXPECT_TRUE(s.n > kLargestExpansion || !std::isfinite(std::abs(solved.determinant)));
    }
    for (const Routine routine :
         {Routine::lu, Routine::unpivoted_lu, Routine::solve, Routine::inverse}) {
      expect_flagged(s, routine, matrices, Status::not_finite);
    }
    expect_flagged(s, Routine::cholesky, with_bad_entries(s, true), Status::not_finite);

    ExactMatrix b = s.families.random(s.n, kTinySides);
    b.view()(s.n - 1, 1) = kNan;
    for (const Routine routine : {Routine::lu, Routine::solve, Routine::cholesky}) {
      const Solved solved = s.run(routine, {identity(s.n)}, {b})[0];
      EXPECT_EQ(solved.solve_status, Status::not_finite);
      EXPECT_TRUE(all_nan(solved.x));
    }
  });
}

TEST_P(TinyStatuses, CholeskyRefusesWhatIsNotPositiveDefinite) {
  for_each_setting([](Setting& s) {
    Matrices matrices;
    for (int k = 0; k < s.n; ++k) {
      matrices.emplace_back(identity(s.n)).view()(k, k) = 0;
      matrices.emplace_back(s.families.positive_definite(s.n)).view()(k, k) = -1;
      if (k == 0) continue;
      matrices.emplace_back(identity(s.n)).view()(k, 0) = 2;
      matrices.push_back(scaled(identity(s.n), [](Index, Index) { return -100; }));
      matrices.back().view()(k, 0) = s.type.greatest;
    }
    expect_flagged(s, Routine::cholesky, matrices, Status::not_positive_definite);
  });
}

TEST_P(TinyStatuses, CholeskyIgnoresTheUpperTriangle) {
  for_each_setting([](Setting& s) {
    const ExactMatrix a = s.families.positive_definite(s.n);
    const ExactMatrix spoiled = generate<Exact>(s.n, s.n, Layout::row_major, [&](Index i, Index j) {
      return j < i ? a.view()(i, j) : Exact(j == i ? a.view()(i, i).real() : kNan, kNan);
    });
    const std::vector<Solved> solved = s.run(Routine::cholesky, {a, spoiled});
    EXPECT_EQ(solved[1].status, Status::ok);
    EXPECT_EQ(solved[1].lower.entries, solved[0].lower.entries);
  });
}

// A diagonal that alternates between the two ends of the range, which the determinant is far from.
TEST_P(TinyStatuses, PivotsAtTheEndsOfTheRange) {
  const auto body = [](Setting& s) {
    for (const bool largest_first : {false, true}) {
      ExactMatrix a = identity(s.n);
      for (int k = 0; k < s.n / 2 * 2; ++k) {
        const long double size =
            (k < s.n / 2) == largest_first ? s.type.greatest : s.type.least_normal;
        a.view()(k, k) = s.type.round(Exact(size, -size));
      }
      const Truth truth = truth_of(a);
      for (const Routine routine : {Routine::pivoted, Routine::unpivoted, Routine::lu}) {
        const Exact determinant = s.run(routine, {a})[0].determinant;
        EXPECT_LE(std::abs(determinant / truth.determinant() - 1.0L), s.bound());
      }
      const Solved solved = s.run(Routine::inverse, {a})[0];
      for (int k = 0; k < s.n; ++k) {
        EXPECT_LE(std::abs(solved.inverse().view()(k, k) * a.view()(k, k) - 1.0L), s.bound());
      }
    }
  };
  for_each_setting(body, 2);
}

TEST_P(TinyStatuses, ASubnormalColumnHasADeterminantButNoInverse) {
  for_each_setting([](Setting& s) {
    const ExactMatrix integers =
        generate<Exact>(s.n, s.n, Layout::row_major,
                        [&](Index i, Index j) { return Exact((i + 1) % s.n == j ? 16 : 1); });
    const int exponent = std::ilogb(s.type.least_normal) - 10;
    const ExactMatrix a = scaled(integers, [&](Index, Index j) { return j == 0 ? exponent : 0; });
    const Truth truth = truth_of(a);
    for (const Routine routine : {Routine::pivoted, Routine::lu}) {
      const Solved solved = s.run(routine, {a})[0];
      EXPECT_EQ(solved.phase, truth.phase);
      EXPECT_LE(std::abs(solved.log_abs / truth.log_abs - 1), s.bound());
    }
    expect_flagged(s, Routine::inverse, {a}, Status::out_of_range);
    const ExactMatrix b =
        generate<Exact>(s.n, kTinySides, Layout::row_major, [](Index, Index) { return Exact(1); });
    EXPECT_EQ(s.run(Routine::lu, {a}, {b})[0].solve_status, Status::out_of_range);
  });
}

}  // namespace
}  // namespace pivotry::test
