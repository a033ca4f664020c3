// Graphs from TSPLIB files that list their weights.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "io/graph/formats.hpp"
#include "io/text/table_cells.hpp"
#include "io/text/text.hpp"
#include "io/text/word_splitter.hpp"

namespace pivotry::io {
namespace {

// Without the quotes and the empty cells that a spreadsheet adds.
std::string_view trim_cells(std::string_view text) {
  constexpr std::string_view kPadding = " \t\",;";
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
    has_colon = value.starts_with(':');
    if (has_colon) value = trim_cells(value.substr(1));
  }

  [[nodiscard]] bool ends_section() const { return key == "eof" || key.ends_with("_section"); }

  std::string key;
  std::string_view value;
  bool has_colon = false;
};

// The part of each row that the file lists. A triangle is of a symmetric matrix, so the columns of
// one are the rows of the other.
struct Format {
  std::string_view name;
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

constexpr std::array<Format, 9> kFormats = {{{"full_matrix", true, true, true},
                                             {"upper_row", false, false, true},
                                             {"lower_col", false, false, true},
                                             {"lower_row", true, false, false},
                                             {"upper_col", true, false, false},
                                             {"upper_diag_row", false, true, true},
                                             {"lower_diag_col", false, true, true},
                                             {"lower_diag_row", true, true, false},
                                             {"upper_diag_col", true, true, false}}};

constexpr std::string_view kOnlyExplicit =
    "only files that list their weights in an EDGE_WEIGHT_SECTION are read, and not those that "
    "give coordinates";

Format format_named(const TextScanner& scanner, std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower == "function") scanner.reject(name, fmt::format("lists no weights: {}", kOnlyExplicit));
  const auto* const found = std::ranges::find(kFormats, lower, &Format::name);
  if (found == kFormats.end()) scanner.reject(name, "is not an EDGE_WEIGHT_FORMAT of TSPLIB");
  return *found;
}

struct Specification {
  Index vertices;
  Format format;
};

// Stops at the line that opens the weights.
Specification read_specification(TextScanner& scanner) {
  std::optional<Index> vertices;
  std::optional<Format> format;
  while (scanner.next_line()) {
    const Keyword line(scanner.line());
    if (line.key == "dimension") vertices = scanner.whole_number(line.value);
    if (line.key == "edge_weight_format") format = format_named(scanner, line.value);
    if (line.key == "edge_weight_type" && to_lower(line.value) != "explicit") {
      scanner.reject(line.value, fmt::format("is not EXPLICIT: {}", kOnlyExplicit));
    }
    if (line.key == "type" && to_lower(line.value) == "sop") {
      scanner.reject(line.value, "is not read, since its matrix mixes weights with precedences");
    }
    if (line.key != "edge_weight_section") continue;
    if (!vertices) scanner.fail("the weights start before any DIMENSION is given");
    if (!format) scanner.fail("the weights start before any EDGE_WEIGHT_FORMAT is given");
    return {*vertices, *format};
  }
  scanner.fail(fmt::format("the TSPLIB file ends without weights: {}", kOnlyExplicit));
}

// Lines may break anywhere. Returns how many weights there are, and keeps no more than `promised`.
Index read_weights(TextScanner& scanner, Index promised, WeightList& weights) {
  Index seen = 0;
  WordSplitter splitter(scanner);
  Fields fields;
  std::string_view line = Keyword(scanner.line()).value;
  do {
    if (Keyword(line).ends_section()) break;
    splitter.split_before_comment(line, fields);
    for (const std::string_view field : fields) {
      if (seen++ < promised) {
        weights.append(scanner, splitter.with_point(field));
      } else if (kind_of(splitter.with_point(field)) != CellKind::number) {
        scanner.reject(field, "follows the weights, where EOF or another section should");
      }
    }
  } while (next_table_line(scanner, line));
  splitter.require_certain();
  return seen;
}

}  // namespace

Graph read_tsplib(TextScanner& scanner, const GraphOptions& options) {
  const auto [n, format] = read_specification(scanner);
  std::vector<std::string> labels = numbered_labels(scanner.stream(), n, 1);
  WeightList weights(scanner.stream().source(), options.type);
  const Index promised = format.count(n);
  // A weight takes at least a character, so a shorter file is refused without the room for them.
  if (format.is_full() && static_cast<double>(promised) <= scanner.most_bytes_left()) {
    weights.reserve(promised);
  }
  scanner.require_count(read_weights(scanner, promised, weights), promised, "weight", "weights");
  // A gzip checksum comes last.
  while (scanner.next_line()) {
  }

  if (format.is_full()) return {std::move(labels), weights.take(), Layout::row_major};
  std::vector<Arc> arcs;
  arcs.reserve(promised);
  for (Vertex row = 0; row < n; ++row) {
    for (Vertex column = 0; column < n; ++column) {
      if (format.lists(row, column)) arcs.push_back({row, column});
    }
  }
  return {std::move(labels), weights.take(), std::nullopt, std::move(arcs),
          /*is_undirected=*/true};
}

}  // namespace pivotry::io
