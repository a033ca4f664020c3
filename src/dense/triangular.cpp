// Substitution with the caller's own factors, where they lie. It is backward stable in any units,
// so nothing is scaled or refined.
//
// For a random combination x of the columns, the check finds b − F₁·F₂·x and s = |F₁|·|F₂|·|x|.
// Rounding, here and in the factorization, leaves a residual of about u·s. So solving for s with
// random signs shows how many digits x has lost.
//
// Arioli, Demmel and Duff, "Solving sparse linear systems with sparse backward error", 1989.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/scalar_types.hpp"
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

  // ‖x‖∞ / ‖(F₁·F₂)⁻¹·(s with random signs)‖∞. Rounding errors add in squares, which makes those of
  // a full matrix √n times smaller than u·s. A near miss is tried with more signs.
  [[nodiscard]] double rcond(const std::vector<double>& sizes, double x_norm,
                             std::uint64_t seed) const {
    const Index n = matrix_.rows();
    const HostProbes<T> signs = random_probes<T>(n, seed);
    const double largest = std::ranges::max(sizes);
    if (largest == 0) return 1;
    double rcond = 1;
    for (int probe = 0; probe < kProbeCount; ++probe) {
      std::vector<T> v(n);
      for (Index i = 0; i < n; ++i) v[i] = static_cast<T>(signs[probe * n + i] * sizes[i]);
      const core::Buffer<T> error(steps_.backend(), v);
      solve({error.data(), n, 1, 1});
      double norm = 0;
      for (const T& entry : error.to_host()) norm = worse(norm, core::magnitude(entry));
      rcond = std::isfinite(norm) ? std::min(rcond, x_norm / norm * std::sqrt(n)) : kLeastRcond;
      if (rcond > kNearMiss * core::kUnitRoundoff<T>) break;
    }
    return std::max(rcond, kLeastRcond);
  }

 private:
  static constexpr double kNearMiss = sizeof(core::Real<T>) == 4 ? 0x1p12 : 0x1p24;
  // Zero stands for a zero pivot.
  static constexpr double kLeastRcond = std::numeric_limits<double>::min();

  [[nodiscard]] Operand<const T> operand(const TriangularFactor& factor) const {
    return factor.is_transposed ? matrix_.transpose() : matrix_;
  }

  Steps<T>& steps_;
  const std::vector<TriangularFactor>& factors_;
  Operand<const T> matrix_;
};

// A random combination of the columns, and the sum of their sizes.
template <class T>
Product<T> combine(Steps<T>& steps, Operand<const T> m, const Exponents& exponents,
                   std::uint64_t seed) {
  const HostProbes<T> probes = random_probes<T>(m.columns(), seed);
  std::vector<T> weights(m.columns(), 1);
  if (m.columns() > 1)
    std::transform(probes.begin(), probes.begin() + m.columns(), weights.begin(),
                   core::convert<T, core::Wide<T>>);
  return multiply(steps, Scaled<T>{m, {nullptr, exponents.data()}}, weights);
}

// Row i of X solves for row order[i] of B. The columns are combined at the size that `x_norms`
// gives them, so that none hides another.
template <class T>
DenseResult judge(Steps<T>& steps, const Triangles<T>& triangles, Block<const T> x,
                  const std::vector<double>& x_norms, Operand<const T> b,
                  const std::vector<int>& order, std::uint64_t seed) {
  // Under this many roundoffs, the estimate leaves less than two digits.
  constexpr double kLeastRoundoffs = 64;
  std::vector<int> balance(x_norms.size());
  for (std::size_t j = 0; j < balance.size(); ++j) {
    if (balance.size() > 1 && x_norms[j] != 0) balance[j] = -core::exponent_of(x_norms[j]);
  }
  const Exponents exponents(steps.backend(), balance);
  const Product<T> expected = combine(steps, b, exponents, seed);
  const Product<T> combined = combine<T>(steps, {x}, exponents, seed);
  const Product<T> actual = triangles.multiply(combined);
  if (!are_finite(actual.sizes)) {
    triangles.require_finite();
    return {Status::out_of_range, NAN};
  }
  double residual = 0;
  double size = 0;
  for (Index i = 0; i < x.rows; ++i) {
    residual = worse(residual, core::magnitude(actual.values[i] - expected.values[order[i]]));
    size = std::max(size, actual.sizes[i]);
  }
  DenseResult result;
  result.check = check_backward_error<T>(residual == 0 ? 0 : residual / size, x.rows);
  result.rcond = triangles.rcond(actual.sizes, std::ranges::max(combined.sizes), seed);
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
  const auto norms_of = [&](Operand<const T> m) {
    return column_norms(steps, Scaled<T>{m}, Norm::largest).to_host();
  };
  const std::vector<double> b_norms = norms_of(b);
  if (!are_finite(b_norms)) throw InputError("the right-hand side holds a NaN or an infinity");
  const Triangles<T> triangles(steps, form.factors, matrix);
  if (triangles.has_zero_pivot()) return {Status::singular, 0};

  const core::MatrixBuffer<T> x(backend, n, b.columns());
  steps.copy({b}, core::Buffer<int>(backend, equations).data(), {x.block()});
  triangles.solve(x.block());
  const std::vector<double> x_norms = norms_of({x.block()});
  const auto is_in_range = [](double x_norm, double b_norm) {
    return b_norm == 0 ? x_norm == 0 : std::isnormal(static_cast<core::Real<T>>(x_norm));
  };
  if (!std::ranges::equal(x_norms, b_norms, is_in_range)) {
    triangles.require_finite();
    return {Status::out_of_range, NAN};
  }
  const DenseResult result =
      options.check ? judge<T>(steps, triangles, x.block(), x_norms, b, equations, options.seed)
                    : DenseResult{.rcond = NAN};
  steps.copy({{x.block()}}, core::Buffer<int>(backend, inverse_order(unknowns)).data(), b);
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
