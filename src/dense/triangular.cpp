// Substitution with the caller's own factors, where they lie. It is backward stable in any units,
// so nothing is refined, and only small columns of B are scaled, against underflow.
//
// For a random combination x of the columns, the check finds r = b − F₁·F₂·x and the sizes of its
// terms s = |F₁|·|F₂|·|x|. Rounding errors that add in squares leave about u·s/√n, here and in the
// factorization, and r shows where they do worse. Solving for the two with random signs tells how
// many digits x has lost.
//
// Arioli, Demmel and Duff, "Solving sparse linear systems with sparse backward error", 1989.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/scalar_types.hpp"
#include "core/screening.hpp"
#include "core/staging.hpp"
#include "dense/factors.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"
#include "dense/rescale.hpp"

namespace pivotry::dense {
namespace {

std::vector<int> order_of(const std::vector<int>& exchanges, Index n) {
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (int step = 0; const int row : exchanges) {
    if (row < 0 || row >= n) {
      throw UsageError(
          fmt::format("the pivots count rows from 0 to {}, but one is {}", n - 1, row));
    }
    std::swap(order[step++], order[row]);
  }
  return order;
}

template <class T>
bool are_finite(const std::vector<T>& values) {
  return std::ranges::all_of(values, core::is_finite<T>);
}

// F₁·F₂.
template <class T>
class Triangles {
 public:
  Triangles(Steps<T>& steps, const std::vector<TriangularFactor>& factors, Operand<const T> matrix)
      : steps_(steps), factors_(factors), matrix_(matrix) {}

  void solve(Block<T> x) const {
    for (const TriangularFactor& factor : factors_) {
      const bool is_flipped = operand(factor).transposed;
      const core::Triangle stored =
          is_flipped ? core::transposed(factor.triangle) : factor.triangle;
      const auto operation = is_flipped ? core::Operation::transpose : core::Operation::none;
      const bool conjugates = core::kIsComplex<T> && factor.is_conjugated;
      if (conjugates) steps_.for_each_entry(Conjugate<T>{x});
      if (x.stride == 1) {
        steps_.solve_vector(stored, operation, matrix_.stored, x.data);
      } else {
        steps_.solve_triangular(stored, operation, matrix_.stored, x);
      }
      if (conjugates) steps_.for_each_entry(Conjugate<T>{x});
    }
  }

  // F₁·F₂·v and |F₁|·|F₂|·sizes.
  [[nodiscard]] Product<T> multiply(Product<T> v) const {
    for (const TriangularFactor& factor : std::views::reverse(factors_)) {
      const auto conjugated = [&](std::vector<T> values) {
        if (factor.is_conjugated)
          std::ranges::transform(values, values.begin(), core::conjugate<T>);
        return values;
      };
      const Scaled<T> f{operand(factor)};
      const bool is_own_size =
          std::ranges::equal(v.values, v.sizes, {}, [](T x) { return double{core::magnitude(x)}; });
      Product<T> next =
          dense::multiply(steps_, f, conjugated(std::move(v.values)), factor.triangle);
      if (!is_own_size)
        next.sizes =
            dense::multiply<T>(steps_, f, {v.sizes.begin(), v.sizes.end()}, factor.triangle).sizes;
      v = {conjugated(std::move(next.values)), std::move(next.sizes)};
    }
    return v;
  }

  // A product with zeros is zero, unless an entry is not finite.
  void require_finite() const {
    const Index n = matrix_.rows();
    if (!are_finite(multiply({std::vector<T>(n), std::vector<double>(n)}).values)) {
      throw InputError("the factors hold a NaN or an infinity");
    }
  }

  [[nodiscard]] bool has_zero_pivot() const {
    if (std::ranges::all_of(factors_, core::is_unit, &TriangularFactor::triangle)) return false;
    const std::vector<T> diagonal = core::diagonal_of(steps_.backend(), matrix_.stored);
    if (!are_finite(diagonal)) require_finite();
    return std::ranges::find(diagonal, T(0)) != diagonal.end();
  }

