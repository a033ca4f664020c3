// Graphs from DIMACS files.
#include "io/graph/formats.hpp"

namespace pivotry::io {
namespace {

// The letter that starts a line and says what it holds, in lower case, or 0 for a longer word. A
// line without words counts as a comment.
char tag_of(const Fields& words) {
  if (words.empty()) return 'c';
  return words[0].size() == 1 ? to_lower(words[0]).front() : '\0';
}

// Moves to the problem's line, and gives its kind. Titles may stand above it, but no record may.
std::string find_problem(TextScanner& scanner, WordSplitter& splitter) {
  constexpr std::string_view kExample = "the DIMACS line 'p sp VERTICES ARCS'";
  const Fields& words = splitter.words();
  for (bool is_title = true; is_title;) {
    if (!next_uncommented_line(scanner)) scanner.fail("the file ends before {}", kExample);
    splitter.forget_separator();
    const char tag = tag_of(splitter.split_before_comment(scanner.line()));
    const bool is_record = tag == 'p' || (tag != '\0' && words.size() > 2 && is_digit(words[1][0]));
    is_title = tag == 'c' || (!is_record && may_be_title(scanner.line()));
  }
  if (tag_of(words) != 'p' || words.size() != 4)
    scanner.reject(trim(scanner.line()), "should be {}", kExample);
  if (is_one_of(to_lower(words[1]), {"sp", "edge"})) return to_lower(words[1]);
  scanner.reject(words[1], "is another kind of DIMACS problem; only 'sp' and 'edge' are read");
}

}  // namespace

FileGraph read_dimacs(TextScanner& scanner, const GraphOptions& options) {
  WordSplitter splitter(scanner);
  const bool has_edges = find_problem(scanner, splitter) == "edge";
  const Index n = splitter.whole_number(2);
  const Index promised = splitter.whole_number(3);

  FileGraph graph{{numbered_labels(scanner.stream(), n, 1), {}}};
  graph.is_undirected = options.is_undirected.value_or(has_edges);
  WeightList weights(scanner.source(), options.type);
  const auto end = [&](std::size_t at) {
    return static_cast<Vertex>(splitter.index(at, "vertex", n, "DIMACS"));
  };
  while (next_uncommented_line(scanner)) {
    const char tag = tag_of(splitter.split_before_comment(scanner.line()));
    const std::size_t count = splitter.words().size();
    if (tag == 'c') continue;
    if (tag != (has_edges ? 'e' : 'a') || (count != 4 && (count != 3 || !has_edges))) {
      scanner.reject(
          trim(scanner.line()), "should be {}",
          has_edges ? "an edge, 'e FROM TO' or 'e FROM TO WEIGHT'" : "an arc, 'a FROM TO WEIGHT'");
    }
    graph.arcs.push_back({end(1), end(2)});
    weights.append(scanner, count == 4 ? splitter.number(3) : "1");
  }
  scanner.require_count(std::ssize(graph.arcs), promised, "edge", "edges");
  splitter.require_certain();
  graph.weights = weights.take();
  return graph;
}

}  // namespace pivotry::io
