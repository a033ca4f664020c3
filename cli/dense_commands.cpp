// pivotry inv, solve, det and check inv.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "command.hpp"
#include "matrix_files.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/error.hpp"
#include "run_job.hpp"
#include "text.hpp"

namespace pivotry::cli {
namespace {

// `operations` on entries of the type, as f64 operations that take as long.
double flops(double operations, io::Dtype dtype) {
  return operations * (is_complex(dtype) ? 4 : 1) / (is_double(dtype) ? 1 : 2);
}

double order(const InputMatrix& a) {
  return static_cast<double>(a.rows());
}

std::string describe_check(const ResidualCheck& check) {
  if (std::isnan(check.limit)) return "not made";
  return fmt::format("{} (residual {:.1e}, limit {:.1e})", check.passed ? "passed" : "failed",
                     check.residual, check.limit);
}

// The steps that the dense commands share.
class DenseCommand : public Command {
 protected:
  Argument matrix_argument() {
    return input_argument("A", "A square matrix: Matrix Market, .npy or text; - is standard input",
                          a_path_);
  }

  Argument type_argument() {
    return dtype_argument("The number type (default: that of a .npy, or f64 or c128)", dtype_);
  }

  Argument seed_argument() { return cli::seed_argument("the vectors of the check", seed_); }
  Argument no_check_argument() { return cli::no_check_argument(skip_check_); }

  MatrixReader make_reader(const Options& options) const { return {options, dtype_}; }
  const std::string& a_path() const { return a_path_; }

  // Runs `call(context, typed matrix, dense options)` and reports the figures that it returns.
  template <class Call>
  DenseResult run_dense(const Options& options, const Workload& workload, InputMatrix& a,
                        Report& report, const Call& call) const {
    DenseResult result;
    run_job(options, workload, report, [&](Context& context, const Progress& progress) {
      const DenseOptions dense{.check = !skip_check_, .seed = seed_, .progress = progress};
      result = std::visit([&](auto& matrix) { return call(context, matrix, dense); }, a.matrix);
    });
    const ResidualCheck& check = result.check;
    report.check = {{"passed", check.passed}, {"residual", check.residual}, {"limit", check.limit}};
    report.fields = {{"dtype", std::string(to_string(a.dtype()))},
                     {"rcond", result.rcond},
                     {"residual", check.residual}};
    report.summary = {{"matrix", fmt::format("{}, {}", a.shape(), to_string(a.dtype()))},
                      {"rcond", fmt::format("{:.2e}", result.rcond)},
                      {"check", describe_check(check)}};
    return result;
  }

 private:
  std::string a_path_;
  std::optional<io::Dtype> dtype_;
  std::uint64_t seed_ = 0;
  bool skip_check_ = false;
};

std::string describe_singular(const InputMatrix& a, const DenseResult& result) {
  return fmt::format("{} is singular to the precision of {} (rcond {:.1e})", a.name,
                     to_string(a.dtype()), result.rcond);
}

// Gives the report the library's verdict on `answer`, such as "the inverse of A.mtx".
void report_status(const DenseResult& result, const InputMatrix& a, const std::string& answer,
                   Report& report) {
  switch (result.status) {
    case Status::ok:
    case Status::negative_cycle:  // No dense job gives these three.
    case Status::not_finite:
    case Status::not_positive_definite:
      break;
    case Status::singular:
      report.no_answer("singular", describe_singular(a, result));
      break;
    case Status::out_of_range:
      report.fail(ExitCode::unfinished,
                  fmt::format("{} is outside the range of {}", answer, to_string(a.dtype())));
      break;
    case Status::check_failed:
      report.fail(ExitCode::unfinished,
                  fmt::format("{} failed its check: the residual is {:.1e} and the limit {:.1e}",
                              answer, result.check.residual, result.check.limit));
      break;
  }
}

// A command whose answer is a matrix.
class MatrixCommand : public DenseCommand {
 protected:
  Argument output_argument(const std::string& what) { return output_.argument("X", what); }

  Argument force_argument() {
    return flag_argument("--force", "Write what was computed even if A is singular", force_);
  }

  const MatrixOutput& output() const { return output_; }

