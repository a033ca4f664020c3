// Vectors of doubles along a row, with complex numbers interleaved.
#if defined(PIVOTRY_DENSE_CPU_VECTORS) == defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_VECTORS
#undef PIVOTRY_DENSE_CPU_VECTORS
#else
#define PIVOTRY_DENSE_CPU_VECTORS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <complex>

#include "core/scalar.hpp"
#include "pivotry/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;

inline constexpr Index kLanes = hn::MaxLanes(Tag());
template <class T>
inline constexpr int kParts = core::kIsComplex<T> ? 2 : 1;

template <class T>
HWY_INLINE auto reals_of(T* numbers) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const double*, double*>>(numbers);
}

HWY_INLINE Vector broadcast(double x) {
  return hn::Set(Tag(), x);
}

/// A vector's worth of a row.
struct Whole {
  HWY_INLINE static Vector load(const double* from) { return hn::LoadU(Tag(), from); }
  HWY_INLINE static void store(Vector v, double* to) { hn::StoreU(v, Tag(), to); }
};

/// The end of a row. The lanes beyond it load zeros.
struct Tail {
  Index count;

  [[nodiscard]] HWY_INLINE Vector load(const double* from) const {
#if HWY_MEM_OPS_MIGHT_FAULT
    double lanes[kLanes] = {};
    for (Index lane = 0; lane < kLanes; ++lane) lanes[lane] = lane < count ? from[lane] : 0;
    return hn::LoadU(Tag(), lanes);
#else
    return hn::MaskedLoad(hn::FirstN(Tag(), count), Tag(), from);
#endif
  }
  HWY_INLINE void store(Vector v, double* to) const {
#if HWY_MEM_OPS_MIGHT_FAULT
    double lanes[kLanes];
    hn::StoreU(v, Tag(), lanes);
    std::copy_n(lanes, count, to);
#else
    hn::BlendedStore(v, hn::FirstN(Tag(), count), Tag(), to);
#endif
  }
};

/// Calls body(at, piece), where the piece is Whole or a Tail.
template <class Body>
HWY_INLINE void for_each_vector(Index first, Index last, Body body) {
  for (; first + kLanes <= last; first += kLanes) body(first, Whole());
  if (first < last) body(first, Tail{last - first});
}

HWY_INLINE Vector swap_parts(Vector v) {
  return hn::Reverse2(Tag(), v);
}

/// A number, ready to multiply vectors by.
template <class T>
class Factor {
 public:
  HWY_INLINE explicit Factor(T x = 0) : real_(broadcast(std::real(x))), imag_(real_) {
    if constexpr (core::kIsComplex<T>) {
      imag_ = hn::Mul(broadcast(x.imag()), hn::OddEven(broadcast(1), broadcast(-1)));
    }
  }

  [[nodiscard]] HWY_INLINE Vector times(Vector v) const { return with_imag(v, hn::Mul(real_, v)); }
  [[nodiscard]] HWY_INLINE Vector add_times(Vector v, Vector sum) const {
    return with_imag(v, hn::MulAdd(real_, v, sum));
  }
  [[nodiscard]] HWY_INLINE Vector subtract_times(Vector v, Vector sum) const {
    sum = hn::NegMulAdd(real_, v, sum);
    return core::kIsComplex<T> ? hn::NegMulAdd(imag_, swap_parts(v), sum) : sum;
  }

 private:
  [[nodiscard]] HWY_INLINE Vector with_imag(Vector v, Vector sum) const {
    return core::kIsComplex<T> ? hn::MulAdd(imag_, swap_parts(v), sum) : sum;
  }

  Vector real_;
  Vector imag_;
};

/// The sums of the even lanes and of the odd ones, or their maxima.
template <bool kLargest = false, class D = Tag>
HWY_INLINE std::complex<double> fold(hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D()) > 2) {
    using Half = hn::Half<D>;
    const auto lower = hn::LowerHalf(Half(), v);
    const auto upper = UpperHalf(Half(), v);
    return fold<kLargest, Half>(kLargest ? hn::Max(lower, upper) : hn::Add(lower, upper));
  } else {
    double lanes[2] = {};
    hn::StoreU(v, D(), lanes);
    return {lanes[0], lanes[1]};
  }
}

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
