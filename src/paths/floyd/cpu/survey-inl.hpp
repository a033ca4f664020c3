// Extent::add on vectors.
#if defined(PIVOTRY_PATHS_CPU_SURVEY) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_PATHS_CPU_SURVEY
#undef PIVOTRY_PATHS_CPU_SURVEY
#else
#define PIVOTRY_PATHS_CPU_SURVEY
#endif

#include <span>

#include "paths/floyd/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::paths::cpu::HWY_NAMESPACE {

template <class T>
Extent<T> survey(std::span<const T> entries) {
  const Tag<T> tag;
  const hn::RebindToSigned<Tag<T>> bits_tag;
  Extent<T> extent;
  Vector<T> least = hn::Set(tag, extent.least);
  Vector<T> greatest = hn::Set(tag, extent.greatest);
  auto signs = hn::Zero(bits_tag);
  auto whole = hn::FirstN(tag, kLanes<T>);
  auto valid = whole;

  Index at = 0;
  for (; at + kLanes<T> <= std::ssize(entries); at += kLanes<T>) {
    const Vector<T> entry = hn::LoadU(tag, &entries[at]);
    const auto bits = hn::BitCast(bits_tag, entry);
    least = improve(least, entry);
    const auto greater = hn::And(hn::Gt(entry, greatest), hn::Lt(entry, hn::Set(tag, kNoPath<T>)));
    greatest = hn::IfThenElse(greater, entry, greatest);
    signs = hn::Or(signs, bits);
    if constexpr (std::is_floating_point_v<T>) {
      // Adding 0 changes the bits of −0 alone.
      const auto rounded = hn::BitCast(bits_tag, hn::Add(hn::Trunc(entry), hn::Zero(tag)));
      whole = hn::And(whole, hn::RebindMask(tag, hn::Eq(rounded, bits)));
      valid = hn::And(valid, hn::Ge(entry, hn::Set(tag, kTooLow<T>)));
    }
  }

  // Highway's emulated MinOfLanes never gives infinity.
  const bool has_edges = !hn::AllTrue(tag, hn::Eq(least, hn::Set(tag, kNoPath<T>)));
  extent = {.least = has_edges ? hn::GetLane(hn::MinOfLanes(tag, least)) : kNoPath<T>,
            .greatest = hn::GetLane(hn::MaxOfLanes(tag, greatest)),
            .fractional = !hn::AllTrue(tag, whole),
            .signed_entries = !hn::AllFalse(bits_tag, hn::Lt(signs, hn::Zero(bits_tag))),
            .invalid = !hn::AllTrue(tag, valid)};
  for (const T entry : entries.subspan(at)) extent.add(entry);
  return extent;
}

}  // namespace pivotry::paths::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
