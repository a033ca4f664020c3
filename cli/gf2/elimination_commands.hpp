// The jobs that `nullspace` and `solve` hand over to elimination over GF(2).
#pragma once

#include <cstdint>

#include "shell/input_file.hpp"
#include "shell/output_path.hpp"

namespace pivotry::cli {

/// What the command's options say of the check.
struct Gf2Check {
  bool is_skipped = false;
  std::uint64_t seed = 0;
};

void add_rank_command(Commands& commands);

/// nullspace --all.
void find_whole_kernel(const InputFile& a_file, const OutputPath& output, Gf2Check check,
                       const Options& options, Report& report);

/// solve --gf2.
void solve_over_gf2(const InputFile& a_file, const InputFile& b_file, bool ignores_labels,
                    const OutputPath& output, Gf2Check check, const Options& options,
                    Report& report);

}  // namespace pivotry::cli
