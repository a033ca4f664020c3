// Compiles the kernels for each instruction set, and picks one set at run time.
#include <tuple>

#include "core/vector_targets.hpp"
#include "paths/elimination/cpu/write_rows.hpp"
#include "paths/elimination/sweep.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "paths/elimination/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.

#include "paths/elimination/cpu/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::elimination::cpu::HWY_NAMESPACE {
namespace {

template <class T>
constexpr Kernels<T> kKernels = {Batch<T>::kLanes, sweep_batch<T>, lower_row<T>};

// Highway dispatches functions, not templates, so one function serves every type.
auto all_kernels() {
  return std::tuple(kKernels<std::int32_t>, kKernels<std::int64_t>, kKernels<float>,
                    kKernels<double>);
}

}  // namespace
}  // namespace pivotry::paths::elimination::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::paths::elimination::cpu {

HWY_EXPORT(all_kernels);

template <class T>
Kernels<T> best_kernels() {
  return std::get<Kernels<T>>(HWY_DYNAMIC_DISPATCH(all_kernels)());
}

#define PIVOTRY_INSTANTIATE(T) template Kernels<T> best_kernels();
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::elimination::cpu
#endif
