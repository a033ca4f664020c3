#include "dense/rescale.hpp"

#include <algorithm>
#include <cmath>

#include "batched/careful/matching.hpp"
#include "batched/team.hpp"
#include "core/host_memory.hpp"
#include "core/scalar_types.hpp"
#include "core/staging.hpp"
#include "dense/block_triangular.hpp"
#include "dense/norms.hpp"

namespace pivotry::dense {
namespace {

// |Â⁻¹|·|Â|·v, with the largest number of the type for what overflows.
template <class T>
std::vector<long double> power_step(const MatrixSizes& matrix_sizes,
                                    const InverseSizes& inverse_sizes,
                                    const std::vector<double>& v) {
  std::vector<double> sums = matrix_sizes(v);
  const double largest = std::max(std::ranges::max(sums), std::numeric_limits<double>::min());
  for (double& sum : sums) sum /= largest;
  std::vector<long double> result = inverse_sizes(sums);
  // The product is at least v, since |Â⁻¹|·|Â| ≥ I.
  for (std::size_t i = 0; i < v.size(); ++i) {
    result[i] = std::isfinite(result[i]) ? std::max<long double>(v[i], result[i] * largest)
                                         : std::numeric_limits<core::Real<T>>::max();
  }
  return result;
}

constexpr Index kColumns = 2 * kProbeCount;

// The largest entry of each row of Â⁻¹·B, in the host's widest range.
template <class T>
std::vector<long double> substitute_widely(core::Backend& backend, const Factorization<T>& factors,
                                           const std::vector<T>& b) {
  using Long = std::conditional_t<core::kIsComplex<T>, std::complex<long double>, long double>;
  const Index n = factors.order;
  core::require_host_memory(backend, "scaling", core::matrix_bytes<T>(n, n));
  core::HostCopy<T> copy(backend, {factors.lu.block()});
  const Block<const T> lu = copy.operand().stored;
  std::vector<Long> x(n);
  const auto less_products = [&](Long sum, Index i, Range known) {
    for (Index k = known.first; k < known.last; ++k) {
      if (lu(i, k) != T(0)) sum -= Long(lu(i, k)) * x[k];
    }
    return sum;
  };
  std::vector<long double> sizes(n);
  for (Index column = 0; column < kColumns; ++column) {
    for (Index i = 0; i < n; ++i)
      x[i] = less_products(b[factors.pivots.order[i] * kColumns + column], i, {0, i});
    for (Index i = n - 1; i >= 0; --i) {
      x[i] = less_products(x[i], i, {i + 1, n}) / Long(lu(i, i));
      long double& size = sizes[factors.columns.empty() ? i : factors.columns[i]];
      size = std::max(std::abs(x[i]), size);
    }
  }
  return sizes;
}

}  // namespace

template <class T>
std::vector<long double> estimate_inverse_sizes(Steps<T>& steps, const Factorization<T>& factors,
                                                const std::vector<double>& v) {
  const Index n = factors.order;
  const HostProbes<T> signs = random_probes<T>(2 * n, 0);
  std::vector<T> entries(signs.size());
  for (Index e = 0; e < n * kColumns; ++e) entries[e] = static_cast<T>(signs[e] * v[e / kColumns]);
  const core::Buffer<T> b(steps.backend(), entries);
  const core::MatrixBuffer<T> x(steps.backend(), n, kColumns);
  substitute(steps, factors, {{{b.data(), n, kColumns, kColumns}}}, x.block());
  const std::vector<double> sizes =
      column_norms(steps, Scaled<T>{{x.block()}}.transpose(), Norm::largest).to_host();
  // A triangular matrix's inverse can grow as 2ⁿ.
  if (!std::ranges::all_of(sizes, core::is_finite<double>))
    return substitute_widely(steps.backend(), factors, entries);
  return {sizes.begin(), sizes.end()};
}

template <class T>
std::optional<Matched> match(core::Backend& backend, Operand<const T> a) {
  const Index n = a.rows();
  std::optional<core::HostCopy<T>> copy;
  if (backend.memory() != Memory::host) {
    core::require_host_memory("scaling by a matching", core::matrix_bytes<T>(n, n));
    a = copy.emplace(backend, a).operand();
  }
  // The stored rows are the quicker to search.
  const auto exponent = [stored = a.stored](int i, int j) {
    return core::exponent_of(stored(i, j));
  };
  using Matching = batched::Matching<batched::Solo, decltype(exponent)>;
  std::vector<int> rows(n);
  std::vector<int> columns(n);
  std::vector<int> workspace(Matching::kVectors * n);
  if (!Matching({}, static_cast<int>(n), exponent, rows.data(), columns.data(), workspace.data())
           .run())
    return std::nullopt;
  const std::vector<int>& row_of = workspace;
  ColumnOrder order = order_by_components(
      static_cast<int>(n), [&](int j, int k) { return a.stored(row_of[j], k) != T(0); });
  if (a.transposed) {
    std::swap(rows, columns);
    std::ranges::reverse(order);
    for (int& j : order) j = row_of[j];
  }
  if (std::ranges::is_sorted(order)) order.clear();
  return Matched{{{backend, rows}, {backend, columns}}, std::move(order)};
}

template <class T>
std::optional<std::vector<long double>> bauer_step(Index n, const MatrixSizes& matrix_sizes,
                                                   const InverseSizes& inverse_sizes) {
  std::vector<double> v(n, 1);
  std::vector<long double> first = power_step<T>(matrix_sizes, inverse_sizes, v);
  // The spectral radius is between the least and the largest growth of any positive vector.
  const auto [least, before] = std::ranges::minmax(first);
  if (!(before > core::kWorthRescaling * least)) return std::nullopt;
  if (before < std::numeric_limits<core::Real<T>>::max()) {
    for (Index j = 0; j < n; ++j) v[j] = static_cast<double>(first[j] / before);
    const std::vector<long double> next = power_step<T>(matrix_sizes, inverse_sizes, v);
    long double after = 0;
    for (Index j = 0; j < n; ++j) after = std::max(after, next[j] / v[j]);
    if (!(before > core::kWorthRescaling * after)) return std::nullopt;
  }
  return first;
}

template <class T>
std::optional<Equilibration> scale_towards_bauer(Steps<T>& steps, Operand<const T> a,
                                                 const Equilibration& scaling,
                                                 const InverseSizes& inverse_sizes) {
  const auto matrix_sizes = [&](const std::vector<double>& v) {
    return multiply_sizes(steps, Scaled<T>{a, scaling.scaling()}, v);
  };
  const auto step = bauer_step<T>(a.rows(), matrix_sizes, inverse_sizes);
  if (!step) return std::nullopt;
  std::vector<int> columns = scaling.columns.to_host();
  for (std::size_t j = 0; j < columns.size(); ++j) columns[j] += std::ilogb((*step)[j]);
  Exponents column_exponents(steps.backend(), columns);
  Exponents rows = balance_rows(steps, Scaled<T>{a, {nullptr, column_exponents.data()}});
  return Equilibration{std::move(rows), std::move(column_exponents)};
}

template <class T>
Product<T> multiply(Steps<T>& steps, Scaled<T> a, const std::vector<T>& v,
                    std::optional<core::Triangle> triangle) {
  const Index n = a.matrix.rows();
  const core::Buffer<T> in(steps.backend(), v);
  const core::Buffer<T> out(steps.backend(), std::vector<T>(2 * n));
  const RowResidual<T> reduction{
      {in.data(), std::ssize(v), 1, 1}, {out.data(), n, 1, 1}, {out.data() + n, n, 1, 1}};
  if (triangle) {
    steps.reduce_rows(a, TriangleResidual<T>{reduction, *triangle});
  } else {
    steps.reduce_rows(a, reduction);
  }
  const std::vector<T> found = out.to_host();
  Product<T> product{std::vector<T>(n), std::vector<double>(n)};
  for (Index i = 0; i < n; ++i) {
    product.values[i] = -found[i];
    product.sizes[i] = std::real(found[n + i]);
  }
  return product;
}

#define PIVOTRY_INSTANTIATE(T)                                                                 \
  template std::optional<Matched> match(core::Backend&, Operand<const T>);                     \
  template std::optional<std::vector<long double>> bauer_step<T>(Index, const MatrixSizes&,    \
                                                                 const InverseSizes&);         \
  template std::optional<Equilibration> scale_towards_bauer(                                   \
      Steps<T>&, Operand<const T>, const Equilibration&, const InverseSizes&);                 \
  template std::vector<long double> estimate_inverse_sizes(Steps<T>&, const Factorization<T>&, \
                                                           const std::vector<double>&);        \
  template Product<T> multiply(Steps<T>&, Scaled<T>, const std::vector<T>&,                    \
                               std::optional<core::Triangle>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
