// Compiles the kernels for each instruction set, and picks one set at run time.
#include "gf2/wiedemann/generator/kernels.hpp"

#include "core/vector_targets.hpp"

// The first target that multiplies whole vectors without carries. Older Highways leave it out.
#define HWY_WANT_AVX3_DL

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gf2/wiedemann/generator/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.

#include "gf2/wiedemann/generator/field-inl.hpp"
#include "gf2/wiedemann/generator/rows-inl.hpp"
#include "gf2/wiedemann/generator/transform-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::generator::HWY_NAMESPACE {
namespace {

const Kernels* target_kernels() {
  static constexpr Kernels kKernels = {eliminate, add_combinations, evaluate, interpolate,
                                       multiply_block};
  return &kKernels;
}

}  // namespace
}  // namespace pivotry::gf2::generator::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::gf2::generator {

HWY_EXPORT(target_kernels);

const Kernels& best_kernels() {
  return *HWY_DYNAMIC_DISPATCH(target_kernels)();
}

}  // namespace pivotry::gf2::generator
#endif
