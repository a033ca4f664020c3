// What a batch's findings become in the report.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "batch_job.hpp"
#include "matrix_files.hpp"
#include "report.hpp"

namespace pivotry::cli {

/// The items whose status is not ok, in order.
struct FlaggedItems {
  std::vector<Index> singular;
  std::vector<Index> not_finite;
  std::vector<Index> out_of_range;
  std::vector<Index> check_failed;
};

[[nodiscard]] FlaggedItems flag_items(const ItemFindings& findings);

/// A singular matrix has a determinant, but no inverse.
enum class Singular : std::uint8_t { has_no_answer, has_answer };

/// Reports the figures, the flagged items and the verdict, once the output is written. `names` are
/// those of the inputs.
void report_batch(const InputMatrix& a, const std::string& names, const ItemFindings& findings,
                  const FlaggedItems& flagged, Singular singular, Report& report);

/// "item 3 `predicate`", and how many more there are. `items` must not be empty.
[[nodiscard]] std::string describe_items(std::span<const Index> items, std::string_view predicate);

/// A status in words: "not finite".
[[nodiscard]] std::string status_in_words(Status status);

[[nodiscard]] bool batch_fits_on_screen(const InputMatrix& batch);

/// Each item under its index, or its status in place of NaNs.
[[nodiscard]] std::string format_batch(const InputMatrix& batch, const ItemFindings& findings);

}  // namespace pivotry::cli
