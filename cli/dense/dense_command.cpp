#include "dense_command.hpp"

#include <fmt/format.h>

#include <cmath>

#include "shell/run_job.hpp"

namespace pivotry::cli {
namespace {

std::string describe_check(const ResidualCheck& check) {
  if (std::isnan(check.limit)) return "not made";
  if (std::isnan(check.residual))
    return check.passed ? "passed (no residual)" : "failed (no residual)";
  return fmt::format("{} (residual {:.1e}, limit {:.1e})", check.passed ? "passed" : "failed",
                     check.residual, check.limit);
}

std::string describe_failure(const ResidualCheck& check) {
  if (check.residual < check.limit)
    return "it may have lost digits, and no second try was possible";
  return fmt::format("the residual is {:.1e} and the limit {:.1e}", check.residual, check.limit);
}

}  // namespace

std::vector<Argument> DenseCommand::arguments(const std::string& what, std::vector<Argument> own,
                                              InputFile* second) {
  own.insert(own.begin(),
             a_file_.operand("A", what + ": Matrix Market, .npy or text; - is standard input"));
  own.push_back(
      dtype_argument("The number type (default: that of a .npy, or f64 or c128)", dtype_));
  own.push_back(seed_argument("the vectors of the check", seed_));
  a_file_.add_table_options(own);
  if (second != nullptr) second->add_table_options(own);
  return own;
}

InputMatrix DenseCommand::read(const InputFile& file, io::ReadOptions asked,
                               const HostBudget& budget, Report& report) const {
  asked.dtype = dtype_;
  const auto reader = [&](const io::Source& source) { return io::read_matrix(source, asked); };
  return {file.name(), file.read(budget.left(), report, reader)};
}

InputMatrix DenseCommand::read_square(const InputFile& file, io::Batches batches,
                                      const HostBudget& budget, Report& report) const {
  InputMatrix input = read(file, {.batches = batches, .is_square = true}, budget, report);
  const io::MatrixShape& shape = input.shape;
  if (shape.rows == shape.columns) return input;
  throw InputError(fmt::format("{}: {} is {} by {}, and must be square", input.name,
                               shape.is_batch ? "each matrix of the batch" : "the matrix",
                               shape.rows, shape.columns));
}

InputMatrix DenseCommand::read_a(const OutputPath& output, const Options& options,
                                 Report& report) const {
  output.require_usable(options, a_file_.path());
  InputMatrix a = read_square(a_file_, io::Batches::allowed, options.budget(0), report);
  if (a.shape.is_batch && output.wanted()) io::require_batch_format(output.path());
  return a;
}

void DenseCommand::promote(InputMatrix& first, InputMatrix& second, const Options& options) {
  const io::Dtype dtype = common_type(first.shape.dtype, second.shape.dtype);
  for (InputMatrix* const input : {&first, &second}) {
    const HostBudget budget = options.budget(first.shape.bytes() + second.shape.bytes());
    if (std::exchange(input->shape.dtype, dtype) == dtype) continue;
    budget.require(fmt::format("converting {} to {}", input->name, to_string(dtype)),
                   static_cast<double>(input->shape.bytes()));
    input->matrix = io::convert(std::move(input->matrix), dtype);
  }
}

stack::Result DenseCommand::run_stack(const Options& options, std::string_view activity,
                                      std::size_t held, Report& report, const Call& call) const {
  stack::Result result;
  run_job(options, activity, held, report, [&](Context& context, const Progress& progress) {
    result = call(context,
                  {.check = !skips_check_, .figures = true, .seed = seed_, .progress = progress});
  });
  return result;
}

std::string describe_singular(const InputMatrix& a, const DenseResult& result) {
  return fmt::format("{} is singular to the precision of {} (rcond {:.1e})", a.name,
                     to_string(a.shape.dtype), result.rcond);
}

std::string describe_asymmetry(const InputMatrix& a) {
  return fmt::format("is not {}, and needs --one-triangle",
                     is_complex(a.shape.dtype) ? "Hermitian" : "symmetric");
}

void report_dense(const DenseResult& result, const InputMatrix& a, const std::string& answer,
                  Report& report) {
  const ResidualCheck& check = result.check;
  report.check = {{"passed", check.passed}, {"residual", check.residual}, {"limit", check.limit}};
  report.fields = {{"dtype", std::string(to_string(a.shape.dtype))},
                   {"rcond", result.rcond},
                   {"residual", check.residual}};
  report.summary = {{"matrix", fmt::format("{}, {}", a.shape.text(), to_string(a.shape.dtype))},
                    {"rcond", fmt::format("{:.2e}", result.rcond)},
                    {"check", describe_check(check)}};
  switch (result.status) {
    case Status::singular:
      report.no_answer("singular", describe_singular(a, result));
      break;
    case Status::not_positive_definite:
      report.no_answer("not_positive_definite", a.name + " is not positive definite");
      break;
    case Status::not_hermitian:
      report.summary.resize(1);
      report.fail(ExitCode::bad_input,
                  fmt::format("{} {}: its triangles differ by about {:.0e} of its norm", a.name,
                              describe_asymmetry(a), check.residual));
      break;
    case Status::out_of_range:
      report.fail(ExitCode::unfinished,
                  fmt::format("{} is outside the range of {}", answer, to_string(a.shape.dtype)));
      break;
    case Status::check_failed:
      report.fail(ExitCode::unfinished,
                  fmt::format("{} failed its check: {}", answer, describe_failure(check)));
      break;
    default:  // Of the rest, a dense job gives only ok.
      break;
  }
}

}  // namespace pivotry::cli
