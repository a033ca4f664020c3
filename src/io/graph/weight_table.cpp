// Graphs from square tables of weights.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "io/graph/edge_list.hpp"
#include "io/graph/formats.hpp"
#include "io/text/name_table.hpp"

namespace pivotry::io {
namespace {

// As R's read.csv changes a heading, from "New York" to "New.York" and from "10" to "X10".
bool is_respelling(std::string heading, std::string label) {
  const auto is_mark = [](char c) {
    return std::ispunct(static_cast<unsigned char>(c)) != 0 || c == ' ';
  };
  std::erase_if(heading, is_mark);
  std::erase_if(label, is_mark);
  return heading == label || (heading.starts_with('X') && heading.substr(1) == label);
}

bool is_square(const Table& table, SampleRows rows) {
  const Index first = table.has_row_labels() ? 1 : 0;
  const Index n = table.width() - first;
  if (n < 2 || (table.layout().is_whole ? std::ssize(rows) != n : std::ssize(rows) > n))
    return false;
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    return row.width == table.width() &&
           std::all_of(row.kinds.begin() + first, row.kinds.end(),
                       [](CellKind kind) { return kind <= CellKind::number; });
  });
}

// Square, with 0 or inf all along its diagonal.
bool has_blank_diagonal(const Table& table, SampleRows rows) {
  Index at = table.has_row_labels() ? 1 : 0;
  return is_square(table, rows) && std::ranges::all_of(rows, [&](const SampleRow& row) {
           const std::string text = to_lower(row.text(at++));
           return text == "inf" || text.find_first_not_of("0.,e+-") == std::string::npos;
         });
}

// Puts the columns in the order of the rows.
void order_columns(const Table& table, const Names& headings, Graph& graph) {
  const Index n = graph.vertices();
  const NameTable columns(headings);
  const auto lacking = std::ranges::find_if(
      graph.labels, [&](const auto& label) { return !columns.contains(label); });
  if (lacking != graph.labels.end() && !only_count(headings) &&
      !std::ranges::equal(headings, graph.labels, is_respelling)) {
    table.fail(fmt::format("{} labels a row of the matrix, but no column", excerpt(*lacking)));
  }
  if (lacking != graph.labels.end() || headings == graph.labels) return;
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        for (auto row = all.begin(); row != all.end(); row += n) {
          const std::vector<T> listed(row, row + n);
          for (Index at = 0; at < n; ++at) row[at] = listed[columns.find(graph.labels[at])];
        }
      },
      graph.weights.values);
}

}  // namespace

bool only_count(Names headings) {
  for (std::string& heading : headings) heading.erase(0, heading.find_first_of("VX") == 0 ? 1 : 0);
  return counts_from(0, headings) || counts_from(1, headings);
}

bool is_weight_table(const Table& table) {
  const bool is_numbered =
      !table.header().empty() && counts_from(0, std::span(table.header()).subspan(1));
  if (table.is_labelled_alike() && !is_numbered) return true;
  if (names_both_ends(table.header())) return false;
  const Index first = table.has_row_labels() ? 1 : 0;
  const Index n = table.width() - first;
  const SampleRows rows = table.layout().rows;
  const bool is_blank =
      has_blank_diagonal(table, rows) ||
      (table.may_start_with_numbered_header() && has_blank_diagonal(table, rows.subspan(1)));
  if (!is_blank && !is_square(table, rows)) return false;
  // Two columns of an edge list hold ids, which are whole numbers.
  Index id_columns = 0;
  for (Index at = first; at < (n <= 3 ? 2 : std::min<Index>(table.width(), 4096)); ++at) {
    if (std::ranges::all_of(rows,
                            [&](const SampleRow& row) { return is_odd(row.text(at)).has_value(); }))
      ++id_columns;
  }
  const bool may_be_edges = id_columns + first >= 2;
  if (n > 3 || (first > 0 && !table.header().empty())) {
    if (is_blank || !may_be_edges) return true;
  }
  if (n <= 3 && !is_blank && may_be_edges && !is_numbered) return false;
  table.fail(
      fmt::format("the table could be a {0} by {0} matrix of weights or a list of edges; give "
                  "--format matrix, --format edges or --columns",
                  n));
}

Graph read_weight_table(Table& table, const GraphOptions& options) {
  const TextScanner& scanner = table.scanner();
  const Index first = table.has_row_labels() ? 1 : 0;
  const Index n = table.width() - first;
  WeightList weights(table.source(), options.type);
  // pandas's header "0,1,2" looks like a row, until there is one too many.
  const Index most_rows = n + (table.may_start_with_numbered_header() ? 1 : 0);
  weights.reserve(n * most_rows);
  Names labels;
  Index rows = 0;
  for (; table.next_row(); ++rows) {
    if (rows == most_rows)
      scanner.fail(fmt::format("the matrix has more rows than its {} columns; see --header", n));
    if (first > 0) labels.push_back(text_of_cell(table.cell(0)));
    for (Index at = first; at < table.width(); ++at) weights.append(scanner, table.number(at));
  }
  if (rows < n)
    scanner.fail(fmt::format("truncated: the matrix has {} and {} columns",
                             count_of(rows, "row", "rows"), n));
  Graph graph{.labels = labels,
              .weights = weights.take(),
              .layout = Layout::row_major,
              .may_mark_by_zero = true};
  if (rows > n) {
    std::visit([n](auto& all) { all.erase(all.begin(), all.begin() + n); }, graph.weights.values);
    table.note_numbered_header();
  }

  const Names headings(table.header().begin() + (table.header().empty() ? 0 : first),
                       table.header().end());
  if (labels.empty() || (only_count(labels) && !only_count(headings) && !table.is_labelled_alike()))
    graph.labels = headings;
  if (graph.labels.empty()) graph.labels = numbered_labels(scanner.stream(), n, 0);
  const NameTable vertices(graph.labels);
  if (vertices.size() != n) table.fail("two vertices of the matrix have the same label");
  order_columns(table, headings, graph);
  return graph;
}

}  // namespace pivotry::io
