// A·X = B from LU factors. With B̂ = R·B·S, where S balances B's columns, Â·X̂ = B̂ and X = C·X̂·S⁻¹.
#include <optional>

#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/factorization.hpp"
#include "dense/job.hpp"
#include "dense/norms.hpp"

namespace pivotry {
namespace dense {
namespace {

// Every column's backward error, without A: wᵀ·(b̂ − Â·x̂) = wᵀ·b̂ − (Âᵀ·w)ᵀ·x̂, and for a random w
// that is about as large as the residual's 2-norm.
template <class T>
class SolveCheck {
 public:
  // Reads B̂, which may then be overwritten.
  SolveCheck(Steps<T>& steps, const Factorization<T>& factors, Scaled<T> b)
      : steps_(steps),
        factors_(factors),
        b_products_(multiply_probes(steps, b.transpose(), factors.probes)),
        b_norms_(column_norms(steps, b, Norm::two)) {}

  [[nodiscard]] ResidualCheck verdict(Scaled<T> x) const {
    const Probes<T> x_products = multiply_probes(steps_, x.transpose(), factors_.weights);
    const std::vector<double> x_norms = column_norms(steps_, x, Norm::two).to_host();
    const std::vector<double> b_norms = b_norms_.to_host();
    const HostProbes<T> actual = x_products.to_host();
    const HostProbes<T> expected = b_products_.to_host();
    double worst = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const std::size_t column = i % x_norms.size();
      const double error = std::abs(actual[i] - expected[i]);
      if (error == 0) continue;  // As for a column of zeros.
      worst = worse(worst, error / (factors_.norm * x_norms[column] + b_norms[column]));
    }
    return check_backward_error<T>(worst, factors_.order());
  }

 private:
  Steps<T>& steps_;
  const Factorization<T>& factors_;
  Probes<T> b_products_;
  core::Buffer<double> b_norms_;
};

template <class T>
void require_right_hand_sides(const core::Backend& backend, Index n, MatrixView<const T> b) {
  core::require_valid(backend, b, "the right-hand side");
  if (b.rows() != n) {
    throw UsageError(
        fmt::format("the matrix has {} rows, but the right-hand side is {}", n, core::shape_of(b)));
  }
}

template <class T>
double solve_bytes(const core::Backend& backend, MatrixView<const T> b) {
  return core::staging_bytes(backend, b) + core::MatrixBuffer<T>::bytes(b.rows(), b.columns()) +
         vector_bytes(b.rows() + b.columns());
}

// B ← U⁻¹·L⁻¹·B.
template <class T>
void substitute(Steps<T>& steps, Block<const T> lu, Block<T> b) {
  for (const core::Triangle triangle : {core::Triangle::unit_lower, core::Triangle::upper}) {
    if (b.stride == 1) {
      steps.solve_vector(triangle, core::Operation::none, lu, b.data);
    } else {
      steps.solve_triangular(triangle, lu, b);
    }
  }
}

// Whether the largest entry of each column of `x` would be a normal number, or zero.
template <class T>
bool in_range(Steps<T>& steps, Scaled<T> x) {
  constexpr int kBias = core::FloatFormat<core::Real<T>>::kBias;
  return std::ranges::all_of(balance_rows(steps, x.transpose()).to_host(),
                             [](int exponent) { return exponent >= -kBias && exponent < kBias; });
}

// sign · (exponent + shift) for each of the exponents.
Exponents shifted(core::Backend& backend, std::vector<int> exponents, int shift, int sign) {
  for (int& exponent : exponents) exponent = sign * (exponent + shift);
  return {backend, exponents};
}

template <class T>
DenseResult solve(Steps<T>& steps, const Factorization<T>& factors, MatrixView<T> view,
                  const DenseOptions& options) {
  core::Backend& backend = steps.backend();
  if (factors.device != backend.device()) {
    throw UsageError(fmt::format("the factors are on {}, but the context is on {}",
                                 to_string(factors.device), to_string(backend.device())));
  }
  require_right_hand_sides(backend, factors.order(), view);
  DenseResult result = factors.result;
  result.check = options.check ? kNothingToCheck : ResidualCheck{};
  if (view.rows() == 0 || view.columns() == 0) return result;
  backend.require_memory(fmt::format("solving for a {} right-hand side", core::shape_of(view)),
                         solve_bytes(backend, view));

  const core::Staged<T> staged(backend, view);
  const Operand<T> b = staged.operand();
  const int* const row_exponents = factors.equilibration.rows.data();
  const Exponents balance =
      balance_columns(steps, Scaled<T>{b, {row_exponents}}, "the right-hand side");
  // Substitution takes each column with its largest entry half way up the exponent's range, which
  // leaves room both for X to be larger and for entries that are far smaller.
  constexpr int kLift = core::FloatFormat<core::Real<T>>::kBias / 2;
  const std::vector<int> exponents = balance.to_host();
  const Exponents lift = shifted(backend, exponents, kLift, +1);
  const Exponents unlift = shifted(backend, exponents, kLift, -1);
  const Exponents unbalance = shifted(backend, exponents, 0, -1);
  const int* const column_exponents = factors.equilibration.columns.data();
  const core::Buffer<int> order(backend, factors.pivots.order);
  const core::MatrixBuffer<T> work(backend, b.rows(), b.columns());

  std::optional<SolveCheck<T>> check;
  if (options.check) check.emplace(steps, factors, Scaled<T>{b, {row_exponents, balance.data()}});
  steps.copy({b, {row_exponents, lift.data()}}, order.data(), {work.block()});
  substitute<T>(steps, factors.lu.block(), work.block());
  const Scaled<T> x{{work.block()}, {column_exponents, unlift.data()}};
  steps.copy(x, nullptr, b);
  if (check) result.check = check->verdict({b, Scaling{column_exponents, unbalance.data()}.undo()});

  if (result.status == Status::ok && !result.check.passed) {
    if (!in_range(steps, x)) {
      result.status = Status::out_of_range;
    } else if (check) {
      result.status = Status::check_failed;
    }
  } else if (result.status == Status::check_failed && result.check.passed) {
    result.check = factors.result.check;  // Report the check that failed.
  }
  staged.write_back();
  return result;
}

}  // namespace
}  // namespace dense

template <Scalar T>
DenseResult solve(Context& context, const LuFactors<T>& factors, MatrixView<T> b,
                  const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    return dense::solve(steps, dense::Factorization<T>::of(factors), b, options);
  });
}

template <Scalar T>
DenseResult solve(Context& context, MatrixView<const T> a, MatrixView<T> b,
                  const DenseOptions& options) {
  return dense::run_job<T>(context, {}, [&](dense::Steps<T>& steps) {
    // Whatever is wrong with the call is found before the long work.
    const core::Backend& backend = steps.backend();
    core::require_square(backend, a);
    dense::require_right_hand_sides(backend, a.rows(), b);
    backend.require_memory(fmt::format("solving a {} system", core::shape_of(a)),
                           dense::factor_bytes(steps, a) + dense::solve_bytes(backend, b));
    return dense::solve(steps, dense::factor(steps, a, options), b, options);
  });
}

#define PIVOTRY_INSTANTIATE(T)                                                                   \
  template DenseResult solve(Context&, const LuFactors<T>&, MatrixView<T>, const DenseOptions&); \
  template DenseResult solve(Context&, MatrixView<const T>, MatrixView<T>, const DenseOptions&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry
