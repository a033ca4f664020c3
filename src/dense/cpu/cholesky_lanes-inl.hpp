// The short path for a stack of tiny Cholesky factors, with a vector lane for each matrix. Its
// factors have the bits of the path that takes one matrix at a time.
#if defined(PIVOTRY_DENSE_CPU_CHOLESKY_LANES) == \
    defined(HWY_TARGET_TOGGLE)  // Once for each target.
#ifdef PIVOTRY_DENSE_CPU_CHOLESKY_LANES
#undef PIVOTRY_DENSE_CPU_CHOLESKY_LANES
#else
#define PIVOTRY_DENSE_CPU_CHOLESKY_LANES
#endif

#include <memory>

#include "batched/cpu/lanes-inl.hpp"
#include "core/cache_line.hpp"
#include "dense/cpu/cholesky_screen.hpp"
#include "dense/cpu/vectors-inl.hpp"
#include "dense/hermitian.hpp"

HWY_BEFORE_NAMESPACE();
namespace pivotry::dense::cpu::HWY_NAMESPACE {

namespace lanes = batched::cpu::HWY_NAMESPACE;

template <class T>
class CholeskyLanes {
  using Numbers = lanes::Numbers<T>;
  static constexpr int kEach = kParts<T>;
  static constexpr Index kProbes = kProbeReals / kEach;

 public:
  static bool suits(Index order, Index count) { return order <= 3 * kLanes && 2 * count >= kLanes; }

  static void run(const ShortCholeskyTask<T>& task, core::Range items) {
    CholeskyLanes group(task);
    for (Index first = items.first; first < items.last; first += kLanes) {
      group.factor(core::Range{first, items.last}.head(kLanes));
    }
  }

 private:
  explicit CholeskyLanes(const ShortCholeskyTask<T>& task)
      : task_(task),
        n_(task.order),
        width_(n_ + kProbes),
        room_(std::make_unique_for_overwrite<core::CacheLine[]>(
            core::divide_up((n_ + 1) * width_ * sizeof(Numbers), sizeof(core::CacheLine)))) {}

  // The rows of [A | V], and then w.
  [[nodiscard]] Numbers& at(Index i, Index j) const {
    return reinterpret_cast<Numbers*>(room_.get())[i * width_ + j];
  }
  [[nodiscard]] Numbers& weight(Index j) const { return at(n_, j); }

  static HWY_INLINE Vector real_product(Numbers x, Numbers y) {
    const Vector product = hn::Mul(x.part[0], y.part[0]);
    return kEach == 1 ? product : hn::MulAdd(x.part[kEach - 1], y.part[kEach - 1], product);
  }

  void factor(core::Range items) const {
    const Vector trace = load(items);
    Vector difference = hn::Zero(Tag());
    for (Index i = 0; i < n_; ++i) {
      const Vector twice = hn::Mul(broadcast(-2), real_product(weight(i), negated_sum(i)));
      difference = hn::Add(
          difference, hn::NegMulAdd(at(i, i).part[0], real_product(weight(i), weight(i)), twice));
    }
    Vector inverse_norm = hn::Zero(Tag());
    auto is_definite = hn::FirstN(Tag(), kLanes);
    for (Index k = 0; k < n_; ++k) {
      const Vector reciprocal = eliminate(k);
      is_definite = hn::And(is_definite, hn::Gt(reciprocal, hn::Zero(Tag())));
      const Numbers sum = negated_sum(k);
      difference = hn::NegMulAdd(real_product(sum, sum), reciprocal, difference);
      for (Index j = n_; j < width_; ++j)
        inverse_norm = hn::MulAdd(real_product(at(k, j), at(k, j)), reciprocal, inverse_norm);
    }
    take_factor();

    HWY_ALIGN double figures[3][kLanes];
    hn::Store(hn::IfThenElse(is_definite, difference, broadcast(NAN)), Tag(), figures[0]);
    hn::Store(trace, Tag(), figures[1]);
    hn::Store(inverse_norm, Tag(), figures[2]);
    for (Index item = items.first, lane = 0; item < items.last; ++item, ++lane) {
      const core::Block<const T> a{task_.a + item * n_ * n_, n_, n_, n_};
      bool passes = passes_screen(n_, figures[0][lane], figures[1][lane], figures[2][lane]);
      for (Index i = 0; i < n_; ++i) passes &= is_moderate(std::real(a(i, i)));
      passes = passes && (!task_.reads_both || is_hermitian(a));
      if (passes) deliver(lane, task_.factors + item * n_ * n_);
      task_.status[item] = passes ? Status::ok : Status::check_failed;
    }
  }

