// What a command found. The command fills a Report, and main() prints it as text or as JSON.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/io/source.hpp"
#include "shell/json.hpp"
#include "shell/options.hpp"
#include "shell/text.hpp"

namespace pivotry::cli {

enum class ExitCode : std::uint8_t {
  answered = 0,    ///< A checked answer.
  no_answer = 1,   ///< The problem has none, such as the inverse of a singular matrix.
  bad_input = 2,   ///< Bad usage or a bad file.
  unfinished = 3,  ///< The device, the memory, the output or the check failed, or Ctrl-C.
};

struct Report {
  std::string status = "ok";
  ExitCode exit_code = ExitCode::answered;
  std::string message;  ///< Why there is no answer.
  std::vector<std::string> warnings;
  /// How each input was read, after its name. Readers hold pointers into the list.
  std::list<std::pair<std::string, io::Reading>> readings;

  std::optional<Device> device;  ///< Where the job ran, once that is known.
  double seconds = 0;            ///< In the library: without files, or starting the GPU.

  // For --json.
  json::Object check = {{"passed", false}};
  json::Object fields;  ///< The command's own keys.

  // For people.
  std::string answer;  ///< Whole lines. Empty if it is too large to print.
  /// Whole lines that no output holds, so they are printed beside one, and after a failure.
  std::string explanation;
  std::vector<Row> summary;
  std::optional<std::string> output;  ///< The path that the answer was written to.
  /// The output was written although the job failed, as for a batch in which some items did.
  bool output_is_partial = false;

  /// Prints at once, since long work may follow.
  void warn(std::string warning);
  /// The problem has no answer. `finding` becomes the status, such as "singular".
  void no_answer(std::string finding, std::string reason);
  /// The status becomes "error".
  void fail(ExitCode code, std::string reason);
  /// Fails with the message and the exit code of the exception being handled.
  void fail_with_current_exception();
};

/// Prints a line on standard error at once, for news that is no warning.
void print_note(std::string_view note);

/// What a report puts on standard output and on standard error.
struct Printout {
  std::string output;
  std::string errors;
};

[[nodiscard]] Printout render(const Report& report, const Options& options);

/// Returns the report's exit code, or `unfinished` if standard output did not take the report.
[[nodiscard]] ExitCode print(const Report& report, const Options& options);

}  // namespace pivotry::cli
