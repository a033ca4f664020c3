// A row of a block, held in vector registers.
#if defined(PIVOTRY_GF2_CPU_ROW) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_GF2_CPU_ROW
#undef PIVOTRY_GF2_CPU_ROW
#else
#define PIVOTRY_GF2_CPU_ROW
#endif

#include <hwy/highway.h>

#include "gf2/words.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::gf2::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// It starts as zero. Addresses need only a word's alignment.
template <int kWords>
class Row {
  using Tag = hn::CappedTag<Word, kWords>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());

 public:
  static constexpr int kVectors = kWords / kLanes;

  HWY_INLINE Row() {
    for (auto& vector : vectors_) vector = hn::Zero(Tag());
  }
  HWY_INLINE explicit Row(const Word* from) {
    for (int at = 0; at < kVectors; ++at) vectors_[at] = hn::LoadU(Tag(), from + at * kLanes);
  }

  /// Every bit has this value.
  static HWY_INLINE Row all(bool bit) {
    Row row;
    for (auto& vector : row.vectors_) vector = hn::Set(Tag(), Word{0} - static_cast<Word>(bit));
    return row;
  }

  HWY_INLINE Row& operator+=(const Row& other) {
    for (int at = 0; at < kVectors; ++at) vectors_[at] = hn::Xor(vectors_[at], other.vectors_[at]);
    return *this;
  }
  HWY_INLINE Row& operator&=(const Row& other) {
    for (int at = 0; at < kVectors; ++at) vectors_[at] = hn::And(vectors_[at], other.vectors_[at]);
    return *this;
  }

  HWY_INLINE void store(Word* to) const {
    for (int at = 0; at < kVectors; ++at) hn::StoreU(vectors_[at], Tag(), to + at * kLanes);
  }
  HWY_INLINE void add_to(Word* to) const { (Row(to) += *this).store(to); }

 private:
  hn::Vec<Tag> vectors_[kVectors];
};

}  // namespace pivotry::gf2::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
