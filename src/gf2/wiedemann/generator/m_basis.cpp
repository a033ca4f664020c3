// The M-basis algorithm. For each term, the rows of the residual P·E whose lowest term depends on
// rows of no greater degree are cleared with those, and the other rows are multiplied by X.
//
// One thread plans a batch of such steps from the residual's lowest terms alone. The threads then
// replay it on P and on the whole residual, each on its own words of columns.
//
// Giorgi, Jeannerod and Villard, "On the complexity of polynomial matrix computations", 2003.
#include "gf2/wiedemann/generator/m_basis.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "gf2/wiedemann/generator/kernels.hpp"

namespace pivotry::gf2::generator {
namespace {

// A longer batch has more serial work for each term, and a shorter one more barriers.
constexpr Index kBatchTerms = 10;

// Each row in `cleared` gains the rows pivots[c] for the bits c of its row of `choices`. A column
// without a pivot has −1.
struct Step {
  std::vector<Index> pivots;
  std::vector<Index> cleared;
  std::vector<Word> choices;
};

// Rows of polynomials, each with its terms one after another, so that a pointer's step multiplies
// or divides a row by X. A last row stays zero, and stands in for missing pivots.
class SlidingRows {
 public:
  SlidingRows(Index rows, Index words, Index terms, Index first_term)
      : words_(words), starts_(rows + 1) {
    // A strip may overhang the terms. An odd number of cache lines spreads the rows over the sets.
    const Index stride = (strips_in(terms) + 1) * kStripWords + kStripWords / 2;
    storage_ = std::make_unique<Word[]>((rows + 1) * stride);
    for (Index row = 0; row <= rows; ++row)
      starts_[row] = &storage_[row * stride + first_term * words];
    targets_.reserve(rows);
    sources_.reserve(rows);
  }

  [[nodiscard]] Word* term(Index row, Index at) const { return starts_[row] + at * words_; }
  void multiply_by_x(Index row) { starts_[row] -= words_; }
  void divide_by_x(Index row) { starts_[row] += words_; }

  /// The step's additions, on at least the lowest `terms`.
  void add_pivots(const Step& step, Index terms) {
    if (std::ranges::all_of(step.choices, [](Word bits) { return bits == 0; })) return;
    targets_.clear();
    sources_.clear();
    for (const Index row : step.cleared) targets_.push_back(starts_[row]);
    for (const Index row : step.pivots) sources_.push_back(row < 0 ? starts_.back() : starts_[row]);
    for (Index strip = 0; strip < strips_in(terms); ++strip)
      best_kernels().add_combinations({targets_, sources_, step.choices.data()},
                                      strip * kStripWords);
  }

 private:
  [[nodiscard]] Index strips_in(Index terms) const {
    return core::divide_up(terms * words_, kStripWords);
  }

  Index words_;
  std::unique_ptr<Word[]> storage_;
  std::vector<Word*> starts_;
  std::vector<Word*> targets_;
  std::vector<Word*> sources_;
};

// Columns of P·E/Xᵗ, after t steps. Its terms from `length` on mean nothing.
struct Residual {
  SlidingRows rows;
  Index length;

  void apply(const Step& step) {
    rows.add_pivots(step, length--);
    for (const Index row : step.cleared) rows.divide_by_x(row);
  }
};

// A word of columns of P.
struct BasisColumns {
  // A row may slide down at every step, or stay and gain rows that have.
  BasisColumns(Index size, Index word, Index steps)
      : rows(size, 1, 2 * steps + 1, steps), lengths(size) {
    for (int bit = 0; bit < kWordBits; ++bit) {
      *rows.term(word * kWordBits + bit, 0) = Word{1} << bit;
      lengths[word * kWordBits + bit] = 1;
    }
  }

  void apply(const Step& step) {
    Index longest = 0;
    for (const Index row : step.pivots) longest = std::max(longest, row < 0 ? 0 : lengths[row]);
    rows.add_pivots(step, longest);
    for (const Index row : step.cleared) {
      Index& length = lengths[row];
      length = std::max(length, longest);
      while (length > 0 && *rows.term(row, length - 1) == 0) --length;
    }
    for (const Index row : step.pivots) {
      if (row < 0 || lengths[row] == 0) continue;
      rows.multiply_by_x(row);
      ++lengths[row];
    }
  }

