// The M-basis algorithm (Giorgi, Jeannerod and Villard). For each term, the rows of the residual
// P·E whose lowest term depends on rows of no greater degree are cleared with those, and the other
// rows are multiplied by X.
#include "gf2/generator/short_basis.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "gf2/generator/kernels.hpp"

namespace pivotry::gf2::generator {
namespace {

// Rows shift against each other, so the ends of a thread's share pass between caches at each term.
constexpr Index kLeastStripsPerThread = 2;

Index strips_in(Index words) {
  return (words + kStripWords - 1) / kStripWords;
}

// Rows of polynomials, each with its terms one after another, so that a pointer's step multiplies
// or divides a row by X. A last row stays zero, and stands in for missing pivots.
class SlidingRows {
 public:
  SlidingRows(Index rows, Index words, Index terms, Index first_term)
      : words_(words), starts_(rows + 1) {
    // An odd number of cache lines spreads the rows over the cache's sets.
    const Index stride = (strips_in(terms * words) + 1) * kStripWords + kStripWords / 2;
    storage_.resize((rows + 1) * stride);
    for (Index row = 0; row <= rows; ++row)
      starts_[row] = &storage_[row * stride + first_term * words];
    targets_.reserve(rows);
    sources_.reserve(rows);
  }

  [[nodiscard]] Index words() const { return words_; }
  [[nodiscard]] Word* term(Index row, Index at) const { return starts_[row] + at * words_; }
  void multiply_by_x(Index row) { starts_[row] -= words_; }
  void divide_by_x(Index row) { starts_[row] += words_; }

  /// Valid until the next call.
  Combinations combinations(std::span<const Index> targets, std::span<const Index> sources,
                            const Word* choices) {
    targets_.clear();
    sources_.clear();
    for (const Index row : targets) targets_.push_back(starts_[row]);
    for (const Index row : sources) sources_.push_back(row < 0 ? starts_.back() : starts_[row]);
    return {targets_, sources_, choices};
  }

 private:
  Index words_;
  std::vector<Word> storage_;
  std::vector<Word*> starts_;
  std::vector<Word*> targets_;
  std::vector<Word*> sources_;
};

// After t terms, `residual_` is P·E/X^t, whose terms from length − t on mean nothing.
class Iteration {
 public:
  Iteration(PolynomialView series, std::span<Index> degrees)
      : degrees_(degrees),
        rows_(std::ssize(degrees)),
        terms_left_(series.length),
        residual_(rows_, series.words, series.length, 0),
        basis_(rows_, rows_ / kWordBits, series.length + 1, series.length),
        lengths_(rows_, 1),
        lowest_(rows_ * series.words),
        pivots_(series.words * kWordBits) {
    for (Index row = 0; row < rows_; ++row) set_bit(basis_.term(row, 0), row);
    for (Index row = series.rows; row < rows_; ++row)
      set_bit(residual_.term(row, 0), row - series.rows);
    for (Index row = 0; row < series.rows; ++row) {
      for (Index word = 0; word < series.words; ++word) {
        for (Index term = 0; term < series.length; ++term)
          residual_.term(row, term)[word] = series(term, row, word);
      }
    }
    cleared_.reserve(rows_);
    choices_.reserve(lowest_.size());
  }

  /// Chooses the row operations for the next term, and returns the strips that they change.
  Index plan() {
    find_pivots();
    source_length_ = 0;
    for (const Index row : pivots_) {
      if (row >= 0) source_length_ = std::max(source_length_, lengths_[row]);
    }
    on_residual_ = residual_.combinations(cleared_, pivots_, choices_.data());
    on_basis_ = basis_.combinations(cleared_, pivots_, choices_.data());
    residual_strips_ = strips_in(terms_left_ * residual_.words());
    const bool adds_nothing = std::ranges::all_of(choices_, [](Word bits) { return bits == 0; });
    return adds_nothing ? 0 : residual_strips_ + strips_in(source_length_ * basis_.words());
  }

  /// Threads may take different strips at once.
  void apply(Index strip) const {
    if (strip < residual_strips_) {
      kernels_.add_combinations(on_residual_, strip * kStripWords);
    } else {
      kernels_.add_combinations(on_basis_, (strip - residual_strips_) * kStripWords);
    }
  }

  void advance() {
    for (const Index row : cleared_) {
      residual_.divide_by_x(row);
      lengths_[row] = std::max(lengths_[row], source_length_);
      while (is_zero_in_basis(row, lengths_[row] - 1)) --lengths_[row];
    }
    for (const Index row : pivots_) {
      if (row < 0) continue;
      basis_.multiply_by_x(row);
      ++lengths_[row];
      ++degrees_[row];
    }
    --terms_left_;
  }

  [[nodiscard]] PolynomialMatrix basis() const {
    PolynomialMatrix result(rows_, basis_.words(), std::ranges::max(lengths_));
    for (Index row = 0; row < rows_; ++row) {
      for (Index word = 0; word < basis_.words(); ++word) {
        for (Index term = 0; term < lengths_[row]; ++term)
          result(term, row, word) = basis_.term(row, term)[word];
      }
    }
    return result;
  }

 private:
  static void set_bit(Word* words, Index bit) {
    words[bit / kWordBits] |= Word{1} << bit % kWordBits;
  }

  [[nodiscard]] bool is_zero_in_basis(Index row, Index term) const {
    return std::all_of(basis_.term(row, term), basis_.term(row, term + 1),
                       [](Word bits) { return bits == 0; });
  }

  void find_pivots() {
    const Index words = residual_.words();
    std::vector<Index> order = by_degree(degrees_);
    for (Index place = 0; place < rows_; ++place) {
      for (Index word = 0; word < words; ++word)
        lowest_[word * rows_ + place] = residual_.term(order[place], 0)[word];
    }
    kernels_.eliminate(lowest_.data(), rows_, pivots_);
    for (Index& pivot : pivots_) {
      if (pivot >= 0) pivot = std::exchange(order[pivot], -1);
    }
    cleared_.clear();
    choices_.clear();
    for (Index place = 0; place < rows_; ++place) {
      if (order[place] < 0) continue;
      cleared_.push_back(order[place]);
      for (Index word = 0; word < words; ++word) choices_.push_back(lowest_[word * rows_ + place]);
    }
  }

  const Kernels& kernels_ = best_kernels();
  std::span<Index> degrees_;
  Index rows_;
  Index terms_left_;
  SlidingRows residual_;
  SlidingRows basis_;
  std::vector<Index> lengths_;  // of the basis's rows, none of which is zero

  std::vector<Word> lowest_;
  std::vector<Index> pivots_;
  std::vector<Index> cleared_;
  std::vector<Word> choices_;
  Index source_length_ = 0;
  Index residual_strips_ = 0;
  Combinations on_residual_{};
  Combinations on_basis_{};
};

}  // namespace

std::vector<Index> by_degree(std::span<const Index> degrees) {
  std::vector<Index> order(degrees.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index row) { return degrees[row]; });
  return order;
}

PolynomialMatrix short_basis(PolynomialView series, std::span<Index> degrees) {
  Iteration iteration(series, degrees);
  for (Index term = 0; term < series.length; ++term) {
    const Index strips = iteration.plan();
    // The team keeps its size, since OpenMP may end the threads that a smaller one leaves out.
    const Index share = std::max(kLeastStripsPerThread, (strips - 1) / omp_get_max_threads() + 1);
#pragma omp parallel for schedule(static, share) if (strips > share)
    for (Index strip = 0; strip < strips; ++strip) iteration.apply(strip);
    iteration.advance();
  }
  return iteration.basis();
}

}  // namespace pivotry::gf2::generator
