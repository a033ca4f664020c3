// pivotry paths.
#include <fmt/format.h>

#include <array>

#include "graph_input.hpp"
#include "paths_report.hpp"
#include "pivotry/io/output.hpp"
#include "pivotry/io/text.hpp"
#include "pivotry/shortest_paths.hpp"
#include "shell/output_path.hpp"
#include "shell/run_job.hpp"
#include "shell/signals.hpp"

namespace pivotry::cli {
namespace {

using Labels = std::vector<std::string>;

std::string describe_check(const PathCheck& check, Index rows) {
  if (check.sources == 0) return check.from == kNoVertex ? "not made" : "failed";
  const std::string_view verdict = check.passed ? "passed" : "failed";
  if (rows == 1) return fmt::format("{} (its one source)", verdict);
  return fmt::format("{} ({} {} of {} sources)", verdict,
                     check.sources < rows ? "sampled" : "compared", check.sources, rows);
}

class Paths final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments = input_.arguments();
    arguments.insert(
        arguments.begin() + 1,
        {distances_.argument("DIST", "the distances"),
         predecessors_.argument("P", "the vertex before the end of each path", "--predecessors"),
         via_.argument("V", "the last pivot that shortened each path", "--via"),
         text_argument("--from", "U",
                       "With --to, print the route between two vertices, named by their labels",
                       from_),
         text_argument("--to", "V", "Where that route ends", to_),
         choice_argument("--method", {"auto", "floyd", "dijkstra"},
                         "Default auto: the faster for this graph",
                         [this](std::size_t at) { asked_.method = static_cast<PathMethod>(at); })});
    arguments.push_back(no_check_argument(skips_check_));
    arguments.push_back(seed_argument("the sources that the check samples", asked_.seed));
    return {"paths", "Find the shortest paths between all pairs of vertices",
            "pivotry paths roads.csv -o distances.npy --from Rome --to Milan",
            std::move(arguments)};
  }

  void run(const Options& options, Report& report) const override {
    require_consistent_arguments(options);
    Graph graph = input_.read(options, report);
    const Labels& labels = graph.labels;
    const Vertex from = from_ ? input_.find(graph, "--from", *from_) : kNoVertex;
    const Vertex to = to_ ? input_.find(graph, "--to", *to_) : kNoVertex;

    const GraphRequest request{.predecessors = predecessors_.wanted() || from_,
                               .via = via_.wanted(),
                               .widen = !input_.forced_type()};
    ShortestPathOptions asked = asked_;
    asked.check = !skips_check_;
    if (wants_only_route()) asked.sources = std::span(&from, 1);
    GraphPaths answer;
    run_job(options, "finding paths", graph.bytes(), report,
            [&](Context& context, const Progress& progress) {
              asked.progress = progress;
              answer = shortest_paths_in_place(context, graph, request, asked,
                                               input_.second_reader(graph, options));
            });
    report_job(answer, labels, report);
    if (answer.status != Status::ok) return;

    if (from_) {
      report_route(answer, labels, from, to, report);
    } else {
      const io::PairMatrix distances{answer.distances, answer.layout, labels};
      const bool fits = fits_on_screen(graph.vertices(), graph.vertices());
      distances_.print(fits ? std::optional(format_distances(distances)) : std::nullopt, report);
    }
    warn_if_rounded(answer.distances, report);
    write(answer, labels, report);
  }

 private:
  [[nodiscard]] bool wants_only_route() const {
    return from_ && !distances_.wanted() && !predecessors_.wanted() && !via_.wanted();
  }

  void require_consistent_arguments(const Options& options) const {
    if (from_.has_value() != to_.has_value()) throw UsageError("--from and --to go together");
    if (via_.wanted() && asked_.method == PathMethod::dijkstra) {
      throw UsageError("--via needs --method floyd, since dijkstra has no pivots");
    }
    std::vector<std::string> taken;
    for (const OutputPath* output : {&distances_, &predecessors_, &via_}) {
      if (!output->wanted()) continue;
      const std::string& path = output->path();
      output->require_usable(options, input_.path(), "the graph");
      if (path == "-" && from_) throw UsageError("a route and - both need standard output");
      for (const std::string& other : taken) {
        if (io::name_one_file(path, other))
          throw UsageError("two outputs would go to " + io::excerpt(path));
      }
      taken.push_back(path);
    }
  }

  void report_job(const GraphPaths& answer, const Labels& labels, Report& report) const {
    const Index n = std::ssize(labels);
    const auto& [status, cycle, check] = static_cast<const PathResult&>(answer);
    const std::string type(to_string(answer.distances.type()));
    const std::string method(to_string(answer.method));
    const Index rows = wants_only_route() && answer.method == PathMethod::dijkstra ? 1 : n;
    report.check = {{"passed", check.passed},
                    {"sources", check.sources},
                    {"sampled", check.sources > 0 && check.sources < rows}};
    report.fields = {{"method", method}, {"dtype", type}, {"vertices", n}};
    report.summary = {{"graph", fmt::format("{}, {}", io::count_of(n, "vertex", "vertices"), type)},
                      {"method", method}};

    if (status == Status::ok) {
      if (!wants_only_route()) report_totals(answer.distances, n, report);
    } else if (status == Status::negative_cycle) {
      report_negative_cycle(input_.name(), labels, cycle, report);
    } else if (status == Status::out_of_range) {
      report.fail(ExitCode::unfinished,
                  fmt::format("the distances of {} are outside the range of {}{}", input_.name(),
                              type, type == "f64" ? "" : "; choose a wider --dtype"));
    } else {
      report.fail(ExitCode::unfinished,
                  fmt::format("the distances of {} in {} failed their check, first {}",
                              input_.name(), type, describe_wrong_pair(check, labels)));
    }
    report.fields.push_back({"labels", json::List(labels.begin(), labels.end())});
    report.summary.push_back({"check", describe_check(check, rows)});
  }

  void warn_if_rounded(const Weights& distances, Report& report) const {
    if (!distances_.wanted() || io::output_format(distances_.path()) != io::OutputFormat::npy)
      return;
    if (distances.type() != WeightType::i64 || largest_magnitude(distances) < 0x1p53) return;
    report.warn(
        io::printable(distances_.path()) +
        " holds f64, which rounds distances of more than 53 bits; .csv and .mtx keep every digit");
  }

  // Streams go first, since an interrupt ends them at once, and must leave no temporary file.
  void write(const GraphPaths& answer, const Labels& labels, Report& report) const {
    const std::array outputs = {std::pair(&distances_, &answer.distances),
                                std::pair(&predecessors_, &answer.predecessors),
                                std::pair(&via_, &answer.via)};
    for (const bool streams : {true, false}) {
      std::vector<std::pair<std::string, io::PairMatrix>> files;
      for (const auto& [output, values] : outputs) {
        if (!output->wanted() || io::is_written_in_place(output->path()) != streams) continue;
        files.emplace_back(output->open(report),
                           io::PairMatrix{*values, answer.layout, labels, output != &distances_});
      }
      io::write_pairs(files);
      defer_interrupts();
    }
  }

  GraphInput input_;
  OutputPath distances_;
  OutputPath predecessors_;
  OutputPath via_;
  std::optional<std::string> from_;
  std::optional<std::string> to_;
  ShortestPathOptions asked_;
  bool skips_check_ = false;
};

}  // namespace

void add_paths_command(Commands& commands) {
  commands.push_back(std::make_unique<Paths>());
}

}  // namespace pivotry::cli
