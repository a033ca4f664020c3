#include "shell/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace pivotry::cli {
namespace {

constexpr Index kMostRows = 20;
constexpr Index kMostColumns = 10;

// The sign of a zero is an accident of the elimination, and only distracts.
template <class Real>
Real without_negative_zero(Real value) {
  return value == 0 ? 0 : value;
}

// fmt pads by the columns that characters take, and none takes more columns than bytes.
std::size_t width_on_screen(const std::string& text) {
  const std::size_t padding = fmt::format("{:{}}", text, text.size()).size() - text.size();
  return text.size() - padding;
}

// An entry, cut at the point by which its column is aligned.
struct Cell {
  std::string left;
  std::string right;
};

Cell to_cell(double value) {
  const std::string text = fmt::format("{:.6g}", without_negative_zero(value));
  if (text.find('e') != std::string::npos)
    return {text, ""};  // Its point says nothing of its size.
  const std::size_t point = std::min(text.find('.'), text.size());
  return {text.substr(0, point), text.substr(point)};
}

Cell to_cell(std::complex<double> value) {
  return {fmt::format("{:.6g}", without_negative_zero(value.real())),
          fmt::format("{:+.6g}i", without_negative_zero(value.imag()))};
}

void append_column(const std::vector<Cell>& column, std::vector<std::string>& lines) {
  std::size_t left = 0;
  std::size_t right = 0;
  for (const Cell& cell : column) {
    left = std::max(left, cell.left.size());
    right = std::max(right, cell.right.size());
  }
  for (std::size_t row = 0; row < column.size(); ++row) {
    lines[row] += fmt::format("  {:>{}}{:<{}}", column[row].left, left, column[row].right, right);
  }
}

}  // namespace

std::string format_rows(const std::vector<Row>& rows) {
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.label.size());
  std::string text;
  for (const Row& row : rows) text += fmt::format("{:<{}}  {}\n", row.label, width, row.text);
  return text;
}

std::string as_paragraphs(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : "\n") + second;
}

bool fits_on_screen(Index rows, Index columns) {
  return rows <= kMostRows && columns <= kMostColumns;
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], width_on_screen(row[at]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t at = 1; at < row.size(); ++at)
      text += fmt::format("  {:>{}}", row[at], widths[at]);
    text += '\n';
  }
  return text;
}

std::string format_matrix(const io::AnyMatrix& matrix, Index item) {
  const io::MatrixShape shape(matrix);
  std::vector<std::string> lines(shape.rows);
  std::vector<Cell> cells(shape.rows);
  for (Index column = 0; column < shape.columns; ++column) {
    for (Index row = 0; row < shape.rows; ++row) {
      cells[row] =
          std::visit([&](const auto& m) { return to_cell(m.stack()[item](row, column)); }, matrix);
    }
    append_column(cells, lines);
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return text;
}

std::string format_exactly(float value) {
  return fmt::format("{}", without_negative_zero(value));
}

std::string format_exactly(double value) {
  return fmt::format("{}", without_negative_zero(value));
}

std::string format_from_log(std::complex<double> phase, double log_abs, int digits) {
  const double log10 = log_abs / std::numbers::ln10;
  // The nudge turns a mantissa that would print as 10 into 1.
  const double exponent = std::floor(log10 - std::log10(1 - 0.5 * std::pow(10, -digits)));
  const std::complex<double> mantissa = phase * std::pow(10, log10 - exponent);
  // Both parts are rounded at one decimal place, so a part that is only noise shows as 0.
  const double scale = std::pow(10, digits - 1);
  const double real = std::round(mantissa.real() * scale) / scale;
  const double imaginary = std::round(mantissa.imag() * scale) / scale;
  if (imaginary == 0) return fmt::format("{}e{:+.0f}", format_exactly(real), exponent);
  return fmt::format("({})e{:+.0f}", format_exactly(std::complex(real, imaginary)), exponent);
}

}  // namespace pivotry::cli
