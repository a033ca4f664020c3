// A model on its way into a file: what the writers of MPS and of CPLEX's format share.
#pragma once

#include <string>
#include <vector>

#include "io/stream/output_file.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::io {

/// A bound that every reader takes for infinity, where a format has no word for that.
inline constexpr double kWrittenInfinity = 1e30;

/// A copy, with its matrix in that layout, in order, and without repeats or zeros. Its names may
/// still be empty or alike. Throws as write_lp() does.
[[nodiscard]] LinearProgram writable_copy(const lp::Model& model, const ModelNames& names,
                                          Layout layout);

/// Moves the upper bound of each of these rows to a copy of it, after all rows. They are in order,
/// and `reason` is for the warning.
void split_rows(LinearProgram& program, const std::vector<Index>& rows, std::string_view reason,
                std::vector<std::string>& warnings);

/// Each writer takes a writable_copy(), and returns its warnings.
[[nodiscard]] std::vector<std::string> write_mps(OutputFile& file, LinearProgram by_columns);
[[nodiscard]] std::vector<std::string> write_cplex_lp(OutputFile& file, LinearProgram by_rows);

}  // namespace pivotry::io
