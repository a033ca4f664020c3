// Row-wise pricing: a row of B⁻¹·[A −I] from the rows of A that a row of B⁻¹ weights.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "lp/model/columns_view.hpp"
#include "lp/simplex/pivoting.hpp"
#include "lp/simplex/sparse/lines.hpp"
#include "lp/simplex/sparse/marked_vector.hpp"
#include "lp/simplex/sparse/row_kernels.hpp"

namespace pivotry::lp::sparse {

/// Each row of A keeps the entries of the columns that can enter the basis before its others, so
/// those of basic and fixed columns cost nothing, and are zero here.
class PivotRow {
 public:
  explicit PivotRow(const ColumnsView& a);

  /// Says whether variable j can enter.
  void admit(int j, bool can_enter) {
    if (j < a_.columns && can_enter != (is_admitted_[j] != 0)) change_sides(j);
  }

  void price(const State& state, std::span<const Entry> weights);
  void clear();

  [[nodiscard]] double operator[](int j) const { return sums_.values[j]; }

  /// Calls visit(j, α) for the nonzeros.
  template <class Visit>
  void for_each(Visit visit) const {
    const double* const row = sums_.values.data();
    if (!sums_.is_dense) {
      for (const int j : listed_) visit(j, row[j]);
      return;
    }
    for (int j = 0; j < variables_; ++j) {
      if (row[j] != 0) visit(j, row[j]);
    }
  }

  /// The same for the candidates, less some that are beyond `max_step` as the visits lower it.
  template <class Visit>
  void for_each_candidate(const Candidates& wanted, const double& max_step, Visit visit) const {
    const double* const row = sums_.values.data();
    std::array<int, kBatch + 1> passed;  // NOLINT(*-member-init): it is written before it is read.
    const int size = sums_.is_dense ? variables_ : static_cast<int>(listed_.size());
    // The first batches are short, since nothing bounds the step yet.
    for (int first = 0, batch = 64; first < size;
         first += batch, batch = std::min(2 * batch, kBatch)) {
      const int last = std::min(first + batch, size);
      const State& s = wanted.state;
      const CandidateFilter filter{row,         s.reduced,         s.place,
                                   wanted.side, wanted.negligible, max_step};
      int count = 0;
      if (sums_.is_dense) {
        count = kernels_.list_candidates(filter, first, last, passed.data());
      } else {
        for (const int j : std::span(listed_).subspan(first, last - first)) {
          passed[count] = j;
          count += int{filter.passes(j)};
        }
      }
      for (const int j : std::span(passed).first(count)) {
        if (wanted(j, row[j])) visit(j, row[j]);
      }
    }
  }

  /// reduced −= step · this row.
  void subtract_from(double* reduced, double step) const;
  [[nodiscard]] Index work() const { return work_; }

 private:
  static constexpr int kBatch = 1024;
  static constexpr int kCachedSums = 1 << 16;

  struct Row {
    int first = 0;
    int admitted = 0;
  };

  void change_sides(int j);

  const RowKernels& kernels_ = best_row_kernels();
  ColumnsView a_;
  int variables_;
  std::vector<Row> rows_;
  std::vector<PackedEntry> entries_;
  /// Where each entry of A is among `entries_`, and the reverse.
  std::vector<int> place_of_;
  std::vector<int> origin_of_;
  std::vector<char> is_admitted_;
  /// Unless the sums are dense, the nonzeros are listed.
  MarkedVector<double> sums_;
  Shortlist<int> listed_;
  Index work_ = 0;
};

}  // namespace pivotry::lp::sparse
