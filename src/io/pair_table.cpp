#include "io/pair_table.hpp"

#include <fmt/core.h>

#include <array>

#include "io/decimal_mark.hpp"
#include "io/table_cells.hpp"
#include "io/table_sample.hpp"
#include "io/text.hpp"

namespace pivotry::io {
namespace {

// A label that neither a terminal nor a spreadsheet will act on. Quotes do not stop a formula, but
// an apostrophe does.
std::string heading_for(const std::string& label) {
  const bool is_formula = label.find_first_of("=+-@") == 0 && !parse_decimal(label);
  return fmt::format("{}{}", is_formula ? "'" : "", printable(label));
}

// Quotes guard against every separator, so that no program takes another for the real one.
std::string cell_for(const std::string& label) {
  std::string heading = heading_for(label);
  if (heading.find_first_of(" ,;\"#%") == std::string::npos) return heading;
  std::string cell = "\"";
  for (const char c : heading) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

struct Shape {
  char separator;
  bool has_header;
  bool has_row_headings;
};

Shape find_shape(const TextScanner& scanner, const SampleLine& first, Index n) {
  constexpr std::array kSeparators = {';', '\t', ',', kBlanks};
  for (const char separator : kSeparators) {
    const SampleRow row(first, separator);
    if (row.width() == n + 1 && row.starts_with(CellKind::empty)) return {separator, true, true};
  }
  for (const char separator : kSeparators) {
    const Index width = SampleRow(first, separator).width();
    if (width == n || width == n + 1) return {separator, false, width > n};
  }
  scanner.fail_at(first.number, fmt::format("the line should have an entry for each of the "
                                            "graph's {}",
                                            count_of(n, "vertex", "vertices")));
}

void require_heading(const TextScanner& scanner, std::string_view cell,
                     std::span<const std::string> labels, Index vertex) {
  const std::string text = text_of_cell(scanner, cell);
  const std::string& label = labels[vertex];
  if (text == label || text == heading_for(label) || text == std::to_string(vertex)) return;
  scanner.reject(text,
                 fmt::format("stands where the graph's order of vertices has {}", excerpt(label)));
}

}  // namespace

void write_pair_table(OutputFile& file, const PairMatrix& matrix, char separator) {
  std::string line = separator == kBlanks ? "\"\"" : "";
  for (const std::string& label : matrix.labels) line += separator + cell_for(label);
  file.write(line + '\n');
  std::visit(
      [&]<class T>(const std::vector<T>&) {
        const MatrixView<const T> view = matrix.view<T>();
        for (Index row = 0; row < view.rows(); ++row) {
          line = cell_for(matrix.labels[row]);
          for (Index column = 0; column < view.columns(); ++column) {
            line += separator;
            append_weight(line, view(row, column), matrix.values.places);
          }
          line += '\n';
          file.write(line);
        }
      },
      matrix.values.values);
}

Graph read_pair_table(TextScanner& scanner, std::span<const std::string> labels,
                      const WeightOptions& options) {
  const Index n = std::ssize(labels);
  std::vector<SampleLine> sample = sample_lines(scanner);
  take_declared_separator(sample);
  if (sample.empty()) scanner.fail("holds no matrix: it is empty, or has only comments");
  const Shape shape = find_shape(scanner, sample.front(), n);
  const Index headings = shape.has_row_headings ? 1 : 0;

  WeightList values(scanner.name(), options);
  values.reserve(n * n);
  DecimalMark decimal_mark(scanner, shape.separator);
  Fields cells;
  Index row = shape.has_header ? -1 : 0;
  for (std::string_view line; next_table_line(scanner, line);) {
    split_cells(line, shape.separator, cells);
    if (cells.empty() || scanner.line_number() < sample.front().number) continue;
    if (row == n) scanner.fail(fmt::format("there are more rows than the graph's {} vertices", n));
    if (std::ssize(cells) != n + headings) {
      scanner.fail(fmt::format("the row has {}, but the graph has {} vertices",
                               count_of(std::ssize(cells) - headings, "entry", "entries"), n));
    }
    if (row >= 0 && shape.has_row_headings) require_heading(scanner, cells.front(), labels, row);
    for (Index column = 0; column < n; ++column) {
      const std::string_view cell = cells[headings + column];
      if (row < 0) {
        require_heading(scanner, cell, labels, column);
      } else {
        values.append(scanner, decimal_mark.with_point(unquote(cell)));
      }
    }
    ++row;
  }
  if (row < n) {
    scanner.fail(fmt::format("truncated: the file has {}, but the graph has {} vertices",
                             count_of(row, "row", "rows"), n));
  }
  decimal_mark.require_certain();
  return {{labels.begin(), labels.end()}, values.take(), Layout::row_major};
}

}  // namespace pivotry::io
