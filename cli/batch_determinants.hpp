// The determinants of a batch, however large or small.
#pragma once

#include <cmath>
#include <complex>

#include "batch_job.hpp"
#include "matrix_files.hpp"
#include "report.hpp"

namespace pivotry::cli {

/// Whether `value` has all the digits of a determinant with this phase.
template <class T>
[[nodiscard]] bool holds_determinant(T value, T phase) {
  return phase == T(0) || std::isnormal(std::abs(value));
}

/// Finds them, writes them to `output` and reports them.
void run_batch_determinants(const BatchJob& job, const InputMatrix& a, const MatrixOutput& output,
                            Report& report);

}  // namespace pivotry::cli
