#include "dense/regularity.hpp"

#include <qd/dd_real.h>

#include <complex>

#include "core/parallel.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/rescale.hpp"

namespace pivotry::dense {
namespace {

template <class T>
struct PreciseSum {
  dd_real real;
  dd_real imag;

  void add(T x, T y) {
    real += dd_real::mul(std::real(x), std::real(y));
    if constexpr (core::kIsComplex<T>) {
      real -= dd_real::mul(x.imag(), y.imag());
      imag += dd_real::mul(x.real(), y.imag()) + dd_real::mul(x.imag(), y.real());
    }
  }

  [[nodiscard]] T value() const {
    if constexpr (core::kIsComplex<T>) {
      return {to_double(real), to_double(imag)};
    } else {
      return to_double(real);
    }
  }
};

std::vector<int> on_host(core::Backend& backend, const int* exponents, Index n) {
  std::vector<int> values(n);
  const std::size_t bytes = n * sizeof(int);
  if (exponents != nullptr) backend.copy({values.data(), bytes, exponents, bytes, bytes, 1});
  return values;
}

// Â·y in twice T's precision, since M would magnify the rounding errors to the size of y.
template <class T>
std::vector<T> multiply_precisely(Steps<T>& steps, Scaled<T> a, const std::vector<T>& y) {
  if constexpr (!std::is_same_v<T, core::Wide<T>>) {
    return multiply(steps, a, y).values;
  } else {
    constexpr Index kBand = 64;
    const Index n = a.matrix.rows();
    const std::vector<int> rows = on_host(steps.backend(), a.scaling.rows, n);
    const std::vector<int> columns = on_host(steps.backend(), a.scaling.columns, n);
    std::vector<T> product(n);
    for (Index first = 0; first < n; first += kBand) {
      const Range band = Range{first, n}.head(kBand);
      core::HostCopy<T> copy(steps.backend(), a(band, {0, n}).matrix);
      const Operand<T> entries = copy.operand();
      core::for_each_part(band.size(), 1, band.size() * n, [&](Range one) {
        const Index i = first + one.first;
        PreciseSum<T> sum;
        for (Index j = 0; j < n; ++j) {
          sum.add(core::times_power_of_two(entries(one.first, j),
                                           a.scaling.sign * (rows[i] + columns[j])),
                  y[j]);
        }
        product[i] = sum.value();
      });
    }
    return product;
  }
}

}  // namespace

template <class T>
bool is_shown_regular(Steps<T>& steps, Scaled<T> a, const InverseProduct<T>& inverse) {
  const Index n = a.matrix.rows();
  const std::vector<T> y = inverse(random_probe<T>(n, 0));
  const std::vector<T> back = inverse(multiply_precisely(steps, a, y));
  double size = 0;
  double error = 0;
  for (Index i = 0; i < n; ++i) {
    size += core::magnitude(y[i]);
    error += core::magnitude(back[i] - y[i]);
  }
  return error < size / 2;
}

#define PIVOTRY_INSTANTIATE(T) \
  template bool is_shown_regular(Steps<T>&, Scaled<T>, const InverseProduct<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
