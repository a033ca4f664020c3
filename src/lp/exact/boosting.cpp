//     if the basis is neither primal nor dual feasible, run dual phase 1
//     until there is an answer:
//       solve the basis
//       if a value violates a bound, shift costs until the duals are feasible, and make a dual
//       pivot otherwise restore the costs, and make a primal pivot if one improves the objective
#include "lp/exact/boosting.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <random>
#include <utility>

#include "core/host_memory.hpp"
#include "lp/exact/big_factors.hpp"
#include "lp/exact/modular_equations.hpp"
#include "lp/exact/terms.hpp"
#include "lp/exact/ties.hpp"

namespace pivotry::lp {
namespace {

using Vector = std::vector<BigFloat>;

// What a reduced cost of zero is raised to, times 1 to 2. The primal pivots undo any harm.
constexpr double kPerturbation = 0x1p-100;

// An operation takes about as long as fifty entries do in an iteration in double.
Index most_work(const Program& program, Index iterations) {
  const Index entries = program.matrix.view().entries() + program.variables();
  return 100'000'000 + 50 * entries + iterations * (program.rows() + entries / 10) / 50;
}

// Beyond the spread of a proof's terms: the spare ones, and enough to tell the least from zero.
constexpr Index kBitsBeyondSpread = BigFloat::kSpareBits + 64;

constexpr Index kMostBitsForNoise = 2048;
// No work allows so many. Only the exponent of a NaN asks for them.
constexpr Index kMostBits = 1 << 26;

struct OutOfWork : std::exception {};

struct OutOfBits : std::exception {
  explicit OutOfBits(Index needed) : bits(needed) {}
  Index bits;
};

// A sum that cancels in several steps can leave noise that no one of them would.
void clear_noise(BigFloat& value, const Sum<BigFloat>& source) {
  if (!is_zero(value) && size_of(value) <= source.error()) value = 0.0;
}

// The near bounds become 0 and the far ones ±1. The optimum of that has the least sum of dual
// infeasibilities.
void box(Program& program) {
  for (double& bound : program.lower) bound = bound <= -kFarBound ? -1 : 0;
  for (double& bound : program.upper) bound = bound >= kFarBound ? 1 : 0;
}

// A ratio test's best candidate. Ties are broken by lot, so that no cycle lasts.
struct Choice {
  int variable = -1;
  BigFloat ratio;
  unsigned ties = 0;

  void offer(int j, const BigFloat& distance, const BigFloat& rate, std::minstd_rand& random) {
    const BigFloat offered = size_of(distance / rate);
    const BigFloat difference = offered - ratio;
    if (variable < 0 || is_negative(difference)) {
      *this = {j, offered, 1};
    } else if (is_zero(difference) && random() % ++ties == 0) {
      variable = j;
    }
  }
};

class BoostedSimplex {
 public:
  BoostedSimplex(Program& program, Allowances& allowances, Certificates& certificates,
                 Limits& limits, std::vector<Place> places, Index bits)
      : precision_(bits),
        bits_(bits),
        program_(program),
        allowances_(allowances),
        certificates_(certificates),
        limits_(limits),
        most_work_(most_work(program, limits.iterations())),
        factors_(program.matrix.view(), [this](Index work) { spend(work); }),
        vertex_{std::move(places)} {
    constexpr double kNumbersOfVariable = 12;
    const auto bytes = sizeof(BigFloat) + static_cast<double>(bits - BigFloat::kLeastBits) / 8;
    core::require_host_memory("solving the basis in high precision",
                              kNumbersOfVariable * bytes * program.variables());
    for (int j = 0; j < program_.variables(); ++j) {
      if (vertex_.places[j] == Place::basic) basic_.push_back(j);
    }
  }

  PreciseVertex<BigFloat> solve() {
    clears_noise_ = false;
    factor();
    restore_costs();
    solve_primal();
    solve_dual();
    return std::move(vertex_);
  }

