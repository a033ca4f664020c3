// Graphs from tables with an edge in each row.
#include <unicode/normalizer2.h>

#include <algorithm>
#include <new>
#include <utility>

#include "io/graph/formats.hpp"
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
  const SampleRows rows = table.sample();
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
        above.line, "the line may be an edge, since {} is a vertex; give --header or --no-header",
        excerpt(cell));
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
    table.scanner().fail_at(
        0, "{} is spelled in two forms of Unicode, which may or may not be one vertex; keep to one",
        excerpt(label));
  }
}

// Throws if the sample may be split in another way, or be no edge list.
void require_sure_cells(const Table& table) {
  const SampleRows rows = table.sample();
  if (table.width() < 2) {
    table.fail(
        "an edge is two vertices and perhaps a weight, but the row has one cell; see --delimiter");
  }
  if (!table.header().empty()) return;
  const auto odd =
      std::ranges::find_if(rows, [&](auto& row) { return row.width != table.width(); });
  const auto is_numeric = [](auto& row) { return row.count(CellKind::number) == row.width; };
  if (odd != rows.end() && std::ranges::all_of(rows, is_numeric)) {
    table.fail(
        "the row has {} cells, but line {} has {}; give --header if it holds counts. Adjacency "
        "lists, such as METIS's, are not read",
        table.width(), odd->line, odd->width);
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

// Throws if the edges, with the vertices in order of appearance, show another reading.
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
    table.fail("the row could be an edge or {}; give --header or --no-header", other);
  }
}

// The text of the number under `key` in NetworkX's "{'weight': 3}", but not in a dictionary within.
std::optional<std::string_view> find_attribute(std::string_view dictionary, std::string_view key) {
  const std::string start = fmt::format("'{}':", key);
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < dictionary.size(); ++at) {
    const char c = dictionary[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (depth == 1 && dictionary.substr(at).starts_with(start)) {
      std::string_view value = trim(dictionary.substr(at + start.size()));
      // NumPy 2 shows a scalar as "np.float64(1.5)".
      if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);
      return value.substr(0, value.find_first_of(",)}"));
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '{' || c == '}') {
      depth += c == '{' ? 1 : -1;
    }
  }
  return std::nullopt;
}

// As in "1 -> 2", "(1, 2)", "1: 2", "1 2;", JSON and Markdown, where a cell holds part of the
// line's syntax.
bool has_stray_punctuation(std::string_view cell) {
  if (cell.size() > 1 && cell.find_first_not_of("-:=>") == std::string_view::npos) return true;
  if (cell.starts_with("{'") || cell.starts_with("{\"") || cell == "{}") return true;
  const bool opens = cell.find_first_of("([{") == 0;
  const bool closes = cell.find_last_of(")]}:;") == cell.size() - 1;
  return opens != closes && value_of_digits(cell.substr(opens ? 1 : 0, cell.size() - 1)) >= 0;
}

// KONECT's first line is "% sym", "% asym" or "% bip", and then the kind of weight.
std::string konect_kind(const Names& comments) {
  for (const std::string& comment : comments) {
    const Names words = words_between(comment, " \t");
    const bool is_short = words.size() >= 2 && words.size() <= 3 && words[0] == "%";
    if (is_short && is_one_of(words[1], {"sym", "asym", "bip"})) return words[1];
  }
  return "";
}

// SNAP declares it by "# Undirected graph". Other prose with the word may mean either.
bool is_declared_undirected(const Table& table) {
  const std::string* mention = nullptr;
  for (const std::string& comment : table.comments()) {
    const std::string_view text = trim(std::string_view(comment).substr(1));
    if (text.starts_with("undirected graph") || text == "undirected") return true;
    if (comment.find("undirected") != std::string::npos) mention = &comment;
  }
  if (mention == nullptr) return false;
  table.fail(
      "{} above the edges may or may not declare their direction; give --undirected or --directed",
      excerpt(*mention));
}

// Renumbers the vertices by value, if every label is a whole number.
void order_by_value(const InputStream& stream, Graph& graph) {
  std::vector<std::pair<std::int64_t, Vertex>> ids;
  for (const std::string& label : graph.labels) {
    const std::optional<Decimal> id = parse_decimal(label);
    if (!id || id->places != 0) return;
    ids.emplace_back(id->units, ids.size());
  }
  std::ranges::sort(ids);
  const Names written = std::exchange(graph.labels, {});
  std::vector<Vertex> renumbered(ids.size());
  std::optional<std::int64_t> previous;
  for (const auto& [id, vertex] : ids) {
    // NumPy and pandas write an id as 7.0 when its column holds floats.
    const bool has_point = written[vertex].find('.') != std::string::npos;
    const std::string label = has_point ? std::to_string(id) : written[vertex];
    if (std::exchange(previous, id) != id) graph.labels.push_back(label);
    if (label != graph.labels.back()) {
      stream.fail("{} may or may not be the vertex {}; spell each id one way", excerpt(label),
                  excerpt(graph.labels.back()));
    }
    renumbered[vertex] = static_cast<Vertex>(graph.labels.size() - 1);
  }
  for (Arc& arc : graph.arcs) arc = {renumbered[arc.from], renumbered[arc.to]};
}

class EdgeListReader {
 public:
  EdgeListReader(Table& table, const GraphOptions& options) : table_(table), options_(options) {
    require_sure_cells(table);
    if (table.width() == 3 && table.sample()[0].text(2).starts_with('{') &&
        options.columns.empty()) {
      if (options.weight_column != "none") key_ = options.weight_column.value_or("weight");
    } else {
      GraphOptions settled = options;
      if (!konect_.empty() && options.columns.empty())
        settled.columns = {"1", "2", table.width() > 2 ? "3" : "none"};
      columns_ = choose_edge_columns(table, settled);
    }
    // Gephi's column Type gives each edge's direction.
    for (Index at = 0; at < std::ssize(table.header()) && !options.is_undirected; ++at) {
      const auto is_direction = [at](const SampleRow& row) {
        return runs_both_ways(row.text(at)).has_value();
      };
      if (to_lower(table.header()[at]) == "type" &&
          std::ranges::any_of(table.sample(), is_direction))
        type_ = at;
    }
  }

