// MPS files, fixed and free.
#pragma once

#include "io/linear_program.hpp"
#include "io/text_scanner.hpp"

namespace pivotry::io {

[[nodiscard]] LinearProgram read_mps(TextScanner& scanner);

}  // namespace pivotry::io
