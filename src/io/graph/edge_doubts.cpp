// Tables that can be read as an edge list, and as something else too.
#include <fmt/format.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <new>

#include "io/graph/edge_list.hpp"
#include "io/text/name_table.hpp"

namespace pivotry::io {
namespace {

using Arcs = std::span<const Arc>;

// METIS has "n m" above the n lists of neighbours, which hold each edge twice.
bool may_be_metis(const Table& table, Index rows) {
  const TableLayout& layout = table.layout();
  const bool is_skipped = table.source().has_header == true && layout.above.width > 1;
  const SampleRow& counts = is_skipped ? layout.above : layout.rows.front();
  const Index lists = is_skipped ? rows : rows - 1;
  return layout.delimiter == kBlanks && lists >= 3 && value_of_digits(counts.text(0)) == lists &&
         2 * value_of_digits(counts.text(1)) == lists * table.width();
}

// "n m", or Matrix Market's "n n m", above m edges with no id past n.
bool may_be_counts(const SampleRow& row, Arcs others, const Names& labels) {
  if (others.size() < 2 || value_of_digits(row.cells.back()) != std::ssize(others)) return false;
  if (row.width > 2 && row.text(0) != row.text(1)) return false;
  const Index n = value_of_digits(row.text(0));
  return std::ranges::all_of(others, [&](Arc arc) {
    return std::max(value_of_digits(labels[arc.from]), value_of_digits(labels[arc.to])) <= n;
  });
}

// What else the first row could be, if anything. Its ends are the first vertices.
std::string_view other_reading(const Table& table, const Graph& graph) {
  const SampleRows rows = table.layout().rows;
  const Arcs others = Arcs(graph.arcs).subspan(1);
  const auto meets = [&](Vertex last) {
    return std::ranges::any_of(others,
                               [last](Arc arc) { return std::min(arc.from, arc.to) <= last; });
  };
  const bool is_apart = !meets(graph.arcs.front().to);
  if (may_be_counts(rows[0], others, graph.labels)) return "the counts of vertices and edges";
  if (table.may_start_with_numbered_header() && table.layout().delimiter == ',') {
    const auto has_point = [](const SampleRow& row) {
      return row.text(2).find('.') != std::string::npos;
    };
    if (is_apart || (table.width() > 2 && !meets(0)) ||
        std::ranges::all_of(rows.subspan(1), has_point)) {
      return "the header that pandas writes";
    }
  }
  const bool has_names =
      rows[0].count(CellKind::word) == rows[0].width || names_both_ends(rows[0].cells);
  return is_apart && has_names ? "a header" : "";
}

// A header or a title names no vertex, unless a heading for the weight proves the header.
void require_no_skipped_edge(const Table& table, const EdgeColumns& columns, const Names& labels) {
  const Names& header = table.header();
  const SampleRow& above = table.layout().above;
  if (!header.empty() && columns.weight && names_weight(header[*columns.weight])) return;
  for (const std::string& cell : header.empty() ? Names{above.text(0), above.text(1)}
                                                : Names{header[columns.from], header[columns.to]}) {
    if (kind_of(cell) != CellKind::word || std::ranges::count(labels, cell) == 0) continue;
    table.scanner().fail_at(
        above.line,
        fmt::format("the line may be an edge, since {} is a vertex; give --header or --no-header",
                    excerpt(cell)));
  }
}

// An accent may be part of its letter or follow it, as macOS writes it. The two look the same.
void require_one_spelling(const Table& table, const Names& labels) {
  NameTable composed_labels;
  for (const std::string& label : labels) {
    if (std::ranges::all_of(label, [](unsigned char c) { return c < 0x80; })) continue;
    std::string composed;
    icu::StringByteSink<std::string> sink(&composed);
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
    if (nfc != nullptr) nfc->normalizeUTF8(0, label, sink, nullptr, status);
    if (status > U_ZERO_ERROR) throw std::bad_alloc();
    if (composed_labels.add(composed)) continue;
    table.scanner().fail_at(0, fmt::format("{} is spelled in two forms of Unicode, which may or "
                                           "may not be one vertex; keep to one",
                                           excerpt(label)));
  }
}

}  // namespace

void require_sure_cells(const Table& table) {
  const SampleRows rows = table.layout().rows;
  if (table.width() < 2) {
    table.fail(
        "an edge is two vertices and perhaps a weight, but the row has one cell; see --delimiter");
  }
  if (!table.header().empty()) return;
  const auto odd =
      std::ranges::find_if(rows, [&](auto& row) { return row.width != table.width(); });
  const auto is_numeric = [](auto& row) { return row.count(CellKind::number) == row.width; };
  if (odd != rows.end() && std::ranges::all_of(rows, is_numeric)) {
    table.fail(fmt::format(
        "the row has {} cells, but line {} has {}; give --header if it holds counts. Adjacency "
        "lists, such as METIS's, are not read",
        table.width(), odd->line, odd->width));
  }
  // As "a b 1,5" and "Ann Lee<tab>7" may be.
  const auto may_be_three = [](const SampleRow& row) {
    const std::string& first = row.cells[0];
    return row.kind(1) == CellKind::number && first.find(' ') < first.size() && first[0] != '"';
  };
  if (table.width() == 2 && !table.layout().is_delimiter_given &&
      std::ranges::all_of(rows, may_be_three)) {
    table.fail("the row has two cells, or more if spaces separate them too; give --delimiter");
  }
}

void require_sure_edges(const Table& table, const EdgeColumns& columns, const Graph& graph) {
  const Source& source = table.source();
  if (!columns.are_given && source.format.empty() && may_be_metis(table, std::ssize(graph.arcs))) {
    table.fail(
        "this may be METIS, a format that Pivotry does not read; give --format edges if it is not");
  }
  const auto is_number = [](const auto& label) { return kind_of(label) == CellKind::number; };
  const auto is_whole = [](const auto& label) { return is_odd(label).has_value(); };
  if (!columns.are_given && !names_both_ends(table.header()) &&
      !std::ranges::all_of(graph.labels, is_whole) &&
      std::ranges::all_of(graph.labels, is_number)) {
    table.fail("the vertices would be fractions; give --format matrix, or --columns if they are");
  }
  require_one_spelling(table, graph.labels);
  if (source.has_header) return;
  require_no_skipped_edge(table, columns, graph.labels);
  if (!table.header().empty() || graph.arcs.size() < 2) return;
  if (const std::string_view other = other_reading(table, graph); !other.empty()) {
    table.fail(fmt::format("the row could be an edge or {}; give --header or --no-header", other));
  }
}

}  // namespace pivotry::io
