// Graphs from square matrices of weights, in Matrix Market, .npy and tables.
#include <algorithm>
#include <cctype>
#include <utility>

#include "io/graph/formats.hpp"
#include "io/matrix/matrix_market_reader.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/text/name_table.hpp"

namespace pivotry::io {
namespace {

template <class Stored>
WeightList::Refusal append_entry(WeightList& weights, Stored stored) {
  [[maybe_unused]] const auto value = value_of(stored);
  if constexpr (std::is_same_v<Stored, Boolean>) {
    return weights.append(value != 0 ? 1.0 : kNoPath<double>);
  } else if constexpr (core::kIsComplex<Stored>) {
    return "is complex, and a weight must be real";
  } else if constexpr (std::is_integral_v<Stored>) {
    if (!std::in_range<std::int64_t>(value))
      return "is outside the range of i64; convert the array with astype(float)";
    if constexpr (Weight<Stored>) {
      if (value == kNoPath<Stored>) return weights.append(kNoPath<double>);
    }
    return weights.append(Decimal{static_cast<std::int64_t>(value)});
  } else {
    return weights.append(static_cast<double>(value));
  }
}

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
  if (lacking != graph.labels.end() && !are_default_labels(headings) &&
      !std::ranges::equal(headings, graph.labels, is_respelling)) {
    table.fail("{} labels a row of the matrix, but no column", excerpt(*lacking));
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

FileGraph read_matrix_market_graph(TextScanner& scanner, const GraphOptions& options) {
  MatrixMarketReader reader(scanner);
  const MatrixMarketHeader& header = reader.header();
  if (header.value_fields == 2) scanner.fail("the matrix is complex, and a weight must be real");
  if (header.symmetry == Symmetry::skew_symmetric) {
    scanner.fail("a skew-symmetric matrix is not read as a graph; list each edge, as 'general'");
  }
  const Index n = header.rows;
  if (header.columns != n) {
    scanner.fail("the matrix is {} by {}, and must be square", n, header.columns);
  }

  FileGraph graph{{numbered_labels(scanner.stream(), n, 1), {}},
                  /*may_mark_by_zero=*/!header.is_coordinate};
  graph.is_undirected = header.symmetry != Symmetry::general;
  WeightList weights(scanner.source(), options.type);
  if (!header.is_coordinate && !graph.is_undirected) {
    graph.layout = Layout::column_major;
    weights.reserve(n * n);
  }
  for (MatrixMarketEntry<std::string_view> entry; reader.next_as_text(entry);) {
    weights.append(scanner, entry.value);
    if (graph.layout) continue;
    graph.arcs.push_back({static_cast<Vertex>(entry.row), static_cast<Vertex>(entry.column)});
  }
  graph.weights = weights.take();
  return graph;
}

FileGraph read_npy_graph(InputStream& stream, const GraphOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.size() != 2 || header.shape[0] != header.shape[1]) {
    stream.fail("holds an array of shape {}, and must hold a square matrix",
                format_shape(header.shape));
  }
  NpyEntries entries(stream, header);
  std::optional<WeightType> type = options.type;
  if (!type && header.type.starts_with('f')) {
    type = header.type == "f8" ? WeightType::f64 : WeightType::f32;
  }
  const Index n = header.shape[0];

  WeightList weights(stream.source(), type);
  weights.reserve(n * n);
  entries.for_each_chunk([&]<class Stored>(std::span<const Stored> chunk) {
    if constexpr (Weight<Stored>) {
      if (weights.append_unchanged(chunk)) return;
    }
    for (const Stored stored : chunk) {
      const WeightList::Refusal refusal = append_entry(weights, stored);
      if (!refusal.empty()) entries.reject(weights.size(), refusal);
    }
  });
  return {{numbered_labels(stream, n, 0), weights.take(), header.layout},
          /*may_mark_by_zero=*/true};
}

bool are_default_labels(Names headings) {
  for (std::string& heading : headings) heading.erase(0, heading.find_first_of("VX") == 0 ? 1 : 0);
  return only_count(headings);
}

bool is_weight_table(const Table& table) {
  // Headings that only count may be those of an edge list, beside the numbers of its rows.
  const std::span<const std::string> header = table.header();
  const SampleRows rows = table.sample();
  const bool is_narrow =
      !header.empty() && header[0].empty() && header.size() <= 4 && is_square(table, rows);
  const bool is_numbered = !header.empty() && (counts_from(0, header.subspan(1)) ||
                                               (is_narrow && counts_from(1, header.subspan(1))));
  if (table.is_labelled_alike() && !is_numbered) return true;
  if (names_both_ends(table.header())) return false;
  const Index first = table.has_row_labels() ? 1 : 0;
  const Index n = table.width() - first;
  const bool is_blank =
      has_blank_diagonal(table, rows) ||
      (table.may_start_with_header() && has_blank_diagonal(table, rows.subspan(1)));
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
      "the table could be a {0} by {0} matrix of weights or a list of edges; give --format matrix, "
      "--format edges or --columns",
      n);
}

FileGraph read_weight_table(Table& table, const GraphOptions& options) {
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
      scanner.fail("the matrix has more rows than its {} columns; see --header", n);
    if (first > 0) labels.push_back(text_of_cell(table.cell(0)));
    for (Index at = first; at < table.width(); ++at) weights.append(scanner, table.number(at));
  }
  if (rows < n)
    scanner.fail("truncated: the matrix has {} and {} columns", count_of(rows, "row", "rows"), n);
  FileGraph graph{{labels, weights.take(), Layout::row_major}, /*may_mark_by_zero=*/true};
  if (rows > n) {
    std::visit([n](auto& all) { all.erase(all.begin(), all.begin() + n); }, graph.weights.values);
    table.note_numbered_header();
  }

  const Names headings(table.header().begin() + (table.header().empty() ? 0 : first),
                       table.header().end());
  if (labels.empty() ||
      (are_default_labels(labels) && !are_default_labels(headings) && !table.is_labelled_alike()))
    graph.labels = headings;
  if (graph.labels.empty()) graph.labels = numbered_labels(scanner.stream(), n, 0);
  const NameTable vertices(graph.labels);
  if (vertices.size() != n) table.fail("two vertices of the matrix have the same label");
  order_columns(table, headings, graph);
  return graph;
}

}  // namespace pivotry::io
