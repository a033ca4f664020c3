// Peers that are written in Python, and time themselves in a process of their own.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace pivotry::bench {

/// Runs a script of this folder under PIVOTRY_PYTHON, or else python3, with `data` as its standard
/// input, and returns its standard output. Throws, saying why, if it fails. A script exits with 77
/// if a package is missing. PIVOTRY_BENCH_SCRIPTS names the folder, if it has moved since the
/// build.
std::string run_python(const std::string& script, const std::vector<std::string>& arguments,
                       std::span<const std::byte> data = {});

/// The `pivotry` of this build, for the scripts that measure it as a process.
[[nodiscard]] std::string built_command();

}  // namespace pivotry::bench
