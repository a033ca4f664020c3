// What a set of weights spans, which decides the arithmetic that can add them exactly.
#pragma once

#include <cmath>

#include "paths/graph/min_plus.hpp"

namespace pivotry::paths {

template <class T>
struct Extent {
  /// Of the entries other than kNoPath and NaN. With none, least > greatest.
  T least = kNoPath<T>;
  T greatest = kTooLow<T>;
  /// Some entry has a fraction, or is −0, so that no integer can stand for it.
  bool fractional = false;
  /// Some entry is below zero, or is −0.
  bool signed_entries = false;
  /// Some entry is NaN or −∞.
  bool invalid = false;

  PIVOTRY_HOST_DEVICE void add(T entry) {
    least = entry < least ? entry : least;
    greatest = entry > greatest && entry != kNoPath<T> ? entry : greatest;
    if constexpr (std::is_integral_v<T>) {
      signed_entries |= entry < 0;
    } else {
      signed_entries |= std::signbit(entry);
      fractional |= entry != std::trunc(entry) || (entry == 0 && std::signbit(entry));
      invalid |= !(entry >= kTooLow<T>);
    }
  }

  PIVOTRY_HOST_DEVICE void merge(const Extent& other) {
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
    fractional |= other.fractional;
    signed_entries |= other.signed_entries;
    invalid |= other.invalid;
  }
};

}  // namespace pivotry::paths
