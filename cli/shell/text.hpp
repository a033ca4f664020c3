// Numbers, matrices and summaries, laid out for people. Files and JSON keep every digit.
#pragma once

#include <algorithm>
#include <complex>
#include <limits>
#include <string>
#include <vector>

#include "pivotry/io/matrix.hpp"

namespace pivotry::cli {

struct Row {
  std::string label;
  std::string text;
};

/// A line for each row, with the texts in one column.
[[nodiscard]] std::string format_rows(const std::vector<Row>& rows);

/// Two runs of whole lines, with an empty one between them unless either is empty.
[[nodiscard]] std::string as_paragraphs(const std::string& first, const std::string& second);

[[nodiscard]] bool fits_on_screen(Index rows, Index columns);

/// A line for each row of cells: the first column to the left, and the others to the right.
[[nodiscard]] std::string format_table(const std::vector<std::vector<std::string>>& rows);

/// A line for each row of one of its matrices, to six digits, in aligned columns.
[[nodiscard]] std::string format_matrix(const io::AnyMatrix& matrix, Index item = 0);

/// The fewest digits that read back as the same bits: "-64", or "-8+6i".
[[nodiscard]] std::string format_exactly(float value);
[[nodiscard]] std::string format_exactly(double value);
template <class Real>
[[nodiscard]] std::string format_exactly(std::complex<Real> value) {
  const std::string imaginary = format_exactly(value.imag());
  return format_exactly(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
}

/// phase · exp(log_abs), however large or small: "4e-450", or "(0.6-0.8i)e+1764".
[[nodiscard]] std::string format_from_log(std::complex<double> phase, double log_abs, int digits);

/// To the digits that a determinant of the phase's type has.
template <class T>
[[nodiscard]] std::string format_from_log(T phase, double log_abs) {
  // A logarithm in the thousands spends four of a double's digits on the power of ten.
  const int digits = std::min(std::numeric_limits<decltype(std::abs(phase))>::digits10, 10);
  return format_from_log(phase, log_abs, digits);
}

}  // namespace pivotry::cli
