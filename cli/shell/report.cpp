#include "shell/report.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <new>
#include <string_view>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::cli {
namespace {

// Whatever a message quotes, be it an argument or a path, must not steer the terminal.
std::string diagnostic(std::string_view kind, std::string_view text) {
  return fmt::format("pivotry: {}: {}\n", kind, io::printable(text));
}

std::string as_json(const Report& report) {
  json::Object object = {{"status", report.status}};
  if (!report.message.empty()) object.push_back({"message", report.message});
  object.push_back({"device", report.device ? json::Value(to_string(*report.device)) : nullptr});
  object.push_back({"seconds", report.seconds});
  object.push_back({"check", report.check});
  object.insert(object.end(), report.fields.begin(), report.fields.end());
  json::List files;
  for (const auto& [name, reading] : report.readings) {
    json::Object file = {{"file", name}};
    for (const auto& [key, value] : reading) file.push_back({key, value});
    files.emplace_back(std::move(file));
  }
  if (!files.empty()) object.push_back({"read", std::move(files)});
  object.push_back({"warnings", json::List(report.warnings.begin(), report.warnings.end())});
  return json::to_text(object) + '\n';
}

std::string as_text(const Report& report, bool quiet) {
  if (report.output == "-") return "";  // Standard output holds the matrix, and nothing else.
  std::string answer =
      as_paragraphs(quiet && report.output ? "" : report.answer, report.explanation);
  if (quiet || report.summary.empty()) return answer;

  std::vector<Row> rows = {{"status", report.status}};
  for (const auto& [name, reading] : report.readings) {
    std::string text = name;
    for (const auto& [key, value] : reading) {
      text += fmt::format("{} {} {}", text == name ? ":" : ";", key, io::printable(value));
    }
    rows.push_back({"read", text});
  }
  rows.insert(rows.end(), report.summary.begin(), report.summary.end());
  if (report.device) {
    rows.push_back(
        {"device", fmt::format("{}, {:.3f} s", to_string(*report.device), report.seconds)});
  }
  if (report.output && (report.exit_code != ExitCode::unfinished || report.output_is_partial))
    rows.push_back({"output", io::printable(*report.output)});
  return as_paragraphs(answer, format_rows(rows));
}

}  // namespace

void Report::warn(std::string warning) {
  std::fputs(diagnostic("warning", warning).c_str(), stderr);
  warnings.push_back(std::move(warning));
}

void Report::no_answer(std::string finding, std::string reason) {
  status = std::move(finding);
  exit_code = ExitCode::no_answer;
  message = std::move(reason);
}

void Report::fail(ExitCode code, std::string reason) {
  status = "error";
  exit_code = code;
  message = std::move(reason);
  answer.clear();
}

void Report::fail_with_current_exception() {
  try {
    throw;
  } catch (const UsageError& error) {
    fail(ExitCode::bad_input, error.what());
  } catch (const InputError& error) {
    fail(ExitCode::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    fail(ExitCode::unfinished, "not enough memory: an allocation failed");
  } catch (const std::exception& error) {
    fail(ExitCode::unfinished, error.what());
  }
}

void print_note(std::string_view note) {
  std::fputs(diagnostic("note", note).c_str(), stderr);
}

Printout render(const Report& report, const Options& options) {
  const std::string_view kind = report.status == "error" ? "error" : "no answer";
  return {.output = options.json ? as_json(report) : as_text(report, options.quiet),
          .errors = report.message.empty() ? "" : diagnostic(kind, report.message)};
}

ExitCode print(const Report& report, const Options& options) {
  const Printout printout = render(report, options);
  const bool printed = std::fputs(printout.output.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
  const int cause = errno;
  std::fputs(printout.errors.c_str(), stderr);
  if (printed) return report.exit_code;
  const std::string failure = fmt::format("cannot write standard output: {}", std::strerror(cause));
  std::fputs(diagnostic("error", failure).c_str(), stderr);
  return ExitCode::unfinished;
}

}  // namespace pivotry::cli