  std::optional<Result> run() {
    factor();
    if (needs_phase_1()) run_phase_1();
    while (!has_ended_) {
      if (const int leaving = most_infeasible(); leaving >= 0) {
        dual_iteration(leaving, Phase::dual_2);
      } else {
        primal_iteration();
      }
    }
    if (is_at_limit_) {
      solve_primal();
      return certificates_.point(Status::limit, vertex_);
    }
    return std::move(answer_);
  }

  [[nodiscard]] const std::vector<Place>& places() const { return vertex_.places; }

 private:
  void spend(Index work) {
    const double width = static_cast<double>(bits_) / BigFloat::kLeastBits;
    if (!limits_.spend_boosted(static_cast<double>(work) * width * std::sqrt(width), most_work_)) {
      throw OutOfWork();
    }
  }

  void require_bits_for(const Terms& terms) const {
    const Index needed = terms.spread() + kBitsBeyondSpread;
    if (needed > bits_) throw OutOfBits(std::max(needed, bits_ + bits_ / 2));
  }

  [[nodiscard]] Ties ties() const { return {program_, allowances_, vertex_.places}; }

  void require_bits_unless(bool are_enough) const {
    if (!are_enough) throw OutOfBits(2 * bits_);
  }

  // A pivot that was only noise is a false tie too, and has left the basis singular.
  [[nodiscard]] Accuracy require_bits_for_ties(std::optional<Accuracy> at_best) const {
    if (!at_best || is_singular(program_.matrix.view(), basic_)) throw OutOfBits(2 * bits_);
    return *at_best;
  }

  // What is so far below the largest entry may be noise. If it is not, no proof will pass.
  Vector without_noise(Vector v) {
    if (!clears_noise_) return v;
    Terms entries;
    for (const BigFloat& entry : v) entries.add(entry);
    const Index floor = entries.largest - (bits_ - BigFloat::kSpareBits);
    if (entries.least >= floor) return v;
    cleared_spread_ = std::max(cleared_spread_, entries.spread());
    for (BigFloat& entry : v) {
      if (!is_zero(entry) && exponent_of(entry) < floor) entry = 0.0;
    }
    return v;
  }

  // Noise shrinks as the bits grow, so it is not followed for ever.
  void require_bits_for_cleared() const {
    if (bits_ < std::max(kMostBitsForNoise, cleared_spread_ - BigFloat::kSpareBits)) {
      require_bits_for({0, cleared_spread_});
    }
    require_bits_unless(bits_ >= kMostBitsForNoise || allowances_.is_drawn_on());
  }

  void end(std::optional<Result> answer) {
    answer_ = std::move(answer);
    has_ended_ = true;
  }

  // The row or the column contradicts the vertex, as it does where terms were lost.
  void give_up() {
    require_bits_for_cleared();
    require_bits_for(terms_of_rows(program_, vertex_.values));
    require_bits_for(terms_of_columns(program_, vertex_.duals(program_), program_.cost));
    end(std::nullopt);
  }

  void factor() {
    const bool is_regular = drop_dependent(program_.matrix.view(), basic_);
    const std::vector<int> given = basic_;
    factors_.factor(basic_);
    require_bits_unless(!is_regular || basic_ == given);
    std::ranges::replace(vertex_.places, Place::basic, Place::at_zero);
    for (const int j : basic_) vertex_.places[j] = Place::basic;
    suit_places();
  }

  void suit_places() {
    for (int j = 0; j < program_.variables(); ++j) {
      vertex_.places[j] = suited(vertex_.places[j], program_.lower[j], program_.upper[j]);
    }
  }

  // Each nonbasic variable goes to the bound that its reduced cost points to, if that is near.
  void place_by_reduced_costs() {
    for (int j = 0; j < program_.variables(); ++j) {
      if (is_zero(vertex_.reduced[j])) continue;
      const bool up = is_negative(vertex_.reduced[j]);
      const double outward = up ? program_.upper[j] : -program_.lower[j];
      const Place side = up ? Place::at_upper : Place::at_lower;
      vertex_.places[j] = outward < kFarBound ? side : Place::at_zero;
    }
    suit_places();
  }

