// pivotry inv, solve and cholesky, whose answers are matrices.
#include <fmt/format.h>

#include "batch_report.hpp"
#include "gf2/elimination_commands.hpp"

namespace pivotry::cli {
namespace {

// Each item of a batch under its index, or its status in place of NaNs. Nothing if it is too long.
std::optional<std::string> format_answer(const InputMatrix& x, const stack::Result& result) {
  constexpr Index kMostLines = 40;
  if (!fits_on_screen(x.shape.rows, x.shape.columns)) return std::nullopt;
  if (!x.shape.is_batch) return format_matrix(x.matrix);
  if (x.shape.count > kMostLines / (x.shape.rows + 1)) return std::nullopt;
  std::string text;
  for (Index item = 0; item < x.shape.count; ++item) {
    const std::string trouble = trouble_of(result, item);
    text += trouble.empty() ? fmt::format("item {}\n{}", item, format_matrix(x.matrix, item))
                            : fmt::format("item {}: {}\n", item, trouble);
  }
  return text;
}

struct Wording {
  std::string_view activity;
  /// Such as "the inverse of ".
  std::string_view answer;
  /// Those of the inputs.
  std::string names;
};

class MatrixCommand : public DenseCommand {
 protected:
  std::vector<Argument> with_output(const std::string& what, std::vector<Argument> own,
                                    InputFile* second = nullptr) {
    own.insert(own.end(),
               {output_.argument("X", what),
                flag_argument("--force", "Write what was computed even if A is singular", force_),
                no_check_argument(skips_check_)});
    return arguments(kMatrixOrBatch, std::move(own), second);
  }

  [[nodiscard]] const OutputPath& output() const { return output_; }
  [[nodiscard]] bool is_forced() const { return force_; }

  // Runs `call`, which leaves the answer in `x`, and delivers that.
  void answer(const InputMatrix& a, const InputMatrix& x, const Wording& wording,
              const Options& options, Report& report, const Call& call) const {
    const bool is_batch = a.shape.is_batch;
    const bool has_b = &x != &a;
    if (force_ && is_batch) {
      report.warn(
          "--force does not apply to a batch: every item is written, a singular one as NaN");
    }
    const stack::Result result =
        run_stack(options, wording.activity, a.shape.bytes() + (has_b ? x.shape.bytes() : 0),
                  report, [&](Context& context, stack::Options asked) {
                    asked.keep_singular = force_ && !is_batch;
                    return call(context, asked);
                  });
    if (!is_batch)
      report_dense(only_item(result), a, fmt::format("{}{}", wording.answer, wording.names),
                   report);
    const bool has_answer =
        is_batch || result.status == Status::ok || (result.status == Status::singular && force_);
    if (has_answer) output_.write(x.matrix, report);
    if (is_batch)
      report_batch(a, wording.names, result, !skips_check_, Singular::has_no_answer, report);
    if (has_b) report.summary.insert(report.summary.begin() + 1, {"B", x.shape.text()});
    if (has_answer) output_.print(format_answer(x, result), report);
  }

 private:
  OutputPath output_;
  bool force_ = false;
};

class Invert final : public MatrixCommand {
 public:
  Usage usage() override {
    const Argument side = choice_argument(
        "--side", {"left", "right"}, "Keep X A - I small (left, the default), or A X - I",
        [this](std::size_t place) { side_ = static_cast<InverseSide>(place); });
    return {"inv", "Invert a matrix", "pivotry inv A.mtx -o X.npy",
            with_output("the inverse", {side})};
  }

  void run(const Options& options, Report& report) const override {
    InputMatrix a = read_a(output(), options, report);
    answer(a, a, {"inverting", "the inverse of ", a.name}, options, report,
           [&](Context& context, stack::Options asked) {
             asked.side = side_;
             return std::visit(
                 [&](auto& m) { return stack::inv(context, m.stack(), m.stack(), asked); },
                 a.matrix);
           });
  }

