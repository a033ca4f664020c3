// B = L·U in BigFloats or in residues, by sparse elimination, with updates in product form.
//
// Markowitz, "The elimination form of the inverse and its application to linear programming", 1957.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"
#include "lp/numbers/big_float.hpp"

namespace pivotry::lp {

template <class Number>
class ExactFactors {
 public:
  struct Entry {
    int index;
    Number value;
  };
  using Line = std::vector<Entry>;
  /// Is told of each piece of work, in operations on numbers. It throws to end the job.
  using Spend = std::function<void(Index work)>;

  ExactFactors(const ColumnsView& a, Spend spend) : a_(a), spend_(std::move(spend)) {}

  /// Position k holds basic[k], a column of [A −I]. If they are no basis, the dependent ones are
  /// dropped and logicals fill the gaps.
  void factor(std::vector<int>& basic);

  /// Whether v is a combination of those columns, of which there may be any number.
  [[nodiscard]] bool spans(std::span<const int> columns, std::vector<Number> v) const;

  /// B⁻¹·v, from an entry for each row to one for each position, and B⁻ᵀ·v the other way.
  [[nodiscard]] std::vector<Number> ftran(std::vector<Number> v) const;
  [[nodiscard]] std::vector<Number> btran(std::vector<Number> v) const;

  /// The column whose ftran() is `solved` takes the position. Returns false if it is better to
  /// factor afresh, which must then come next.
  [[nodiscard]] bool update(int position, const std::vector<Number>& solved);

 private:
  /// The rows in `lower` lose their multiples of `row`, whose other entries are `upper`.
  struct Step {
    int row;
    int position;
    Number pivot;
    Line lower = {};
    Line upper = {};
  };
  class Elimination;

  ColumnsView a_;
  Spend spend_;
  std::vector<Step> steps_;
  /// Each has a position and a pivot, and the rest of its column in `lower`.
  std::vector<Step> updates_;
  Index entries_ = 0;
  /// What factoring cost, less what the updates have cost since.
  Index credit_ = 0;
  Index updated_entries_ = 0;
};

using BigFactors = ExactFactors<BigFloat>;

}  // namespace pivotry::lp
