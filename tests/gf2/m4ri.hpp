// M4RI's matrices, as the oracle and the peer of elimination, and seeded matrices to give both.
#pragma once

#include <m4ri/m4ri.h>

#include <algorithm>
#include <memory>
#include <random>

#include "pivotry/gf2/dense.hpp"

namespace pivotry::test {

using M4riMatrix = std::unique_ptr<mzd_t, decltype(&mzd_free)>;

/// M4RI packs its rows as we do.
inline M4riMatrix to_m4ri(const gf2::BitMatrix& a) {
  M4riMatrix copy(mzd_init(static_cast<rci_t>(a.rows()), static_cast<rci_t>(a.columns())),
                  mzd_free);
  for (rci_t row = 0; row < copy->nrows && a.columns() > 0; ++row) {
    std::copy_n(a.row(row), a.width(), mzd_row(copy.get(), row));
  }
  return copy;
}

inline gf2::BitMatrix from_m4ri(const M4riMatrix& a) {
  gf2::BitMatrix copy(a->nrows, a->ncols);
  for (rci_t row = 0; row < a->nrows && a->ncols > 0; ++row) {
    std::copy_n(mzd_row(a.get(), row), copy.width(), copy.row(row));
  }
  return copy;
}

inline gf2::BitMatrix random_bits(Index rows, Index columns, std::uint64_t seed) {
  // A generator that is linear over GF(2), as Mersenne's twister is, would bound the rank.
  std::mt19937_64 random(seed);
  const auto word = [&] { return random() * 0x9e3779b97f4a7c15 + (random() >> 7); };
  gf2::BitMatrix a(rows, columns);
  for (Index row = 0; row < rows; ++row) {
    std::generate_n(a.row(row), a.width(), word);
    if (columns % 64 > 0) a.row(row)[a.width() - 1] >>= 64 - columns % 64;
  }
  return a;
}

/// Like a low-density parity-check matrix: each column has `weight` ones, dealt evenly to the rows,
/// less those that meet and cancel.
inline gf2::BitMatrix parity_checks(Index rows, Index columns, Index weight, std::uint64_t seed) {
  std::vector<Index> sockets(columns * weight);
  for (Index at = 0; at < std::ssize(sockets); ++at) sockets[at] = at % rows;
  std::ranges::shuffle(sockets, std::mt19937_64(seed));
  gf2::BitMatrix a(rows, columns);
  for (Index at = 0; at < std::ssize(sockets); ++at) a.flip(sockets[at], at / weight);
  return a;
}

}  // namespace pivotry::test
