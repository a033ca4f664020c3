// Compiles the kernel for each instruction set, and picks one set at run time.
#include "batched/cpu/kernels.hpp"

#include <complex>
#include <tuple>

#include "core/scalar_types.hpp"
#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "batched/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.

#include "batched/cpu/screen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::batched::cpu::HWY_NAMESPACE {
namespace {

template <class T>
Kernel<T> kernel() {
  if constexpr (kLanes<T> == 1) {
    return {[](const Task<T>&) { return std::size_t{0}; }, nullptr};
  } else {
    return {workspace_bytes<T>, run<T>};
  }
}

template <class T>
Kernel<T> screen() {
  if constexpr (kLanes<T> == 1 || !std::is_same_v<T, core::Wide<T>>) {
    return {[](const Task<T>&) { return std::size_t{0}; }, nullptr};
  } else {
    return {Screen<T>::workspace_bytes, Screen<T>::run};
  }
}

// Highway dispatches functions, not templates, so one function serves every type.
auto all_kernels() {
  return std::tuple(kernel<float>(), kernel<double>(), kernel<std::complex<float>>(),
                    kernel<std::complex<double>>());
}

auto all_screens() {
  return std::tuple(screen<float>(), screen<double>(), screen<std::complex<float>>(),
                    screen<std::complex<double>>());
}

}  // namespace
}  // namespace pivotry::batched::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::batched::cpu {

HWY_EXPORT(all_kernels);
HWY_EXPORT(all_screens);

template <class T>
Kernel<T> best_kernel() {
  return std::get<Kernel<T>>(HWY_DYNAMIC_DISPATCH(all_kernels)());
}

template <class T>
Kernel<T> best_screen() {
  return std::get<Kernel<T>>(HWY_DYNAMIC_DISPATCH(all_screens)());
}

#define PIVOTRY_INSTANTIATE(T)      \
  template Kernel<T> best_kernel(); \
  template Kernel<T> best_screen();
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched::cpu
#endif