  void deliver(const io::AnyMatrix& answer, Status status, Report& report) const {
    if (status != Status::ok && (status != Status::singular || !force_)) return;
    output_.write(answer, report);
    if (fits_on_screen(answer)) {
      report.answer = format_matrix(answer);
    } else if (!output_.wanted()) {
      report.summary.push_back({"answer", "too large to print; -o FILE writes it"});
    }
  }

 private:
  MatrixOutput output_;
  bool force_ = false;
};

// The matrix of `input`, which has the same type as `like`.
template <class T>
io::Matrix<T>& typed_like(const io::Matrix<T>& /*like*/, InputMatrix& input) {
  return std::get<io::Matrix<T>>(input.matrix);
}

class Invert final : public MatrixCommand {
 public:
  Usage usage() override {
    return {.name = "inv",
            .summary = "Invert a matrix",
            .example = "pivotry inv A.mtx -o X.npy",
            .arguments = {matrix_argument(), output_argument("the inverse"), force_argument(),
                          type_argument(), no_check_argument(), seed_argument()}};
  }

  void run(const Options& options, Report& report) const override {
    output().require_writable(options);
    MatrixReader reader = make_reader(options);
    InputMatrix a = reader.read_square(a_path());

    const Workload work{"inverting", flops(2 * std::pow(order(a), 3), a.dtype()), reader.bytes()};
    const DenseResult result = run_dense(
        options, work, a, report, [](Context& context, auto& matrix, const DenseOptions& dense) {
          return invert(context, matrix.view(), dense);
        });
    report_status(result, a, "the inverse of " + a.name, report);
    deliver(a.matrix, result.status, report);
  }
};

class Solve final : public MatrixCommand {
 public:
  Usage usage() override {
    return {.name = "solve",
            .summary = "Solve A X = B",
            .example = "pivotry solve A.mtx B.csv -o X.csv",
            .arguments = {matrix_argument(),
                          input_argument("B", "A column for each right-hand side", b_path_),
                          output_argument("the solution"), force_argument(), type_argument(),
                          no_check_argument(), seed_argument()}};
  }

  void run(const Options& options, Report& report) const override {
    output().require_writable(options);
    MatrixReader reader = make_reader(options);
    InputMatrix a = reader.read_square(a_path());
    InputMatrix b = reader.read(b_path_);
    if (b.rows() != a.rows()) {
      throw InputError(fmt::format("{}: the matrix is {}, and must have the {} rows of {}", b.name,
                                   b.shape(), a.rows(), a.name));
    }
    reader.promote(a, b);

    const double n = order(a);
    const double operations = 2 * n * n * (n / 3 + static_cast<double>(b.columns()));
    const DenseResult result =
        run_dense(options, {"solving", flops(operations, a.dtype()), reader.bytes()}, a, report,
                  [&](Context& context, const auto& matrix, const DenseOptions& dense) {
                    return solve(context, matrix.view(), typed_like(matrix, b).view(), dense);
                  });
    report.summary.insert(report.summary.begin() + 1, {"B", b.shape()});
    report_status(result, a, fmt::format("the solution for {} and {}", a.name, b.name), report);
    deliver(b.matrix, result.status, report);
  }

 private:
  std::string b_path_;
};

// A Determinant<T>, whatever T was.
struct AnyDeterminant {
  std::complex<double> phase;
  double log_abs = 0;
  std::string text;
  std::optional<io::AnyMatrix> value;  // 1 by 1, or nothing if T cannot hold it.
};

template <class T>
AnyDeterminant erase_type(const Determinant<T>& det) {
  using Real = decltype(std::abs(det.value));
  const bool in_range = det.phase == T(0) || std::isnormal(std::abs(det.value));
  if (in_range) {
    return {det.phase, det.log_abs, format_exactly(det.value),
            io::Matrix<T>{.rows = 1, .columns = 1, .entries = {det.value}}};
  }
  // A logarithm in the thousands spends four of a double's digits on the power of ten.
  const int digits = std::min(std::numeric_limits<Real>::digits10, 10);
  return {det.phase, det.log_abs, format_from_log(det.phase, det.log_abs, digits), std::nullopt};
}

class Det final : public DenseCommand {
 public:
  Usage usage() override {
    return {.name = "det",
            .summary = "Find the determinant, however large or small",
            .example = "pivotry det A.mtx.gz --json",
            .arguments = {matrix_argument(), output_.argument("D", "it as a 1 by 1 matrix"),
                          type_argument(), no_check_argument(), seed_argument()}};
  }

