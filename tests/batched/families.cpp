#include "batched/families.hpp"

#include <cmath>

namespace pivotry::test {
namespace {

ExactMatrix falling_diagonal(Index n, double condition) {
  ExactMatrix a = identity(n);
  for (Index i = 1; i < n; ++i) {
    a.view()(i, i) = std::pow(condition, -static_cast<double>(i) / static_cast<double>(n - 1));
  }
  return a;
}

}  // namespace

ExactMatrix Families::random(Index rows, Index columns) {
  return rounded(random_matrix<Exact>(rows, columns, Layout::row_major, seed_++));
}

ExactMatrix Families::ill_conditioned(Index n, double condition) {
  const ExactMatrix half = adjoint(rotated(falling_diagonal(n, condition), seed_++));
  return rounded(rotated(half, seed_++));
}

ExactMatrix Families::badly_scaled(const ExactMatrix& a, int row_spread, int column_spread) {
  return scaled(a, [=, seed = seed_++](Index i, Index j) {
    return static_cast<int>(row_spread * noise(seed, i, 0)) +
           static_cast<int>(column_spread * noise(seed, j, 1));
  });
}

ExactMatrix Families::singular(Index n, Index rank) {
  const ExactMatrix left = small_integers(n, rank);
  return product(left, small_integers(rank, n));
}

ExactMatrix Families::positive_definite(Index n, double condition) {
  const std::uint64_t seed = seed_++;
  ExactMatrix a = rounded(rotated(adjoint(rotated(falling_diagonal(n, condition), seed)), seed));
  for (Index i = 0; i < n; ++i) {
    a.view()(i, i).imag(0);
    for (Index j = 0; j < i; ++j) a.view()(j, i) = std::conj(a.view()(i, j));
  }
  return a;
}

ExactMatrix Families::diagonally_dominant(Index n) {
  ExactMatrix a = random(n);
  for (Index i = 0; i < n; ++i) a.view()(i, i) += static_cast<long double>(2 * n);
  return rounded(a);
}

ExactMatrix Families::shuffled_dominant(Index n) {
  std::vector<Index> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::shuffle(rows, std::mt19937_64(seed_));
  const ExactMatrix a = diagonally_dominant(n);
  return generate<Exact>(n, n, a.layout, [&](Index i, Index j) { return a.view()(rows[i], j); });
}

ExactMatrix Families::small_integers(Index rows, Index columns, int largest) {
  ExactMatrix a = random(rows, columns);
  for (Exact& x : a.entries) x = {std::round(x.real() * largest), std::round(x.imag() * largest)};
  return a;
}

ExactMatrix Families::rounded(ExactMatrix a) const {
  for (Exact& entry : a.entries) entry = type_.round(entry);
  return a;
}

// Q is a product of reflections I − 2·v·vᴴ / (vᴴ·v).
ExactMatrix Families::rotated(ExactMatrix a, std::uint64_t seed) const {
  Families directions(type_, seed);
  for (int reflection = 0; reflection < 3; ++reflection) {
    const ExactMatrix v = directions.random(a.rows, 1);
    const long double squared_length = product(adjoint(v), v).entries[0].real();
    const ExactMatrix shadow = product(v, product(adjoint(v), a));
    for (Index at = 0; at < std::ssize(a.entries); ++at) {
      a.entries[at] -= 2 / squared_length * shadow.entries[at];
    }
  }
  return a;
}

ExactMatrix scaled(const ExactMatrix& a, const std::function<int(Index, Index)>& exponent) {
  return generate<Exact>(a.rows, a.columns, a.layout, [&](Index i, Index j) {
    return a.view()(i, j) * std::ldexp(1.0L, exponent(i, j));
  });
}

}  // namespace pivotry::test
