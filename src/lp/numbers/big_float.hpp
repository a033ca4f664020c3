// A float of 384 bits with no practical limit on its exponent, over MPFR. It allocates nothing.
#pragma once

#include <mpfr.h>

#include <array>
#include <compare>

namespace pivotry::lp {

class BigFloat {
 public:
  static constexpr int kBits = 384;
  /// A sum that cancels more bits is zero. The bits beyond them take up the rounding errors, so
  /// what is zero in exact arithmetic is zero here.
  static constexpr int kMostCancelledBits = 224;

  BigFloat() {
    mpfr_custom_init(limbs_.data(), kBits);
    mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, kBits, limbs_.data());
  }
  // NOLINTNEXTLINE(google-explicit-constructor): nothing is lost.
  BigFloat(double value) : BigFloat() { mpfr_set_d(value_, value, MPFR_RNDN); }
  BigFloat(const BigFloat& other) : BigFloat() { mpfr_set(value_, other.value_, MPFR_RNDN); }
  BigFloat& operator=(const BigFloat& other) {
    if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
    return *this;
  }
  ~BigFloat() = default;

  friend BigFloat operator+(const BigFloat& a, const BigFloat& b) {
    return computed(mpfr_add, a, b.value_).flushed_beside(a);
  }
  friend BigFloat operator-(const BigFloat& a, const BigFloat& b) {
    return computed(mpfr_sub, a, b.value_).flushed_beside(a);
  }
  friend BigFloat operator*(const BigFloat& a, const BigFloat& b) {
    return computed(mpfr_mul, a, b.value_);
  }
  friend BigFloat operator*(const BigFloat& a, double b) { return computed(mpfr_mul_d, a, b); }
  friend BigFloat operator/(const BigFloat& a, const BigFloat& b) {
    return computed(mpfr_div, a, b.value_);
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

 private:
  template <class Operation, class Operand>
  static BigFloat computed(Operation operation, const BigFloat& a, Operand b) {
    BigFloat result;
    operation(result.value_, a.value_, b, MPFR_RNDN);
    return result;
  }

  const BigFloat& flushed_beside(const BigFloat& term) {
    if (mpfr_regular_p(value_) && mpfr_regular_p(term.value_) &&
        mpfr_get_exp(term.value_) - mpfr_get_exp(value_) > kMostCancelledBits) {
      mpfr_set_zero(value_, 1);
    }
    return *this;
  }

  mpfr_t value_;
  std::array<mp_limb_t, kBits / GMP_NUMB_BITS> limbs_;
};

}  // namespace pivotry::lp
