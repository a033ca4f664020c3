// An option that names a file to write, such as -o.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/command.hpp"

namespace pivotry::cli {

/// Throws UsageError if writing `path`, for the option called `option`, would replace `input`.
void require_distinct(std::string_view option, const std::string& path, const std::string& input,
                      std::string_view what = "the matrix");

class OutputPath {
 public:
  /// For a matrix, whose format the extension names.
  [[nodiscard]] Argument argument(std::string value_name, const std::string& what,
                                  std::string name = "-o,--output");
  /// For an answer that can go under any name.
  [[nodiscard]] Argument any_name_argument(std::string value_name, std::string help,
                                           std::string name = "-o,--output");

  [[nodiscard]] bool wanted() const { return !path_.empty(); }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Throws UsageError if it could not be written, or would replace `input`, which the message
  /// calls `what`. Call it before the long work.
  void require_usable(const Options& options, const std::string& input,
                      std::string_view what = "the matrix") const;

  /// Tells the report that it is about to be written, and returns the path.
  const std::string& open(Report& report) const;
  /// Does nothing without the option.
  void write(const io::AnyMatrix& matrix, Report& report) const;
  /// Gives the report its answer, or if that is too large to print says how to get it.
  void print(const std::optional<std::string>& answer, Report& report) const;

 private:
  std::string name_;
  std::string path_;
  bool needs_format_ = true;
};

}  // namespace pivotry::cli
