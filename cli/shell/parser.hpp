// Reads the command line.
#pragma once

#include <span>
#include <string_view>

#include "shell/command.hpp"
#include "shell/options.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

/// For a unit such as "MiB", or zero if it is none.
[[nodiscard]] double bytes_in_unit(std::string_view unit);

/// Whether the command line asks for JSON. It answers even for one that does not parse.
[[nodiscard]] bool asks_for_json(std::span<char* const> argv);

/// The first word that starts a command's name, or none. It too needs no line that parses.
[[nodiscard]] std::string_view command_word(std::span<char* const> argv, const Commands& commands);

/// Stores the arguments and returns the command to run, or throws UsageError. For --help and
/// --version it puts the answer in `report` and returns null.
[[nodiscard]] const Command* parse(std::span<char* const> argv, const Commands& commands,
                                   Options& options, Report& report);

}  // namespace pivotry::cli
