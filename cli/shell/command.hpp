// What a job supplies to become a subcommand. To add one, write a file like det_command.cpp and
// list its commands in main.cpp.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "shell/options.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

/// An operand, an option or a flag.
struct Argument {
  std::string name;        ///< "A" is an operand, and "-o,--output" an option.
  std::string value_name;  ///< Such as "FILE". An option without one is a flag.
  std::string help;
  /// Takes the value, which is empty for a flag. It may throw UsageError.
  std::function<void(const std::string&)> store;
  bool is_optional = false;  ///< For an operand. Options always are.
};

struct Usage {
  std::string name;  ///< "inv", or "check inv" for a job's check.
  std::string summary;
  std::string example;
  std::vector<Argument> arguments;  ///< Beside the shared options.
};

class Command {
 public:
  virtual ~Command() = default;

  /// The arguments store into this object.
  [[nodiscard]] virtual Usage usage() = 0;
  /// Whatever this throws becomes the report's error.
  virtual void run(const Options& options, Report& report) const = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

void add_matrix_commands(Commands& commands);
void add_det_command(Commands& commands);
void add_paths_command(Commands& commands);
void add_multiply_command(Commands& commands);
void add_nullspace_command(Commands& commands);
void add_lp_command(Commands& commands);
void add_check_inverse_command(Commands& commands);
void add_check_paths_command(Commands& commands);
void add_check_nullspace_command(Commands& commands);
void add_check_lp_command(Commands& commands);
void add_info_command(Commands& commands);

/// An operand that names a file to read.
[[nodiscard]] Argument input_argument(std::string name, std::string help, std::string& path);
[[nodiscard]] Argument flag_argument(std::string name, std::string help, bool& is_set);
/// One of two flags that exclude each other.
[[nodiscard]] Argument switch_argument(std::string name, std::string help,
                                       std::optional<bool>& choice, bool value);
/// An option that stores its value as it is.
[[nodiscard]] Argument text_argument(std::string name, std::string value_name, std::string help,
                                     std::optional<std::string>& value);

/// An option whose value is one of the names, and gives the place of that.
[[nodiscard]] Argument choice_argument(std::string name, std::vector<std::string_view> choices,
                                       std::string help, std::function<void(std::size_t)> store);

[[nodiscard]] Argument dtype_argument(std::string help, std::optional<io::Dtype>& dtype);
/// `what` is what the seed chooses.
[[nodiscard]] Argument seed_argument(const std::string& what, std::uint64_t& seed);
[[nodiscard]] Argument no_check_argument(bool& skips_check);
/// The arguments that fill Options.
[[nodiscard]] std::vector<Argument> shared_arguments(Options& options);

}  // namespace pivotry::cli
