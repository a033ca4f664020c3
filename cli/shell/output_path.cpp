#include "shell/output_path.hpp"

#include <fmt/format.h>

#include "pivotry/error.hpp"
#include "pivotry/io/output.hpp"
#include "pivotry/io/text.hpp"
#include "shell/signals.hpp"

namespace pivotry::cli {

void require_distinct(std::string_view option, const std::string& path, const std::string& input,
                      std::string_view what) {
  if (io::is_written_in_place(path) ||
      !io::name_one_file(path, input == "-" ? "/dev/stdin" : input)) {
    return;
  }
  throw UsageError(fmt::format("{} {} would replace {}", option, io::printable(path), what));
}

Argument OutputPath::argument(std::string value_name, const std::string& what, std::string name) {
  name_ = name.substr(0, name.find(','));
  return {std::move(name), std::move(value_name),
          fmt::format("Write {}: .mtx, .npy, .csv, .txt, or - for standard output", what),
          [this](const std::string& text) {
            if (text.empty()) throw UsageError("expected the name of a file");
            path_ = text == "/dev/stdout" ? "-" : text;
          }};
}

Argument OutputPath::any_name_argument(std::string value_name, std::string help, std::string name) {
  needs_format_ = false;
  Argument any = argument(std::move(value_name), "", std::move(name));
  any.help = std::move(help);
  return any;
}

void OutputPath::require_usable(const Options& options, const std::string& input,
                                std::string_view what) const {
  if (!wanted()) return;
  if (needs_format_) io::output_format(path_);
  if (path_ == "-" && options.json)
    throw UsageError(fmt::format("{} - and --json both need standard output", name_));
  io::require_writable(path_);
  require_distinct(name_, path_, input, what);
}

const std::string& OutputPath::open(Report& report) const {
  if (report.output != "-")
    report.output = report.output && path_ != "-" ? *report.output + ", " + path_ : path_;
  // A stream has no temporary file to remove, and may block for as long as its reader likes.
  if (io::is_written_in_place(path_)) stop_deferring_interrupts();
  return path_;
}

void OutputPath::write(const io::AnyMatrix& matrix, Report& report) const {
  if (wanted()) io::write_matrix(open(report), matrix);
}

void OutputPath::print(const std::optional<std::string>& answer, Report& report) const {
  report.answer = answer.value_or("");
  if (!answer && !wanted())
    report.summary.push_back({"answer", "too large to print; -o FILE writes it"});
}

}  // namespace pivotry::cli