  // Returns the trace of Â. Idle lanes repeat the last matrix.
  [[nodiscard]] Vector load(core::Range items) const {
    const hn::RebindToSigned<Tag> integers;
    HWY_ALIGN std::int64_t starts[kLanes];
    for (Index lane = 0; lane < kLanes; ++lane)
      starts[lane] = std::min(lane, items.size() - 1) * n_ * n_ * kEach;
    const auto offsets = hn::Load(integers, starts);
    const T* const first = task_.a + items.first * n_ * n_;
    Vector trace = hn::Zero(Tag());
    for (Index i = 0; i < n_; ++i) {
      for (Index j = i; j < n_; ++j) {
        const double* const from = reals_of(first + (task_.is_upper ? i * n_ + j : j * n_ + i));
        Numbers entry;
        for (int p = 0; p < kEach; ++p) entry.part[p] = hn::GatherIndex(Tag(), from + p, offsets);
        at(i, j) = task_.is_upper ? entry : lanes::conjugate(entry);
      }
      const Vector diagonal = at(i, i).part[0];
      at(i, i) = lanes::from_reals<T>(diagonal);
      const auto exponent = hn::ShiftRight<1>(lanes::exponent_of<T>(hn::Abs(diagonal)));
      const Vector size = lanes::power_of_two<T>(exponent);
      const Vector scale = lanes::power_of_two<T>(hn::Neg(exponent));
      trace = hn::MulAdd(hn::Mul(diagonal, scale), scale, trace);
      const double* const probe = cholesky_probes(i);
      for (int p = 0; p < kProbeReals; ++p)
        at(i, n_ + p / kEach).part[p % kEach] = hn::Mul(broadcast(probe[p]), size);
      for (int p = 0; p < kEach; ++p)
        weight(i).part[p] = hn::Mul(broadcast(probe[kProbeReals + p]), scale);
    }
    return trace;
  }

  // Row i of the upper triangle times −w.
  [[nodiscard]] HWY_INLINE Numbers negated_sum(Index i) const {
    Numbers sum = lanes::from_reals<T>(hn::Zero(Tag()));
    for (Index j = i; j < n_; ++j) sum = lanes::minus_product(sum, at(i, j), weight(j));
    return sum;
  }

  // Finishes row k, and returns its pivot's reciprocal.
  [[nodiscard]] HWY_INLINE Vector eliminate(Index k) const {
    for (Index j = k; j < width_; ++j) {
      Numbers sum = at(k, j);
      for (Index i = 0; i < k; ++i) sum = lanes::minus_product(sum, at(i, j), at(k, i));
      at(k, j) = j == k ? lanes::from_reals<T>(sum.part[0]) : sum;
    }
    const Vector reciprocal = hn::Div(broadcast(1), at(k, k).part[0]);
    for (Index i = k + 1; i < n_; ++i)
      at(i, k) = lanes::times(lanes::conjugate(at(k, i)), reciprocal);
    return reciprocal;
  }

  HWY_INLINE void take_factor() const {
    const Numbers zero = lanes::from_reals<T>(hn::Zero(Tag()));
    for (Index k = 0; k < n_; ++k) {
      const Vector root = at(k, k).part[0] = hn::Sqrt(at(k, k).part[0]);
      const Vector scale = task_.is_upper ? hn::Div(broadcast(1), root) : root;
      for (Index j = k + 1; j < n_; ++j) {
        Numbers& kept = task_.is_upper ? at(k, j) : at(j, k);
        kept = lanes::times(kept, scale);
        (task_.is_upper ? at(j, k) : at(k, j)) = zero;
      }
    }
  }

  HWY_INLINE void deliver(Index lane, T* factor) const {
    for (Index i = 0; i < n_; ++i) {
      const double* const from = reinterpret_cast<const double*>(&at(i, 0)) + lane;
      double* const to = reals_of(factor + i * n_);
      for (Index j = 0; j < n_ * kEach; ++j) to[j] = from[j * kLanes];
    }
  }

  ShortCholeskyTask<T> task_;
  Index n_;
  Index width_;
  std::unique_ptr<core::CacheLine[]> room_;
};

}  // namespace pivotry::dense::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