  // ‖x‖∞ / ‖(F₁·F₂)⁻¹·(sizes with random signs)‖∞. A near miss is tried with more signs.
  [[nodiscard]] double rcond(const std::vector<double>& sizes, double x_norm,
                             std::uint64_t seed) const {
    const Index n = matrix_.rows();
    const HostProbes<T> signs = random_probes<T>(n, seed);
    double rcond = 1;
    for (int probe = 0; probe < kProbeCount; ++probe) {
      std::vector<T> v(n);
      for (Index i = 0; i < n; ++i) v[i] = static_cast<T>(signs[probe * n + i] * sizes[i]);
      const core::Buffer<T> error(steps_.backend(), v);
      solve({error.data(), n, 1, 1});
      double norm = 0;
      for (const T& entry : error.to_host()) norm = worse(norm, core::magnitude(entry));
      rcond = std::isfinite(norm) ? std::min(rcond, x_norm / norm) : kLeastRcond;
      if (rcond > core::near_miss<T>(probe) * core::kUnitRoundoff<T>) break;
    }
    return std::max(rcond, kLeastRcond);
  }

 private:
  // Zero stands for a zero pivot.
  static constexpr double kLeastRcond = std::numeric_limits<double>::min();

  [[nodiscard]] Operand<const T> operand(const TriangularFactor& factor) const {
    return factor.is_transposed ? matrix_.transpose() : matrix_;
  }

  Steps<T>& steps_;
  const std::vector<TriangularFactor>& factors_;
  Operand<const T> matrix_;
};

// A random combination of the columns.
template <class T>
std::vector<T> combine(Steps<T>& steps, Scaled<T> m, std::uint64_t seed) {
  const Index count = m.matrix.columns();
  const std::vector<T> weights = count == 1 ? std::vector<T>{1} : random_probe<T>(count, seed);
  return multiply(steps, m, weights).values;
}

// The columns of X solve for those of B times 2^lifts, and row i for row order[i].
template <class T>
struct Lifted {
  Block<T> x;
  Operand<const T> b;
  std::vector<int> order;
  std::vector<double> b_norms;
  std::vector<int> lifts = std::vector<int>(b_norms.size());
  std::vector<double> x_norms = {};

  // Takes each small column well above 1, which leaves room for x and for products to be smaller.
  void lift() {
    for (std::size_t j = 0; j < lifts.size(); ++j) {
      if (b_norms[j] != 0)
        lifts[j] = std::max(0, core::kLift<T> / 4 - core::exponent_of(b_norms[j]));
    }
  }

  // Returns whether X is finite.
  bool solve(Steps<T>& steps, const Triangles<T>& triangles) {
    const Exponents columns(steps.backend(), lifts);
    steps.copy({b, {nullptr, columns.data()}}, core::Buffer<int>(steps.backend(), order).data(),
               {x});
    triangles.solve(x);
    x_norms = column_norms(steps, Scaled<T>{{x}}, Norm::largest).to_host();
    return are_finite(x_norms);
  }

  [[nodiscard]] bool has_lost_column() const {
    for (std::size_t j = 0; j < lifts.size(); ++j) {
      const auto norm = static_cast<core::Real<T>>(core::times_power_of_two(x_norms[j], -lifts[j]));
      if (norm == 0 && !core::is_faint_side<T>(core::exponent_of(b_norms[j]))) return true;
    }
    return false;
  }

