// Graphs from tables with an edge in each row.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/graph/edge_list.hpp"
#include "io/graph/formats.hpp"
#include "io/text/name_table.hpp"

namespace pivotry::io {
namespace {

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
  Fields words;
  if (!comments.empty()) split_fields(comments.front(), kBlanks, words);
  const bool is_konect = words.size() >= 2 && words.size() <= 3 && words[0] == "%" &&
                         (words[1] == "sym" || words[1] == "asym" || words[1] == "bip");
  return is_konect ? std::string(words[1]) : "";
}

// SNAP's is "# Undirected graph".
bool declares_undirected(std::string_view comment) {
  comment = trim(comment.substr(1));
  return comment.starts_with("undirected graph") || comment == "undirected";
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
      stream.fail(fmt::format("{} may or may not be the vertex {}; spell each id one way",
                              excerpt(label), excerpt(graph.labels.back())));
    }
    renumbered[vertex] = static_cast<Vertex>(graph.labels.size() - 1);
  }
  for (Arc& arc : graph.arcs) arc = {renumbered[arc.from], renumbered[arc.to]};
}

class EdgeListReader {
 public:
  EdgeListReader(Table& table, const GraphOptions& options) : table_(table), options_(options) {
    require_sure_cells(table);
    if (table.width() == 3 && table.layout().rows[0].text(2).starts_with('{') &&
        options.columns.empty()) {
      if (options.weight_column != "none") key_ = options.weight_column.value_or("weight");
    } else {
      columns_ = choose_edge_columns(table, options, !konect_.empty());
    }
    // Gephi's column Type gives each edge's direction.
    for (Index at = 0; at < std::ssize(table.header()) && !options.is_undirected; ++at) {
      const auto is_direction = [at](const SampleRow& row) {
        return runs_both_ways(row.text(at)).has_value();
      };
      if (to_lower(table.header()[at]) == "type" &&
          std::ranges::any_of(table.layout().rows, is_direction))
        type_ = at;
    }
  }

  Graph read() {
    Index rows = 0;
    for (; table_.next_row(); ++rows) read_edge();
    graph_.weights = weights_.take();
    graph_.labels = labels_.take();
    require_sure_edges(table_, columns_, graph_);
    order_by_value(stream_, graph_);
    const Index reversed = std::ssize(graph_.arcs) - rows;
    graph_.is_mixed = reversed > 0;
    graph_.is_undirected = options_.is_undirected.value_or(
        reversed == rows || konect_ == "sym" || konect_ == "bip" ||
        std::ranges::any_of(table_.comments(), declares_undirected));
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
      table_.scanner().fail("the row repeats the header; remove it, or give --no-header");
    }
    graph_.arcs.push_back(arc);
    weights_.append(table_.scanner(), weight());
    const std::string_view type = type_ ? unquote(table_.cell(*type_)) : "";
    if (type.empty()) return;
    const std::optional<bool> is_undirected = runs_both_ways(type);
    if (!is_undirected)
      table_.scanner().reject(
          type, "is neither Directed nor Undirected; see --directed and --undirected");
    if (!*is_undirected) return;
    graph_.arcs.push_back({arc.to, arc.from});
    weights_.append(table_.scanner(), weight());
  }

  Vertex vertex_in(Index column, std::string_view side) {
    const std::string_view cell = table_.cell(column);
    std::string label = text_of_cell(cell);
    if (!side.empty()) label.insert(0, side);
    const Index known = labels_.find(label);
    if (known != NameTable::kAbsent && !marks_missing_value(cell))
      return static_cast<Vertex>(known);
    const TextScanner& scanner = table_.scanner();
    if (label.size() == side.size())
      scanner.fail(fmt::format("the vertex in column {} is missing", column + 1));
    if (marks_missing_value(cell) && !options_.keeps_na)
      scanner.reject(cell, "marks a missing vertex; if it is a label, give --keep-na");
    if (has_stray_punctuation(cell))
      scanner.reject(
          cell, "has punctuation that is no part of an edge list; remove it, or quote the label");
    if ((column + 1 == table_.width() || table_.width() == 2) && !table_.source().comments &&
        !cell.starts_with('"') && cell.find(" # ") < cell.size()) {
      scanner.reject(cell,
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
      const bool is_word =
          graph_.arcs.size() == 1 && kind_of(table_.cell(*columns_.weight)) == CellKind::word;
      if (is_word)
        table_.scanner().reject(table_.cell(*columns_.weight),
                                "is not a number; see --columns and --header");
      return table_.number(*columns_.weight);
    }
    const std::string_view attributes = unquote(table_.cell(2));
    // To NetworkX, an edge without attributes weighs 1.
    if (!key_ || (attributes == "{}" && key_ == "weight")) return "1";
    if (const auto value = find_attribute(attributes, *key_)) return *value;
    table_.scanner().fail(
        fmt::format("the edge has no {}; name another key with --weight-column, or give "
                    "--weight-column none for weights of 1",
                    excerpt(*key_)));
  }

  Table& table_;
  const GraphOptions& options_;
  const InputStream& stream_ = table_.scanner().stream();
  std::string konect_ = konect_kind(table_.comments());
  EdgeColumns columns_;
  // The weight's key, where the rows end in dictionaries.
  std::optional<std::string> key_;
  std::optional<Index> type_;
  Graph graph_;
  NameTable labels_;
  std::size_t label_bytes_ = 0;
  std::size_t checked_bytes_ = 0;
  WeightList weights_{stream_.source(), options_.type};
};

}  // namespace

Graph read_edge_list(Table& table, const GraphOptions& options) {
  return EdgeListReader(table, options).read();
}

}  // namespace pivotry::io
