#include "dense/hermitian.hpp"

#include <algorithm>
#include <array>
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

// On a GPU even a look at one corner makes the job wait, which only a large one does not notice.
template <class T>
bool tries_cholesky(Steps<T>& steps, Operand<const T> a, const DenseOptions& options) {
  if (options.structure != MatrixStructure::unknown)
    return options.structure == MatrixStructure::positive_definite;
  core::Backend& backend = steps.backend();
  if (backend.memory() == Memory::host) return a.rows() >= 128 && is_hermitian(a.stored);
  constexpr Range kCorner{0, 8};
  if (a.rows() <= 1024 ||
      !is_hermitian<T>(core::HostCopy<T>(backend, {a.stored(kCorner, kCorner)}).operand().stored))
    return false;
  const core::Buffer<int> differs(backend, std::array{0});
  steps.for_each_entry(FindAsymmetry<T>{a.stored, differs.data()});
  return differs.to_host().front() == 0;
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

// Z = U⁻¹·D^½ and then Z·Zᴴ, as in LAPACK's potri. Each takes n³/3 operations, by bands of columns
// in an order that overwrites nothing that a later band needs. Z is solved for by columns, since
// the inverse's residual rests on U·Z − D^½ being small.
//
// Du Croz and Higham, "Stability of methods for matrix inversion", 1992.
template <class T>
void invert_hermitian_factors(Steps<T>& steps, Block<T> lu, const std::vector<T>& pivots,
                              Block<T> scratch, const Progress& progress) {
  const Index n = lu.rows;
  const Index width = std::min(scratch.rows / 2, core::round_up(n / 8 + 1, 16));
  std::vector<T> diagonals(n + 2 * width);
  std::ranges::transform(pivots, diagonals.begin(),
                         [](T pivot) { return std::sqrt(std::real(pivot)); });
  std::fill_n(diagonals.begin() + n, width, T(1));
  const core::Buffer<T> there(steps.backend(), diagonals);
  const T* const roots = there.data();
  const T* const ones = roots + n;
  const T* const zeros = ones + width;
  const auto share_of = [n](Index columns) {
    return static_cast<double>(columns) / static_cast<double>(n);
  };

  for (Index last = n; last > 0; last -= width) {
    const Range band{std::max<Index>(last - width, 0), last};
    const Range above{0, band.first};
    const Range right{band.first, n};
    const Range all{0, band.size()};
    const Block<T> u{scratch.data, last, band.size(), band.size()};
    steps.copy({{lu({0, last}, band)}}, nullptr, {u});
    steps.for_each_entry(SetDiagonal<T>{lu({0, last}, band), roots + band.first});
    steps.solve_triangular(core::Triangle::upper, core::Operation::none, u(band, all),
                           lu(band, right));
    steps.multiply_add(-1, u(above, all), lu(band, right), lu(above, right));
    steps.backend().report(progress, (1 - share_of(band.first)) / 2);
  }
  for (Index last = n % width == 0 ? width : n % width, first = 0; first < n;
       first = last, last += width) {
    const Range above{0, last};
    const Range band{first, last};
    const Range rest{first, n};
    const Block<T> x{scratch.data, last, band.size(), band.size()};
    const Block<T> mirrored{x.data + last * band.size(), rest.size(), band.size(), band.size()};
    steps.for_each_entry(MirrorMultipliers<T>{mirrored, lu(band, rest), ones});
    steps.for_each_entry(SetDiagonal<T>{x, zeros});
    steps.multiply_add(+1, lu(above, rest), mirrored, x);
    steps.copy({{x}}, nullptr, {lu(above, band)});
    steps.backend().report(progress, (1 + share_of(last)) / 2);
  }
  steps.for_each_entry(MakeHermitian<T>{lu, true});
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

#define PIVOTRY_INSTANTIATE(T)                                                                 \
  template bool is_hermitian(Block<const T>);                                                  \
  template bool tries_cholesky(Steps<T>&, Operand<const T>, const DenseOptions&);              \
  template std::optional<Equilibration> equilibrate_hermitian(Steps<T>&, Block<const T>);      \
  template void invert_hermitian_factors(Steps<T>&, Block<T>, const std::vector<T>&, Block<T>, \
                                         const Progress&);                                     \
  template class GivenMatrix<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
