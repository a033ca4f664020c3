// pivotry det.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "batch_report.hpp"

namespace pivotry::cli {
namespace {

// Those of a batch, or of a single matrix, in whatever type.
struct Determinants {
  stack::Result result;
  std::vector<std::complex<double>> phases;
  std::vector<double> log_abs;
  /// As a vector, with NaN for those that the type cannot hold.
  io::AnyMatrix values;
  std::vector<Index> too_large_or_small;
  /// With every digit, if there are few enough to print.
  std::vector<std::string> texts;
};

template <class T>
stack::Result find_determinants(Context& context, const io::Matrix<T>& a,
                                const stack::Options& asked, Determinants& dets) {
  const Index count = a.stack().count();
  std::vector<T> values(count);
  std::vector<T> phases(count);
  dets.log_abs.resize(count);
  stack::Result result = stack::slogdet<T>(context, a.stack(), phases, dets.log_abs, values, asked);
  for (Index item = 0; item < count; ++item) {
    const bool is_lost =
        std::isfinite(dets.log_abs[item]) && !std::isnormal(std::abs(values[item]));
    if (fits_on_screen(count, 1)) {
      dets.texts.push_back(is_lost ? format_from_log(phases[item], dets.log_abs[item])
                                   : format_exactly(values[item]));
    }
    if (is_lost) dets.too_large_or_small.push_back(item);
    if (is_lost) values[item] = T(NAN) * T(NAN);
  }
  dets.phases.assign(phases.begin(), phases.end());
  dets.values = io::Matrix<T>{.rows = count,
                              .columns = 1,
                              .is_vector = a.batch_count.has_value(),
                              .entries = std::move(values)};
  return result;
}

class Det final : public DenseCommand {
 public:
  Usage usage() override {
    return {"det", "Find the determinant, however large or small", "pivotry det A.mtx.gz --json",
            arguments(kMatrixOrBatch,
                      {output_.argument("D", "it as a 1 by 1 matrix, or a batch's as a vector"),
                       no_check_argument(skips_check_)})};
  }

  void run(const Options& options, Report& report) const override {
    const InputMatrix a = read_a(output_, options, report);
    // A value, a phase twice and a logarithm, and for JSON their nodes in its tree and their text.
    const std::size_t bytes_per_item = 2 * bytes_of(a.shape.dtype) + 24 + (options.json ? 200 : 0);
    HostBudget budget = options.budget(a.shape.bytes());
    budget.take(fmt::format("holding {} determinants", a.shape.count),
                static_cast<double>(a.shape.count) * static_cast<double>(bytes_per_item));
    Determinants dets;
    dets.result = run_stack(
        options, "factoring", budget.held, report,
        [&](Context& context, const stack::Options& asked) {
          return std::visit(
              [&](const auto& m) { return find_determinants(context, m, asked, dets); }, a.matrix);
        });
    if (a.shape.is_batch) {
      deliver_batch(dets, a, report);
    } else {
      deliver(dets, a, report);
    }
  }

 private:
  void deliver(const Determinants& dets, const InputMatrix& a, Report& report) const {
    DenseResult result = only_item(dets.result);
    const bool is_singular = result.status == Status::singular;
    if (is_singular) result.status = Status::ok;
    report_dense(result, a, "the factorization of " + a.name, report);
    if (result.status != Status::ok) return;

    const std::complex<double> phase = dets.phases.front();
    const double log_abs = dets.log_abs.front();
    const std::string phase_text =
        is_complex(a.shape.dtype) ? format_exactly(phase) : format_exactly(phase.real());
    report.answer = dets.texts.front() + '\n';
    report.fields.insert(report.fields.end(), {{"phase", json::List{phase.real(), phase.imag()}},
                                               {"log_abs_det", log_abs}});
    report.summary.insert(report.summary.end(),
                          {{"phase", phase_text}, {"log|det|", format_exactly(log_abs)}});
    if (is_singular && phase != 0.0) {
      report.warn(describe_singular(a, result) + ", so its determinant may be only rounding noise");
    }
    if (dets.too_large_or_small.empty()) {
      output_.write(dets.values, report);
    } else if (output_.wanted()) {
      report.fail(
          ExitCode::unfinished,
          fmt::format("the determinant of {} is {}, which {} cannot hold: its phase is {} "
                      "and the log of its magnitude is {}",
                      a.name, dets.texts.front(), to_string(a.shape.dtype), phase_text, log_abs));
    }
  }

  void deliver_batch(Determinants& dets, const InputMatrix& a, Report& report) const {
    std::vector<Index> noisy;
    for (const auto& [item, status, rcond] : dets.result.flagged) {
      if (status == Status::singular && dets.phases[item] != 0.0) noisy.push_back(item);
    }
    if (!noisy.empty()) {
      const std::string predicate = fmt::format(
          "is singular to the precision of {}, so its determinant may be only rounding noise",
          to_string(a.shape.dtype));
      report.warn(fmt::format("{}: {}", a.name, describe_items(noisy, predicate)));
    }
    std::vector<Row> rows;
    for (Index item = 0; item < std::ssize(dets.texts); ++item) {
      const std::string trouble = trouble_of(dets.result, item);
      const std::string& text = dets.texts[item];
      rows.push_back({fmt::format("item {}", item), trouble.empty()         ? text
                                                    : trouble == "singular" ? text + " (singular)"
                                                                            : trouble});
    }

    output_.write(dets.values, report);
    if (output_.wanted()) {
      for (const Index item : dets.too_large_or_small)
        dets.result.flagged.push_back({item, Status::out_of_range});
    }
    report_batch(a, a.name, dets.result, !skips_check_, Singular::has_answer, report);
    report.fields.push_back({"phase", json::numbers(std::move(dets.phases))});
    report.fields.push_back({"log_abs_det", json::numbers(std::move(dets.log_abs))});
    output_.print(
        fits_on_screen(a.shape.count, 1) ? std::optional(format_rows(rows)) : std::nullopt, report);
  }

  OutputPath output_;
};

}  // namespace

void add_det_command(Commands& commands) {
  commands.push_back(std::make_unique<Det>());
}

}  // namespace pivotry::cli