  // The exponent of a size for x that leaves both it and b far from the ends of the range.
  [[nodiscard]] int middle() const {
    int gain = core::kZeroExponent;
    for (std::size_t j = 0; j < lifts.size(); ++j) {
      if (x_norms[j] != 0)
        gain = std::max(gain,
                        core::exponent_of(b_norms[j]) + lifts[j] - core::exponent_of(x_norms[j]));
    }
    return gain == core::kZeroExponent ? 0 : -gain / 2;
  }
};

// The columns are taken at one size, and s is that of the largest entry in each row of them. So no
// column hides another.
template <class T>
DenseResult judge(Steps<T>& steps, const Triangles<T>& triangles, const Lifted<T>& lifted,
                  std::uint64_t seed) {
  // Under this many roundoffs, the estimate leaves less than two digits.
  constexpr double kLeastRoundoffs = 64;
  const auto [n, count] = std::pair(lifted.x.rows, lifted.x.columns);
  const int middle = lifted.middle();
  std::vector<int> of_x(count);
  std::vector<int> of_b(count);
  for (Index j = 0; j < count; ++j) {
    if (lifted.x_norms[j] == 0) continue;
    of_x[j] = middle - core::exponent_of(lifted.x_norms[j]);
    of_b[j] = of_x[j] + lifted.lifts[j];
  }
  const Exponents x_exponents(steps.backend(), of_x);
  const Exponents b_exponents(steps.backend(), of_b);
  const Scaled<T> x{{lifted.x}, {nullptr, x_exponents.data()}};
  const std::vector<T> expected =
      combine<T>(steps, {lifted.b, {nullptr, b_exponents.data()}}, seed);
  const Product<T> actual = triangles.multiply(
      {combine(steps, x, seed), column_norms(steps, x.transpose(), Norm::largest).to_host()});
  if (!are_finite(actual.sizes)) {
    triangles.require_finite();
    return {Status::out_of_range, NAN};
  }
  double residual = 0;
  std::vector<double> noise(n);  // In roundoffs.
  for (Index i = 0; i < n; ++i) {
    const double of_row = core::magnitude(actual.values[i] - expected[lifted.order[i]]);
    residual = worse(residual, of_row);
    noise[i] =
        actual.sizes[i] / std::sqrt(n) + of_row / (core::kUnitRoundoff<T> * std::sqrt(count));
  }
  const double size = static_cast<double>(count) * std::ranges::max(actual.sizes);
  DenseResult result;
  result.check = check_backward_error<T>(residual == 0 ? 0 : residual / size, n);
  result.rcond = triangles.rcond(noise, core::times_power_of_two(1.5, middle), seed);
  if (result.rcond < kLeastRoundoffs * core::kUnitRoundoff<T>) result.status = Status::singular;
  if (!result.check.passed) result.status = Status::check_failed;
  return result;
}

template <class T>
DenseResult solve_factored(Steps<T>& steps, const FactoredForm& form, Operand<const T> matrix,
                           Operand<T> b, const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  const Index n = b.rows();
  std::vector<int> equations = order_of(form.exchanges, n);
  std::vector<int> unknowns = order_of({}, n);
  if (form.exchanges_unknowns) std::swap(equations, unknowns);
  std::vector<double> b_norms = column_norms(steps, Scaled<T>{b}, Norm::largest).to_host();
  if (!are_finite(b_norms)) throw InputError("the right-hand side holds a NaN or an infinity");
  const Triangles<T> triangles(steps, form.factors, matrix);
  if (triangles.has_zero_pivot()) return {Status::singular, 0};

  const core::MatrixBuffer<T> x(backend, n, b.columns());
  Lifted<T> lifted{x.block(), b, std::move(equations), std::move(b_norms)};
  lifted.lift();
  bool is_finite = lifted.solve(steps, triangles);
  if (!is_finite) {
    triangles.require_finite();
    for (std::size_t j = 0; j < lifted.lifts.size(); ++j) {
      if (!std::isfinite(lifted.x_norms[j])) lifted.lifts[j] = 0;
    }
    is_finite = lifted.solve(steps, triangles);
  }
  if (!is_finite || lifted.has_lost_column()) return {Status::out_of_range, NAN};
  const DenseResult result =
      options.check ? judge(steps, triangles, lifted, options.seed) : DenseResult{.rcond = NAN};
  const Exponents lifts(backend, lifted.lifts);
  steps.copy({{x.block()}, {nullptr, lifts.data(), -1}},
             core::Buffer<int>(backend, inverse_order(unknowns)).data(), b);
  return result;
}

}  // namespace

template <class T>
DenseResult solve_factored(Context& context, const FactoredForm& form, MatrixView<const T> factors,
                           MatrixView<T> b, const DenseOptions& options) {
  if (b.rows() == 0 || b.columns() == 0)
    return {.check = options.check ? kNothingToCheck : ResidualCheck{}};
  return run_job<T>(context, {}, [&](Steps<T>& steps) {
    core::Backend& backend = steps.backend();
    core::require_valid(backend, factors, "the factors");
    core::require_valid(backend, b, "the right-hand side");
    backend.require_memory(fmt::format("solving for a {} right-hand side", core::shape_of(b)),
                           core::staging_bytes(backend, factors) + core::staging_bytes(backend, b) +
                               core::MatrixBuffer<T>::bytes(b.rows(), b.columns()) +
                               vector_bytes(b.rows() + b.columns()));
    const core::Staged<const T> matrix(backend, factors);
    const core::Staged<T> sides(backend, b);
    const DenseResult result =
        solve_factored(steps, form, matrix.operand(), sides.operand(), options);
    sides.write_back();
    return result;
  });
}

#define PIVOTRY_INSTANTIATE(T)                                                            \
  template DenseResult solve_factored(Context&, const FactoredForm&, MatrixView<const T>, \
                                      MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
