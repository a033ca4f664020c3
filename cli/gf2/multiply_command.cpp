// pivotry multiply.
#include <fmt/format.h>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"
#include "pivotry/product.hpp"
#include "shell/command.hpp"
#include "shell/output_path.hpp"
#include "shell/run_job.hpp"
#include "sparse_files.hpp"

namespace pivotry::cli {
namespace {

io::Dtype parse_real_dtype(const std::string& text) {
  const io::Dtype dtype = parse_dtype(text);
  if (is_complex(dtype)) throw UsageError(fmt::format("expected f32 or f64, not '{}'", text));
  return dtype;
}

class Multiply final : public Command {
 public:
  Usage usage() override {
    Usage usage = {
        .name = "multiply",
        .summary = "Multiply a sparse matrix by vectors, real or over GF(2)",
        .example = "pivotry multiply A.mtx X.npy -o Y.npy --transpose",
        .arguments = {
            sparse_argument(a_file_),
            x_file_.operand("X", "A dense matrix, or over GF(2) a block of 64-bit words"),
            output_.any_name_argument(
                "Y",
                "Write the product: .mtx, .npy, .csv, .txt, or - for standard output; over GF(2), "
                "any other name gets bare words"),
            flag_argument("--transpose", "Multiply by the transpose of A", transposes_),
            flag_argument("--gf2", "Work mod 2, as msieve's and CADO-NFS's files imply", is_gf2_),
            {"--dtype", "f32|f64", "The type of a real product (default f64)",
             [this](const std::string& text) { dtype_ = parse_real_dtype(text); }},
            flag_argument("--ignore-labels", "Take the rows of X in order, whatever their labels",
                          ignores_labels_),
            no_check_argument(skips_check_)}};
    a_file_.add_table_options(usage.arguments, kSparseFormats);
    x_file_.add_table_options(usage.arguments);
    return usage;
  }

  void run(const Options& options, Report& report) const override {
    if (!output_.wanted()) throw UsageError("-o is required (see 'pivotry multiply --help')");
    if (is_gf2_ && dtype_) throw UsageError("--dtype is for real products, and not for --gf2");
    require_one_standard_input({a_file_.path(), x_file_.path()});
    output_.require_usable(options, a_file_.path());

    [[maybe_unused]] const auto gpu_start = start_gpu_early(options);
    const io::Dtype dtype = dtype_.value_or(io::Dtype::f64);
    const SparseInput a = read_sparse_input(a_file_.source(options.memory_limit, report), options,
                                            is_gf2_ ? std::nullopt : std::optional(dtype));
    if (a.matrix.is_gf2()) {
      if (dtype_) throw UsageError(fmt::format("{} is over GF(2), so it takes no --dtype", a.name));
      multiply_words(a, options, report);
    } else if (dtype == io::Dtype::f32) {
      multiply_reals<float>(a, dtype, options, report);
    } else {
      multiply_reals<double>(a, dtype, options, report);
    }
  }

 private:
  void multiply_words(const SparseInput& a, const Options& options, Report& report) const {
    io::WordBlock x = x_file_.read(options.budget(a.matrix.bytes()).left(), report, io::read_words);
    const SparsePattern factor = factor_of(a);
    if (!x.can_have_rows(factor.columns))
      refuse_shape(a, describe_length(x), x.can_have_rows(factor.rows));
    if (x.has_row_labels) require_leave_to_ignore_labels(a);
    x.fit_rows(factor.columns);
    io::WordBlock y{.rows = factor.rows, .vectors = x.vectors, .is_flat = x.is_flat};
    HostBudget budget = options.budget(a.matrix.bytes() + x.words.bytes());
    budget.take("the product", 8 * static_cast<double>(y.rows) * static_cast<double>(y.width()));
    y.words.resize(y.rows * y.width());
    ProductResult result;
    run_job(options, "multiplying", budget.held, report, [&](Context& context, const Progress&) {
      result = product(context, factor, x.view(), y.view(), {!skips_check_});
    });
    report_product(result, a, y.vectors, "gf2", report);
    if (result.status == Status::ok) write_block(output_, y, a.matrix.format, report);
  }

