// Finds a table's delimiter, its titles and its header from its first rows.
#include <tuple>

#include "io/text/table.hpp"

namespace pivotry::io {
namespace {

using enum CellKind;

// Up to 64 rows, and at least a title, a header and two rows, however long.
TableLayout sample(TextScanner& scanner, char delimiter, Index margin = 0) {
  constexpr std::size_t kMostCells = 4096;
  TableLayout layout{delimiter, margin};
  scanner.mark();
  RowReader reader(scanner, delimiter, margin);
  for (Index cells = 0; layout.is_whole && reader.next();) {
    if (reader.is_commented) continue;
    if (reader.has_open_quote) layout.open_quote_line = reader.line;
    SampleRow& row =
        layout.rows.emplace_back(reader.line, reader.cells.size(), reader.padded_width);
    for (const auto cell :
         std::span(reader.cells).first(std::min(reader.cells.size(), kMostCells))) {
      row.cells.emplace_back(cell);
      row.kinds.push_back(kind_of(cell));
    }
    cells += row.width;
    layout.is_whole = layout.rows.size() < (cells > 16'000 ? 4 : 64);
  }
  scanner.rewind();
  return layout;
}

// Whether a cell shows that the row was split at the wrong character.
bool is_missplit(const SampleRow& row, char delimiter) {
  return std::ranges::any_of(row.cells, [&](const std::string& cell) {
    if (cell.empty() || cell[0] == '{' || unquote(cell) != cell || kind_of(cell) == number)
      return false;
    if (cell.find('"') < cell.size() && cell.find_first_of(";\t|,") < cell.size()) return true;
    if (std::ranges::count(cell, '"') % 2 != 0) return true;
    if (cell.find_first_of(",;", delimiter == kBlanks ? 0 : cell.size() - 1) < cell.size())
      return true;
    const auto is_number = [](const std::string& text) { return kind_of(text) == number; };
    return !could_mark_thousands(cell, ' ') &&
           std::ranges::all_of(words_between(cell, " \t"), is_number);
  });
}

// How many rows are split into the same number of cells: soundly, and at all.
std::pair<Index, Index> fit_of(const TableLayout& layout, bool has_decimal_commas) {
  std::pair<Index, Index> best;
  std::vector<Index> all;
  std::vector<Index> sound;
  for (const SampleRow& row : layout.rows) {
    const bool is_one_number = has_decimal_commas && layout.delimiter == ',' &&
                               row.padded_width == 2 &&
                               kind_of(row.cells[0] + "." + row.text(1)) == number;
    if (row.padded_width < 2 || is_one_number) continue;
    all.push_back(row.padded_width);
    if (!is_missplit(row, layout.delimiter)) sound.push_back(row.padded_width);
    best = std::max(best,
                    {std::ranges::count(sound, all.back()), std::ranges::count(all, all.back())});
  }
  return best;
}

// The one that fits the most rows. A tie goes to the earlier, so "1,5;2" has a decimal comma and
// "New York,Rome" a label with a space, unless that leaves fewer numbers, or none.
char find_delimiter(TextScanner& scanner) {
  char best = kBlanks;
  std::pair<Index, Index> best_fit;
  Index best_numbers = 0;
  std::pair<char, Index> rival;  // And its line.
  const bool has_decimal_commas = scanner.source().decimal == ',';
  for (const char delimiter : {'\t', ';', '|', ',', kBlanks}) {
    const TableLayout layout = sample(scanner, delimiter);
    const auto fit = fit_of(layout, has_decimal_commas);
    if (fit.second == 0 || fit < best_fit) continue;
    const SampleRow& last = layout.rows.back();
    if (fit > best_fit) {
      std::tie(best, best_fit, best_numbers) = std::tuple(delimiter, fit, last.count(number));
      rival = {};
    } else if (delimiter != kBlanks && !has_decimal_commas &&
               (last.count(number) > best_numbers || (best_numbers == 0 && best != '\t'))) {
      rival = {delimiter, last.line};
    }
  }
  if (rival.first == 0) return best;
  scanner.fail_at(rival.second, "the cells could lie between {} or between '{}'; give --delimiter",
                  excerpt({&best, 1}), rival.first);
}

// The last row of the commonest width, which is the least likely to be a title or a header.
const SampleRow& typical_row(SampleRows rows) {
  return *std::ranges::max_element(rows.rbegin(), rows.rend(), {}, [&](const SampleRow& row) {
    return std::ranges::count(rows, row.width, &SampleRow::width);
  });
}

TableLayout sample_table(TextScanner& scanner) {
  scanner.mark();
  const std::string first(scanner.next_line() ? unquote(scanner.line()).substr(0, 6) : "");
  const Index declaration =
      first.size() == 5 && first.starts_with("sep=") ? scanner.line_number() : 0;
  scanner.rewind();
  std::optional<char> delimiter = scanner.source().delimiter;
  if (!delimiter) delimiter = declaration != 0 ? first.back() : find_delimiter(scanner);

  TableLayout layout = sample(scanner, *delimiter);
  Index margin = 0;
  const auto is_indented = [&](const SampleRow& row) {
    return row.width == 1 || row.kind(margin) == empty;
  };
  if (std::ranges::any_of(layout.rows, [](const SampleRow& row) { return row.width > 1; })) {
    while (margin < 64 && std::ranges::all_of(layout.rows, is_indented)) ++margin;
  }
  if (margin > 0) layout = sample(scanner, *delimiter, margin);
  std::erase_if(layout.rows, [&](const SampleRow& row) { return row.line == declaration; });
  layout.is_delimiter_given = declaration != 0 || scanner.source().delimiter;
  if (layout.open_quote_line != 0) scanner.fail_at(layout.open_quote_line, kOpenQuote);
  return layout;
}

bool counts_rows(SampleRows rows) {
  Names labels;
  for (const SampleRow& row : rows) labels.push_back(row.cells[0]);
  return rows.size() > 1 && only_count(labels);
}

// Finds where the rows of data start.
class Preamble {
 public:
  Preamble(const TextScanner& scanner, TableLayout& layout, HeaderTest names_columns)
      : scanner_(scanner), layout_(layout), names_columns_(names_columns) {}

  // How many rows it has.
  std::size_t find() {
    std::size_t count = has_header_ != false ? find_header() : 0;
    if (count > 0) return count;
    while (count < rows_.size() && is_title(rows_[count])) ++count;
    if (count == rows_.size()) return count;
    if (count > 0 && has_header_ != false && lacks_corner(rows_[count - 1], rows_.subspan(count))) {
      layout_.header_line = rows_[count - 1].line;
      layout_.lacks_corner = true;
    } else if (has_header_ == true) {
      // Such as a line of counts, which names no columns.
      if (rows_[count].width >= model_.width) layout_.header_line = rows_[count].line;
      ++count;
    }
    return count;
  }

 private:
  [[nodiscard]] bool is_named(const SampleRow& row) const {
    return names_columns_ != nullptr && row.count(number) == 0 && names_columns_(row.cells);
  }

  // Between delimiters, the last columns may have names and no values.
  [[nodiscard]] bool spans_table(const SampleRow& row) const {
    return row.width == model_.width || (row.width > model_.width && layout_.delimiter != kBlanks &&
                                         (row.width <= model_.padded_width || is_named(row)));
  }

  [[nodiscard]] bool is_surely_header(const SampleRow& row, SampleRows below) const {
    if (!spans_table(row) || row.width < 2) return false;
    if (is_named(row)) return true;
    if (counts_from(0, row.cells)) return model_.kind(0) == word && model_.kind(1) == word;
    const bool repeats_labels =
        !below.empty() && std::ssize(below) < row.width &&
        std::ranges::all_of(
            below,
            [&](const SampleRow& labelled) {
              return std::ranges::count(row.cells, unquote(labelled.cells[0]), unquote) == 1 &&
                     labelled.kind(0) != empty;
            });
    if (row.kind(0) != empty)
      return row.kind(0) == word && model_.kind(0) != word && below.size() > 1 && repeats_labels;
    return row.values() == 0 || repeats_labels || counts_rows(below) ||
           counts_from(0, std::span(row.cells).subspan(1)) ||
           (model_.kind(0) == word && model_.kind(1) != word);
  }

  // Words where the rows have values, and nothing where they have words.
  [[nodiscard]] bool holds_units(const SampleRow& row) const {
    for (Index at = 0; at < std::ssize(row.kinds); ++at) {
      if (row.kind(at) != empty && model_.kind(at) == word) return false;
    }
    return row.values() == 0 && row.width == model_.width;
  }

  // The count of rows down to the header's end, or 0. All above a header are titles.
  std::size_t find_header() {
    std::size_t count = 0;
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const SampleRow& row = rows_[at];
      if (is_surely_header(row, rows_.subspan(at + 1))) {
        if (count > 0 && row.values() > 0 && model_.kind(0) == number) {
          scanner_.fail_at(row.line,
                           "this may be a second header, or a row that lacks its first number; "
                           "mend that cell, or remove line {}",
                           layout_.header_line);
        }
        layout_.header_line = row.line;
        while (at + 1 < rows_.size() && holds_units(rows_[at + 1])) ++at;
        return at + 1;
      }
      if (spans_table(row) && row.values() == 0 && model_.values() > 0) {
        if (count == 0 || !holds_units(row)) layout_.header_line = row.line;
        count = at + 1;
      } else if (spans_table(row) || (row.width > 1 && row.count(word) == 0)) {
        break;
      }
    }
    return count;
  }

  [[nodiscard]] bool is_title(const SampleRow& row) const {
    if (row.width == model_.width) return false;
    // A lone number may count an edge list's vertices, but in a matrix it is a short row.
    if (row.width == 1)
      return may_be_title(row.cells[0]) && (row.kind(0) != number || names_columns_ != nullptr);
    const auto [stop, _] = std::ranges::mismatch(row.kinds, model_.kinds);
    const bool starts_like_row =
        stop == row.kinds.end() || stop - row.kinds.begin() == model_.width;
    if (row.values() == 0) return !starts_like_row || row.padded_width != model_.padded_width;
    return !starts_like_row && row.count(word) > 0 && row.values() < model_.width;
  }

  // R's write.table and pandas's to_string give the column of labels no heading. R quotes its words
  // and labels, and not its numbers.
  [[nodiscard]] bool lacks_corner(const SampleRow& header, SampleRows rows) const {
    const SampleRow& first = rows.front();
    if (header.width + 1 != first.width || header.values() > 0) return false;
    bool is_quoted_as_by_r = header.cells[0].starts_with('"') && first.cells[0].starts_with('"');
    for (std::size_t at = 1; at < first.cells.size(); ++at) {
      if (first.kinds[at] == number && first.cells[at].starts_with('"')) is_quoted_as_by_r = false;
    }
    if (is_quoted_as_by_r) return true;
    if (first.kind(0) == word && first.count(word) == 1 && names_columns_ == nullptr) return true;
    if (counts_rows(rows) && has_header_ == true) return true;
    if (!is_named(header) && (names_columns_ != nullptr || !counts_rows(rows))) return false;
    scanner_.fail_at(header.line,
                     "the header is one cell short of line {}; name every column, {}or give "
                     "--no-header to pass over it",
                     first.line,
                     counts_rows(rows) ? "give --header if the first only counts the rows, " : "");
  }

  const TextScanner& scanner_;
  TableLayout& layout_;
  HeaderTest names_columns_;
  SampleRows rows_ = layout_.rows;
  const SampleRow& model_ = typical_row(rows_);
  std::optional<bool> has_header_ = scanner_.source().has_header;
};

}  // namespace

bool counts_from(Index first, std::span<const std::string> cells) {
  return std::ranges::all_of(
      cells, [&](const auto& cell) { return unquote(cell) == std::to_string(first++); });
}

bool only_count(std::span<const std::string> cells) {
  return counts_from(0, cells) || counts_from(1, cells);
}

TableLayout find_table_layout(TextScanner& scanner, HeaderTest names_columns) {
  TableLayout layout = sample_table(scanner);
  std::vector<SampleRow>& rows = layout.rows;
  if (rows.empty())
    scanner.fail("holds no table: it is empty, or has only comments (see --comment)");
  const std::size_t skipped = Preamble(scanner, layout, names_columns).find();
  if (skipped == rows.size())
    scanner.fail_at(rows.back().line, "no row of data follows the header");
  if (skipped == 0) return layout;
  layout.above = rows[skipped - 1];
  rows.erase(rows.begin(), rows.begin() + skipped);
  return layout;
}

}  // namespace pivotry::io
