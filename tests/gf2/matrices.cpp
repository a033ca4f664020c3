#include "gf2/matrices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace pivotry::test {
namespace {

constexpr Index kSurplus = 200;
constexpr Index kCharacters = 21;  // Rows of density 1/2.
constexpr Index kForced = 3;       // Even draws of each set, which leave no ideal nearly empty.

// The a at which an ideal k, drawn at the rate a/k and kept if drawn an odd number of times, gives
// sets of this mean weight. Beyond the first ideals the sum is taken as an integral.
double draw_rate(Index ideals, double weight) {
  const Index summed = std::min<Index>(ideals, 4096);
  double rate = 1;
  for (int round = 0; round < 40; ++round) {
    double sum = rate * std::log(static_cast<double>(ideals) / static_cast<double>(summed));
    for (Index k = 1; k <= summed; ++k) sum -= std::expm1(-2 * rate / static_cast<double>(k)) / 2;
    rate *= weight / sum;
  }
  return rate;
}

void keep_odd(std::vector<std::uint32_t>& drawn) {
  std::ranges::sort(drawn);
  std::size_t kept = 0;
  for (const std::uint32_t ideal : drawn) {
    if (kept > 0 && drawn[kept - 1] == ideal) {
      --kept;
    } else {
      drawn[kept++] = ideal;
    }
  }
  drawn.resize(kept);
}

}  // namespace

BitMatrix from_rows(const Lists& rows, Index columns) {
  BitMatrix a{std::ssize(rows), columns};
  for (const std::vector<std::uint32_t>& row : rows) {
    a.indices.insert(a.indices.end(), row.begin(), row.end());
    a.offsets.push_back(std::ssize(a.indices));
  }
  return a;
}

Lists rows_of(const SparsePattern& a) {
  Lists rows(a.rows);
  for (std::uint32_t line = 0; line + 1 < a.offsets.size(); ++line) {
    for (Index at = a.offsets[line]; at < a.offsets[line + 1]; ++at) {
      if (a.layout == Layout::row_major) {
        rows[line].push_back(a.indices[at]);
      } else {
        rows[a.indices[at]].push_back(line);
      }
    }
  }
  return rows;
}

BitMatrix random_bit_matrix(Index rows, Index columns, Index weight, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Lists lists(rows);
  for (std::vector<std::uint32_t>& row : lists) {
    row.resize(columns == 0 ? 0 : random() % (2 * weight + 1));
    for (std::uint32_t& column : row) column = static_cast<std::uint32_t>(random() % columns);
  }
  return from_rows(lists, columns);
}

BitMatrix sieve_matrix(Index sets, double weight, std::uint64_t seed) {
  const Index ideals = sets - kSurplus;
  const double span = std::log(2 * static_cast<double>(ideals - kCharacters) + 1);
  const double draws = span * draw_rate(ideals - kCharacters, weight - kCharacters / 2.0 - kForced);
  std::vector<std::uint32_t> even(kForced * sets);
  std::iota(even.begin(), even.end(), 0);
  std::ranges::shuffle(even, std::mt19937_64(seed));

  constexpr Index kPart = 4096;
  std::vector<BitMatrix> parts((sets + kPart - 1) / kPart);
#pragma omp parallel for schedule(dynamic)
  for (Index part = 0; part < std::ssize(parts); ++part) {
    std::mt19937_64 random(seed + ((part + 1) << 32));
    std::gamma_distribution<double> skew(4, 0.25);
    std::uniform_real_distribution<double> position(0, span);
    Lists lists(std::min(kPart, sets - part * kPart));
    Index next_even = kForced * part * kPart;
    for (std::vector<std::uint32_t>& set : lists) {
      for (std::uint32_t row = 0; row < kCharacters; ++row) {
        if (random() % 2 == 1) set.push_back(row);
      }
      for (Index at = 0; at < kForced; ++at) {
        set.push_back(static_cast<std::uint32_t>(even[next_even++] % ideals));
      }
      for (auto left = std::lround(draws * std::min(skew(random), 4.0)); left > 0; --left) {
        const auto ideal = kCharacters + static_cast<Index>(std::expm1(position(random)) / 2);
        set.push_back(static_cast<std::uint32_t>(std::min(ideal, ideals - 1)));
      }
      keep_odd(set);
    }
    parts[part] = from_rows(lists, ideals);
  }

  BitMatrix a{.rows = ideals, .columns = sets, .layout = Layout::column_major};
  a.indices.reserve(static_cast<std::size_t>(1.05 * weight * static_cast<double>(sets)));
  for (const BitMatrix& part : parts) {
    for (Index set = 1; set <= part.rows; ++set) {
      a.offsets.push_back(std::ssize(a.indices) + part.offsets[set]);
    }
    a.indices.insert(a.indices.end(), part.indices.begin(), part.indices.end());
  }
  return a;
}

std::vector<gf2::Word> random_words(Index count, std::uint64_t seed) {
  std::vector<gf2::Word> words(count);
  std::ranges::generate(words, std::mt19937_64(seed));
  return words;
}

}  // namespace pivotry::test
