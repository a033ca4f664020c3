#include "graph_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::cli {

std::vector<Argument> GraphInput::arguments() {
  std::vector<Argument> arguments = {
      file_.operand("G", "A graph: an edge list, a matrix, DIMACS or TSPLIB; - is standard input"),
      switch_argument("--undirected", "Every edge runs both ways", options_.is_undirected, true),
      switch_argument("--directed", "Each listed edge runs one way, whatever the file declares",
                      options_.is_undirected, false),
      {"--columns", "FROM,TO[,WEIGHT]", "An edge list's columns, by name or by number from 1",
       [this](const std::string& text) { options_.set_columns(text); }},
      text_argument("--weight-column", "C", "Its weights alone: a name, a number from 1, or none",
                    options_.weight_column),
      {"--zeros", "edge|none", "Whether a weight of 0 is an edge, or means that there is none",
       [this](const std::string& text) { options_.set_zeros(text); }},
      flag_argument("--keep-na", "NA, NULL and the like are labels, not missing vertices",
                    options_.keeps_na),
      {"--dtype", "i32|i64|f32|f64", "The number type (default: the narrowest that is exact)",
       [this](const std::string& text) { options_.type = parse_weight_type(text); }}};
  file_.add_table_options(arguments, "edges|matrix|dimacs|mtx|tsplib|npy");
  return arguments;
}

Graph GraphInput::read(const Options& options, Report& report) const {
  return io::read_graph(file_.source(options.memory_limit, report), options_);
}

std::function<Graph()> GraphInput::second_reader(const Graph& first, const Options& options) const {
  std::error_code ignored;
  if (path() == "-" || !std::filesystem::is_regular_file(path(), ignored)) return {};
  return [&, type = first.weights.type(), layout = first.layout] {
    Report unseen;
    Graph graph = read(options, unseen);
    if (graph.labels == first.labels && graph.weights.type() == type && graph.layout == layout)
      return graph;
    throw InputError(fmt::format("{}: the file changed while it was in use", name()));
  };
}

Vertex GraphInput::find(const Graph& graph, std::string_view option,
                        const std::string& label) const {
  const auto found = std::ranges::find(graph.labels, label);
  if (found != graph.labels.end()) return static_cast<Vertex>(found - graph.labels.begin());
  const bool has_escapes =
      std::ranges::any_of(graph.labels, [](const auto& own) { return io::printable(own) != own; });
  throw UsageError(fmt::format("{}: {} has no vertex {}; its first is {} and its last {}{}", option,
                               name(), io::excerpt(label), io::excerpt(graph.labels.front()),
                               io::excerpt(graph.labels.back()),
                               has_escapes ? "; if it is not UTF-8, give --encoding" : ""));
}

void VertexInput::add_arguments(std::vector<Argument>& arguments, std::string help) {
  const std::string name = "--" + role_;
  arguments.insert(
      arguments.end(),
      {{name, "FILE", std::move(help),
        [this](const std::string& text) {
          if (text.empty()) throw UsageError("expected the name of a file");
          source_.path = text;
        }},
       switch_argument(name + "-header", "Its first line is a header", source_.has_header, true),
       switch_argument(name + "-no-header", "It is a label", source_.has_header, false)});
}

std::optional<std::vector<Vertex>> VertexInput::read(const GraphInput& input, const Graph& graph,
                                                     const Options& options, Report& report) const {
  if (path().empty()) return std::nullopt;
  io::Source source = source_;
  source.encoding = input.encoding();
  source.memory_limit = HostBudget{options.memory_limit, graph.bytes()}.left();
  source.reading = &report.readings.emplace_back(source.name(), io::Reading()).second;
  return io::read_vertices(source, graph.labels, role_);
}

}  // namespace pivotry::cli
