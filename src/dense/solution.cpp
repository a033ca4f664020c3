#include "dense/solution.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/scalar_types.hpp"
#include "dense/norms.hpp"

namespace pivotry::dense {
namespace {

// Up to this many columns, a pass over A for each is faster than two matrix products.
constexpr Index kFewColumns = 3;
// The rows of Â, and the columns of X̂, that a product takes at once.
constexpr Index kBand = 1024;

Index group_width(Index n, Index columns) {
  constexpr Index kCachedEntries = 1 << 16;
  return std::min(columns, std::max(kBand, kCachedEntries / n));
}

// The exponents that take the lift off so many columns.
template <class T>
Exponents unlifting(core::Backend& backend, Index columns) {
  return {backend, std::vector<int>(columns, -core::kLift<T>)};
}

enum class Entries : std::uint8_t { all, normal, underflowing };

// Calls body(band, rows) with each band of A in turn, or of those entries.
template <class T, class Body>
void for_each_band(Steps<T>& steps, Scaled<T> a, Entries entries, Block<T> room, Body body) {
  const Range all{0, room.columns};
  for (Index first = 0; first < all.last; first += room.rows) {
    const Range rows = Range{first, all.last}.head(room.rows);
    const Block<T> band = room({0, rows.size()}, all);
    const auto [from, scaling] = a(rows, all);
    if (entries == Entries::all) {
      steps.copy({from, scaling}, nullptr, {band});
    } else {
      steps.for_each_entry(TakePart<T>{band, from.stored, from.transposed, scaling,
                                       entries == Entries::underflowing});
    }
    body(band, rows);
  }
}

template <class T>
bool rounds_an_entry(Steps<T>& steps, Scaled<T> a) {
  const core::Buffer<int> found(steps.backend(), std::array{0});
  const Scaling stored = a.matrix.transposed ? a.scaling.transpose() : a.scaling;
  steps.for_each_entry(FindRounding<T>{a.matrix.stored, stored, found.data()});
  return found.to_host().front() != 0;
}

}  // namespace

template <class T>
Solution<T>::Solution(Steps<T>& steps, const Factorization<T>& factors, Operand<const T> b)
    : steps_(steps),
      factors_(factors),
      b_(b),
      balance_(balance_columns(steps, Scaled<T>{b, {factors.equilibration.rows.data()}},
                               "the right-hand side")),
      host_balance_(balance_.to_host()),
      lift_(shifted_balance(core::kLift<T>, +1)),
      x_(steps.backend(), b.rows(), b.columns()) {
  substitute(steps, factors, {b, {factors.equilibration.rows.data(), lift_.data()}}, x_.block());
}

template <class T>
double Solution<T>::bytes(Index n, Index columns) {
  using Matrix = core::MatrixBuffer<T>;
  return Matrix::bytes(n, columns) + 3 * Matrix::bytes(n, group_width(n, columns)) +
         Matrix::bytes(std::min(n, kBand), n) + vector_bytes(n + columns);
}

// sign · (balance + shift) for each column.
template <class T>
Exponents Solution<T>::shifted_balance(int shift, int sign) const {
  std::vector<int> exponents = host_balance_;
  for (int& exponent : exponents) exponent = sign * (exponent + shift);
  return {steps_.backend(), exponents};
}

// Each column's ‖b̂ − Â·x̂‖₂, without A: wᵀ·(b̂ − Â·x̂) = wᵀ·b̂ − (Âᵀ·w)ᵀ·x̂, and for a random w that is
// about as large.
template <class T>
std::vector<double> Solution<T>::residual_norms(Scaled<T> x, Scaled<T> b) const {
  const Probes<T> b_products = multiply_probes(steps_, b.transpose(), factors_.probes);
  const HostProbes<T> actual = multiply_probes(steps_, x.transpose(), factors_.weights).to_host();
  const HostProbes<T> expected = b_products.to_host();
  std::vector<double> norms(b_.columns());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    double& norm = norms[i % norms.size()];
    norm = worse(norm, std::abs(actual[i] - expected[i]));
  }
  return norms;
}

