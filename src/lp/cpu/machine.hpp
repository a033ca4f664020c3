// The machine of lp/iterations.hpp on the CPU, over any form of basis.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "lp/iterations.hpp"

namespace pivotry::lp::cpu {

/// The vectors that a basis and a machine pass between them.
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

  /// The machine's own.
  std::vector<int> wanted;
  std::vector<Breakpoint> breakpoints;
  std::vector<std::uint32_t> shares;
};

/// A Basis has weight(position), and fills the vectors in price(state, position),
/// solve_column(state, j) and exchange(state, swap).
template <class Basis>
class Machine {
 public:
  Machine(Basis& basis, Vectors& vectors, const State& state)
      : basis_(basis), v_(vectors), s_(state) {}

  void meet() { winner_ = std::exchange(leader_, kNobody); }
  void nominate(Rank candidate) { leader_ = std::max(leader_, candidate); }
  [[nodiscard]] Rank winner() const { return winner_; }

  void post(const Breakpoint& point, std::uint32_t share) {
    v_.breakpoints.push_back(point);
    v_.shares.push_back(share);
  }

  [[nodiscard]] const Breakpoint& breakpoint(int at) const { return v_.breakpoints[at]; }

  template <class Key>
  [[nodiscard]] std::uint64_t largest(Key key) const {
    std::uint64_t most = 0;
    for (const Breakpoint& point : v_.breakpoints) most = std::max(most, key(point));
    return most;
  }

  template <class Key>
  [[nodiscard]] int find_best(Key key) const {
    Rank best = kNobody;
    int found = -1;
    for (int at = 0; at < std::ssize(v_.breakpoints); ++at) {
      if (const Rank candidate = key(v_.breakpoints[at]); candidate > best) {
        best = candidate;
        found = at;
      }
    }
    return found;
  }

  [[nodiscard]] int first_bucket_not_passed() const {
    std::array<std::uint64_t, kBuckets> falls{};
    for (std::size_t at = 0; at < v_.shares.size(); ++at) {
      falls[bucket_of(v_.breakpoints[at])] += v_.shares[at];
    }
    std::uint64_t fall = 0;
    for (int bucket = 0; bucket < kBuckets; ++bucket) {
      fall += falls[bucket];
      if (fall >= kWholeSlope) return fall == falls[bucket] ? 0 : bucket;
    }
    return kBuckets;
  }

  template <class Chosen, class Change>
  double flip(Chosen chosen, Change change) {
    double effect = 0;
    for (const Breakpoint& point : v_.breakpoints) {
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

  template <class Wanted, class Visit>
  void price(int position, Wanted wanted, Visit visit) {
    clear_lists();
    basis_.price(s_, position);
    row_error_ = 0;
    for_each_position([&](int i) {
      const double error = std::exchange(v_.row[s_.basic[i]], 0) - (i == position ? 1 : 0);
      if (!(std::abs(error) <= row_error_)) row_error_ = std::abs(error);
    });
    int count = 0;
    for_each_variable([&](int j) {
      v_.wanted[count] = j;
      count += int{wanted(j, v_.row[j])};
    });
    for (const int j : std::span(v_.wanted).first(count)) visit(j, v_.row[j]);
  }

  template <class Visit>
  void solve_column(int j, Visit visit) {
    clear_lists();
    basis_.solve_column(s_, j);
    for_each_position([&](int i) { visit(i, v_.column[i]); });
  }

  template <class Visit>
  void exchange(const Swap& swap, Visit visit) {
    basis_.exchange(s_, swap);
    for_each_position([&](int i) { visit(i, v_.column[i], v_.flipped[i], basis_.weight(i)); });
  }

  [[nodiscard]] double row_entry(int j) const { return v_.row[j]; }
  [[nodiscard]] double row_error() const { return row_error_; }
  [[nodiscard]] double column_entry(int position) const { return v_.column[position]; }
  [[nodiscard]] double weight(int position) const { return basis_.weight(position); }

 private:
  void clear_lists() {
    v_.breakpoints.clear();
    v_.shares.clear();
    v_.flips.clear();
  }

  Basis& basis_;
  Vectors& v_;
  State s_;
  Rank leader_ = kNobody;
  Rank winner_ = kNobody;
  double row_error_ = 0;
};

template <class Basis>
Run iterate(Basis& basis, Vectors& vectors, Method method, const State& state, const Rules& rules) {
  Machine<Basis> machine(basis, vectors, state);
  Iterations iterations(machine, state, rules);
  return method == Method::dual ? iterations.template run<Method::dual>()
                                : iterations.template run<Method::primal>();
}

}  // namespace pivotry::lp::cpu
