// Reads a sparse matrix so that each process keeps only its block.
#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "core/host_memory.hpp"
#include "gf2/checkpoint/words.hpp"
#include "io/sparse/visitor.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// What the leader found in the file.
struct Survey {
  Index rows = 0;
  Index columns = 0;
  Index entries = 0;
  // Another host may have another file by that name, and the check sees only what was read.
  gf2::Word digest = 0;
  // Whether the file's lines are the rows of the matrix whose kernel is wanted.
  bool lines_are_rows = false;

  void add(Index line, std::span<const std::uint32_t> indices) {
    entries += std::ssize(indices);
    for (const std::uint32_t index : indices) digest ^= gf2::fingerprint_of_entry(line, index);
  }

  bool operator==(const Survey&) const = default;
};

// Returns the matrix's shape alone, and fills the survey.
template <class See>
SparseMatrix visit_lines(const Source& source, int threads, Survey& survey, See see) {
  const auto see_piece = [&](const SparsePiece& piece) {
    for (Index at = 0; at < piece.lines.count; ++at) {
      survey.add(piece.first_line + at, piece.lines[at]);
      see(piece.first_line + at, piece.lines[at]);
    }
  };
  SparseMatrix input = read_sparse(source, {}, threads, {see_piece, /*keeps_lines=*/false});
  const SparsePattern shape = input.kernel_pattern();
  survey.rows = shape.rows;
  survey.columns = shape.columns;
  survey.lines_are_rows = shape.layout == Layout::row_major;
  return input;
}

void require_rereadable(const std::string& path) {
  std::error_code ignored;
  if (path != "-" && !std::filesystem::is_other(path, ignored)) return;
  throw UsageError(fmt::format("several processes need a file that each can read, and not {}",
                               path == "-" ? "standard input" : "a pipe or a device"));
}

Survey weigh_and_deal(const Source& source, int threads, gf2::Grid& grid) {
  Survey survey;
  PagedArray<std::uint32_t> line_weights;
  PagedArray<std::uint32_t> index_weights;
  visit_lines(source, threads, survey, [&](Index, std::span<const std::uint32_t> indices) {
    line_weights.push_back(static_cast<std::uint32_t>(indices.size()));
    for (const std::size_t index : indices) {
      if (index >= index_weights.size()) index_weights.resize(index + 1);
      ++index_weights[index];
    }
  });
  core::require_host_memory("dealing the matrix to the ranks",
                            16 * static_cast<double>(std::max(survey.rows, survey.columns)));
  index_weights.resize(survey.lines_are_rows ? survey.columns : survey.rows);
  if (!survey.lines_are_rows) std::swap(line_weights, index_weights);
  grid.deal(line_weights.span(), index_weights.span());
  return survey;
}

}  // namespace

SparseBlock read_block(const Source& source, gf2::Group& all, int threads) {
  gf2::Grid grid(all.size());
  require_rereadable(source.path);
  Survey expected;
  if (all.rank() == 0) expected = weigh_and_deal(source, threads, grid);
  all.broadcast(std::as_writable_bytes(std::span(&expected, 1)));
  const Index positions = std::max(expected.rows, expected.columns);
  grid.holders.resize(positions);
  all.broadcast(std::as_writable_bytes(std::span(grid.holders)));

  const gf2::Cell cell = grid.cell_of(all.rank());
  const auto holds = [&](Index position, bool as_row) {
    if (position >= positions) return false;
    const gf2::Cell holder = grid.holders[position];
    return as_row ? holder.row == cell.row : holder.column == cell.column;
  };
  PagedArray<Index> offsets;
  PagedArray<std::uint32_t> kept;
  offsets.push_back(0);
  Survey found;
  gf2::Word dealt = 0;
  SparseMatrix input =
      visit_lines(source, threads, found, [&](Index line, std::span<const std::uint32_t> indices) {
        if (holds(line, expected.lines_are_rows)) {
          for (const std::uint32_t index : indices) {
            if (!holds(index, !expected.lines_are_rows)) continue;
            kept.push_back(index);
            dealt ^= gf2::fingerprint_of_entry(line, index);
          }
        }
        offsets.push_back(std::ssize(kept));
      });
  if (found != expected) {
    throw InputError(source.name() + " has changed, or is not the file that rank 0 read");
  }
  // The answer is checked against the blocks, so they must add up to the file.
  all.sum({&dealt, 1});
  if (dealt != expected.digest) throw Error("the ranks' blocks do not add up to " + source.name());
  input.offsets = std::move(offsets);
  input.indices = std::move(kept);
  return {std::move(input), expected.entries, std::move(grid)};
}

}  // namespace pivotry::io
