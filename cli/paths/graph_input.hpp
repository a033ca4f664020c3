// The graph that a command reads, and the arguments that say how.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pivotry/io/graph.hpp"
#include "shell/input_file.hpp"

namespace pivotry::cli {

class GraphInput {
 public:
  /// The operand, then its options.
  [[nodiscard]] std::vector<Argument> arguments();

  [[nodiscard]] Graph read(const Options& options, Report& report) const;

  /// How to read it again, or nothing for a pipe, which gives its bytes only once.
  [[nodiscard]] std::function<Graph()> second_reader(const Graph& first,
                                                     const Options& options) const;

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] std::string name() const { return file_.name(); }
  [[nodiscard]] std::optional<WeightType> forced_type() const { return options_.type; }

  /// The vertex that `option` names by its label. Throws UsageError if there is none.
  [[nodiscard]] Vertex find(const Graph& graph, std::string_view option,
                            const std::string& label) const;

  [[nodiscard]] const std::string& encoding() const { return file_.encoding(); }

 private:
  InputFile file_;
  io::GraphOptions options_;
};

/// --sources or --targets.
class VertexInput {
 public:
  explicit VertexInput(std::string role) : role_(std::move(role)) {}

  void add_arguments(std::vector<Argument>& arguments, std::string help);

  /// It is empty without the option.
  [[nodiscard]] const std::string& path() const { return source_.path; }

  /// Nothing without the option. The file has the graph's encoding.
  [[nodiscard]] std::optional<std::vector<Vertex>> read(const GraphInput& input, const Graph& graph,
                                                        const Options& options,
                                                        Report& report) const;

 private:
  std::string role_;
  io::Source source_;
};

}  // namespace pivotry::cli
