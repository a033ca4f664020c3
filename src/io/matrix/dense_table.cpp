// Dense matrices from tables.
#include <algorithm>
#include <tuple>

#include "io/matrix/dense_file.hpp"
#include "io/text/name_table.hpp"
#include "io/text/table.hpp"

namespace pivotry::io {
namespace {

// "12,5" is one number or two, and a job that takes any number of columns cannot tell, unless
// commas split its other table. Then, and outside a job, it is two as CSV has it, but not under a
// heading of one cell or as "12,05". Where another delimiter only ends each line, nothing tells.
void require_certain_commas(const Table& table, const ReadOptions& options) {
  const TableLayout& layout = table.layout();
  if (layout.is_delimiter_given || table.source().decimal || !table.header().empty()) return;
  if (table.width() != (layout.delimiter == ',' ? 2 : 1) || layout.delimiter == kBlanks) return;
  std::string doubted;
  Index line = 0;
  for (const SampleRow& row : layout.rows) {
    std::string text = row.cells[0];
    bool is_in_doubt = text.find(',') < text.size() && !text.starts_with('"');
    if (layout.delimiter == ',') {
      text.append(",").append(row.text(1));
      if (options.is_square || kind_of(text) != CellKind::number) return;
      is_in_doubt = (options.rows && options.beside.delimiter != ',') ||
                    layout.above.padded_width == 1 ||
                    (row.text(1).size() > 1 && row.text(1).starts_with('0'));
    }
    if (is_in_doubt && line == 0) std::tie(doubted, line) = std::pair(text, row.line);
  }
  if (line == 0) return;
  table.scanner().fail_at(line,
                          "{} is one number or two, and no header of two cells tells; give "
                          "--decimal ',' or --delimiter ','",
                          excerpt(doubted));
}

template <class T>
void append_row(Table& table, Index first, Matrix<T>& matrix) {
  matrix.columns = table.width() - first;
  // The number of rows is not known until the end, so room is checked as it is taken.
  if (const std::size_t needed = matrix.entries.size() + matrix.columns;
      needed > matrix.entries.capacity()) {
    const InputStream& stream = table.scanner().stream();
    const std::size_t bytes_each =
        sizeof(T) + matrix.table.row_labels.size() * sizeof(std::string) / needed;
    require_room(stream, matrix.rows + 1, matrix.columns, bytes_each);
    matrix.entries.reserve(std::max(needed, std::min(2 * needed, stream.room() / bytes_each)));
  }
  if (first > 0) {
    const std::string& label = matrix.table.row_labels.emplace_back(text_of_cell(table.cell(0)));
    if (table.header().empty() && !table.source().has_row_labels &&
        kind_of(label) == CellKind::number) {
      table.scanner().reject(
          label,
          "is a number, but the rows have labels such as {}; either every row has one or none has",
          excerpt(matrix.table.row_labels[0]));
    }
  }
  for (Index at = first; at < table.width(); ++at) {
    const Flaw flaw = parse_number(table.number(at), matrix.entries.emplace_back());
    if (flaw == Flaw::none) continue;
    table.scanner().reject(unquote(table.cell(at)), "in column {} {}", at + 1, describe<T>(flaw));
  }
  ++matrix.rows;
}

// pandas heads unnamed columns "0,1,2". That is a header if it is a row too many above fractions.
template <class T>
void drop_numbered_header(const Table& table, const ReadOptions& options, Matrix<T>& matrix) {
  if (!table.may_start_with_numbered_header()) return;
  const auto has_point = [](const SampleRow& row) {
    return std::ranges::any_of(row.cells,
                               [](auto& cell) { return cell.find_first_of(".,") < cell.size(); });
  };
  const SampleRows below = table.sample().subspan(1);
  const bool has_fractions = std::ranges::any_of(below, has_point);
  const std::optional<Index> wanted = options.is_square ? matrix.columns : options.rows;
  const bool is_extra = matrix.rows == wanted.value_or(matrix.columns) + 1;
  if (wanted && is_extra && has_fractions) {
    matrix.entries.erase(matrix.entries.begin(), matrix.entries.begin() + matrix.columns);
    --matrix.rows;
    table.note_numbered_header();
  } else if (wanted ? is_extra
                    : (is_extra && matrix.columns > (has_fractions ? 1 : 2)) ||
                          (below.size() > 1 && std::ranges::all_of(below, has_point))) {
    table.fail(
        "the row counts the columns from 0, as the header that pandas writes does; give --header "
        "or --no-header");
  }
}

// A row or a column too many is most likely a header or labels of numbers.
void require_no_stray_line(const Table& table, const ReadOptions& options, Index rows,
                           Index columns) {
  const Index extra = rows - (options.is_square ? columns : options.rows.value_or(rows));
  if (extra == 1 ? !table.header().empty()
                 : extra != -1 || !options.is_square || table.has_row_labels())
    return;
  table.scanner().fail_at(0, "the matrix is {} by {}, and must {}; give {}", rows, columns,
                          options.is_square ? "be square" : "have one row less",
                          extra == 1 ? "--header if its first row is one"
                                     : "--row-labels if its first column holds labels");
}

// Numbers that label the matrix's rows may label these too.
void require_no_labels_of(const TableTraits& beside, const Table& table) {
  if (beside.are_labels_implied || beside.row_labels.empty() || table.width() < 2 ||
      table.source().has_row_labels)
    return;
  NameTable seen;
  for (const SampleRow& row : table.sample()) {
    if (std::ranges::count(beside.row_labels, row.text(0)) == 0 || !seen.add(row.text(0))) return;
  }
  table.fail(
      "the first column holds the matrix's row labels, or entries; give --row-labels or "
      "--no-row-labels");
}

// Labels that only count the rows say nothing about those of the other table.
template <class T>
void order_rows(const Table& table, const TableTraits& beside, Matrix<T>& matrix) {
  const Names& wanted = beside.row_labels;
  const Names& own = matrix.table.row_labels;
  if (own.size() != wanted.size() || own == wanted) return;
  NameTable rows(own);
  const auto lacking =
      std::ranges::find_if(wanted, [&](const auto& label) { return !rows.contains(label); });
  if (lacking != wanted.end() || NameTable(wanted).size() != matrix.rows) {
    if (beside.are_labels_implied || only_count(own) || only_count(wanted)) return;
    table.fail(
        "the row labels do not match the matrix's, {}; give --ignore-labels to take the rows in "
        "order",
        lacking == wanted.end() ? "in which some repeat" : "such as " + excerpt(*lacking));
  }
  require_room(table.scanner().stream(), 2 * matrix.rows, matrix.columns, sizeof(T));
  const Matrix<T> listed = matrix;
  for (Index row = 0; row < matrix.rows; ++row) {
    std::copy_n(&listed.view()(rows.find(wanted[row]), 0), matrix.columns, &matrix.view()(row, 0));
  }
  matrix.table.row_labels = wanted;
  table.scanner().stream().note("rows", "matched by label");
}

}  // namespace

AnyMatrix read_table(TextScanner& scanner, const ReadOptions& options) {
  Table table(scanner);
  const Index first = table.has_row_labels() ? 1 : 0;
  if (first == 0) require_no_labels_of(options.beside, table);
  if (first > 0) scanner.stream().note("labels", "column 1");
  AnyMatrix result = empty_matrix(options.dtype.value_or(Dtype::f64));
  while (table.next_row()) {
    for (Index at = first; !options.dtype && at < table.width(); ++at) {
      if (is_written_as_complex(unquote(table.cell(at))))
        result = convert(std::move(result), Dtype::c128);
    }
    std::visit([&](auto& matrix) { append_row(table, first, matrix); }, result);
  }
  std::visit(
      [&](auto& matrix) {
        drop_numbered_header(table, options, matrix);
        require_certain_commas(table, options);
        order_rows(table, options.beside, matrix);
        require_no_stray_line(table, options, matrix.rows, matrix.columns);
        matrix.table.delimiter = table.width() > 1 ? table.layout().delimiter : '\0';
        matrix.table.are_labels_implied = first == 0;
        if (first == 0 && options.is_square) matrix.table.row_labels = table.header();
      },
      result);
  return result;
}

}  // namespace pivotry::io
