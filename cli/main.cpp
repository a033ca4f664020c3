// The pivotry command: parse, call the library, report. docs/command.md is its manual.
#include <cstddef>
#include <cstdio>
#include <new>
#include <optional>
#include <span>

#include "gf2/elimination_commands.hpp"
#include "gf2/ranks.hpp"
#include "pivotry/error.hpp"
#include "pivotry/system.hpp"
#include "shell/command.hpp"
#include "shell/parser.hpp"
#include "shell/report.hpp"
#include "shell/signals.hpp"

namespace pivotry::cli {
namespace {

Commands all_commands() {
  Commands commands;
  add_matrix_commands(commands);
  add_det_command(commands);
  add_paths_command(commands);
  add_multiply_command(commands);
  add_nullspace_command(commands);
  add_rank_command(commands);
  add_lp_command(commands);
  add_check_inverse_command(commands);
  add_check_paths_command(commands);
  add_check_nullspace_command(commands);
  add_check_lp_command(commands);
  add_info_command(commands);
  return commands;
}

Report cancelled_report() {
  Report report;
  report.fail(ExitCode::unfinished, Cancelled().what());
  return report;
}

ExitCode run(std::span<char* const> argv) {
  Options options;
  options.json = asks_for_json(argv);
  std::optional<Launcher> launcher;
  Report report;
  try {
    const Commands commands = all_commands();
    // Any other command does the same whoever started it.
    if (command_word(argv, commands) == "nullspace") launcher = find_launcher();
    const bool speaks = !launcher || launcher->rank == 0;
    handle_signals(speaks ? render(cancelled_report(), options) : Printout());
    if (launcher) join_ranks(*launcher, argv.subspan(1));
    const Command* const command = parse(argv, commands, options, report);
    if (command != nullptr) command->run(options, report);
  } catch (...) {
    report.fail_with_current_exception();
  }
  defer_interrupts();  // So that there is never a second report.
  return launcher ? leave_ranks(*launcher, report, options) : print(report, options);
}

}  // namespace
}  // namespace pivotry::cli

int main(int argc, char** argv) {
  pivotry::restart_if_blas_is_slow(argv);
  try {
    return static_cast<int>(pivotry::cli::run({argv, static_cast<std::size_t>(argc)}));
  } catch (const std::bad_alloc&) {
    std::fputs("pivotry: error: not enough memory to print the report\n", stderr);
    return static_cast<int>(pivotry::cli::ExitCode::unfinished);
  }
}