 private:
  InverseSide side_ = InverseSide::left;
};

class Solve final : public MatrixCommand {
 public:
  Usage usage() override {
    return {
        "solve", "Solve A X = B", "pivotry solve A.mtx B.csv -o X.csv",
        with_output(
            "the solution",
            {b_file_.operand("B", "A column for each right-hand side, or a batch of such"),
             flag_argument("--ignore-labels", "Take the rows of B in order, whatever their labels",
                           ignores_labels_),
             flag_argument("--gf2",
                           "Work mod 2, with A of any shape in any format of 'pivotry rank'",
                           is_gf2_)},
            &b_file_)};
  }

  void run(const Options& options, Report& report) const override {
    require_one_standard_input({a_file_.path(), b_file_.path()});
    output().require_usable(options, b_file_.path(), "the right-hand sides");
    if (is_gf2_) {
      if (dtype_ || is_forced()) throw UsageError("--dtype and --force are not for --gf2");
      solve_over_gf2(a_file_, b_file_, ignores_labels_, output(), {skips_check_, seed_}, options,
                     report);
      return;
    }
    InputMatrix a = read_a(output(), options, report);
    InputMatrix b = read(b_file_, io::right_hand_sides_for(a.matrix, ignores_labels_),
                         options.budget(a.shape.bytes()), report);
    require_matching(a, b);
    promote(a, b, options);
    answer(a, b, {"solving", "the solution for ", a.name + " and " + b.name}, options, report,
           [&](Context& context, const stack::Options& asked) {
             const auto solve = [&](const auto& matrix) {
               const auto sides = b.typed_like(matrix).stack();
               return stack::solve(context, matrix.stack(), sides, sides, asked);
             };
             return std::visit(solve, a.matrix);
           });
  }

 private:
  static void require_matching(const InputMatrix& a, const InputMatrix& b) {
    if (b.shape.rows == a.shape.rows && b.shape.count == a.shape.count) return;
    if (!a.shape.is_batch) {
      throw InputError(fmt::format("{}: the matrix is {}, and must have the {} rows of {}", b.name,
                                   b.shape.text(), a.shape.rows, a.name));
    }
    throw InputError(fmt::format(
        "{0}: the batch has shape {1}, but {2} of shape {3} needs ({4}, {5}, k) or ({4}, {5})",
        b.name, b.shape.text(), a.name, a.shape.text(), a.shape.count, a.shape.rows));
  }

  InputFile b_file_{"--b-", &a_file_};
  bool ignores_labels_ = false;
  bool is_gf2_ = false;
};

class Cholesky final : public MatrixCommand {
 public:
  Usage usage() override {
    return {"cholesky", "Factor a positive definite matrix as L L'",
            "pivotry cholesky A.mtx -o L.npy",
            with_output(
                "the factor",
                {flag_argument("--upper", "Give the upper triangular R = L' instead", is_upper_),
                 flag_argument("--one-triangle", "Use only the factor's own triangle of A",
                               reads_one_triangle_)})};
  }

  void run(const Options& options, Report& report) const override {
    InputMatrix a = read_a(output(), options, report);
    answer(a, a, {"factoring", "the Cholesky factor of ", a.name}, options, report,
           [&](Context& context, stack::Options asked) {
             asked.triangle = is_upper_ ? MatrixTriangle::upper : MatrixTriangle::lower;
             if (reads_one_triangle_) asked.structure = MatrixStructure::positive_definite;
             return std::visit(
                 [&](auto& m) { return stack::cholesky(context, m.stack(), m.stack(), asked); },
                 a.matrix);
           });
  }

 private:
  bool is_upper_ = false;
  bool reads_one_triangle_ = false;
};

}  // namespace

void add_matrix_commands(Commands& commands) {
  commands.push_back(std::make_unique<Invert>());
  commands.push_back(std::make_unique<Solve>());
  commands.push_back(std::make_unique<Cholesky>());
}

}  // namespace pivotry::cli
