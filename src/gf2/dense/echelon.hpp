// Plain elimination, for matrices with few columns and any number of rows.
#pragma once

#include <span>
#include <vector>

#include "gf2/words.hpp"

namespace pivotry::gf2 {

/// The span of the rows inserted so far, in reduced echelon form. Its pivots are the first
/// independent columns, whatever the order of the rows.
class Echelon {
 public:
  explicit Echelon(Index words);

  /// Costs a pass over the row for each pivot in it.
  void insert(std::span<const Word> row);

  [[nodiscard]] Index rank() const { return rank_; }
  [[nodiscard]] bool is_pivot(Index column) const { return bit_of(pivots_.data(), column); }

  /// `x` has a word for each column. Sets those of the pivots, so that all 64 vectors are in the
  /// kernel.
  void complete(std::span<Word> x) const;

 private:
  [[nodiscard]] Word* row_of(Index pivot) { return &rows_[pivot * words_]; }

  Index words_;
  Index rank_ = 0;
  std::vector<Word> pivots_;
  std::vector<Word> rows_;  // By pivot.
  std::vector<Word> rest_;
};

}  // namespace pivotry::gf2