template <class T>
ResidualCheck Solution<T>::check_normwise() const {
  const Exponents unlift = unlifting<T>(steps_.backend(), b_.columns());
  const Scaled<T> x{{x_.block()}, {nullptr, unlift.data()}};
  const Scaled<T> b{b_, {factors_.equilibration.rows.data(), balance_.data()}};
  const std::vector<double> residuals = residual_norms(x, b);
  const std::vector<double> x_norms = column_norms(steps_, x, Norm::two).to_host();
  const std::vector<double> b_norms = column_norms(steps_, b, Norm::two).to_host();
  double worst = 0;
  for (std::size_t j = 0; j < residuals.size(); ++j) {
    if (residuals[j] == 0) continue;  // As for a column of zeros.
    worst = worse(worst, residuals[j] / (factors_.norm * x_norms[j] + b_norms[j]));
  }
  return check_backward_error<T>(worst, factors_.order);
}

// A bound on each column's componentwise backward error that takes no matrix product, or infinity.
// No residual is larger than their norm, and by Cauchy and Schwarz each Σ|âᵢₖ|·|x̂ₖ| is at least n
// times the product of the means less the product of the standard deviations. That is most of the
// sum where the entries are of like size.
template <class T>
std::vector<double> Solution<T>::bound_errors(Scaled<T> a) const {
  const Exponents unlift = unlifting<T>(steps_.backend(), b_.columns());
  const Scaled<T> x{{x_.block()}, {nullptr, unlift.data()}};
  std::vector<double> errors =
      residual_norms(x, {b_, {factors_.equilibration.rows.data(), balance_.data()}});
  double least_mean = HUGE_VAL;
  double largest_ratio = 0;
  for (const auto& [mean, deviation] : spreads_of(steps_, a)) {
    least_mean = std::min(least_mean, mean);
    largest_ratio = std::max(largest_ratio, deviation / mean);
  }
  const double scale = static_cast<double>(factors_.order) * least_mean;
  for (std::size_t j = 0; const auto& [mean, deviation] : spreads_of(steps_, x.transpose())) {
    const double size = scale * (mean - largest_ratio * deviation);
    errors[j] = size > 0 ? errors[j] / size : HUGE_VAL;
    ++j;
  }
  return errors;
}

template <class T>
ResidualCheck Solution<T>::refine(Operand<const T> a, const Progress& progress) {
  core::Backend& backend = steps_.backend();
  const Index n = factors_.order;
  const Index count = b_.columns();
  const Scaled<T> scaled{a, factors_.equilibration.scaling()};
  const std::vector<double> bounds =
      count > kFewColumns ? bound_errors(scaled) : std::vector<double>(count, HUGE_VAL);
  const Index width = group_width(n, count);
  std::optional<Scratch> scratch;
  // An answer that is unrelated to the matrix has a bound near 1, so that needs no further limit.
  const double bound_limit = std::min(0.25, 30 * static_cast<double>(n) * core::kUnitRoundoff<T>);
  double worst_bound = 0;
  double worst = 0;
  for (Index first = 0; first < count; first += width) {
    const Range columns = Range{first, count}.head(width);
    double error = 0;
    for (Index j = columns.first; j < columns.last; ++j) error = worse(error, bounds[j]);
    if (error < bound_limit) {
      worst_bound = std::max(worst_bound, error);
    } else {
      if (!scratch) {
        const bool takes_products = count > kFewColumns || has_extreme({0, count});
        scratch = {{backend, takes_products ? std::min(n, kBand) : 0, n},
                   {backend, n, width},
                   {backend, n, width},
                   {backend, n, width}};
      }
      worst = worse(worst, refine(scaled, columns, *scratch, progress));
    }
  }
  const ResidualCheck check = check_backward_error<T>(worst, n);
  return check.passed && worst_bound > worst ? ResidualCheck{true, worst_bound, bound_limit}
                                             : check;
}

