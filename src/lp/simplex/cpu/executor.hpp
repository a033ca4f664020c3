// The executor of lp/simplex/pivoting.hpp on the CPU, over a basis whose vectors are dense.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "lp/simplex/cpu/breakpoints.hpp"
#include "lp/simplex/pivoting.hpp"

namespace pivotry::lp::cpu {

/// The vectors that a basis and an executor pass between them.
struct Vectors {
  Vectors(int rows, int variables)
      : row(variables), column(rows), flipped(rows), wanted(variables) {}

  /// A row of B⁻¹·[A −I]. It is 1 and zeros in the basic part but for rounding, and a basis may
  /// leave any of those entries exact.
  std::vector<double> row;
  /// A column of it, and the sum of the flips' columns times their changes.
  std::vector<double> column;
  std::vector<double> flipped;
  std::vector<Flip> flips;

  /// The executor's own.
  std::vector<int> wanted;
};

/// A Basis has weight(position), and fills the vectors in price(state, position),
/// ftran_column(state, j) and exchange(state, swap).
template <class Basis>
class Executor : public Breakpoints {
 public:
  static constexpr bool kEstimatesWeights = false;

  Executor(Basis& basis, Vectors& vectors, const State& state, double tolerance)
      : Breakpoints(tolerance), basis_(basis), v_(vectors), s_(state) {}

  void sync() { chosen_ = std::exchange(best_, kNoCandidate); }
  void offer_candidate(int /*index*/, Rank candidate) { best_ = std::max(best_, candidate); }
  [[nodiscard]] Rank best_candidate() const { return chosen_; }

  template <class Chosen, class Change>
  double flip(Chosen chosen, Change change) {
    double effect = 0;
    for (const Breakpoint& point : breakpoints()) {
      if (!chosen(point)) continue;
      const Flip& flip = v_.flips.emplace_back(point.index, change(point.index));
      s_.place[flip.variable] = flip.change > 0 ? Place::at_upper : Place::at_lower;
      effect += row_entry(flip.variable) * flip.change;
    }
    return effect;
  }

  template <class Visit>
  void for_each_variable(Visit visit) const {
    for (int j = 0; j < s_.variables; ++j) visit(j);
  }

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (int i = 0; i < s_.rows; ++i) visit(i);
  }

  template <class Visit>
  void revisit(int /*position*/, Visit visit) const {
    for_each_position(visit);
  }

  template <class Visit>
  void for_each_in_row(Visit visit) const {
    for_each_variable([&](int j) { visit(j, row_entry(j)); });
  }

  template <class Visit>
  void for_each_in_column(Visit visit) const {
    for_each_position([&](int i) { visit(i, column_entry(i)); });
  }

  template <class Finish>
  void subtract_row(double step, const Swap& swap, Finish finish) const {
    for_each_in_row([&](int j, double alpha) { s_.reduced[j] -= step * alpha; });
    finish(swap.entering);
    finish(swap.leaving);
  }

  void price(int position) {
    basis_.price(s_, position);
    row_error_ = 0;
    for_each_position([&](int i) {
      const double error = std::exchange(v_.row[s_.basic[i]], 0) - (i == position ? 1 : 0);
      if (!(std::abs(error) <= row_error_)) row_error_ = std::abs(error);
    });
  }

  template <class Visit>
  void price(int position, const Candidates& wanted, Visit visit) {
    clear_lists();
    price(position);
    int count = 0;
    for_each_variable([&](int j) {
      v_.wanted[count] = j;
      count += int{wanted(j, v_.row[j])};
    });
    for (const int j : std::span(v_.wanted).first(count)) visit(j, v_.row[j]);
  }

  template <class Visit>
  void ftran_column(int j, Visit visit) {
    clear_lists();
    basis_.ftran_column(s_, j);
    for_each_in_column(visit);
  }

  template <class Visit>
  void exchange(const Swap& swap, Visit visit) {
    basis_.exchange(s_, swap);
    for_each_position([&](int i) { visit(i, v_.column[i], v_.flipped[i], basis_.weight(i)); });
  }

  [[nodiscard]] double row_entry(int j) const { return v_.row[j]; }
  [[nodiscard]] double row_error(int /*position*/, int /*entering*/) const { return row_error_; }
  [[nodiscard]] double column_entry(int position) const { return v_.column[position]; }
  [[nodiscard]] double weight(int position) const { return basis_.weight(position); }

 private:
  void clear_lists() {
    clear_breakpoints();
    v_.flips.clear();
  }

  Basis& basis_;
  Vectors& v_;
  State s_;
  Rank best_ = kNoCandidate;
  Rank chosen_ = kNoCandidate;
  double row_error_ = 0;
};

}  // namespace pivotry::lp::cpu
