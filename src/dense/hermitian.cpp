#include "dense/hermitian.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/scalar_types.hpp"

namespace pivotry::dense {

template <class T>
bool is_hermitian(Block<const T> a) {
  constexpr Index kHeight = 64;
  constexpr Index kWidth = 8;
  for (Index top = 0; top < a.rows; top += kHeight) {
    const Index bottom = std::min(top + kHeight, a.rows);
    for (Index left = top; left < a.rows; left += kWidth) {
      const Index right = std::min(left + kWidth, a.rows);
      core::Real<T> differences = 0;
      for (Index i = top; i < bottom; ++i) {
        core::Real<T> of_row = 0;
        for (Index j = left; j < right; ++j)
          of_row += core::magnitude(a(i, j) - core::conjugate(a(j, i)));
        differences += of_row;
      }
      if (differences != 0) return false;
    }
  }
  return true;
}

// On a GPU, looking would make every other matrix wait.
template <class T>
bool tries_cholesky(const Steps<T>& steps, Operand<const T> a, const DenseOptions& options) {
  constexpr Index kLeastOrderThatPays = 128;
  if (options.structure != MatrixStructure::unknown)
    return options.structure == MatrixStructure::positive_definite;
  return steps.backend().memory() == Memory::host && a.rows() >= kLeastOrderThatPays &&
         is_hermitian(a.stored);
}

template <class T>
std::optional<Equilibration> equilibrate_hermitian(Steps<T>& steps, Block<const T> a) {
  std::vector<int> exponents;
  exponents.reserve(a.rows);
  for (const T& entry : core::diagonal_of(steps.backend(), a)) {
    if (!(std::real(entry) > 0) || !core::is_finite(entry)) return std::nullopt;
    exponents.push_back(-(core::exponent_of(std::real(entry)) >> 1));
  }
  return Equilibration{{steps.backend(), exponents}, {steps.backend(), exponents}};
}

// Below the diagonal, a band of the inverse's columns needs only the factors' trailing block, which
// no later band needs the same columns of. That takes 2n³/3 operations, and the rest is mirrored.
template <class T>
void invert_hermitian_factors(Steps<T>& steps, Block<T> lu, Block<T> scratch,
                              const Progress& progress) {
  const Index n = lu.rows;
  const Index width = std::min(scratch.rows, core::round_up(n / 8 + 1, 16));
  for (Index first = 0; first < n; first += width) {
    const Range rest{first, n};
    const Range band = rest.head(width);
    const Block<T> x{scratch.data, rest.size(), band.size(), band.size()};
    steps.for_each_entry(SetIdentity<T>{x});
    for (const core::Triangle triangle : {core::Triangle::unit_lower, core::Triangle::upper}) {
      steps.solve_triangular(triangle, core::Operation::none, lu(rest, rest), x);
    }
    steps.copy({{x}}, nullptr, {lu(rest, band)});
    const double left = static_cast<double>(n - band.last) / static_cast<double>(n);
    steps.backend().report(progress, 1 - std::pow(left, 3));
  }
  steps.for_each_entry(MakeHermitian<T>{lu, false});
}

template <class T>
GivenMatrix<T>::GivenMatrix(Steps<T>& steps, MatrixView<const T> view,
                            const DenseOptions& options) {
  if (options.structure != MatrixStructure::positive_definite) {
    operand_ = staged_.emplace(steps.backend(), view).operand();
    return;
  }
  whole_ = {steps.backend(), view.rows(), view.rows()};
  operand_ = core::operand_of(view);
  core::transfer(steps.backend(), operand_.stored, whole_.block());
  steps.for_each_entry(
      MakeHermitian<T>{whole_.block(), is_stored_upper(options.triangle, view.layout())});
  operand_.stored = whole_.block();
}

template <class T>
double GivenMatrix<T>::bytes(const core::Backend& backend, MatrixView<const T> view,
                             const DenseOptions& options) {
  return options.structure == MatrixStructure::positive_definite
             ? core::MatrixBuffer<T>::bytes(view.rows(), view.rows())
             : core::staging_bytes(backend, view);
}

#define PIVOTRY_INSTANTIATE(T)                                                            \
  template bool is_hermitian(Block<const T>);                                             \
  template bool tries_cholesky(const Steps<T>&, Operand<const T>, const DenseOptions&);   \
  template std::optional<Equilibration> equilibrate_hermitian(Steps<T>&, Block<const T>); \
  template void invert_hermitian_factors(Steps<T>&, Block<T>, Block<T>, const Progress&); \
  template class GivenMatrix<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
