// What a batch's findings become in the report.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "dense_command.hpp"

namespace pivotry::cli {

/// A singular matrix has a determinant, but no inverse.
enum class Singular : std::uint8_t { has_no_answer, has_answer };

/// Reports the figures, the flagged items and the verdict, once the output is written. `names` are
/// those of the inputs.
void report_batch(const InputMatrix& a, const std::string& names, const stack::Result& result,
                  bool was_checked, Singular singular, Report& report);

/// "item 3 `predicate`", and how many more there are. `items` must not be empty.
[[nodiscard]] std::string describe_items(std::span<const Index> items, std::string_view predicate);

/// An item's status, such as "not finite", or nothing if it is ok.
[[nodiscard]] std::string trouble_of(const stack::Result& result, Index item);

}  // namespace pivotry::cli
