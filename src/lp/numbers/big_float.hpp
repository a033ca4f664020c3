// A float of 384 bits or more, with no practical limit on its exponent, over MPFR.
#pragma once

#include <mpfr.h>

#include <algorithm>
#include <array>
#include <compare>
#include <memory>
#include <utility>

#include "pivotry/view.hpp"

namespace pivotry::lp {

/// A result has the bits of its wider operand.
class BigFloat {
 public:
  /// So many need no allocation.
  static constexpr Index kLeastBits = 384;
  /// A sum that cancels all but so many bits is zero. They take up the rounding errors, so what is
  /// zero in exact arithmetic is zero here.
  static constexpr Index kSpareBits = 160;

  /// While it lives, the doubles that this thread converts get so many bits.
  class Precision {
   public:
    explicit Precision(Index bits) : outer_(std::exchange(working_bits(), bits)) {}
    Precision(const Precision&) = delete;
    Precision& operator=(const Precision&) = delete;
    ~Precision() { working_bits() = outer_; }

   private:
    Index outer_;
  };

  BigFloat() { clear_to(kLeastBits); }
  // NOLINTNEXTLINE(google-explicit-constructor): nothing is lost.
  BigFloat(double value) {
    clear_to(value == 0 ? kLeastBits : working_bits());
    if (value != 0) mpfr_set_d(value_, value, MPFR_RNDN);
  }
  BigFloat(const BigFloat& other) {
    clear_to(other.bits());
    if (!is_zero(other)) mpfr_set(value_, other.value_, MPFR_RNDN);
  }
  BigFloat& operator=(const BigFloat& other) {
    if (this == &other) return *this;
    if (bits() != other.bits()) clear_to(other.bits());
    mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~BigFloat() = default;

  [[nodiscard]] Index bits() const { return mpfr_get_prec(value_); }

  friend BigFloat operator+(const BigFloat& a, const BigFloat& b) { return sum(mpfr_add, a, b); }
  friend BigFloat operator-(const BigFloat& a, const BigFloat& b) { return sum(mpfr_sub, a, b); }
  friend BigFloat operator*(const BigFloat& a, const BigFloat& b) {
    return {mpfr_mul, a, b.value_, b.bits()};
  }
  friend BigFloat operator*(const BigFloat& a, double b) { return {mpfr_mul_d, a, b, 0}; }
  friend BigFloat operator/(const BigFloat& a, const BigFloat& b) {
    return {mpfr_div, a, b.value_, b.bits()};
  }
  friend BigFloat operator-(BigFloat a) {
    mpfr_neg(a.value_, a.value_, MPFR_RNDN);
    return a;
  }
  BigFloat& operator+=(const BigFloat& other) { return *this = *this + other; }
  BigFloat& operator-=(const BigFloat& other) { return *this = *this - other; }

  friend bool operator==(const BigFloat& a, const BigFloat& b) {
    return mpfr_equal_p(a.value_, b.value_) != 0;
  }
  friend std::partial_ordering operator<=>(const BigFloat& a, const BigFloat& b) {
    if (mpfr_unordered_p(a.value_, b.value_) != 0) return std::partial_ordering::unordered;
    return mpfr_cmp(a.value_, b.value_) <=> 0;
  }

  friend bool is_zero(const BigFloat& a) { return mpfr_zero_p(a.value_); }
  friend bool is_negative(const BigFloat& a) { return !is_zero(a) && mpfr_signbit(a.value_); }
  friend BigFloat size_of(const BigFloat& a) { return is_negative(a) ? -a : a; }
  friend double to_double(const BigFloat& a) { return mpfr_get_d(a.value_, MPFR_RNDN); }
  /// Of a finite number other than zero.
  friend Index exponent_of(const BigFloat& a) { return mpfr_get_exp(a.value_) - 1; }
  friend BigFloat times_power_of_two(const BigFloat& a, Index exponent) {
    return {mpfr_mul_2si, a, exponent, 0};
  }

 private:
  static Index& working_bits() {
    thread_local Index bits = kLeastBits;
    return bits;
  }

  template <class Operation, class Operand>
  BigFloat(Operation operation, const BigFloat& a, Operand b, Index bits_of_b) {
    clear_to(std::max(a.bits(), bits_of_b));
    operation(value_, a.value_, b, MPFR_RNDN);
  }

  template <class Operation>
  static BigFloat sum(Operation operation, const BigFloat& a, const BigFloat& b) {
    BigFloat result(operation, a, b.value_, b.bits());
    if (mpfr_regular_p(result.value_) && mpfr_regular_p(a.value_) &&
        exponent_of(a) - exponent_of(result) > result.bits() - kSpareBits) {
      mpfr_set_zero(result.value_, 1);
    }
    return result;
  }

  void clear_to(Index bits) {
    mp_limb_t* limbs = few_limbs_.data();
    if (bits > kLeastBits) {
      many_limbs_ = std::make_unique_for_overwrite<mp_limb_t[]>(bits / GMP_NUMB_BITS + 1);
      limbs = many_limbs_.get();
    }
    mpfr_custom_init(limbs, bits);
    mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, bits, limbs);
  }

  mpfr_t value_;
  std::array<mp_limb_t, kLeastBits / GMP_NUMB_BITS> few_limbs_;
  std::unique_ptr<mp_limb_t[]> many_limbs_;
};

}  // namespace pivotry::lp
