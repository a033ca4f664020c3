#include "io/text/table.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace pivotry::io {

Table::Table(TextScanner& scanner, HeaderTest names_columns)
    : scanner_(scanner), layout_(find_table_layout(scanner, names_columns)) {
  while (rows_.next() && rows_.line < layout_.rows.front().line) {
    if (rows_.is_commented) {
      if (rows_.line > layout_.above.line) require_sure_comment();
      if (comments_.size() == 64) comments_.pop_back();
      comments_.push_back(to_lower(trim(scanner.line()).substr(0, 256)));
    } else if (rows_.line == layout_.header_line) {
      header_.resize(layout_.lacks_corner ? 1 : 0);
      for (const std::string_view cell : rows_.cells) header_.push_back(text_of_cell(cell));
      width_ = std::ssize(header_);
    }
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
  constexpr std::array<std::string_view, 6> kCorners = {"",      "#",          "id",
                                                        "index", "unnamed: 0", "...1"};
  if (!header_.empty() && std::ranges::count(kCorners, to_lower(header_[0])) != 0) return true;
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
    scanner_.fail(fmt::format(
        "the row has {}, but {}line {} has {}{}", count_of(width, "cell", "cells"),
        header_.empty() ? "" : "the header on ",
        header_.empty() ? layout_.rows.front().line : layout_.header_line, width_,
        std::min(width, width_) > 2 ? "" : "; see --header, --delimiter and --decimal"));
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
  if (text.empty()) scanner_.fail(fmt::format("the cell in column {} is empty", column + 1));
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
  scanner_.reject(rows_.cells[0], fmt::format("could start a comment or be a label; give --comment "
                                              "'{}' or --comment none",
                                              rows_.cells[0].front()));
}

}  // namespace pivotry::io