  template <class T>
  void multiply_reals(const SparseInput& a, io::Dtype dtype, const Options& options,
                      Report& report) const {
    io::output_format(output_.path());
    const SparsePattern factor = factor_of(a);
    const auto x = std::get<io::Matrix<T>>(x_file_.read(
        options.budget(a.matrix.bytes()).left(), report, [&](const io::Source& source) {
          return io::read_matrix(
              source, {.dtype = dtype, .rows = factor.columns, .refuses_words = !dtype_});
        }));
    if (x.rows != factor.columns)
      refuse_shape(a, "has " + io::count_of(x.rows, "row", "rows"), x.rows == factor.rows);
    if (!x.table.row_labels.empty() && !x.table.are_labels_implied)
      require_leave_to_ignore_labels(a);
    HostBudget budget = options.budget(a.matrix.bytes() + x.entries.size() * sizeof(T));
    budget.take("the product",
                static_cast<double>(factor.rows) * static_cast<double>(x.columns) * sizeof(T));
    io::AnyMatrix y = io::Matrix<T>{factor.rows, x.columns, x.layout, x.is_vector,
                                    std::vector<T>(factor.rows * x.columns)};
    ProductResult result;
    run_job(options, "multiplying", budget.held, report, [&](Context& context, const Progress&) {
      result = product(context, factor, std::get<std::vector<T>>(a.matrix.values), x.view(),
                       std::get<io::Matrix<T>>(y).view(), {!skips_check_});
    });
    report_product(result, a, x.columns, std::string(to_string(dtype)), report);
    if (result.status != Status::ok) return;
    output_.write(y, report);
    if (fits_on_screen(factor.rows, x.columns)) report.answer = format_matrix(y);
  }

  void report_product(const ProductResult& result, const SparseInput& a, Index vectors,
                      const std::string& type, Report& report) const {
    const bool has_passed = result.status == Status::ok && !skips_check_;
    const bool has_failed = result.status == Status::check_failed;
    report.check = {{"passed", has_passed}};
    report.fields = {{"dtype", type}};
    report.summary = {{"matrix", a.describe() + (transposes_ ? ", transposed" : "")},
                      {"vectors", fmt::format("{}, {}", vectors, type)},
                      {"check", has_passed   ? "passed (against a plain loop)"
                                : has_failed ? "failed"
                                             : "not made"}};
    if (result.status == Status::ok) return;
    report.fail(ExitCode::unfinished,
                has_failed ? fmt::format("the product failed its check in row {} (counted from 0)",
                                         result.wrong_row)
                           : "the product is outside the range of " + type);
  }

  // Only a table can have headings in another order.
  void require_leave_to_ignore_labels(const SparseInput& a) const {
    if (a.matrix.format != io::SparseFormat::table || ignores_labels_) return;
    throw InputError(
        fmt::format("{}: its row labels are not matched with those of {}; give --ignore-labels to "
                    "take the rows in order",
                    x_file_.name(), a.name));
  }

  [[noreturn]] void refuse_shape(const SparseInput& a, const std::string& length,
                                 bool fits_other_way) const {
    const char* const cure =
        transposes_ ? "; it fits without --transpose" : "; it fits with --transpose";
    throw InputError(
        fmt::format("{} {}, but {} is {} by {}, so {} needs {}{}", x_file_.name(), length, a.name,
                    a.matrix.rows, a.matrix.columns, transposes_ ? "its transpose" : "it",
                    io::count_of(factor_of(a).columns, "row", "rows"), fits_other_way ? cure : ""));
  }

  [[nodiscard]] SparsePattern factor_of(const SparseInput& a) const {
    return transposes_ ? transposed(a.matrix.pattern()) : a.matrix.pattern();
  }

  InputFile a_file_;
  InputFile x_file_{"--x-", &a_file_};
  OutputPath output_;
  std::optional<io::Dtype> dtype_;
  bool transposes_ = false;
  bool is_gf2_ = false;
  bool ignores_labels_ = false;
  bool skips_check_ = false;
};

}  // namespace

void add_multiply_command(Commands& commands) {
  commands.push_back(std::make_unique<Multiply>());
}

}  // namespace pivotry::cli
