// Decimal numbers held exactly, as whole numbers of a unit 10^−places.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "pivotry/io/graph.hpp"

namespace pivotry::io {

/// units · 10^−places, where places ≥ 0.
struct Decimal {
  std::int64_t units = 0;
  int places = 0;
};

/// `text` digit for digit, with the fewest places. Nothing if it is not a plain real number, needs
/// more than 63 bits or is too small for a normal double.
[[nodiscard]] std::optional<Decimal> parse_decimal(std::string_view text);

/// Whether `text` is odd, however many digits it has. Nothing if it is not a whole number.
[[nodiscard]] std::optional<bool> is_odd(std::string_view text);

/// units · 10^power for a power ≥ 0, or nothing if that needs more than 63 bits.
[[nodiscard]] std::optional<std::int64_t> scale_up(std::int64_t units, int power);

}  // namespace pivotry::io
