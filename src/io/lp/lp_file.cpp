#include "pivotry/io/lp.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/lp/model_builder.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// Empty if the first lines say nothing. A title may start like an objective, or be a year, so what
// follows it outweighs those.
std::string_view format_by_content(TextScanner& scanner) {
  constexpr int kLinesTried = 64;
  constexpr std::size_t kBytesTried = 1024;
  std::string_view format;
  for (int lines = 0; lines < kLinesTried && scanner.next_line();) {
    const std::string_view line = trim(scanner.line()).substr(0, kBytesTried);
    if (line.find_first_of("*\\#%") == 0) continue;
    if (squeezed(line) == "rows") return "mps";
    if (format == "lp") {
      if (line.find_first_of("<>=") != std::string_view::npos) break;
    } else if (const Index numbers = count_opening_numbers(scanner); numbers > 0) {
      if (numbers > 1 || !format.empty()) return "dense";
      format = "dense";
    }
    if (opens_cplex_objective(line)) format = "lp";
    ++lines;
  }
  return format;
}

std::string_view format_of(TextScanner& scanner) {
  if (!scanner.source().format.empty()) return scanner.source().format;
  scanner.mark();
  const std::string_view format = format_by_content(scanner);
  scanner.rewind();
  if (!format.empty()) return format;
  const std::string extension = scanner.stream().extension();
  if (extension == ".mps" || extension == ".qps") return "mps";
  if (extension == ".lp") return "lp";
  scanner.stream().fail(
      "is not a linear program in plain text: expected MPS, with a ROWS section; CPLEX's LP "
      "format, which starts with Minimize or Maximize; or the dense layout, which starts with 'M "
      "N'");
}

}  // namespace

LinearProgram read_linear_program(const Source& source, const LpOptions& options) {
  InputStream stream(source);
  stream.require_format_among({"mps", "lp", "dense"});
  refuse_foreign_format(stream);
  TextScanner scanner(stream);
  const std::string_view format = format_of(scanner);
  stream.note("format", std::string(format));
  for (const Convention& convention : kConventions) {
    const std::string& choice = options.*convention.choice;
    if (choice.empty()) continue;
    if (std::ranges::count(convention.choices, choice) == 0) {
      throw UsageError(fmt::format("--{}: expected {}, not {}", convention.option,
                                   fmt::join(convention.choices, " or "), excerpt(choice)));
    }
    stream.note(std::string(convention.option), choice);
  }
  ModelBuilder model(scanner, options);
  if (format == "mps") read_mps(scanner, model);
  if (format == "lp") read_cplex_lp(scanner, model);
  if (format == "dense") read_dense_lp(scanner, model);
  return model.finish();
}

}  // namespace pivotry::io
