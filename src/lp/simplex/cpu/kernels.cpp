// Compiles the kernels for each instruction set, and picks one set at run time.
#include "lp/simplex/cpu/kernels.hpp"

#include <algorithm>

#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lp/simplex/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::lp::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
constexpr Index kLanes = hn::MaxLanes(kTag);
constexpr Index kLine = 8;  // Of the cache.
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

double subtract(double* row, double multiple, const double* v, Index length, Index ahead) {
  constexpr Index kChains = 4;  // Of additions, enough to hide their latency.
  constexpr Index kStep = std::max(kChains * kLanes, kLine);
  const Vector factor = hn::Set(kTag, multiple);
  const Vector zero = hn::Zero(kTag);
  Vector norms[kChains] = {zero, zero, zero, zero};
  const auto update = [&](Index at, Vector& norm) HWY_ATTR {
    const Vector entry = hn::NegMulAdd(factor, hn::LoadU(kTag, v + at), hn::LoadU(kTag, row + at));
    hn::StoreU(entry, kTag, row + at);
    norm = hn::MulAdd(entry, entry, norm);
  };
  Index at = 0;
  for (; at + kStep <= length; at += kStep) {
    for (Index i = 0; i < kStep; i += kLine) __builtin_prefetch(row + ahead + at + i);
    for (Index i = 0; i < kStep / kLanes; ++i) update(at + i * kLanes, norms[i % kChains]);
  }
  for (; at < length; at += kLanes) update(at, norms[0]);
  return total(hn::Add(hn::Add(norms[0], norms[1]), hn::Add(norms[2], norms[3])));
}

// A tile of C stays in twelve registers while U's columns and V's rows pass.
void subtract_product(core::Block<const double> u, core::Block<const double> v,
                      core::Block<double> c) {
  constexpr Index kRows = 6;
  for (Index first = 0; first < c.rows; first += kRows) {
    // A tile past the last row repeats it, and so writes the same values again.
    const double* factors[kRows];
    double* rows[kRows];
    for (Index i = 0; i < kRows; ++i) {
      factors[i] = &u(std::min(first + i, c.rows - 1), 0);
      rows[i] = &c(std::min(first + i, c.rows - 1), 0);
    }
    for (Index at = 0; at < c.columns; at += 2 * kLanes) {
      Vector left[kRows];
      Vector right[kRows];
      for (Index i = 0; i < kRows; ++i) {
        left[i] = hn::LoadU(kTag, rows[i] + at);
        right[i] = hn::LoadU(kTag, rows[i] + at + kLanes);
        for (Index line = 0; line < 2 * kLanes; line += kLine) {
          __builtin_prefetch(rows[i] + at + 2 * kLanes + line);
        }
      }
      for (Index k = 0; k < v.rows; ++k) {
        const Vector v_left = hn::LoadU(kTag, &v(k, at));
        const Vector v_right = hn::LoadU(kTag, &v(k, at + kLanes));
        for (Index i = 0; i < kRows; ++i) {
          const Vector factor = hn::Set(kTag, factors[i][k]);
          left[i] = hn::NegMulAdd(factor, v_left, left[i]);
          right[i] = hn::NegMulAdd(factor, v_right, right[i]);
        }
      }
      for (Index i = 0; i < kRows; ++i) {
        hn::StoreU(left[i], kTag, rows[i] + at);
        hn::StoreU(right[i], kTag, rows[i] + at + kLanes);
      }
    }
  }
}

const Kernels* kernels() {
  static constexpr Kernels kKernels = {dots, subtract, subtract_product};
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
