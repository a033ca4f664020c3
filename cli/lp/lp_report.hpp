// What `lp` and `check lp` share: reading the model, and putting findings into words.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pivotry/io/lp.hpp"
#include "pivotry/lp.hpp"
#include "shell/command.hpp"
#include "shell/input_file.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

struct ModelInput {
  std::string name;  ///< The path, or "standard input".
  io::LinearProgram program;
};

/// The operand MODEL, and the options that say how to read it.
class ModelFile {
 public:
  [[nodiscard]] Argument operand();
  void add_options(std::vector<Argument>& arguments);

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  /// Starts the report's keys and summary.
  [[nodiscard]] ModelInput read(const Options& options, Report& report) const;

 private:
  InputFile file_;
  io::LpOptions options_;
};

void add_tolerance_options(std::vector<Argument>& arguments, lp::Tolerances& tolerances);

/// Adds the objective, which is null unless it is a proved optimum.
void report_objective(const io::LinearProgram& program, const lp::Solution& solution,
                      const lp::Check& check, Report& report);
void report_lp_check(const lp::Solution& solution, const lp::Check& check, Report& report);

/// The figures that are beyond their limits, such as "the gap is 2.0e-03, and must be at most
/// 1e-09".
[[nodiscard]] std::string describe_failure(const lp::Solution& solution, const lp::Check& check);

/// Which row's or column's bounds are crossed, if any.
[[nodiscard]] std::optional<std::string> describe_crossed_bounds(const io::LinearProgram& program);
/// Which row misses its bounds, and by how much.
[[nodiscard]] std::string describe_margin(const io::LinearProgram& program,
                                          const lp::Result& infeasible);

/// Tables of the columns and of the rows, by name. Nothing if the first is too long for a screen.
[[nodiscard]] std::optional<std::string> format_solution(const io::LinearProgram& program,
                                                         const lp::Solution& solution);

}  // namespace pivotry::cli
