// pivotry check nullspace.
#include <fmt/format.h>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"
#include "shell/command.hpp"
#include "shell/run_job.hpp"
#include "sparse_files.hpp"

namespace pivotry::cli {
namespace {

class CheckNullspace final : public Command {
 public:
  Usage usage() override {
    std::vector arguments = {
        sparse_argument(matrix_),
        vectors_.operand("DEPS", "msieve's .dep, CADO-NFS's W, .npy of uint64, or text")};
    matrix_.add_table_options(arguments, kSparseFormats);
    return {.name = "check nullspace",
            .summary = "Check that vectors over GF(2) are in the kernel, and independent",
            .example = "pivotry check nullspace msieve.dat.mat msieve.dat.dep",
            .arguments = std::move(arguments)};
  }

  void run(const Options& shared, Report& report) const override {
    require_one_standard_input({matrix_.path(), vectors_.path()});
    const Options options = on_cpu(shared, "check nullspace", report);
    const SparseInput a = read_sparse_input(matrix_.source(options.memory_limit, report), options);
    const io::WordBlock block = read_vectors(a, options, report);

    gf2::NullspaceCheck check;
    run_job(options, "checking", a.matrix.bytes() + block.words.bytes(), report,
            [&](Context& context, const Progress& /*progress*/) {
              check = gf2::check_nullspace(context, a.matrix.kernel_pattern(), block.view());
            });
    report.fields = {{"dependencies", check.vectors}};
    report.summary = {{"matrix", a.describe()}};
    report_nullspace_check(check, a, report);
    if (check.passed) return;
    report.fail(ExitCode::unfinished,
                fmt::format("{}, as null vectors of {}, failed the check: {}", vectors_.name(),
                            a.name, describe_failure(check, a)));
  }

 private:
  io::WordBlock read_vectors(const SparseInput& a, const Options& options, Report& report) const {
    io::WordBlock block =
        io::read_words(vectors_.source(options.budget(a.matrix.bytes()).left(), report));
    const Index unknowns = a.matrix.kernel_pattern().columns;
    // msieve takes one word for each column, whatever the size of the file.
    const bool may_be_wide = a.matrix.format != io::SparseFormat::msieve;
    if (may_be_wide ? !block.can_have_rows(unknowns) : block.rows != unknowns) {
      const std::string axis = a.unknown_name();
      throw InputError(fmt::format("{} {}, but {} has {}", vectors_.name(), describe_length(block),
                                   a.name, io::count_of(unknowns, axis, axis + "s")));
    }
    block.fit_rows(unknowns);
    return block;
  }

  InputFile matrix_;
  InputFile vectors_{"--", &matrix_};
};

}  // namespace

void add_check_nullspace_command(Commands& commands) {
  commands.push_back(std::make_unique<CheckNullspace>());
}

}  // namespace pivotry::cli
