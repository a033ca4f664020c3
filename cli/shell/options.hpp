// The options that every command shares, and the parsers of their values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "pivotry/graph.hpp"
#include "pivotry/io/matrix.hpp"

namespace pivotry::cli {

struct Options {
  std::optional<Device> device;  ///< Empty for `auto`.
  int threads = 0;               ///< Zero takes OpenMP's default.
  std::size_t memory_limit = 0;  ///< Zero allows whatever is free.
  bool json = false;
  bool quiet = false;

  /// The memory limit, of which the command's inputs hold that much.
  [[nodiscard]] HostBudget budget(std::size_t held) const { return {memory_limit, held}; }
};

// Each parser throws UsageError, saying what it expected.

/// "cpu", "cuda" or "cuda:N". "auto" gives nothing.
[[nodiscard]] std::optional<Device> parse_device(std::string_view text);
[[nodiscard]] int parse_threads(std::string_view text);
[[nodiscard]] std::uint64_t parse_seed(std::string_view text);
/// A whole number that is not negative.
[[nodiscard]] Index parse_count(std::string_view text);
/// A finite number that is not negative.
[[nodiscard]] double parse_seconds(std::string_view text);
[[nodiscard]] double parse_tolerance(std::string_view text);
/// Bytes, from "4096", "512M", "1.5GiB" or "2GB". M and MiB are 2²⁰, and MB is 10⁶.
[[nodiscard]] std::size_t parse_size(std::string_view text);
/// "f32", "f64", "c64", "c128", or one of NumPy's names for them.
[[nodiscard]] io::Dtype parse_dtype(std::string_view text);
/// "i32", "i64", "f32", "f64", or one of NumPy's names for them.
[[nodiscard]] WeightType parse_weight_type(std::string_view text);
/// The place of `text` among the choices.
[[nodiscard]] std::size_t parse_choice(std::string_view text,
                                       std::span<const std::string_view> choices);

}  // namespace pivotry::cli