// Returns the largest backward error that is left.
template <class T>
double Solution<T>::refine(Scaled<T> a, Range columns, Scratch& scratch, const Progress& progress) {
  const Index n = factors_.order;
  const Range rows{0, n};
  const Block<T> residuals = scratch.residuals.block()(rows, {0, columns.size()});
  const Block<T> step = scratch.step.block()(rows, {0, columns.size()});
  const auto goal = static_cast<core::Real<T>>(core::refinement_goal<T>(n));
  std::vector<core::Stagnation> stagnations(columns.size());
  std::vector<bool> has_ended(columns.size());

  for (int round = 0;; ++round) {
    const double worst = judge(a, columns, scratch);
    if (!(worst > goal) || round == core::kRefinementSteps) return worst;

    const std::vector<double> left =
        column_norms(steps_, Scaled<T>{{residuals}}, Norm::largest).to_host();
    for (std::size_t j = 0; j < left.size(); ++j) {
      if (left[j] == 0 || stagnations[j].after(core::exponent_of(left[j]))) has_ended[j] = true;
    }
    if (std::ranges::find(has_ended, false) == has_ended.end()) return worst;

    substitute(steps_, factors_, {{residuals}}, step);
    const Exponents exponents = balance_rows(steps_, Scaled<T>{{step}}.transpose());
    steps_.for_each_entry(Correct<T>{x_.block()(rows, columns), step, exponents.data(),
                                     core::correction_noise<T>(factors_.rcond), round + 1});
    steps_.backend().report(progress, 1);
  }
}

// Returns the largest backward error, and leaves the residuals of the rows that fail.
template <class T>
double Solution<T>::judge(Scaled<T> a, Range columns, Scratch& scratch) {
  const Index n = factors_.order;
  const Block<T> residuals = scratch.residuals.block()({0, n}, {0, columns.size()});
  const Block<T> errors = scratch.sizes.block()({0, n}, {0, columns.size()});
  const auto goal = static_cast<core::Real<T>>(core::refinement_goal<T>(n));
  std::vector<int> given(columns.size() + 1);
  for (Index j = 0; j < columns.size(); ++j)
    given[j] = has_extreme({columns.first + j, columns.first + j + 1}) ? 1 : 0;
  const core::Buffer<int> flags(steps_.backend(), given);
  const auto largest_error = [&] {
    find_residuals(a, columns, scratch);
    steps_.for_each_entry(
        JudgeResiduals<T>{errors, residuals, flags.data(), goal, flags.data() + columns.size()});
    return matrix_norm(column_norms(steps_, Scaled<T>{{errors}}, Norm::largest));
  };
  const double worst = largest_error();
  if (is_rounded_.has_value() || flags.to_host().back() == 0) return worst;
  is_rounded_ = rounds_an_entry(steps_, a);
  if (!*is_rounded_) return worst;
  if (scratch.band.block().empty()) scratch.band = {steps_.backend(), std::min(n, kBand), n};
  return largest_error();
}

template <class T>
bool Solution<T>::has_extreme(Range columns) const {
  return std::any_of(host_balance_.begin() + columns.first, host_balance_.begin() + columns.last,
                     [&](int side) { return factors_.units.template are_extreme<T>(side); });
}

// Starts each size at the least normal number if its row has any term, which tells a sum that
// underflows from one that is truly empty.
template <class T>
void Solution<T>::mark_terms(Operand<const T> a, Range columns, const Scratch& scratch) const {
  const Range rows{0, factors_.order};
  const Range all{0, columns.size()};
  const Block<T> sizes = scratch.sizes.block()(rows, all);
  const Block<T> x_marks = scratch.step.block()(rows, all);
  steps_.copy(Scaled<T>{b_}(rows, columns), nullptr, {sizes});
  steps_.for_each_entry(TakeMagnitudes<T>{sizes, sizes, 1});
  steps_.for_each_entry(TakeMagnitudes<T>{x_marks, x_.block()(rows, columns), 1});
  for_each_band(steps_, Scaled<T>{a}, Entries::all, scratch.band.block(),
                [&](Block<T> band, Range own) {
                  steps_.for_each_entry(TakeMagnitudes<T>{band, band, 1});
                  steps_.multiply_add(+1, band, x_marks, sizes(own, all));
                });
  steps_.for_each_entry(TakeMagnitudes<T>{sizes, sizes, std::numeric_limits<core::Real<T>>::min()});
}