  bool needs_phase_1() {
    restore_costs();
    if (limits_.is_reached() || most_infeasible() < 0) return false;
    solve_dual();
    for (int j = 0; j < program_.variables(); ++j) {
      if (!is_zero(vertex_.gain(program_, j))) return true;
    }
    return false;
  }

  void run_phase_1() {
    {
      const KeptBounds kept(program_);
      box(program_);
      place_by_reduced_costs();
      for (int leaving = 0; !has_ended_ && (leaving = most_infeasible()) >= 0;) {
        dual_iteration(leaving, Phase::dual_1);
      }
    }
    restore_costs();
    solve_dual();
    place_by_reduced_costs();
  }

  int most_infeasible() {
    solve_primal();
    return choose([&](int j) { return size_of(vertex_.excess(program_, j)); });
  }

  static Place suited(Place place, double lower, double upper) {
    const bool has_bound = std::isfinite(place == Place::at_lower ? lower : upper);
    if (place == Place::basic || (place != Place::at_zero && has_bound)) return place;
    if (lower <= -kFarBound && upper >= kFarBound) return Place::at_zero;
    return std::abs(lower) <= std::abs(upper) ? Place::at_lower : Place::at_upper;
  }

  // The variable with the largest violation, or −1 if none has any.
  template <class Violation>
  int choose(Violation violation) {
    int chosen = -1;
    BigFloat largest;
    infeasibility_ = 0;
    for (int j = 0; j < program_.variables(); ++j) {
      const BigFloat size = violation(j);
      if (is_zero(size)) continue;
      infeasibility_ += to_double(size);
      if (chosen >= 0 && size <= largest) continue;
      chosen = j;
      largest = size;
    }
    return chosen;
  }

  // v, with the basic entries that make [A −I]·v = 0.
  Vector completed(Vector v) {
    spend(program_.variables());
    const Vector solved = without_noise(factors_.ftran(residuals(program_, v)));
    for (int k = 0; k < program_.rows(); ++k) v[basic_[k]] = solved[k];
    return v;
  }

  // One that meets a bound but for the last bits is put on it.
  void solve_primal() {
    vertex_.values = completed(nonbasic_values<BigFloat>(program_, vertex_.places));
    for (const int j : basic_) {
      for (const double bound : {program_.lower[j], program_.upper[j]}) {
        if (is_zero(vertex_.values[j] - bound)) vertex_.values[j] = bound;
      }
    }
  }

  // [A −I]ᵀ·y, for the nonbasic variables alone.
  std::vector<Sum<BigFloat>> nonbasic_prices(const Vector& y) {
    std::vector<Sum<BigFloat>> sums(program_.variables());
    program_.matrix.for_each_index(program_.variables(), [&](Index j) {
      if (vertex_.places[j] == Place::basic) return;
      sums[j] = price(program_, static_cast<int>(j), y);
      clear_noise(sums[j].value, sums[j]);
    });
    Index work = program_.variables();
    for (const Sum<BigFloat>& sum : sums) work += 2 * sum.terms;
    spend(work);
    return sums;
  }

  void solve_dual() {
    Vector targets;
    for (const int j : basic_) targets.push_back(costs_[j]);
    const std::vector<Sum<BigFloat>> priced =
        nonbasic_prices(without_noise(factors_.btran(std::move(targets))));
    vertex_.reduced.assign(program_.variables(), 0.0);
    for (int j = 0; j < program_.variables(); ++j) {
      if (vertex_.places[j] == Place::basic) continue;
      clear_noise(vertex_.reduced[j] = costs_[j] - priced[j].value, priced[j]);
    }
  }

  void restore_costs() {
    costs_.assign(program_.cost.begin(), program_.cost.end());
    if (certificates_.has_ray()) std::ranges::fill(costs_, 0.0);
  }

