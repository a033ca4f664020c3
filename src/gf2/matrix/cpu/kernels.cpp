// Compiles the kernels for each instruction set, and picks one set at run time.
#include "gf2/matrix/cpu/kernels.hpp"

#include <array>
#include <bit>

#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gf2/matrix/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.

#include "gf2/matrix/cpu/dense-inl.hpp"
#include "gf2/matrix/cpu/gather-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::cpu::HWY_NAMESPACE {
namespace {

template <int kWords>
constexpr Kernels kKernels = {add_gathered<kWords>, add_inner<kWords>, add_product<kWords>,
                              add_where_set<kWords>};

const Kernels* kernels_by_width() {
  static constexpr std::array kAll = {kKernels<1>, kKernels<2>, kKernels<4>, kKernels<8>};
  return kAll.data();
}

}  // namespace
}  // namespace pivotry::gf2::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::gf2::cpu {

HWY_EXPORT(kernels_by_width);

const Kernels& best_kernels(Index words) {
  return HWY_DYNAMIC_DISPATCH(kernels_by_width)()[std::countr_zero(static_cast<unsigned>(words))];
}

}  // namespace pivotry::gf2::cpu
#endif
