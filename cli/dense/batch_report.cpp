#include "batch_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pivotry::cli {
namespace {

// One way for items to be flagged.
struct Flag {
  Status status;
  ExitCode exit_code;
  std::string predicate;
  std::vector<Index> items = {};
};

std::string status_in_words(Status status) {
  std::string words(to_string(status));
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string list_items(std::span<const Index> items) {
  constexpr std::size_t kMostListed = 8;
  std::string text = fmt::format("item{} {}", items.size() == 1 ? "" : "s",
                                 fmt::join(items.first(std::min(items.size(), kMostListed)), ", "));
  if (items.size() > kMostListed) text += fmt::format(" and {} more", items.size() - kMostListed);
  return text;
}

// The gravest flag sets the exit code, and the message names them all.
void give_verdict(std::span<const Flag> flags, const std::string& names, Report& report) {
  ExitCode exit_code = ExitCode::answered;
  Status gravest = Status::ok;
  std::vector<std::string> causes;
  for (const Flag& flag : flags) {
    if (flag.items.empty() || flag.exit_code == ExitCode::answered) continue;
    if (flag.exit_code > exit_code) {
      exit_code = flag.exit_code;
      gravest = flag.status;
    }
    causes.push_back(describe_items(flag.items, flag.predicate));
  }
  if (causes.empty()) return;
  std::string message = fmt::format("{}: {}", names, fmt::join(causes, "; "));
  if (exit_code == ExitCode::no_answer) {
    report.no_answer(std::string(to_string(gravest)), std::move(message));
  } else {
    report.fail(exit_code, std::move(message));
  }
  report.output_is_partial = true;
}

}  // namespace

void report_batch(const InputMatrix& a, const std::string& names, const stack::Result& result,
                  bool was_checked, Singular singular, Report& report) {
  const std::string dtype(to_string(a.shape.dtype));
  // The gravest first. A call that does not check cannot tell bad entries from an overflow.
  std::array flags = {
      Flag{Status::check_failed, ExitCode::unfinished, "failed its check"},
      Flag{Status::out_of_range, ExitCode::unfinished,
           "has an answer outside the range of " + dtype},
      Flag{
          Status::not_finite, ExitCode::bad_input,
          was_checked ? "holds a NaN or an infinity" : "holds a NaN or an infinity, or overflowed"},
      Flag{Status::not_hermitian, ExitCode::bad_input, describe_asymmetry(a)},
      Flag{Status::not_positive_definite, ExitCode::no_answer, "is not positive definite"},
      Flag{Status::singular,
           singular == Singular::has_answer ? ExitCode::answered : ExitCode::no_answer,
           "is singular to the precision of " + dtype}};
  for (const stack::Flagged& flagged : result.flagged) {
    std::ranges::find(flags, flagged.status, &Flag::status)->items.push_back(flagged.item);
  }
  give_verdict(flags, names, report);

  const Index good = a.shape.count - std::ssize(result.flagged);
  const double residual = good > 0 ? result.check.residual : NAN;
  double rcond = NAN;
  for (const double of_item : result.rcond) rcond = std::fmin(rcond, of_item);
  report.check = {{"passed", was_checked && report.exit_code == ExitCode::answered},
                  {"residual", residual},
                  {"limit", nullptr}};
  report.fields = {
      {"dtype", dtype}, {"count", a.shape.count}, {"rcond", rcond}, {"residual", residual}};
  report.summary = {{"batch", fmt::format("{}, {}", a.shape.text(), dtype)}};
  for (const Flag& flag : flags) {
    report.fields.push_back(
        {fmt::format("{}_indices", to_string(flag.status)), json::numbers(flag.items)});
    if (!flag.items.empty())
      report.summary.push_back({status_in_words(flag.status), list_items(flag.items)});
  }
  if (!std::isnan(rcond))
    report.summary.push_back({"rcond", fmt::format("{:.2e} (the smallest)", rcond)});
  std::string check =
      was_checked ? fmt::format("passed for {} of {}", good, a.shape.count) : "not made";
  if (!std::isnan(residual)) check += fmt::format(" (largest residual {:.1e})", residual);
  report.summary.push_back({"check", check});
}

std::string describe_items(std::span<const Index> items, std::string_view predicate) {
  const std::string first = fmt::format("item {} {}", items.front(), predicate);
  return items.size() == 1 ? first : fmt::format("{}, like {} more", first, items.size() - 1);
}

std::string trouble_of(const stack::Result& result, Index item) {
  const auto flagged = std::ranges::find(result.flagged, item, &stack::Flagged::item);
  return flagged == result.flagged.end() ? "" : status_in_words(flagged->status);
}

}  // namespace pivotry::cli
