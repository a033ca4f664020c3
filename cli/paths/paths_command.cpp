// pivotry paths.
#include <fmt/format.h>

#include <algorithm>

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

// An answer, or a band of its rows.
struct Tables {
  [[nodiscard]] io::PairMatrix of(const Weights& values) const {
    return {values,        answer.layout, labels,   &values != &answer.distances,
            asked.sources, asked.targets, first_row};
  }

  const GraphPaths& answer;
  const Labels& labels;
  const ShortestPathOptions& asked;
  Index first_row = 0;
};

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
         choice_argument("--method", {"auto", "floyd", "dijkstra", "elimination"},
                         "Default auto: the fastest for this graph",
                         [this](std::size_t at) { asked_.method = static_cast<PathMethod>(at); })});
    sources_.add_arguments(arguments, "Give only the rows of the labels that it lists");
    targets_.add_arguments(arguments, "Give only the columns of the labels that it lists");
    arguments.push_back(no_check_argument(skips_check_));
    arguments.push_back(seed_argument("the sources that the check samples", asked_.seed));
    return {"paths", "Find the shortest paths between all pairs of vertices, or some",
            "pivotry paths roads.csv -o distances.npy --from Rome --to Milan",
            std::move(arguments)};
  }

  void run(const Options& options, Report& report) const override {
    require_consistent_arguments(options);
    Graph graph = input_.read(options, report);
    const Labels& labels = graph.labels;
    const Vertex from = from_ ? input_.find(graph, "--from", *from_) : kNoVertex;
    const Vertex to = to_ ? input_.find(graph, "--to", *to_) : kNoVertex;

    const auto sources = sources_.read(input_, graph, options, report);
    const auto targets = targets_.read(input_, graph, options, report);
    ShortestPathOptions asked = asked_;
    asked.check = !skips_check_;
    asked.sources = sources;
    asked.targets = targets;
    if (wants_only_route()) asked.sources = std::span(&from, 1);

    Totals totals;
    io::PairWriter writer;
    GraphRequest request{.predecessors = predecessors_.wanted() || from_,
                         .via = via_.wanted(),
                         .widen = !input_.forced_type()};
    if (can_write_bands()) {
      request.take_band = [&](const GraphPaths& band, Index first_row) {
        const Tables tables{band, labels, asked, first_row};
        totals.add(tables.of(band.distances));
        writer.append(files_of(tables, /*streams=*/false));
      };
    }
    GraphPaths answer;
    run_job(options, "finding paths", graph.bytes(), report,
            [&](Context& context, const Progress& progress) {
              asked.progress = progress;
              answer = shortest_paths_in_place(context, graph, request, asked,
                                               input_.second_reader(graph, options));
            });
    const Tables tables{answer, labels, asked};
    const io::PairMatrix distances = tables.of(answer.distances);
    const bool is_whole = answer.status == Status::ok && !answer.is_in_bands;
    if (is_whole && !wants_only_route()) totals.add(distances);
    report_job(tables, totals, report);
    if (answer.status != Status::ok) return;

    if (from_) {
      report_route(answer, labels, from, to, report);
    } else {
      const bool fits = is_whole && fits_on_screen(distances.rows(), distances.columns());
      distances_.print(fits ? std::optional(format_distances(distances)) : std::nullopt, report);
    }
    if (totals.has_long_integers()) warn_if_rounded(report);
    // Streams go first, since an interrupt ends them at once, and must leave no temporary file.
    for (const bool streams : {true, false}) {
      for (const OutputPath* output : outputs(streams)) output->open(report);
      if (is_whole) io::write_pairs(files_of(tables, streams));
      defer_interrupts();
    }
    writer.commit();
  }

 private:
  [[nodiscard]] bool wants_only_route() const {
    return from_ && !distances_.wanted() && !predecessors_.wanted() && !via_.wanted();
  }

  void require_consistent_arguments(const Options& options) const {
    if (from_.has_value() != to_.has_value()) throw UsageError("--from and --to go together");
    if (via_.wanted() && asked_.method != PathMethod::automatic &&
        asked_.method != PathMethod::floyd) {
      throw UsageError(fmt::format("--via needs --method floyd, since {} records no pivots",
                                   to_string(asked_.method)));
    }
    if (from_ && !(sources_.path().empty() && targets_.path().empty()))
      throw UsageError("--from and --to give one route, and take no --sources or --targets");
    require_one_standard_input({input_.path(), sources_.path(), targets_.path()});
    std::vector<std::string> taken;
    for (const OutputPath* output : {&distances_, &predecessors_, &via_}) {
      if (!output->wanted()) continue;
      const std::string& path = output->path();
      output->require_usable(options, input_.path(), "the graph");
      for (const VertexInput* list : {&sources_, &targets_}) {
        if (!list->path().empty())
          output->require_usable(options, list->path(), "a list of vertices");
      }
      if (path == "-" && from_) throw UsageError("a route and - both need standard output");
      for (const std::string& other : taken) {
        if (io::name_one_file(path, other))
          throw UsageError("two outputs would go to " + io::excerpt(path));
      }
      taken.push_back(path);
    }
  }

  void report_job(const Tables& tables, const Totals& totals, Report& report) const {
    const auto& [answer, labels, asked, first_row] = tables;
    const Index n = std::ssize(labels);
    const auto& [status, cycle, check] = static_cast<const PathResult&>(answer);
    const std::string type(to_string(answer.distances.type()));
    const std::string method(to_string(answer.method));
    const Index rows = answer.method == PathMethod::floyd ? n : tables.of(answer.distances).rows();
    report.check = {{"passed", check.passed},
                    {"sources", check.sources},
                    {"sampled", check.sources > 0 && check.sources < rows}};
    report.fields = {{"method", method}, {"dtype", type}, {"vertices", n}};
    report.summary = {{"graph", fmt::format("{}, {}", io::count_of(n, "vertex", "vertices"), type)},
                      {"method", method}};

    if (status == Status::ok) {
      if (!wants_only_route()) totals.report(report);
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
    if (asked.sources && !from_)
      report.fields.push_back({"sources", labels_of(*asked.sources, labels)});
    if (asked.targets) report.fields.push_back({"targets", labels_of(*asked.targets, labels)});
    report.summary.push_back({"check", describe_check(check, rows)});
  }

  void warn_if_rounded(Report& report) const {
    if (!distances_.wanted() || io::output_format(distances_.path()) != io::OutputFormat::npy)
      return;
    report.warn(
        io::printable(distances_.path()) +
        " holds f64, which rounds distances of more than 53 bits; .csv and .mtx keep every digit");
  }

  // Those that are wanted, and are streams or else files.
  [[nodiscard]] std::vector<const OutputPath*> outputs(bool streams) const {
    std::vector<const OutputPath*> chosen;
    for (const OutputPath* output : {&distances_, &predecessors_, &via_}) {
      if (output->wanted() && io::is_written_in_place(output->path()) == streams)
        chosen.push_back(output);
    }
    return chosen;
  }

  // A stream could not take back the bands of a job that failed.
  [[nodiscard]] bool can_write_bands() const {
    const auto goes_by_columns = [](const OutputPath* output) {
      return io::output_format(output->path()) == io::OutputFormat::matrix_market;
    };
    return !from_ && outputs(true).empty() && std::ranges::none_of(outputs(false), goes_by_columns);
  }

  [[nodiscard]] io::PairFiles files_of(const Tables& tables, bool streams) const {
    const GraphPaths& answer = tables.answer;
    io::PairFiles files;
    for (const OutputPath* output : outputs(streams)) {
      const Weights& vertices = output == &via_ ? answer.via : answer.predecessors;
      files.emplace_back(output->path(),
                         tables.of(output == &distances_ ? answer.distances : vertices));
    }
    return files;
  }

  GraphInput input_;
  VertexInput sources_{"sources"};
  VertexInput targets_{"targets"};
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
