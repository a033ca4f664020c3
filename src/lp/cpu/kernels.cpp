// Compiles the kernels for each instruction set, and picks one set at run time.
#include "lp/cpu/kernels.hpp"

#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lp/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::lp::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
constexpr Index kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

double total(Vector v) {
  return hn::GetLane(hn::SumOfLanes(kTag, v));
}

std::array<double, kGroup> dots(const RowGroup& rows, const double* v, Index length) {
  Vector sums[kGroup];
  for (Vector& sum : sums) sum = hn::Zero(kTag);
  for (Index at = 0; at < length; at += kLanes) {
    const Vector factor = hn::LoadU(kTag, v + at);
    for (int i = 0; i < kGroup; ++i) {
      sums[i] = hn::MulAdd(hn::LoadU(kTag, rows[i] + at), factor, sums[i]);
    }
  }
  std::array<double, kGroup> result{};
  for (int i = 0; i < kGroup; ++i) result[i] = total(sums[i]);
  return result;
}

double subtract(double* row, double multiple, const double* v, Index length) {
  const Vector factor = hn::Set(kTag, multiple);
  // Two chains of additions take turns.
  Vector norm = hn::Zero(kTag);
  Vector other = hn::Zero(kTag);
  for (Index at = 0; at < length; at += kLanes) {
    const Vector entry = hn::NegMulAdd(factor, hn::LoadU(kTag, v + at), hn::LoadU(kTag, row + at));
    hn::StoreU(entry, kTag, row + at);
    const Vector sum = hn::MulAdd(entry, entry, norm);
    norm = other;
    other = sum;
  }
  return total(hn::Add(norm, other));
}

const Kernels* kernels() {
  static constexpr Kernels kKernels = {dots, subtract};
  return &kKernels;
}

}  // namespace
}  // namespace pivotry::lp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::lp::cpu {

HWY_EXPORT(kernels);

const Kernels& best_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace pivotry::lp::cpu
#endif