  // A wrong-signed reduced cost is mirrored and a zero raised, so that the pivots are not
  // degenerate.
  void shift_costs() {
    for (int j = 0; j < program_.variables(); ++j) {
      const bool up = vertex_.can_move(program_, j, true);
      const bool down = vertex_.can_move(program_, j, false);
      if (!up && !down) continue;
      BigFloat& reduced = vertex_.reduced[j];
      BigFloat wanted = size_of(reduced);
      if (is_zero(wanted)) {
        wanted = kPerturbation * (1 + static_cast<double>(random_()) / std::minstd_rand::max());
      }
      wanted = wanted * (int{up} - int{down});
      costs_[j] += wanted - reduced;
      reduced = wanted;
    }
  }

  void dual_iteration(int leaving, Phase phase) {
    const bool is_above = !is_negative(vertex_.excess(program_, leaving));
    Vector unit(program_.rows());
    unit[position_of(leaving)] = is_above ? 1.0 : -1.0;
    const Vector y = without_noise(factors_.btran(std::move(unit)));
    std::vector<Sum<BigFloat>> row = nonbasic_prices(y);
    row[leaving].add(1.0, is_above ? 1 : -1);
    if (phase == Phase::dual_2) {
      const auto resolution = [&](const BigFloat& slack) -> std::optional<Accuracy> {
        const Terms terms = terms_of_columns<BigFloat>(program_, y);
        require_bits_for(terms);
        const Accuracy at_best = require_bits_for_ties(ties().in_row(leaving, is_above, y, row));
        const Index spread = terms.largest - exponent_of(slack);
        if (spread <= bits_ - BigFloat::kSpareBits) return at_best;
        cleared_spread_ = std::max(cleared_spread_, spread);
        return std::nullopt;
      };
      const Finding finding = certificates_.try_farkas(
          vertex_, y, row, {}, [&](int j) { return to_doubles<BigFloat>(edge_of(j, true)); },
          resolution);
      if (finding == Finding::proved) {
        end(certificates_.infeasible());
        return;
      }
      if (finding == Finding::allowed) return;
    }

    solve_dual();
    shift_costs();
    Choice entering;
    for (int j = 0; j < program_.variables(); ++j) {
      const BigFloat& rate = row[j].value;
      if (is_zero(rate) || !vertex_.can_move(program_, j, !is_negative(rate))) continue;
      entering.offer(j, vertex_.reduced[j], rate, random_);
    }
    if (entering.variable < 0) {
      give_up();
    } else if (may_pivot(phase)) {
      pivot(entering.variable, edge_of(entering.variable, true), leaving, is_above);
    }
  }

  void primal_iteration() {
    restore_costs();
    solve_dual();
    const int entering = choose([&](int j) {
      const BigFloat gain = vertex_.gain(program_, j);
      return gain > allowances_.excused(j) ? gain : 0.0;
    });
    if (entering < 0) {
      finish();
      return;
    }

    const Vector edge = edge_of(entering, is_negative(vertex_.reduced[entering]));
    Choice leaving;
    for (int j = 0; j < program_.variables(); ++j) {
      const double bound = is_negative(edge[j]) ? program_.lower[j] : program_.upper[j];
      if (is_zero(edge[j]) || std::isinf(bound)) continue;
      leaving.offer(j, vertex_.values[j] - bound, edge[j], random_);
    }
    if (leaving.variable < 0) {
      require_bits_for(terms_of_rows(program_, edge));
      const Accuracy at_best = require_bits_for_ties(ties().in_edge(edge));
      const Finding finding = certificates_.try_ray(
          entering, edge, to_doubles(vertex_.duals(program_)), false, at_best);
      if (finding == Finding::nothing) give_up();
    } else if (may_pivot(Phase::primal)) {
      pivot(entering, edge, leaving.variable, !is_negative(edge[leaving.variable]));
    }
  }

