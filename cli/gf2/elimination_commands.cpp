// pivotry rank, nullspace --all and solve --gf2.
#include "elimination_commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "pivotry/io/gf2.hpp"
#include "pivotry/io/text.hpp"
#include "shell/run_job.hpp"
#include "sparse_files.hpp"

namespace pivotry::cli {
namespace {

struct Input {
  std::string name;
  io::Gf2Matrix matrix;
};

Input read(const InputFile& file, const Options& options, Report& report) {
  [[maybe_unused]] const auto gpu_start = start_gpu_early(options);
  return {file.name(), io::read_gf2(file.source(options.memory_limit, report), options.threads)};
}

// Returns call(context, options), and reports what every elimination finds.
template <class Call>
auto eliminate(const Input& a, std::size_t held, Gf2Check check, const Options& options,
               Report& report, Call call) {
  std::invoke_result_t<Call, Context&, const gf2::EliminationOptions&> result;
  run_job(options, "eliminating", a.matrix.bytes() + held, report,
          [&](Context& context, const Progress& progress) {
            result = call(context, {!check.is_skipped, check.seed, progress});
          });
  const io::SparseMatrix& shape = a.matrix.lists;
  const bool has_failed = result.status == Status::check_failed;
  const bool is_shrunk = result.dense_rows + result.dense_columns < shape.rows + shape.columns;
  report.check = {{"passed", !has_failed && !check.is_skipped}};
  report.fields = {{"rows", shape.rows}, {"columns", shape.columns}};
  report.summary = {
      {"matrix", fmt::format("{} by {}, {}", shape.rows, shape.columns, name_of(shape.format))},
      {"method", is_shrunk ? fmt::format("elimination over GF(2), shrunk to {} by {}",
                                         result.dense_rows, result.dense_columns)
                           : "elimination over GF(2)"},
      {"check", has_failed         ? "failed"
                : check.is_skipped ? "not made"
                                   : "passed (the rank from both sides)"}};
  if (has_failed) {
    report.fail(ExitCode::unfinished,
                fmt::format("the elimination of {} failed its check, as by faulty memory", a.name));
  } else {
    report.fields.push_back({"rank", result.rank});
  }
  return result;
}

void add_before_check(Report& report, Row row) {
  report.summary.insert(report.summary.end() - 1, std::move(row));
}

void report_proof(const gf2::SolveResult& result, const Input& a, const std::string& b_name,
                  Index sides, Report& report) {
  report.fields.push_back({"unsolvable", result.unsolvable});
  report.fields.push_back({"proof", json::numbers(result.proof)});
  constexpr std::size_t kMostShown = 20;
  const auto shown = std::span(result.proof).first(std::min(result.proof.size(), kMostShown));
  const std::string more =
      shown.size() == result.proof.size()
          ? ""
          : fmt::format(" and {} more, which --json lists", result.proof.size() - shown.size());
  report.no_answer(
      "infeasible",
      fmt::format(
          "there is no solution over GF(2): {} {}{} (counted from 0) is 0 in {}, but 1 in {}",
          shown.size() == 1 ? "row" : "the sum of rows", fmt::join(shown, ", "), more, a.name,
          sides == 1 ? b_name : fmt::format("column {} of {}", result.unsolvable, b_name)));
}

class Rank final : public Command {
 public:
  Usage usage() override {
    std::vector<Argument> arguments = {sparse_argument(input_),
                                       seed_argument("the vectors of the check", check_.seed),
                                       no_check_argument(check_.is_skipped)};
    input_.add_table_options(arguments, kSparseFormats);
    return {"rank", "Find the rank of a matrix over GF(2)", "pivotry rank H.alist",
            std::move(arguments)};
  }

  void run(const Options& options, Report& report) const override {
    const Input a = read(input_, options, report);
    const gf2::RankResult result = eliminate(
        a, 0, check_, options, report, [&](Context& context, const gf2::EliminationOptions& asked) {
          return gf2::rank(context, a.matrix.kernel_operand(), asked);
        });
    if (result.status == Status::ok) report.answer = fmt::format("{}\n", result.rank);
  }

 private:
  InputFile input_;
  Gf2Check check_;
};

}  // namespace

void add_rank_command(Commands& commands) {
  commands.push_back(std::make_unique<Rank>());
}

void find_whole_kernel(const InputFile& a_file, const OutputPath& output, Gf2Check check,
                       const Options& options, Report& report) {
  output.require_usable(options, a_file.path());
  const Input a = read(a_file, options, report);
  const gf2::KernelResult result = eliminate(
      a, 0, check, options, report, [&](Context& context, const gf2::EliminationOptions& asked) {
        return gf2::kernel(context, a.matrix.kernel_operand(), asked);
      });
  if (result.status != Status::ok) return;
  const Index count = result.basis.columns();
  report.fields.insert(report.fields.end(), {{"dependencies", count},
                                             {"complete", true},
                                             {"whole_kernel", true},
                                             {"kernel_at_least", count}});
  add_before_check(report, {"rank", std::to_string(result.rank)});
  add_before_check(
      report, {"found", io::count_of(count, "dependency", "dependencies") + ", the whole kernel"});
  const io::SparseFormat format = a.matrix.lists.format;
  if (count == 0) {
    report.no_answer("no_dependency",
                     fmt::format("the {} of {} are independent over GF(2)",
                                 format == io::SparseFormat::cado ? "rows" : "columns", a.name));
    return;
  }
  const double bytes = 8 * static_cast<double>(result.basis.rows() * result.basis.width());
  options.budget(a.matrix.bytes()).require("writing the kernel", 2 * bytes);
  const io::WordBlock block = io::block_of(result.basis);
  output.print(format_bits(block), report);
  if (output.wanted()) write_block(output, block, format, report);
}

void solve_over_gf2(const InputFile& a_file, const InputFile& b_file, bool ignores_labels,
                    const OutputPath& output, Gf2Check check, const Options& options,
                    Report& report) {
  output.require_usable(options, a_file.path());
  const Input a = read(a_file, options, report);
  const io::Gf2Sides b =
      b_file.read(options.budget(a.matrix.bytes()).left(), report, [&](const io::Source& source) {
        return io::read_gf2_sides(source, a.matrix, ignores_labels);
      });
  const gf2::SolveResult result =
      eliminate(a, b.bits.rows() * b.bits.width() * sizeof(gf2::Word), check, options, report,
                [&](Context& context, const gf2::EliminationOptions& asked) {
                  return gf2::solve(context, a.matrix.operand(), b.bits, asked);
                });
  if (result.status == Status::check_failed) return;
  add_before_check(report, {"rank", std::to_string(result.rank)});
  if (result.status == Status::infeasible) {
    report_proof(result, a, b_file.name(), b.bits.columns(), report);
    return;
  }
  const Index freedom = a.matrix.lists.columns - result.rank;
  report.fields.push_back({"kernel_dimension", freedom});
  add_before_check(
      report, {"solution", freedom == 0 ? "the only one" : fmt::format("one of 2^{}", freedom)});
  output.print(format_bits(io::block_of(result.x)), report);
  if (output.wanted()) io::write_bits(output.open(report), result.x, b.is_vector);
}

}  // namespace pivotry::cli
