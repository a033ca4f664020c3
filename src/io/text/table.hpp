// The one reader of tables, be they matrices or edge lists. docs/files.md states its rules.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "io/text/cells.hpp"

namespace pivotry::io {

inline constexpr std::string_view kOpenQuote = "a quote opens a cell, and none closes it";

/// The rows of CSV (RFC 4180) and of whitespace-separated text, split into cells.
class RowReader {
 public:
  /// Up to `margin` empty cells at the start of a row are left out.
  RowReader(TextScanner& scanner, char delimiter, Index margin)
      : scanner_(scanner), delimiter_(delimiter), margin_(margin) {}

  /// Moves to the next row that holds anything, be it a comment. False at the end.
  bool next();

  /// They keep their quotes, and the last is not empty. The dictionary with which NetworkX ends a
  /// line is one cell.
  Fields cells;
  /// With the empty cells at its ends.
  Index padded_width = 0;
  Index line = 0;
  bool is_commented = false;
  /// A quote opens a cell, and no quote ends that cell.
  bool has_open_quote = false;

 private:
  void split(std::string_view text);
  bool join_next_lines();

  TextScanner& scanner_;
  char delimiter_;
  Index margin_;
  std::string marks_ = scanner_.source().comments.value_or("#%");
  // A row with line breaks in a cell.
  std::string joined_;
};

struct SampleRow {
  Index line = 0;
  Index width = 0;
  Index padded_width = 0;
  /// Of a very wide row, only the first.
  Names cells = {};
  std::vector<CellKind> kinds = {};

  [[nodiscard]] CellKind kind(Index column) const {
    return column < std::ssize(kinds) ? kinds[column] : CellKind::empty;
  }
  [[nodiscard]] std::string text(Index column) const {
    return column < std::ssize(cells) ? text_of_cell(cells[column]) : "";
  }
  [[nodiscard]] Index count(CellKind kind) const { return std::ranges::count(kinds, kind); }
  [[nodiscard]] Index values() const {
    return count(CellKind::number) + count(CellKind::bad_value);
  }
};

using SampleRows = std::span<const SampleRow>;

/// What a table's first rows settle.
struct TableLayout {
  char delimiter = kBlanks;
  /// How many empty columns stand before the table.
  Index margin = 0;
  /// By an option, or by Excel's first line "sep=;".
  bool is_delimiter_given = false;
  /// The header's line, or 0, and whether it has no cell for a first column of labels.
  Index header_line = 0;
  bool lacks_corner = false;
  /// The last of the titles and headers, if there are any.
  SampleRow above = {};
  /// The first rows of data, of which there is at least one, and whether they are all.
  std::vector<SampleRow> rows = {};
  bool is_whole = true;
  Index open_quote_line = 0;
};

/// For an edge list: whether these are names that only its header would have.
using HeaderTest = bool (*)(const Names&);

/// Whether the cells are `first`, `first` + 1 and so on, as pandas and R number what has no names.
[[nodiscard]] bool counts_from(Index first, std::span<const std::string> cells);
/// Whether they count from 0 or from 1.
[[nodiscard]] bool only_count(std::span<const std::string> cells);

/// Consumes nothing. A line that might be a damaged row is never passed over: it becomes the first
/// row, so that reading it names the damage.
[[nodiscard]] TableLayout find_table_layout(TextScanner& scanner, HeaderTest names_columns);

class Table {
 public:
  /// Reads down to the end of the header.
  explicit Table(TextScanner& scanner, HeaderTest names_columns = nullptr);

  [[nodiscard]] TextScanner& scanner() const { return scanner_; }
  [[nodiscard]] const Source& source() const { return scanner_.source(); }
  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  [[nodiscard]] SampleRows sample() const { return layout_.rows; }
  /// A name for each column, or none.
  [[nodiscard]] const Names& header() const { return header_; }
  [[nodiscard]] Index width() const { return width_; }
  /// The comments and titles above the data, in lower case, as far as they are short and few.
  [[nodiscard]] const Names& comments() const { return comments_; }
  /// Whether the first column holds the headings of the others, in any order.
  [[nodiscard]] bool is_labelled_alike() const;
  /// Whether the first column of a matrix labels its rows.
  [[nodiscard]] bool has_row_labels() const;
  /// Whether the first row is read as data only because nothing shows that it is a header.
  [[nodiscard]] bool may_start_with_header() const {
    return header_.empty() && !source().has_header && layout_.rows.size() > 1;
  }
  /// Whether the first row is "0,1,2", as pandas heads unnamed columns, and no option settles it.
  [[nodiscard]] bool may_start_with_numbered_header() const {
    return may_start_with_header() && counts_from(0, layout_.rows[0].cells);
  }
  /// For the caller that finds it is a row too many.
  void note_numbered_header() const {
    scanner_.stream().note("header", "line " + std::to_string(layout_.rows[0].line));
  }

  /// False at the end, where it adds to the source's reading.
  bool next_row();
  /// With its quotes. It is empty if the row ends before it.
  [[nodiscard]] std::string_view cell(Index column) const {
    return column < std::ssize(rows_.cells) ? rows_.cells[column] : std::string_view();
  }
  /// Without quotes and with a decimal point, until the next call. Throws if the cell is empty.
  [[nodiscard]] std::string_view number(Index column);

  /// Throws InputError about the first row of data.
  template <class... Facts>
  [[noreturn]] void fail(Cause<Facts...> cause, const Facts&... facts) const {
    scanner_.fail_at(layout_.rows.front().line, cause, facts...);
  }

 private:
  void require_sure_comment() const;

  TextScanner& scanner_;
  TableLayout layout_;
  RowReader rows_{scanner_, layout_.delimiter, layout_.margin};
  DecimalMark decimal_mark_{scanner_, layout_.delimiter};
  Names header_;
  Names comments_;
  Index width_ = layout_.rows.front().width;
  bool is_row_waiting_ = false;
};

}  // namespace pivotry::io
