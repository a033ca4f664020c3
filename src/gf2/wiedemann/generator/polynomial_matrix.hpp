// Matrices of polynomials over GF(2).
#pragma once

#include <algorithm>
#include <memory>

#include "gf2/words.hpp"

namespace pivotry::gf2::generator {

/// The rows that lie side by side in memory, and so in the lanes of a vector.
inline constexpr Index kPanelRows = 8;

/// Borrowed terms of a matrix. A tile is a panel of rows by a word of columns. It keeps its terms
/// together, each as one word for each of its rows.
struct PolynomialView {
  const Word* data = nullptr;
  Index rows = 0;
  Index words = 0;
  Index length = 0;
  Index tile_stride = 0;

  [[nodiscard]] Index panels() const { return rows / kPanelRows; }
  [[nodiscard]] Index offset(Index term, Index row, Index word) const {
    return (word * panels() + row / kPanelRows) * tile_stride + term * kPanelRows +
           row % kPanelRows;
  }
  [[nodiscard]] const Word& operator()(Index term, Index row, Index word) const {
    return data[offset(term, row, word)];
  }
  /// The terms from `first` to before `last`, divided by X^first.
  [[nodiscard]] PolynomialView terms(Index first, Index last) const {
    return {data + first * kPanelRows, rows, words, last - first, tile_stride};
  }
  [[nodiscard]] PolynomialView first_words(Index count) const {
    return {data, rows, count, length, tile_stride};
  }
};

/// Owns its terms, which start as zero. The rows fill whole panels.
class PolynomialMatrix {
 public:
  PolynomialMatrix() = default;
  PolynomialMatrix(Index rows, Index words, Index length)
      : PolynomialMatrix(uninitialised(rows, words, length)) {
    std::fill_n(data_.get(), rows * words * length, 0);
  }

  /// Leaves the first touch of the memory to the threads that fill it.
  [[nodiscard]] static PolynomialMatrix uninitialised(Index rows, Index words, Index length) {
    PolynomialMatrix matrix;
    matrix.shape_ = {nullptr, rows, words, length, length * kPanelRows};
    matrix.data_ = std::make_unique_for_overwrite<Word[]>(rows * words * length);
    return matrix;
  }

  [[nodiscard]] Word& operator()(Index term, Index row, Index word) {
    return data_[shape_.offset(term, row, word)];
  }
  [[nodiscard]] PolynomialView view() const {
    PolynomialView whole = shape_;
    whole.data = data_.get();
    return whole;
  }

  /// Forgets the zero terms at the top, but for the constant one.
  void trim() {
    while (shape_.length > 1 && is_zero(shape_.length - 1)) --shape_.length;
  }

 private:
  [[nodiscard]] bool is_zero(Index term) const {
    for (Index word = 0; word < shape_.words; ++word) {
      for (Index row = 0; row < shape_.rows; ++row) {
        if (data_[shape_.offset(term, row, word)] != 0) return false;
      }
    }
    return true;
  }

  PolynomialView shape_;
  std::unique_ptr<Word[]> data_;
};

}  // namespace pivotry::gf2::generator
