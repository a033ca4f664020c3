// pivotry nullspace.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "elimination_commands.hpp"
#include "pivotry/io/checkpoint.hpp"
#include "pivotry/io/text.hpp"
#include "ranks.hpp"
#include "shell/run_job.hpp"
#include "shell/signals.hpp"
#include "sparse_files.hpp"

namespace pivotry::cli {
namespace {

int parse_sequence_number(const std::string& text, int least) {
  constexpr int kMost = 1000;
  const Index number = parse_count(text);
  if (number >= least && number <= kMost) return static_cast<int>(number);
  throw UsageError(fmt::format("expected a number from {} to {}, not '{}'", least, kMost, text));
}

// A matrix of this size repays a GPU even beside 16 threads.
bool is_large(const std::string& path) {
  constexpr std::uintmax_t kLargeBytes = std::uintmax_t{32} << 20;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, error);
  return !error && bytes >= kLargeBytes;
}

// The iterations' work grows as this product, and from here on takes one core several seconds.
bool is_long(const SparseInput& a) {
  constexpr double kLongWork = 2e11;
  const Index most_rank = std::min(a.matrix.rows, a.matrix.columns);
  return static_cast<double>(most_rank) * static_cast<double>(a.entries) >= kLongWork;
}

std::string describe_vectors(const gf2::NullspaceResult& result) {
  if (!result.whole_kernel) return gf2::share_of_kernel(result) + " dependencies";
  return io::count_of(result.count, "dependency", "dependencies") + ", the whole kernel";
}

std::string describe_method(const gf2::NullspaceResult& result) {
  const std::string iterations = io::count_of(result.iterations, "iteration", "iterations");
  const std::string runs = io::count_of(std::max(result.runs, 1), "run", "runs");
  if (result.sequences > 0) {
    return fmt::format("wiedemann, {} of {} bits, {} in {}",
                       io::count_of(result.sequences, "sequence", "sequences"), result.block_bits,
                       iterations, runs);
  }
  if (result.runs == 0) return "elimination";
  return fmt::format("lanczos, {} bits wide, {} in {}", result.block_bits, iterations, runs);
}

void report_nullspace(const gf2::NullspaceResult& result, const SparseInput& a, Report& report) {
  report.fields = {{"dependencies", Index{result.count}},
                   {"iterations", result.iterations},
                   {"runs", Index{result.runs}},
                   {"block_bits", Index{result.block_bits}},
                   {"complete", result.complete},
                   {"whole_kernel", result.whole_kernel},
                   {"kernel_at_least", result.kernel_at_least}};
  if (result.sequences > 0) report.fields.push_back({"sequences", Index{result.sequences}});
  report.summary = {{"matrix", a.describe()}, {"method", describe_method(result)}};
  if (result.status == Status::limit) return;
  report.summary.push_back({"found", describe_vectors(result)});

  if (result.status == Status::no_dependency) {
    report.no_answer(
        "no_dependency",
        fmt::format(
            fmt::runtime(result.complete ? "the {}s of {} are independent over GF(2)"
                                         : "no dependency among the {}s of {} was found "
                                           "before the retries ran out; try another --seed"),
            a.unknown_name(), a.name));
    return;
  }
  report_nullspace_check(result.check, a, report);
  if (result.status != Status::ok) {
    const bool has_verdict = result.check.vectors > 0 && !result.check.passed;
    report.fail(ExitCode::unfinished,
                fmt::format("the null space of {} failed its check: {}", a.name,
                            has_verdict ? describe_failure(result.check, a)
                                        : "the iteration was corrupted, as by faulty memory"));
  }
}

// A run need not have finished.
void report_costs(const gf2::IterationCosts& costs, const std::optional<gf2::Grid>& grid,
                  Report& report) {
  const int count = grid ? grid->rows * grid->columns : 1;
  report.fields.push_back({"ranks", Index{count}});
  if (grid && count > 1 && !report.summary.empty()) {
    report.summary.push_back(
        {"ranks", fmt::format("{}, in a grid of {} by {}", count, grid->rows, grid->columns)});
  }
  if (costs.iterations == 0) return;
  report.fields.push_back(
      {"seconds_per_iteration", costs.seconds / static_cast<double>(costs.iterations)});
  report.fields.push_back({"bytes_per_iteration", costs.bytes / costs.iterations});
}

class Nullspace final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments = {
        sparse_argument(input_),
        output_.any_name_argument(
            "DEPS",
            "Write the vectors: .npy of uint64, .mtx, .csv or .txt, and under any other name the "
            "bare words of msieve's .dep and CADO-NFS's W"),
        flag_argument("--all", "Find a basis of the whole kernel, by elimination", wants_all_),
        choice_argument("--method", {"lanczos", "wiedemann"},
                        "Block Lanczos, the default, or block Wiedemann",
                        [this](std::size_t at) { asked_.method = static_cast<gf2::Method>(at); }),
        seed_argument("the choice of vectors", asked_.seed),
        choice_argument("--block-bits", {"64", "128", "256", "512"},
                        "The width of the iteration (default: by the matrix)",
                        [this](std::size_t at) { asked_.block_bits = 64 << at; }),
        text_argument("--checkpoint", "FILE", "Save the run here, and resume it if the file exists",
                      checkpoint_),
        {"--checkpoint-interval", "SECONDS", "The time between checkpoints (default 600)",
         [this](const std::string& text) { interval_ = parse_seconds(text); }},
        {"--sequences", "K", "Split Wiedemann's first stage into K independent sequences",
         [this](const std::string& text) { asked_.sequences = parse_sequence_number(text, 1); }},
        {"--sequence", "I", "Compute only sequence I, from 0, and leave it in the checkpoint",
         [this](const std::string& text) {
           asked_.only_sequence = parse_sequence_number(text, 0);
         }},
        text_argument("--gather", "FOLDER", "Go on from the sequences in the folder's .ckpt files",
                      gather_)};
    input_.add_table_options(arguments, kSparseFormats);
    return {"nullspace", "Find 64 null vectors of a matrix over GF(2), or all",
            "pivotry nullspace msieve.dat.mat -o msieve.dat.dep --checkpoint run.ckpt",
            std::move(arguments)};
  }

  void run(const Options& shared, Report& report) const override {
    if (wants_all_) {
      require_no_iteration_arguments();
      find_whole_kernel(input_, output_, {.seed = asked_.seed}, shared, report);
      return;
    }
    // The other ranks have no file but the matrix, and no report.
    const bool is_leader = ranks() == nullptr || ranks()->rank() == 0;
    if (is_leader) require_consistent_arguments(shared);
    // From here on an interrupt unwinds, so that the run is saved and its lock is removed.
    if (checkpoint_ || !is_leader) ignore_echoes_of_interrupts();
    if (checkpoint_ && is_leader) defer_interrupts();
    io::Checkpoints checkpoints(is_leader ? checkpoint_options(shared) : io::CheckpointOptions());
    if (is_leader && output_.wanted()) checkpoints.require_apart("-o", output_.path());
    Options options = shared;
    if (ranks() != nullptr) {
      const auto [device, threads] = gf2::share_host(*ranks(), shared.device, shared.threads);
      options = {device, threads, shared.memory_limit, shared.json, shared.quiet || !is_leader};
    }
    std::optional<gf2::Grid> grid;
    const SparseInput a = read(options, grid, report);
    if (is_leader && !output_.wanted() && asked_.only_sequence < 0 && is_long(a)) {
      report.warn("this is a long job, and without -o FILE its vectors will not be kept");
    }

    gf2::IterationCosts costs;
    gf2::NullspaceOptions asked = asked_;
    asked.save_seconds = interval_.value_or(asked.save_seconds);
    asked.group = ranks();
    asked.grid = grid ? &*grid : nullptr;
    asked.costs = [&](const gf2::IterationCosts& latest) { costs = latest; };
    std::optional<gf2::NullspaceResult> result;
    try {
      run_job(options, "iterating", a.matrix.bytes(), report,
              [&](Context& context, const Progress& progress) {
                asked.progress = progress;
                result = checkpoints.nullspace(context, a.matrix.kernel_pattern(), asked);
              });
    } catch (const Cancelled& cancelled) {
      // All ranks have heard it, and the leader ends the job once its checkpoint is safe. An
      // interrupt after the last iteration saved none, so the answer is kept instead.
      if (is_leader && !result) {
        report_costs(costs, grid, report);
        if (!checkpoint_) throw;
        throw Error(fmt::format("{}; {}", cancelled.what(), checkpoints.advice()));
      }
    }
    if (!is_leader || !result) return;
    report_nullspace(*result, a, report);
    report_costs(costs, grid, report);
    deliver(*result, a, checkpoints, report);
  }

 private:
  void require_no_iteration_arguments() const {
    if (ranks() != nullptr)
      throw UsageError("--all runs in one process, so start it without mpirun");
    if (checkpoint_ || interval_ || gather_ || asked_.block_bits != 0 || asked_.sequences != 0 ||
        asked_.only_sequence >= 0 || asked_.method != gf2::Method::lanczos) {
      throw UsageError("--all eliminates, so it takes no method, width, checkpoint or sequence");
    }
  }

  void require_consistent_arguments(const Options& options) const {
    output_.require_usable(options, input_.path());
    if (interval_ && !checkpoint_) throw UsageError("--checkpoint-interval needs --checkpoint");
    if ((asked_.sequences > 0 || asked_.only_sequence >= 0 || gather_) &&
        asked_.method != gf2::Method::wiedemann) {
      throw UsageError("--sequences, --sequence and --gather need --method wiedemann");
    }
    if (asked_.only_sequence >= 0 && (!checkpoint_ || output_.wanted() || gather_)) {
      throw UsageError("--sequence needs --checkpoint for its result, and takes no -o or --gather");
    }
    if (checkpoint_ == "" || gather_ == "")
      throw UsageError("--checkpoint and --gather need a name");
    if (!checkpoint_) return;
    require_distinct("--checkpoint", *checkpoint_, input_.path());
    if (output_.wanted() && io::name_one_file(output_.path(), *checkpoint_)) {
      throw UsageError("-o and --checkpoint name the same file");
    }
  }

  [[nodiscard]] std::string checkpoint_name() const {
    return io::printable(checkpoint_.value_or(""));
  }

  [[nodiscard]] io::CheckpointOptions checkpoint_options(const Options& options) const {
    const auto tell = [&] {
      if (!options.quiet) print_note("resuming from " + checkpoint_name());
    };
    return {checkpoint_.value_or(""), gather_.value_or(""), options.memory_limit, tell};
  }

  // The matrix, or this rank's block of it.
  SparseInput read(const Options& options, std::optional<gf2::Grid>& grid, Report& report) const {
    io::Source source = input_.source(options.memory_limit, report);
    source.poll = [] {
      if (interrupted()) throw Cancelled();
    };
    [[maybe_unused]] const auto gpu_start = start_gpu_early(options, is_large(source.path));
    if (ranks() == nullptr) return read_sparse_input(source, options);
    io::SparseBlock block = io::read_block(source, *ranks(), options.threads);
    grid = std::move(block.grid);
    return {source.name(), std::move(block.matrix), block.entries};
  }

  void deliver(const gf2::NullspaceResult& result, const SparseInput& a,
               const io::Checkpoints& checkpoints, Report& report) const {
    report.fields.push_back({"resumed", checkpoints.resumes()});
    if (checkpoints.resumes()) report.summary.push_back({"resumed", "from " + checkpoint_name()});
    if (result.status == Status::limit) {
      report.summary.push_back(
          {"sequence", fmt::format("{} is complete in {}", asked_.only_sequence,
                                   io::printable(checkpoints.path()))});
    }
    if (result.status != Status::ok) return;
    const io::WordBlock block = io::block_of(result);
    output_.print(format_bits(block), report);
    if (!output_.wanted()) return;
    write_block(output_, block, a.matrix.format, report);
    // What went into a pipe or a device may not have been kept.
    if (io::is_written_in_place(output_.path())) return;
    for (const Warning& warning : checkpoints.remove()) report.warn(warning.message);
  }

  InputFile input_;
  OutputPath output_;
  gf2::NullspaceOptions asked_;
  std::optional<std::string> gather_;
  std::optional<std::string> checkpoint_;
  std::optional<double> interval_;
  bool wants_all_ = false;
};

}  // namespace

void add_nullspace_command(Commands& commands) {
  commands.push_back(std::make_unique<Nullspace>());
}

}  // namespace pivotry::cli
