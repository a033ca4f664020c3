// The text layout of Spampinato and Elster's solver: m and n, then c, b and A by rows. It means to
// maximise c·x subject to A·x = b and x ≥ 0.
#pragma once

#include <string_view>

#include "io/linear_program.hpp"
#include "io/text_scanner.hpp"

namespace pivotry::io {

/// Whether `line` holds nothing but numbers, as the first of this layout does.
[[nodiscard]] bool opens_dense_lp(std::string_view line);

[[nodiscard]] LinearProgram read_dense_lp(TextScanner& scanner);

}  // namespace pivotry::io