  FileGraph read() {
    Index rows = 0;
    for (; table_.next_row(); ++rows) read_edge();
    graph_.weights = weights_.take();
    graph_.labels = labels_.take();
    require_sure_edges(table_, columns_, graph_);
    order_by_value(stream_, graph_);
    const Index reversed = std::ssize(graph_.arcs) - rows;
    graph_.is_mixed = reversed > 0;
    graph_.is_undirected = options_.is_undirected ? *options_.is_undirected
                           : !konect_.empty()     ? konect_ != "asym"
                                              : reversed == rows || is_declared_undirected(table_);
    const auto name = [&](Index at) {
      return table_.header().empty() ? std::to_string(at + 1) : table_.header()[at];
    };
    stream_.note("columns", fmt::format("{} -> {}", name(columns_.from), name(columns_.to)));
    stream_.note("weight", key_.value_or(columns_.weight ? name(*columns_.weight) : "none"));
    return std::move(graph_);
  }

 private:
  static std::optional<bool> runs_both_ways(std::string_view type) {
    const std::string lower = to_lower(type);
    if (lower == "undirected" || lower == "mutual") return true;
    return lower == "directed" ? std::optional(false) : std::nullopt;
  }

  void read_edge() {
    const bool is_bipartite = konect_ == "bip";
    const Arc arc = {vertex_in(columns_.from, is_bipartite ? "L" : ""),
                     vertex_in(columns_.to, is_bipartite ? "R" : "")};
    const auto is_heading = [&](Index at) {
      return unquote(table_.cell(at)) == table_.header()[at];
    };
    if (!table_.header().empty() && !columns_.weight && is_heading(columns_.from) &&
        is_heading(columns_.to)) {
      scanner_.fail("the row repeats the header; remove it, or give --no-header");
    }
    graph_.arcs.push_back(arc);
    weights_.append(scanner_, weight());
    const std::string_view type = type_ ? unquote(table_.cell(*type_)) : "";
    if (type.empty()) return;
    const std::optional<bool> is_undirected = runs_both_ways(type);
    if (!is_undirected)
      scanner_.reject(type, "is neither Directed nor Undirected; see --directed and --undirected");
    if (!*is_undirected) return;
    graph_.arcs.push_back({arc.to, arc.from});
    weights_.append(scanner_, weight());
  }

  Vertex vertex_in(Index column, std::string_view side) {
    const std::string_view cell = table_.cell(column);
    std::string label = text_of_cell(cell);
    if (!side.empty()) label.insert(0, side);
    const Index known = labels_.find(label);
    if (known != NameTable::kAbsent && !marks_missing_value(cell))
      return static_cast<Vertex>(known);
    if (label.size() == side.size())
      scanner_.fail("the vertex in column {} is missing", column + 1);
    if (marks_missing_value(cell) && !options_.keeps_na)
      scanner_.reject(cell, "marks a missing vertex; if it is a label, give --keep-na");
    if (has_stray_punctuation(cell))
      scanner_.reject(
          cell, "has punctuation that is no part of an edge list; remove it, or quote the label");
    if ((column + 1 == table_.width() || table_.width() == 2) && !table_.source().comments &&
        !cell.starts_with('"') && cell.find(" # ") < cell.size()) {
      scanner_.reject(cell,
                      "may end in a comment; give that a line of its own, or give --comment none");
    }
    if (!labels_.add(label)) return static_cast<Vertex>(known);
    label_bytes_ += label.size() + 3 * sizeof(std::string);
    if (label_bytes_ > checked_bytes_ + checked_bytes_ / 8) {
      checked_bytes_ = label_bytes_;
      stream_.require_room(
          static_cast<double>(label_bytes_ + graph_.arcs.size() * sizeof(Edge<int>)));
    }
    return static_cast<Vertex>(labels_.size() - 1);
  }

  std::string_view weight() {
    if (columns_.weight) {
      const std::string_view cell = table_.cell(*columns_.weight);
      if (graph_.arcs.size() == 1 && kind_of(cell) == CellKind::word)
        scanner_.reject(cell, "is not a number; see --columns and --header");
      return table_.number(*columns_.weight);
    }
    const std::string_view attributes = unquote(table_.cell(2));
    // To NetworkX, an edge without attributes weighs 1.
    if (!key_ || (attributes == "{}" && key_ == "weight")) return "1";
    if (const auto value = find_attribute(attributes, *key_)) return *value;
    scanner_.fail(
        "the edge has no {}; name another key with --weight-column, or give --weight-column none "
        "for weights of 1",
        excerpt(*key_));
  }

  Table& table_;
  const GraphOptions& options_;
  const TextScanner& scanner_ = table_.scanner();
  const InputStream& stream_ = scanner_.stream();
  std::string konect_ = konect_kind(table_.comments());
  EdgeColumns columns_;
  // The weight's key, where the rows end in dictionaries.
  std::optional<std::string> key_;
  std::optional<Index> type_;
  FileGraph graph_;
  NameTable labels_;
  std::size_t label_bytes_ = 0;
  std::size_t checked_bytes_ = 0;
  WeightList weights_{stream_.source(), options_.type};
};

}  // namespace

FileGraph read_edge_list(Table& table, const GraphOptions& options) {
  return EdgeListReader(table, options).read();
}

}  // namespace pivotry::io
