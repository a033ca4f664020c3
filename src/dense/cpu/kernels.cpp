// Compiles the kernels for each instruction set, and picks one set at run time.
#include "dense/cpu/kernels.hpp"

#include <complex>
#include <tuple>

#include "core/scalar_types.hpp"
#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#include "dense/cpu/short_cholesky-inl.hpp"
#include "dense/cpu/short_path-inl.hpp"
#include "dense/cpu/sums-inl.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {
namespace {

template <class T>
Kernels<T> kernels() {
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  return {sum<kParts<T>>,
          scale_row,
          index_of_largest<T>,
          add_multiples<T>,
          solve_unit_lower<T>,
          subtract_product<T>,
          subtract_transposed_product<T>,
          ShortPath<T>::run,
          eliminate_hermitian<T>,
          ShortCholesky<T>::run};
#else
  return {};
#endif
}

// Highway dispatches functions, not templates, so one function serves every type.
auto all_kernels() {
  return std::tuple(Kernels<float>(), kernels<double>(), Kernels<std::complex<float>>(),
                    kernels<std::complex<double>>());
}

}  // namespace
}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::dense::cpu {

HWY_EXPORT(all_kernels);

template <class T>
Kernels<T> best_kernels() {
  return std::get<Kernels<T>>(HWY_DYNAMIC_DISPATCH(all_kernels)());
}

#define PIVOTRY_INSTANTIATE(T) template Kernels<T> best_kernels();
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense::cpu
#endif
