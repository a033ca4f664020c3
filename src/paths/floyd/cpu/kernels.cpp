// Compiles the kernels for each instruction set, and picks one set at run time.
#include "paths/floyd/cpu/kernels.hpp"

#include <tuple>

#include "core/vector_targets.hpp"
#include "paths/floyd/cpu/copy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "paths/floyd/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.

#include "paths/floyd/cpu/snapshots-inl.hpp"
#include "paths/floyd/cpu/survey-inl.hpp"
#include "paths/floyd/cpu/update-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {
namespace {

template <class T>
constexpr Kernels<T> kKernels = {survey<T>, factor<T>, substitute<T>, pack_panels<T>,
                                 update_tiles<T>};

// Highway dispatches functions, not templates, so one function serves every type.
auto all_kernels() {
  return std::tuple(kKernels<std::int32_t>, kKernels<std::int64_t>, kKernels<float>,
                    kKernels<double>);
}

}  // namespace
}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::paths::cpu {

HWY_EXPORT(all_kernels);

template <class T>
Kernels<T> best_kernels() {
  return std::get<Kernels<T>>(HWY_DYNAMIC_DISPATCH(all_kernels)());
}

#define PIVOTRY_INSTANTIATE(T) template Kernels<T> best_kernels();
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths::cpu
#endif
