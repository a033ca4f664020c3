// The sparse matrices and the blocks of words that a command reads and writes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "pivotry/gf2.hpp"
#include "pivotry/io/sparse.hpp"
#include "shell/input_file.hpp"
#include "shell/output_path.hpp"

namespace pivotry::cli {

struct SparseInput {
  std::string name;  ///< The path, or "standard input".
  io::SparseMatrix matrix;
  /// In the file. One of several ranks holds only some of them.
  Index entries = std::ssize(matrix.indices);

  /// What the file calls a column of its kernel_pattern(), and a row.
  [[nodiscard]] const char* unknown_name() const;
  [[nodiscard]] const char* constraint_name() const;
  /// "4567 by 4767, 105722 entries, msieve".
  [[nodiscard]] std::string describe() const;
};

[[nodiscard]] Argument sparse_argument(InputFile& file);
inline constexpr const char* kSparseFormats = "msieve|cado|mtx|npz|alist|npy|table";
[[nodiscard]] const char* name_of(io::SparseFormat format);

/// Entries are read as `dtype`, or over GF(2) without one.
[[nodiscard]] SparseInput read_sparse_input(const io::Source& source, const Options& options,
                                            std::optional<io::Dtype> dtype = {});

/// "holds 12 words" or "has 12 rows", for a block that does not fit its matrix.
[[nodiscard]] std::string describe_length(const io::WordBlock& block);

/// A line for each position, with a column for each vector. Nothing if it is too large.
[[nodiscard]] std::optional<std::string> format_bits(const io::WordBlock& block);

/// The vectors go with a matrix of that format, and get the one that the extension names, or else
/// bare words.
void write_block(const OutputPath& output, const io::WordBlock& block, io::SparseFormat of_matrix,
                 Report& report);

/// Fills in the report's check, and warns if CADO-NFS could not finish with so few vectors.
void report_nullspace_check(const gf2::NullspaceCheck& check, const SparseInput& a, Report& report);

/// Why a check did not pass.
[[nodiscard]] std::string describe_failure(const gf2::NullspaceCheck& check, const SparseInput& a);

}  // namespace pivotry::cli
