#include "io/text/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace pivotry::io {
namespace {

constexpr std::size_t kLongestCell = std::size_t{1} << 20;

bool has_odd_quotes(std::string_view text) {
  return std::ranges::count(text, '"') % 2 != 0;
}

// Where "{'weight': 3}" starts, if it is a whole cell that ends the line.
std::size_t find_dictionary(std::string_view text, char delimiter) {
  if (!trim(text).ends_with('}')) return std::string_view::npos;
  const std::size_t open = std::min(text.find("{'"), text.find("{}"));
  const bool is_cell = open > 0 && open < text.size() && text[open - 1] == delimiter;
  return is_cell ? open : std::string_view::npos;
}

}  // namespace

bool RowReader::next() {
  const auto is_filled = [](std::string_view cell) { return !unquote(cell).empty(); };
  while (scanner_.next_line()) {
    line = scanner_.line_number();
    is_commented = is_comment(scanner_.line(), marks_);
    split(scanner_.line());
    if (has_open_quote) joined_ = scanner_.line();
    while (has_open_quote && join_next_lines()) split(joined_);

    padded_width = std::ssize(cells);
    // pandas writes a missing value in a single column as "", which is no blank row.
    if (padded_width == 1) return true;
    while (!cells.empty() && !is_filled(cells.back())) cells.pop_back();
    const Index indent = std::ranges::find_if(cells, is_filled) - cells.begin();
    cells.erase(cells.begin(), cells.begin() + std::min(indent, margin_));
    if (!cells.empty()) return true;
  }
  return false;
}

void RowReader::split(std::string_view text) {
  if (text.size() > kLongestCell) {
    const auto count =
        std::ranges::count_if(text, [&](char c) { return c == delimiter_ || c == '\t'; });
    scanner_.stream().require_room(
        static_cast<double>(text.size() + 3 * sizeof(Fields::value_type) * count));
  }
  const std::size_t dictionary = find_dictionary(text, delimiter_);
  if (dictionary != std::string_view::npos) {
    split_fields(text.substr(0, dictionary - 1), delimiter_, cells);
    cells.push_back(trim(text.substr(dictionary)));
  } else {
    split_fields(marks_.empty() ? text : without_comment(text, delimiter_), delimiter_, cells);
  }
  has_open_quote = !is_commented && text.find('"') != std::string_view::npos &&
                   std::ranges::any_of(cells, [](std::string_view cell) {
                     if (cell.find('\n') != std::string_view::npos && unquote(cell) == cell)
                       return true;
                     return cell.starts_with('"') && has_odd_quotes(cell);
                   });
}

// Up to a line that could close the quote. The scanner skips blank lines, but counts them.
bool RowReader::join_next_lines() {
  for (Index last = scanner_.line_number();
       joined_.size() < kLongestCell && scanner_.next_line();) {
    joined_.append(scanner_.line_number() - last, '\n');
    last = scanner_.line_number();
    joined_ += scanner_.line();
    if (has_odd_quotes(scanner_.line())) return true;
  }
  split(joined_);
  return false;
}

Table::Table(TextScanner& scanner, HeaderTest names_columns)
    : scanner_(scanner), layout_(find_table_layout(scanner, names_columns)) {
  while (rows_.next() && rows_.line < layout_.rows.front().line) {
    if (rows_.line == layout_.header_line) {
      header_.resize(layout_.lacks_corner ? 1 : 0);
      for (const std::string_view cell : rows_.cells) header_.push_back(text_of_cell(cell));
      width_ = std::ssize(header_);
      continue;
    }
    if (rows_.is_commented && rows_.line > layout_.above.line) require_sure_comment();
    if (comments_.size() == 64) comments_.pop_back();
    comments_.push_back(to_lower(trim(scanner.line()).substr(0, 256)));
  }
  is_row_waiting_ = true;
}

bool Table::is_labelled_alike() const {
  if (header_.empty() || std::ssize(layout_.rows) >= width_) return false;
  return std::ranges::all_of(layout_.rows, [&](const SampleRow& row) {
    return std::count(header_.begin() + 1, header_.end(), row.text(0)) == 1 &&
           row.kind(1) != CellKind::word;
  });
}

bool Table::has_row_labels() const {
  if (width_ < 2 || source().has_row_labels) return width_ >= 2 && source().has_row_labels == true;
  // What pandas, readr and people write above the rows' numbers.
  if (!header_.empty() &&
      is_one_of(to_lower(header_[0]), {"", "#", "id", "index", "unnamed: 0", "...1"}))
    return true;
  if (is_labelled_alike()) return true;
  const auto is_word = [](const SampleRow& row) { return row.kind(0) == CellKind::word; };
  return layout_.rows.front().kind(0) != CellKind::number &&
         std::ranges::any_of(layout_.rows, is_word);
}

bool Table::next_row() {
  while (std::exchange(is_row_waiting_, false) || rows_.next()) {
    if (rows_.is_commented) {
      require_sure_comment();
      continue;
    }
    if (rows_.has_open_quote) scanner_.fail_at(rows_.line, kOpenQuote);
    // Between blanks, a missing cell could be any.
    const Index width = std::ssize(rows_.cells);
    if (width == width_ || (width < width_ && layout_.delimiter != kBlanks && !header_.empty()))
      return true;
    scanner_.fail("the row has {}, but {}line {} has {}{}", count_of(width, "cell", "cells"),
                  header_.empty() ? "" : "the header on ",
                  header_.empty() ? layout_.rows.front().line : layout_.header_line, width_,
                  std::min(width, width_) > 2 ? "" : "; see --header, --delimiter and --decimal");
  }
  const InputStream& stream = scanner_.stream();
  const char delimiter = layout_.delimiter;
  stream.note("delimiter", delimiter == kBlanks ? "blanks"
                           : delimiter == '\t'  ? "tab"
                                                : fmt::format("'{}'", delimiter));
  decimal_mark_.require_certain();
  stream.note("header", header_.empty() ? "none" : fmt::format("line {}", layout_.header_line));
  if (layout_.above.line > layout_.header_line) {
    stream.note("skipped", fmt::format("down to line {}", layout_.above.line));
  }
  return false;
}

std::string_view Table::number(Index column) {
  const std::string_view text = unquote(cell(column));
  if (text.empty()) scanner_.fail("the cell in column {} is empty", column + 1);
  return decimal_mark_.with_point(text);
}

// A blank after the mark makes a comment. Without one, as in "#python,alice,1", it may be a label.
void Table::require_sure_comment() const {
  const SampleRow& model = layout_.rows.back();
  const std::string_view label =
      rows_.cells[0].substr(std::min<std::size_t>(1, rows_.cells[0].size()));
  if (source().comments || label.empty() || is_blank(label.front())) return;
  if (std::ssize(rows_.cells) < model.width || std::ssize(rows_.cells) > width_ || width_ < 2)
    return;
  if (model.kind(0) == CellKind::number && kind_of(label) == CellKind::number) return;
  for (Index at = 1; at < model.width; ++at) {
    if (model.kind(at) == CellKind::number && kind_of(cell(at)) != CellKind::number) return;
  }
  scanner_.reject(rows_.cells[0],
                  "could start a comment or be a label; give --comment '{}' or --comment none",
                  rows_.cells[0].front());
}

}  // namespace pivotry::io
