// Estimates ‖B‖₁ for B = (L·U)⁻¹ from three solves, by one round of Hager's method: ‖B·x‖₁ is
// convex in x and largest at a unit vector, and its gradient Bᴴ·sign(B·x) says which one to try.
//
// Hager, "Condition estimates", 1984.
#include <algorithm>

#include "core/scalar_types.hpp"
#include "dense/factorization.hpp"
#include "dense/norms.hpp"

namespace pivotry::dense {
namespace {

using core::Operation;
using core::Triangle;

template <class T>
std::vector<T> solve_vector(Steps<T>& steps, Block<const T> lu, Operation operation,
                            const std::vector<T>& values) {
  const core::Buffer<T> vector(steps.backend(), values);
  const bool plain = operation == Operation::none;
  steps.solve_vector(plain ? Triangle::unit_lower : Triangle::upper, operation, lu, vector.data());
  steps.solve_vector(plain ? Triangle::upper : Triangle::unit_lower, operation, lu, vector.data());
  return vector.to_host();
}

// Without hypot's cost, where the square is in range.
template <class T>
core::Real<T> modulus(T x) {
  const core::Real<T> square = core::squared_modulus(x);
  return core::kIsComplex<T> && std::isnormal(square) ? std::sqrt(square) : std::abs(x);
}

template <class T>
double norm_one(const std::vector<T>& vector) {
  double sum = 0;
  for (const T& entry : vector) sum += modulus(entry);
  return sum;
}

template <class T>
T conjugate_sign(T x) {
  if (core::is_negligible(x)) return 1;
  return core::conjugate(x) / modulus(x);
}

}  // namespace

template <class T>
double estimate_inverse_norm(Steps<T>& steps, Block<const T> lu, std::uint64_t seed) {
  // Hager starts from all ones, which two equal rows hide from. Random sizes leave no such blind
  // spot, and equal signs keep the estimate exact for an inverse without negative entries.
  const HostProbes<T> random = random_probes<T>(lu.rows, seed);
  std::vector<T> x(lu.rows);
  for (Index i = 0; i < lu.rows; ++i) x[i] = static_cast<core::Real<T>>(core::magnitude(random[i]));

  std::vector<T> y = solve_vector(steps, lu, Operation::none, x);
  const double first_estimate = norm_one(y) / norm_one(x);

  std::ranges::transform(y, y.begin(), conjugate_sign<T>);
  const std::vector<T> gradient = solve_vector(steps, lu, Operation::transpose, y);
  const auto steepest =
      std::ranges::max_element(gradient, {}, [](T entry) { return core::magnitude(entry); });

  std::ranges::fill(x, T(0));
  x[steepest - gradient.begin()] = 1;
  const double last_estimate = norm_one(solve_vector(steps, lu, Operation::none, x));
  return worse(worse(first_estimate, std::abs(*steepest)), last_estimate);
}

#define PIVOTRY_INSTANTIATE(T) \
  template double estimate_inverse_norm(Steps<T>&, Block<const T>, std::uint64_t);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