  // No coefficient stands behind the dual of a row, so the rounding that excused one moves to the
  // columns. If the check will not have that, the ray is real after all.
  void finish() {
    if (vertex_.is_primal_degenerate(program_)) {
      require_bits_for(terms_of_rows(program_, vertex_.values));
    }
    if (!certificates_.has_ray() && vertex_.is_dual_degenerate(program_)) {
      require_bits_for(terms_of_columns(program_, vertex_.duals(program_), program_.cost));
    }
    const Accuracy at_best = require_bits_for_ties(ties().at(vertex_, !certificates_.has_ray()));
    for (int j = program_.columns(); j < program_.variables(); ++j) {
      if (vertex_.gain(program_, j) > allowances_.dual_tolerance(j)) vertex_.reduced[j] = 0.0;
    }
    std::optional<Result> answer = certificates_.finish(vertex_);
    if (!answer) require_bits_for_cleared();
    if (answer) answer->check.accuracy = std::max(answer->check.accuracy, at_best);
    if (answer || !allowances_.withdraw()) end(std::move(answer));
  }

  // How every variable moves, as a nonbasic one moves by 1.
  Vector edge_of(int j, bool up) {
    Vector direction(program_.variables());
    direction[j] = up ? 1.0 : -1.0;
    return completed(std::move(direction));
  }

  [[nodiscard]] int position_of(int j) const {
    return static_cast<int>(std::ranges::find(basic_, j) - basic_.begin());
  }

  bool may_pivot(Phase phase) {
    if (limits_.wants_reports()) {
      limits_.report(phase, certificates_.point(Status::limit, vertex_).objective, infeasibility_);
    }
    if (limits_.is_reached()) {
      has_ended_ = is_at_limit_ = true;
      return false;
    }
    limits_.count(1);
    return true;
  }

  // The two are the same in a bound flip.
  void pivot(int entering, const Vector& edge, int leaving, bool to_upper) {
    vertex_.places[entering] = Place::basic;
    vertex_.places[leaving] = to_upper ? Place::at_upper : Place::at_lower;
    if (entering == leaving) return;
    Vector column;
    for (const int j : basic_) column.push_back(is_negative(edge[entering]) ? edge[j] : -edge[j]);
    const int position = position_of(leaving);
    basic_[position] = entering;
    if (!factors_.update(position, column)) factor();
  }

  BigFloat::Precision precision_;
  Index bits_;
  Program& program_;
  Allowances& allowances_;
  Certificates& certificates_;
  Limits& limits_;
  Index most_work_;
  BigFactors factors_;
  PreciseVertex<BigFloat> vertex_;
  std::vector<int> basic_;
  Vector costs_;
  double infeasibility_ = 0;
  std::minstd_rand random_;  // Always seeded alike, so that runs repeat.
  bool clears_noise_ = true;
  /// The widest spread of a vector that has lost entries to that.
  Index cleared_spread_ = 0;
  bool has_ended_ = false;
  bool is_at_limit_ = false;
  std::optional<Result> answer_;
};

}  // namespace

std::optional<Result> boost(Program& program, Allowances& allowances, Certificates& certificates,
                            Limits& limits, std::vector<Place> places) {
  for (Index bits = BigFloat::kLeastBits;;) {
    BoostedSimplex simplex(program, allowances, certificates, limits, std::move(places), bits);
    try {
      return simplex.run();
    } catch (const OutOfBits& shortage) {
      if (shortage.bits > kMostBits) return std::nullopt;
      bits = shortage.bits;
      places = simplex.places();
    } catch (const OutOfWork&) {
      return std::nullopt;
    }
  }
}

std::optional<PreciseVertex<BigFloat>> solve_boosted(Program& program, Allowances& allowances,
                                                     Certificates& certificates, Limits& limits,
                                                     std::vector<Place> places) {
  try {
    return BoostedSimplex(program, allowances, certificates, limits, std::move(places),
                          BigFloat::kLeastBits)
        .solve();
  } catch (const OutOfBits&) {
    return std::nullopt;
  } catch (const OutOfWork&) {
    return std::nullopt;
  }
}

}  // namespace pivotry::lp
