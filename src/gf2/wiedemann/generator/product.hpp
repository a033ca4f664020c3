// Products of polynomial matrices, by evaluation and interpolation.
#pragma once

#include <hwy/aligned_allocator.h>

#include "gf2/wiedemann/generator/polynomial_matrix.hpp"

namespace pivotry::gf2::generator {

/// Keeps its working memory from one product to the next, and runs on OpenMP's threads.
class Multiplier {
 public:
  /// The factors are transformed in blocks whose values take about `budget` words in all, but that
  /// have at least 64 rows or columns.
  explicit Multiplier(Index budget) : budget_(budget) {}

  /// The terms of left·right from `first` to before `last`, divided by X^first. The rows of each
  /// factor are a multiple of 64, and neither factor is empty.
  [[nodiscard]] PolynomialMatrix product(PolynomialView left, PolynomialView right, Index first,
                                         Index last);
  [[nodiscard]] PolynomialMatrix product(PolynomialView left, PolynomialView right) {
    return product(left, right, 0, left.length + right.length - 1);
  }

  /// The most working memory for products of `length` terms and of matrices no larger than `size`.
  [[nodiscard]] double most_words(Index length, Index size) const;

 private:
  Word* reserve(Index words);

  Index budget_;
  Index capacity_ = 0;
  hwy::AlignedFreeUniquePtr<Word[]> memory_;
};

}  // namespace pivotry::gf2::generator
