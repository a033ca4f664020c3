// pivotry check paths.
#include <fmt/format.h>

#include "graph_input.hpp"
#include "paths_report.hpp"
#include "pivotry/io/text.hpp"
#include "pivotry/shortest_paths.hpp"
#include "shell/run_job.hpp"

namespace pivotry::cli {
namespace {

class CheckPaths final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments = input_.arguments();
    arguments.push_back(distances_.operand("DIST", "The supposed distances"));
    arguments.push_back(predecessors_.operand(
        "PREDECESSORS", "The supposed predecessors, counted from 0; none is -1 or -9999"));
    arguments.back().is_optional = true;
    distances_.add_table_options(arguments, "matrix|mtx|npy");
    return {.name = "check paths",
            .summary = "Prove every row of a graph's distances, and of its predecessors",
            .example = "pivotry check paths roads.csv distances.npy predecessors.npy",
            .arguments = std::move(arguments)};
  }

  void run(const Options& shared, Report& report) const override {
    const Options options = on_cpu(shared, "check paths", report);
    require_one_standard_input({input_.path(), distances_.path(), predecessors_.path()});
    const Graph graph = input_.read(options, report);
    HostBudget budget = options.budget(graph.bytes());
    Graph distances = distances_.read(budget.left(), report, [&](const io::Source& source) {
      return io::read_distances(source, graph, input_.forced_type());
    });
    budget.held += distances.bytes();
    std::optional<Graph> predecessors;
    if (!predecessors_.path().empty()) {
      predecessors = predecessors_.read(budget.left(), report, [&](const io::Source& source) {
        return io::read_predecessors(source, graph.labels);
      });
      budget.held += predecessors->bytes();
    }
    GraphPathCheck proof;
    run_job(
        options, "checking", budget.held, report, [&](Context& context, const Progress& progress) {
          proof =
              check_paths(context, graph, std::move(distances), std::move(predecessors), progress);
        });

    const PathCheck& check = proof.check;
    const Index n = graph.vertices();
    const std::string type_name(to_string(proof.type));
    const std::string manner =
        is_integer(proof.type) ? "exactly" : "within the rounding of " + type_name;
    report.check = {{"passed", check.passed}, {"sources", check.sources}, {"sampled", false}};
    report.fields = {{"dtype", type_name}, {"vertices", n}};
    report.summary = {
        {"graph", fmt::format("{}, {}", io::count_of(n, "vertex", "vertices"), type_name)},
        {"check", check.passed ? fmt::format("passed (every source, {})", manner) : "failed"}};
    if (check.passed) return;
    report.fail(ExitCode::unfinished,
                fmt::format("{}{}, as the shortest paths of {}, failed the check: the first wrong "
                            "pair is {}",
                            distances_.name(),
                            predecessors_.path().empty() ? "" : " with " + predecessors_.name(),
                            input_.name(), describe_wrong_pair(check, graph.labels)));
  }

 private:
  GraphInput input_;
  InputFile distances_{"--dist-"};
  InputFile predecessors_{"--dist-", &distances_};
};

}  // namespace

void add_check_paths_command(Commands& commands) {
  commands.push_back(std::make_unique<CheckPaths>());
}

}  // namespace pivotry::cli
