// A file that a command reads, and the arguments that say how.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pivotry/error.hpp"
#include "pivotry/io/source.hpp"
#include "shell/command.hpp"

namespace pivotry::cli {

class InputFile {
 public:
  /// The options of a command's second file start with a prefix, as in --b-header. Those that are
  /// not given come from `first`, but for the format.
  explicit InputFile(std::string prefix = "--", const InputFile* first = nullptr)
      : prefix_(std::move(prefix)), first_(first) {}

  [[nodiscard]] Argument operand(std::string name, std::string help) {
    return input_argument(std::move(name), std::move(help), source_.path);
  }
  /// Adds --format with these choices, --encoding and --decimal.
  void add_text_options(std::vector<Argument>& arguments, std::string formats);
  /// Adds those, --delimiter, --comment, and the flags for a header and for row labels.
  void add_table_options(std::vector<Argument>& arguments, std::string formats = "table|mtx|npy");

  [[nodiscard]] const std::string& path() const { return source_.path; }
  [[nodiscard]] std::string name() const { return source_.name(); }
  [[nodiscard]] const std::string& encoding() const { return source_.encoding; }

  /// What to give a reader. The report then says how the file was read.
  [[nodiscard]] io::Source source(std::size_t memory_limit, Report& report) const;

  /// Returns reader(source). Its messages name this file's own options.
  template <class Reader>
  auto read(std::size_t memory_limit, Report& report, const Reader& reader) const {
    try {
      return reader(source(memory_limit, report));
    } catch (const InputError& error) {
      throw InputError(with_prefix(error.what()));
    }
  }

 private:
  [[nodiscard]] std::string with_prefix(std::string message) const;

  std::string prefix_;
  const InputFile* first_;
  io::Source source_;
};

/// Throws UsageError if several of the paths are standard input.
void require_one_standard_input(std::initializer_list<std::string> paths);

}  // namespace pivotry::cli
