// Compiles the kernels for each instruction set, and picks one set at run time.
#include "lp/simplex/sparse/row_kernels.hpp"

#include "core/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lp/simplex/sparse/row_kernels.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file again.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pivotry::lp::sparse::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A bit for each of a vector of variables from j on. A place's low bit lets it rise, and the next
// lets it fall.
template <class Tag>
HWY_INLINE unsigned passing(Tag tag, const CandidateFilter& filter, int j) {
  const hn::Rebind<std::uint8_t, Tag> bytes;
  const hn::Rebind<std::uint32_t, Tag> halves;
  const hn::RebindToUnsigned<Tag> words;
  const auto places = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(filter.place) + j);
  const auto ways = hn::PromoteTo(words, hn::PromoteTo(halves, places));
  const auto pull = hn::Mul(hn::LoadU(tag, filter.row + j), hn::Set(tag, filter.side));
  const auto way = hn::Add(hn::ShiftRight<63>(hn::BitCast(words, pull)), hn::Set(words, 1));
  const auto size = hn::Abs(pull);
  const auto slack = hn::Xor(hn::LoadU(tag, filter.reduced + j), hn::And(pull, hn::SignBit(tag)));
  const auto counts = hn::And(hn::RebindMask(tag, hn::TestBit(ways, way)),
                              hn::Gt(size, hn::Set(tag, filter.negligible)));
  const auto is_far = hn::Gt(slack, hn::Mul(size, hn::Set(tag, filter.max_step)));
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(tag, hn::AndNot(is_far, counts), bits);
  return bits[0];
}

constexpr hn::CappedTag<double, 8> kTag;
constexpr hn::CappedTag<double, 1> kOne;
constexpr int kLanes = hn::MaxLanes(kTag);

int list_candidates(const CandidateFilter& filter, int first, int last, int* passed) {
  int count = 0;
  for (; first + 64 <= last; first += 64) {
    std::uint64_t bits = 0;
    for (int at = 0; at < 64; at += kLanes) {
      bits |= std::uint64_t{passing(kTag, filter, first + at)} << at;
    }
    for (; bits != 0; bits &= bits - 1) passed[count++] = first + __builtin_ctzll(bits);
  }
  for (; first < last; ++first) {
    passed[count] = first;
    count += static_cast<int>(passing(kOne, filter, first));
  }
  return count;
}

void subtract(double* reduced, double step, const double* row, int size) {
  int j = 0;
  for (; j + kLanes <= size; j += kLanes) {
    const auto entries = hn::LoadU(kTag, row + j);
    hn::StoreU(hn::NegMulAdd(hn::Set(kTag, step), entries, hn::LoadU(kTag, reduced + j)), kTag,
               reduced + j);
  }
  for (; j < size; ++j) reduced[j] -= step * row[j];
}

const RowKernels* kernels() {
  static constexpr RowKernels kKernels = {list_candidates, subtract};
  return &kKernels;
}

}  // namespace
}  // namespace pivotry::lp::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pivotry::lp::sparse {

HWY_EXPORT(kernels);

const RowKernels& best_row_kernels() {
  return *HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace pivotry::lp::sparse
#endif