  void run(const Options& options, Report& report) const override {
    output_.require_writable(options);
    MatrixReader reader = make_reader(options);
    InputMatrix a = reader.read_square(a_path());

    const Workload work{"factoring", flops(2 * std::pow(order(a), 3) / 3, a.dtype()),
                        reader.bytes()};
    AnyDeterminant det;
    const DenseResult result = run_dense(
        options, work, a, report,
        [&](Context& context, const auto& matrix, const DenseOptions& dense) -> DenseResult {
          const auto typed = slogdet(context, matrix.view(), dense);
          det = erase_type(typed);
          return typed;
        });
    if (result.status == Status::ok || result.status == Status::singular) {
      deliver(det, result, a, report);
    } else {
      report_status(result, a, "the factorization of " + a.name, report);
    }
  }

 private:
  void deliver(const AnyDeterminant& det, const DenseResult& result, const InputMatrix& a,
               Report& report) const {
    const std::string phase =
        is_complex(a.dtype()) ? format_exactly(det.phase) : format_exactly(det.phase.real());
    report.answer = det.text + '\n';
    report.fields.push_back({"phase", json::List{det.phase.real(), det.phase.imag()}});
    report.fields.push_back({"log_abs_det", det.log_abs});
    report.summary.push_back({"phase", phase});
    report.summary.push_back({"log|det|", format_exactly(det.log_abs)});

    if (result.status == Status::singular && det.phase != 0.0) {
      report.warn(fmt::format("{}, so its determinant may be only rounding noise",
                              describe_singular(a, result)));
    }
    if (det.value) {
      output_.write(*det.value, report);
    } else if (output_.wanted()) {
      report.fail(ExitCode::unfinished,
                  fmt::format("the determinant of {} is {}, which {} cannot hold: its phase is {} "
                              "and the log of its magnitude is {}",
                              a.name, det.text, to_string(a.dtype()), phase, det.log_abs));
    }
  }

  MatrixOutput output_;
};

// Judges a check made in double precision again, by the roundoff of single. Rounding A to single
// instead would fail on entries outside that range.
DenseResult judge_as_single(DenseResult result) {
  constexpr double kRoundoffRatio =
      std::numeric_limits<float>::epsilon() / std::numeric_limits<double>::epsilon();
  ResidualCheck& check = result.check;
  check.limit = std::min(0.5, check.limit * kRoundoffRatio);
  check.passed = check.passed || check.residual < check.limit;
  if (check.passed) result.status = Status::ok;
  return result;
}

class CheckInverse final : public DenseCommand {
 public:
  Usage usage() override {
    return {.name = "check inv",
            .summary = "Check that X is the inverse of A, to the precision of X",
            .example = "pivotry check inv A.mtx X.npy",
            .arguments = {matrix_argument(), input_argument("X", "The supposed inverse", x_path_),
                          type_argument(), seed_argument()}};
  }

  void run(const Options& options, Report& report) const override {
    MatrixReader reader = make_reader(options);
    InputMatrix a = reader.read_square(a_path());
    InputMatrix x = reader.read_square(x_path_);
    if (x.rows() != a.rows()) {
      throw InputError(
          fmt::format("{}: the matrix is {}, and {} is {}", x.name, x.shape(), a.name, a.shape()));
    }
    const bool only_x_is_single = is_double(a.dtype()) && !is_double(x.dtype());
    reader.promote(a, x);

    // The check is over before the matrices could be copied to a GPU, so it counts as no work.
    const DenseResult result =
        run_dense(options, {"checking", 0, reader.bytes()}, a, report,
                  [&](Context& context, const auto& matrix, const DenseOptions& dense) {
                    const DenseResult strict =
                        check_inverse(context, matrix.view(), typed_like(matrix, x).view(), dense);
                    return only_x_is_single ? judge_as_single(strict) : strict;
                  });
    report_status(result, a, fmt::format("{}, as the inverse of {},", x.name, a.name), report);
  }

 private:
  std::string x_path_;
};

}  // namespace

void add_dense_commands(Commands& commands) {
  commands.push_back(std::make_unique<Invert>());
  commands.push_back(std::make_unique<Solve>());
  commands.push_back(std::make_unique<Det>());
}

void add_check_inverse_command(Commands& commands) {
  commands.push_back(std::make_unique<CheckInverse>());
}

}  // namespace pivotry::cli
