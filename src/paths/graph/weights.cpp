#include "paths/graph/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "pivotry/error.hpp"

namespace pivotry {
namespace {

// The powers of ten that Real holds exactly.
template <class Real>
constexpr auto kExactPowers = [] {
  std::array<Real, sizeof(Real) == sizeof(float) ? 11 : 23> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = powers[at - 1] * 10;
  return powers;
}();

}  // namespace

std::string_view to_string(WeightType type) {
  constexpr std::array<std::string_view, 4> kNames = {"i32", "i64", "f32", "f64"};
  return kNames.at(static_cast<std::size_t>(type));
}

bool is_integer(WeightType type) {
  return type == WeightType::i32 || type == WeightType::i64;
}

std::size_t bytes_of(WeightType type) {
  return type == WeightType::i32 || type == WeightType::f32 ? 4 : 8;
}

std::size_t Weights::size() const {
  return std::visit([](const auto& typed) { return typed.size(); }, values);
}

Weights empty_weights(WeightType type, int places) {
  if (type == WeightType::i32) return {std::vector<std::int32_t>(), places};
  if (type == WeightType::i64) return {std::vector<std::int64_t>(), places};
  if (type == WeightType::f32) return {std::vector<float>()};
  return {std::vector<double>()};
}

void paths::reject_as_too_large_for_float(double weight) {
  throw InputError(fmt::format("{} is outside the range of single precision", weight));
}

double largest_magnitude(const Weights& weights) {
  return std::visit(
      []<class T>(const std::vector<T>& values) {
        double largest = 0;
        for (const T value : values) {
          if (value != kNoPath<T>)
            largest = std::max(largest, std::abs(static_cast<double>(value)));
        }
        return largest;
      },
      weights.values);
}

template <class Real>
Real round_decimal(Int128 units, int places) {
  // A quotient of two exact numbers is rounded once.
  constexpr Int128 kLargestExact = Int128{1} << std::numeric_limits<Real>::digits;
  if (units >= -kLargestExact && units <= kLargestExact &&
      places < std::ssize(kExactPowers<Real>)) {
    return static_cast<Real>(static_cast<std::int64_t>(units)) / kExactPowers<Real>[places];
  }
  const std::string text = fmt::format("{}e-{}", units, places);
  Real value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    throw InputError(fmt::format("{} is outside the range of {} precision", text,
                                 sizeof(Real) == 4 ? "single" : "double"));
  }
  return value;
}

template float round_decimal(Int128, int);
template double round_decimal(Int128, int);

}  // namespace pivotry
