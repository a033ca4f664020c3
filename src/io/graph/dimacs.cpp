// Graphs from DIMACS files.
#include <fmt/format.h>

#include "io/graph/formats.hpp"
#include "io/text/table_cells.hpp"
#include "io/text/text.hpp"
#include "io/text/word_splitter.hpp"

namespace pivotry::io {
namespace {

// The letter that starts a line and says what it holds, in lower case, or 0 for a longer word.
char tag_of(const Fields& fields) {
  return fields.front().size() == 1 ? to_lower(fields.front()).front() : '\0';
}

bool next_record(TextScanner& scanner, WordSplitter& splitter, Fields& fields) {
  for (std::string_view line; next_table_line(scanner, line);) {
    splitter.split_before_comment(line, fields);
    if (!fields.empty() && tag_of(fields) != 'c') return true;
  }
  return false;
}

struct Problem {
  Index vertices = 0;
  Index edges = 0;
  bool is_undirected = false;
};

Problem read_problem(TextScanner& scanner, WordSplitter& splitter, Fields& fields) {
  constexpr std::string_view kExample = "'p sp VERTICES ARCS'";
  // Titles may stand above it, but no record may.
  for (bool is_title = true; is_title;) {
    std::string_view line;
    if (!next_table_line(scanner, line))
      scanner.fail(fmt::format("the file ends before the DIMACS line {}", kExample));
    splitter.forget_separator();
    splitter.split_before_comment(line, fields);
    const char tag = fields.empty() ? 'c' : tag_of(fields);
    const bool is_record =
        tag == 'p' || (tag != '\0' && fields.size() > 2 && is_digit(fields[1].front()));
    is_title = tag == 'c' || (!is_record && may_be_title(line));
  }
  if (tag_of(fields) != 'p' || fields.size() != 4) {
    scanner.reject(trim(scanner.line()), fmt::format("should be the DIMACS line {}", kExample));
  }
  const std::string kind = to_lower(fields[1]);
  if (kind != "sp" && kind != "edge") {
    scanner.reject(fields[1], "is another kind of DIMACS problem; only 'sp' and 'edge' are read");
  }
  return {scanner.whole_number(fields[2]), scanner.whole_number(fields[3]), kind == "edge"};
}

void require_edge(const TextScanner& scanner, const Fields& fields, const Problem& problem) {
  if (problem.is_undirected) {
    if (tag_of(fields) == 'e' && (fields.size() == 3 || fields.size() == 4)) return;
    scanner.reject(trim(scanner.line()), "should be an edge, 'e FROM TO' or 'e FROM TO WEIGHT'");
  }
  if (tag_of(fields) == 'a' && fields.size() == 4) return;
  scanner.reject(trim(scanner.line()), "should be an arc, 'a FROM TO WEIGHT'");
}

Vertex vertex_in(const TextScanner& scanner, std::string_view field, Index vertices) {
  const Index from_one = scanner.whole_number(field);
  if (from_one < 1 || from_one > vertices) {
    scanner.fail(fmt::format("vertex {} is outside 1 to {}{}", from_one, vertices,
                             from_one == 0 ? "; DIMACS counts from 1" : ""));
  }
  return static_cast<Vertex>(from_one - 1);
}

}  // namespace

Graph read_dimacs(TextScanner& scanner, const GraphOptions& options) {
  WordSplitter splitter(scanner);
  Fields fields;
  const Problem problem = read_problem(scanner, splitter, fields);

  Graph graph{numbered_labels(scanner.stream(), problem.vertices, 1), {}};
  graph.is_undirected = options.is_undirected.value_or(problem.is_undirected);
  WeightList weights(scanner.stream().source(), options.type);
  const auto end = [&](std::size_t at) {
    return vertex_in(scanner, splitter.with_point(fields[at]), problem.vertices);
  };
  while (next_record(scanner, splitter, fields)) {
    require_edge(scanner, fields, problem);
    graph.arcs.push_back({end(1), end(2)});
    weights.append(scanner, fields.size() == 4 ? splitter.with_point(fields[3]) : "1");
  }
  scanner.require_count(std::ssize(graph.arcs), problem.edges, "edge", "edges");
  splitter.require_certain();
  graph.weights = weights.take();
  return graph;
}

}  // namespace pivotry::io