// B̂ − Â·X̂ and |B̂| + |Â|·|X̂|.
template <class T>
void Solution<T>::find_residuals(Scaled<T> a, Range columns, const Scratch& scratch) const {
  const Range rows{0, factors_.order};
  const Range all{0, columns.size()};
  const Block<T> x = x_.block()(rows, columns);
  const Block<T> residuals = scratch.residuals.block()(rows, all);
  const Block<T> sizes = scratch.sizes.block()(rows, all);
  steps_.copy(Scaled<T>{b_, {a.scaling.rows, lift_.data()}}(rows, columns), nullptr, {residuals});
  const bool marks = has_extreme(columns);
  if (marks) mark_terms(a.matrix, columns, scratch);
  steps_.for_each_entry(TakeMagnitudes<T>{.to = sizes, .from = residuals, .adds = marks});
  if (scratch.band.block().empty()) {
    for (Index j = 0; j < columns.size(); ++j) {
      const Range one{j, j + 1};
      steps_.reduce_rows(a, RowResidual<T>{x(rows, one), residuals(rows, one), sizes(rows, one)});
    }
    return;
  }
  const Block<T> x_sizes = scratch.step.block()(rows, all);
  const auto subtract = [&](Block<T> band, Range own, Block<T> unknowns) {
    steps_.multiply_add(-1, band, unknowns, residuals(own, all));
  };
  const auto add_sizes = [&](Block<T> band, Range own) {
    steps_.for_each_entry(TakeMagnitudes<T>{band, band});
    steps_.multiply_add(+1, band, x_sizes, sizes(own, all));
  };
  steps_.for_each_entry(TakeMagnitudes<T>{x_sizes, x});
  const bool splits = is_rounded_.value_or(false);
  for_each_band(steps_, a, splits ? Entries::normal : Entries::all, scratch.band.block(),
                [&](Block<T> band, Range own) {
                  subtract(band, own, x);
                  add_sizes(band, own);
                });
  if (!splits) return;
  // The entries that would be rounded take the lift from X̂.
  const Exponents unlift = unlifting<T>(steps_.backend(), columns.size());
  steps_.copy({{x}, {nullptr, unlift.data()}}, nullptr, {x_sizes});
  for_each_band(steps_, a, Entries::underflowing, scratch.band.block(),
                [&](Block<T> band, Range own) { subtract(band, own, x_sizes); });
  steps_.for_each_entry(TakeMagnitudes<T>{x_sizes, x_sizes});
  for_each_band(steps_, a, Entries::underflowing, scratch.band.block(), add_sizes);
}

template <class T>
bool Solution<T>::deliver(Operand<T> x, bool has_passed) const {
  using Format = core::FloatFormat<core::Real<T>>;
  const Exponents unlift = shifted_balance(core::kLift<T>, -1);
  const Scaled<T> unscaled{{x_.block()}, {factors_.equilibration.columns.data(), unlift.data()}};
  // A column that has passed is within about n / rcond of its right-hand side in size.
  const auto [least, largest] = std::ranges::minmax(host_balance_);
  const core::Span columns = factors_.units.columns;
  bool is_in_range =
      has_passed && std::max(columns.largest - least, largest - columns.least) < core::kLift<T>;
  if (!is_in_range) {
    const std::vector<int> of_b = balance_rows(steps_, Scaled<T>{b_}.transpose()).to_host();
    const auto fits = [](int exponent, int side) {
      return exponent >= -Format::kBias &&
             (exponent < Format::kBias + Format::kFractionBits || core::is_faint_side<T>(-side));
    };
    is_in_range =
        std::ranges::equal(balance_rows(steps_, unscaled.transpose()).to_host(), of_b, fits);
  }
  steps_.copy(unscaled, nullptr, x);
  return is_in_range;
}

#define PIVOTRY_INSTANTIATE(T) template class Solution<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
