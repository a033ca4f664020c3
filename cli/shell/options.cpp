#include "shell/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "pivotry/error.hpp"
#include "shell/parser.hpp"

namespace pivotry::cli {
namespace {

// OpenMP ends the process when it cannot start as many threads as it was asked for.
constexpr int kMostThreads = 1024;

// A row for each type, in the enumeration's order: our name, then NumPy's.
using TypeNames = std::array<std::array<std::string_view, 4>, 4>;

constexpr TypeNames kDtypeNames = {{
    {"f32", "float32", "single", "f4"},
    {"f64", "float64", "double", "f8"},
    {"c64", "complex64", "csingle", "c8"},
    {"c128", "complex128", "cdouble", "c16"},
}};

constexpr TypeNames kWeightTypeNames = {{
    {"i32", "int32", "intc", "i4"},
    {"i64", "int64", "longlong", "i8"},
    kDtypeNames[0],
    kDtypeNames[1],
}};

[[noreturn]] void reject(std::string_view text, std::string_view expected) {
  throw UsageError(fmt::format("expected {}, not '{}'", expected, text));
}

template <class Type>
Type parse_type(std::string_view text, const TypeNames& names) {
  for (std::size_t type = 0; type < names.size(); ++type) {
    if (std::ranges::count(names[type], text) != 0) return static_cast<Type>(type);
  }
  reject(text, fmt::format("{}, {}, {} or {}", names[0][0], names[1][0], names[2][0], names[3][0]));
}

// The number that is the whole of `text`.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::optional<Device> parse_device(std::string_view text) {
  if (text == "auto") return std::nullopt;
  if (text == "cpu") return Device::cpu();
  if (text == "cuda") return Device::cuda();
  constexpr std::string_view kNumbered = "cuda:";
  if (text.starts_with(kNumbered)) {
    const auto index = to_number<int>(text.substr(kNumbered.size()));
    if (index && *index >= 0) return Device::cuda(*index);
  }
  reject(text, "auto, cpu, cuda or cuda:N");
}

int parse_threads(std::string_view text) {
  const auto threads = to_number<int>(text);
  if (threads && *threads >= 1 && *threads <= kMostThreads) return *threads;
  reject(text, fmt::format("a whole number from 1 to {}", kMostThreads));
}

std::uint64_t parse_seed(std::string_view text) {
  if (const auto seed = to_number<std::uint64_t>(text)) return *seed;
  reject(text, "a whole number from 0 to 2^64 - 1");
}

Index parse_count(std::string_view text) {
  const auto count = to_number<Index>(text);
  if (count && *count >= 0) return *count;
  reject(text, "a whole number of 0 or more");
}

double parse_seconds(std::string_view text) {
  const auto seconds = to_number<double>(text);
  if (seconds && std::isfinite(*seconds) && *seconds >= 0) return *seconds;
  reject(text, "a number of seconds, such as 600 or 0.5");
}

double parse_tolerance(std::string_view text) {
  const auto tolerance = to_number<double>(text);
  if (tolerance && std::isfinite(*tolerance) && *tolerance >= 0) return *tolerance;
  reject(text, "a number of 0 or more, such as 1e-7");
}

std::size_t parse_size(std::string_view text) {
  // CLI11 takes only whole numbers of a unit, or rounds the size to six digits.
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const double bytes =
      to_number<double>(text.substr(0, digits)).value_or(0) * bytes_in_unit(text.substr(digits));
  if (bytes < 1 || bytes >= static_cast<double>(std::numeric_limits<std::size_t>::max())) {
    reject(text, "a size such as 512M or 4GiB");
  }
  return static_cast<std::size_t>(bytes);
}

io::Dtype parse_dtype(std::string_view text) {
  return parse_type<io::Dtype>(text, kDtypeNames);
}

WeightType parse_weight_type(std::string_view text) {
  return parse_type<WeightType>(text, kWeightTypeNames);
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices) {
  const auto choice = std::ranges::find(choices, text);
  if (choice != choices.end()) return choice - choices.begin();
  reject(text, fmt::format("{} or {}", fmt::join(choices.first(choices.size() - 1), ", "),
                           choices.back()));
}

}  // namespace pivotry::cli
