#include "sparse_files.hpp"

#include <fmt/format.h>

#include <array>

#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::cli {

using io::SparseFormat;

const char* name_of(SparseFormat format) {
  constexpr std::array kNames = {"Matrix Market", "msieve", "CADO-NFS", "SciPy",
                                 "alist",         "NumPy",  "table"};
  return kNames.at(static_cast<std::size_t>(format));
}

const char* SparseInput::unknown_name() const {
  return matrix.format == SparseFormat::cado ? "row" : "column";
}

const char* SparseInput::constraint_name() const {
  return matrix.format == SparseFormat::cado ? "column" : "row";
}

std::string SparseInput::describe() const {
  return fmt::format("{} by {}, {}, {}", matrix.rows, matrix.columns,
                     io::count_of(entries, "entry", "entries"), name_of(matrix.format));
}

Argument sparse_argument(InputFile& file) {
  return file.operand("A",
                      "msieve's .mat, CADO-NFS's .sparse.bin, Matrix Market, SciPy's .npz, alist, "
                      ".npy or a table of 0 and 1; - is standard input");
}

SparseInput read_sparse_input(const io::Source& source, const Options& options,
                              std::optional<io::Dtype> dtype) {
  return {source.name(), io::read_sparse(source, dtype, options.threads)};
}

std::string describe_length(const io::WordBlock& block) {
  return block.is_shapeless ? "holds " + io::count_of(block.rows, "word", "words")
                            : "has " + io::count_of(block.rows, "row", "rows");
}

std::optional<std::string> format_bits(const io::WordBlock& block) {
  if (!fits_on_screen(block.rows, block.vectors)) return std::nullopt;
  std::string text;
  for (Index row = 0; row < block.rows; ++row) {
    for (Index vector = 0; vector < block.vectors; ++vector) {
      text += block.bit(row, vector) ? "  1" : "  0";
    }
    text += '\n';
  }
  return text;
}

void write_block(const OutputPath& output, const io::WordBlock& block, SparseFormat of_matrix,
                 Report& report) {
  const std::string& path = output.open(report);
  std::optional<io::OutputFormat> format = io::format_named_by(path);
  // Whoever pipes text in expects text out, as from the other commands.
  if (path == "-" && of_matrix != SparseFormat::msieve && of_matrix != SparseFormat::cado) {
    format = io::OutputFormat::spaces;
  }
  io::write_words(path, format, block);
}

void report_nullspace_check(const gf2::NullspaceCheck& check, const SparseInput& a,
                            Report& report) {
  report.check = {{"passed", check.passed},
                  {"vectors", check.vectors},
                  {"rank", check.rank},
                  {"wrong", check.wrong}};
  report.summary.push_back(
      {"check",
       fmt::format("{} ({}, rank {}, {} wrong)", check.passed ? "passed" : "failed",
                   io::count_of(check.vectors, "vector", "vectors"), check.rank, check.wrong)});

  // Each vector that survives `characters` finds a factor with a chance of one half.
  constexpr Index kUsedUpByCado = 38;
  constexpr Index kEnoughToSurvive = 8;
  if (a.matrix.format != SparseFormat::cado || !check.passed) return;
  if (check.vectors >= kUsedUpByCado + kEnoughToSurvive) return;
  report.warn(fmt::format("{} may be too few for CADO-NFS, whose characters step uses up about {}",
                          io::count_of(check.vectors, "vector", "vectors"), kUsedUpByCado));
}

std::string describe_failure(const gf2::NullspaceCheck& check, const SparseInput& a) {
  if (check.vectors == 0) return "every vector is zero";
  if (check.wrong == 0) {
    return fmt::format("the {} vectors are in the kernel, but their rank is only {}", check.vectors,
                       check.rank);
  }
  return fmt::format(
      "{} of {} {} not in the kernel, and the first is vector {}, at {} {} (both counted from 0)",
      check.wrong, io::count_of(check.vectors, "vector", "vectors"),
      check.wrong == 1 ? "is" : "are", check.wrong_vector, a.constraint_name(), check.wrong_row);
}

}  // namespace pivotry::cli