  SlidingRows rows;
  std::vector<Index> lengths;
};

// A word of columns of E.
Residual first_residual(PolynomialView series, Index size, Index word) {
  SlidingRows rows(size, 1, series.length, 0);
  for (Index row = 0; row < series.rows; ++row) {
    for (Index term = 0; term < series.length; ++term)
      *rows.term(row, term) = series(term, row, word);
  }
  if (series.rows < size) {
    for (int bit = 0; bit < kWordBits; ++bit)
      *rows.term(series.rows + word * kWordBits + bit, 0) = Word{1} << bit;
  }
  return {std::move(rows), series.length};
}

// The step that clears the lowest term of a residual of `words`, and its effect on the degrees.
Step next_step(const SlidingRows& residual, Index words, std::span<Index> degrees) {
  const Index size = std::ssize(degrees);
  std::vector<Index> order = by_degree(degrees);
  std::vector<Word> lowest(words * size);
  for (Index place = 0; place < size; ++place) {
    for (Index word = 0; word < words; ++word)
      lowest[word * size + place] = residual.term(order[place], 0)[word];
  }
  Step step;
  step.pivots.resize(words * kWordBits);
  best_kernels().eliminate(lowest.data(), size, step.pivots);
  for (Index& pivot : step.pivots) {
    if (pivot < 0) continue;
    pivot = std::exchange(order[pivot], -1);
    ++degrees[pivot];
  }
  for (Index place = 0; place < size; ++place) {
    if (order[place] < 0) continue;
    step.cleared.push_back(order[place]);
    for (Index word = 0; word < words; ++word) step.choices.push_back(lowest[word * size + place]);
  }
  return step;
}

std::vector<Step> plan(std::span<const Residual> columns, Index terms, std::span<Index> degrees) {
  const Index words = std::ssize(columns);
  Residual window{SlidingRows(std::ssize(degrees), words, terms, 0), terms};
  for (Index row = 0; row < std::ssize(degrees); ++row) {
    for (Index word = 0; word < words; ++word) {
      for (Index term = 0; term < terms; ++term)
        window.rows.term(row, term)[word] = *columns[word].rows.term(row, term);
    }
  }
  std::vector<Step> steps;
  while (std::ssize(steps) < terms) {
    if (!steps.empty()) window.apply(steps.back());
    steps.push_back(next_step(window.rows, words, degrees));
  }
  return steps;
}

PolynomialMatrix joined(std::span<const BasisColumns> columns) {
  const Index words = std::ssize(columns);
  Index length = 0;
  for (const BasisColumns& part : columns)
    length = std::max(length, std::ranges::max(part.lengths));
  PolynomialMatrix basis(words * kWordBits, words, length);
  for (Index word = 0; word < words; ++word) {
    for (Index row = 0; row < words * kWordBits; ++row) {
      for (Index term = 0; term < columns[word].lengths[row]; ++term)
        basis(term, row, word) = *columns[word].rows.term(row, term);
    }
  }
  return basis;
}

}  // namespace

std::vector<Index> by_degree(std::span<const Index> degrees) {
  std::vector<Index> order(degrees.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index row) { return degrees[row]; });
  return order;
}

PolynomialMatrix m_basis(PolynomialView series, std::span<Index> degrees) {
  const Index size = std::ssize(degrees);
  const Index words = size / kWordBits;
  std::vector<BasisColumns> basis;
  basis.reserve(words);
  for (Index word = 0; word < words; ++word) basis.emplace_back(size, word, series.length);
  std::vector<Residual> residual;
  residual.reserve(series.words);
  for (Index word = 0; word < series.words; ++word)
    residual.push_back(first_residual(series, size, word));

  for (Index left = series.length; left > 0; left -= kBatchTerms) {
    const std::vector<Step> steps = plan(residual, std::min(left, kBatchTerms), degrees);
    const Index parts = left > kBatchTerms ? words + series.words : words;
    // A fixed schedule keeps each part in one thread's cache.
#pragma omp parallel for schedule(static, 1)
    for (Index part = 0; part < parts; ++part) {
      for (const Step& step : steps) {
        if (part < words) {
          basis[part].apply(step);
        } else {
          residual[part - words].apply(step);
        }
      }
    }
  }
  return joined(basis);
}

}  // namespace pivotry::gf2::generator
