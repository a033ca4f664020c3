// pivotry check inv.
#include <fmt/format.h>

#include "dense_command.hpp"
#include "shell/run_job.hpp"

namespace pivotry::cli {
namespace {

class CheckInverse final : public DenseCommand {
 public:
  Usage usage() override {
    return {"check inv", "Check that X is the inverse of A, to the precision of X",
            "pivotry check inv A.mtx X.npy",
            arguments("A square matrix", {x_file_.operand("X", "The supposed inverse")}, &x_file_)};
  }

  void run(const Options& options, Report& report) const override {
    require_one_standard_input({a_file_.path(), x_file_.path()});
    InputMatrix a = read_square(a_file_, io::Batches::refused, options.budget(0), report);
    InputMatrix x =
        read_square(x_file_, io::Batches::refused, options.budget(a.shape.bytes()), report);
    if (x.shape.rows != a.shape.rows) {
      throw InputError(fmt::format("{}: the matrix is {}, and {} is {}", x.name, x.shape.text(),
                                   a.name, a.shape.text()));
    }
    const bool is_single = !is_double(x.shape.dtype);
    promote(a, x, options);
    DenseResult result;
    run_job(options, "checking", 2 * a.shape.bytes(), report,
            [&](Context& context, const Progress& progress) {
              const auto check = [&]<class T>(const io::Matrix<T>& matrix) {
                return (is_single ? check_single_inverse<T>
                                  : check_inverse<T>)(context, matrix.view(),
                                                      x.typed_like(matrix).view(),
                                                      {.seed = seed_, .progress = progress});
              };
              result = std::visit(check, a.matrix);
            });
    report_dense(result, a, fmt::format("{}, as the inverse of {},", x.name, a.name), report);
  }

 private:
  InputFile x_file_{"--x-"};
};

}  // namespace

void add_check_inverse_command(Commands& commands) {
  commands.push_back(std::make_unique<CheckInverse>());
}

}  // namespace pivotry::cli
