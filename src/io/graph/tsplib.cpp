// Graphs from TSPLIB files that list their weights.
#include <algorithm>
#include <optional>

#include "io/graph/formats.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

// Without the quotes and the empty cells that a spreadsheet adds.
std::string_view trim_cells(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
  return text.substr(0, text.find_last_not_of(kPadding) + 1);
}

// "KEY : value", in which the colon is optional.
struct Keyword {
  explicit Keyword(std::string_view line) {
    line = trim_cells(line);
    const std::size_t end = std::min(line.find_first_of(": \t\",;"), line.size());
    key = to_lower(line.substr(0, end));
    value = trim_cells(line.substr(end));
    if (value.starts_with(':')) value = trim_cells(value.substr(1));
  }

  std::string key;
  std::string_view value;
};

// The part of each row that the file lists. A triangle is of a symmetric matrix, so the columns of
// one are the rows of the other.
struct Format {
  bool has_left;
  bool has_diagonal;
  bool has_right;

  [[nodiscard]] bool is_full() const { return has_left && has_right; }
  [[nodiscard]] bool lists(Vertex row, Vertex column) const {
    if (row == column) return has_diagonal;
    return column < row ? has_left : has_right;
  }
  [[nodiscard]] Index count(Index n) const {
    return (n * (n - 1) / 2 * (is_full() ? 2 : 1)) + (has_diagonal ? n : 0);
  }
};

constexpr std::string_view kOnlyExplicit =
    "only files that list their weights in an EDGE_WEIGHT_SECTION are read, and not those that "
    "give coordinates";

Format format_named(const TextScanner& scanner, std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower == "function") scanner.reject(name, "lists no weights: {}", kOnlyExplicit);
  if (lower == "full_matrix") return {true, true, true};
  const std::string part = replaced(lower, "_diag_", "_");
  const bool is_left = is_one_of(part, {"lower_row", "upper_col"});
  if (is_left || is_one_of(part, {"upper_row", "lower_col"}))
    return {is_left, part != lower, !is_left};
  scanner.reject(name, "is not an EDGE_WEIGHT_FORMAT of TSPLIB");
}

// Gives the number of vertices too, and stops at the line that opens the weights.
std::pair<Index, Format> read_specification(TextScanner& scanner) {
  std::optional<Index> vertices;
  std::optional<Format> format;
  while (scanner.next_line()) {
    const Keyword line(scanner.line());
    if (line.key == "dimension") vertices = scanner.whole_number(line.value);
    if (line.key == "edge_weight_format") format = format_named(scanner, line.value);
    if (line.key == "edge_weight_type" && to_lower(line.value) != "explicit") {
      scanner.reject(line.value, "is not EXPLICIT: {}", kOnlyExplicit);
    }
    if (line.key == "type" && to_lower(line.value) == "sop") {
      scanner.reject(line.value, "is not read, since its matrix mixes weights with precedences");
    }
    if (line.key != "edge_weight_section") continue;
    if (!vertices) scanner.fail("the weights start before any DIMENSION is given");
    if (!format) scanner.fail("the weights start before any EDGE_WEIGHT_FORMAT is given");
    return {*vertices, *format};
  }
  scanner.fail("the TSPLIB file ends without weights: {}", kOnlyExplicit);
}

// Lines may break anywhere. Returns how many weights there are, and keeps no more than `promised`.
Index read_weights(TextScanner& scanner, Index promised, WeightList& weights) {
  Index seen = 0;
  WordSplitter splitter(scanner);
  for (std::string_view line = Keyword(scanner.line()).value;; line = scanner.line()) {
    if (const std::string key = Keyword(line).key; key == "eof" || key.ends_with("_section")) break;
    const Fields& words = splitter.split_before_comment(line);
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (seen++ < promised) {
        weights.append(scanner, splitter.number(at));
      } else if (kind_of(splitter.number(at)) != CellKind::number) {
        scanner.reject(words[at], "follows the weights, where EOF or another section should");
      }
    }
    if (!next_uncommented_line(scanner)) break;
  }
  splitter.require_certain();
  return seen;
}

}  // namespace

FileGraph read_tsplib(TextScanner& scanner, const GraphOptions& options) {
  const auto [n, format] = read_specification(scanner);
  FileGraph graph{{numbered_labels(scanner.stream(), n, 1), {}}};
  WeightList weights(scanner.source(), options.type);
  const Index promised = format.count(n);
  // A weight takes at least a character, so a shorter file is refused without the room for them.
  if (format.is_full() && static_cast<double>(promised) <= scanner.most_bytes_left()) {
    weights.reserve(promised);
  }
  scanner.require_count(read_weights(scanner, promised, weights), promised, "weight", "weights");
  // A gzip checksum comes last.
  while (scanner.next_line()) {
  }

  graph.weights = weights.take();
  if (format.is_full()) {
    graph.layout = Layout::row_major;
    return graph;
  }
  graph.is_undirected = true;
  graph.arcs.reserve(promised);
  for (Vertex row = 0; row < n; ++row) {
    for (Vertex column = 0; column < n; ++column) {
      if (format.lists(row, column)) graph.arcs.push_back({row, column});
    }
  }
  return graph;
}

}  // namespace pivotry::io
