// Elimination over GF(2): the rank, the whole kernel, solutions and the reduced echelon form.
// docs/gf2-elimination.md has the method and the checks.
//
// Matrices and results are in host memory. A result depends only on the matrix: not on the device,
// the threads, the seed, or whether it was given as bits or as lists.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "pivotry/gf2.hpp"

namespace pivotry::gf2 {

/// A borrowed matrix of packed bits. Entry (i, j) is bit j % 64 of word j / 64 of row i. The bits
/// past a row's last column may hold anything.
struct BitView {
  const Word* words = nullptr;
  Index rows = 0;
  Index columns = 0;
  /// The words from one row to the next.
  Index stride = width();

  /// The words that a row's bits take.
  [[nodiscard]] Index width() const { return columns / 64 + (columns % 64 > 0 ? 1 : 0); }
  [[nodiscard]] const Word* row(Index i) const { return words + i * stride; }
  [[nodiscard]] bool operator()(Index i, Index j) const {
    return (row(i)[j / 64] >> (j % 64) & 1) != 0;
  }
};

/// A matrix that owns its bits, packed as in a BitView with no gaps. It is also a block of vectors
/// as multiply() takes them, one in each column.
class BitMatrix {
 public:
  BitMatrix() = default;
  /// All zeros. Throws UsageError for a negative size, and MemoryError if it cannot fit.
  BitMatrix(Index rows, Index columns);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Index width() const { return (columns_ + 63) / 64; }
  /// The bits past the last column are zero, and must stay so.
  [[nodiscard]] Word* row(Index i) { return words_.data() + i * width(); }
  [[nodiscard]] const Word* row(Index i) const { return words_.data() + i * width(); }

  [[nodiscard]] bool operator()(Index i, Index j) const { return view()(i, j); }
  void flip(Index i, Index j) { row(i)[j / 64] ^= Word{1} << (j % 64); }

  [[nodiscard]] BitView view() const { return {words_.data(), rows_, columns_, width()}; }
  // NOLINTNEXTLINE(google-explicit-constructor): as a string to its view.
  operator BitView() const { return view(); }
  friend bool operator==(const BitMatrix&, const BitMatrix&) = default;

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  std::vector<Word> words_;
};

/// A matrix in either form.
using Operand = std::variant<BitView, SparsePattern>;

/// A copy as packed bits.
[[nodiscard]] BitMatrix to_bits(const Operand& a);
/// A copy of the transpose.
[[nodiscard]] BitMatrix transposed(BitView a);

struct EliminationOptions {
  /// Whether the rank, and the kernel or the reduced form, are checked. Solutions always are.
  bool check = true;
  /// Chooses the check's random vectors.
  std::uint64_t seed = 0;
  /// The fraction starts again for the proof that a system has no solution.
  Progress progress = {};
};

struct [[nodiscard]] RankResult {
  /// ok or check_failed, or from solve() infeasible.
  Status status = Status::ok;
  Index rank = 0;
  /// The shape that dense elimination was given, after a sparse matrix had been shrunk.
  Index dense_rows = 0;
  Index dense_columns = 0;
  Notes notes = {};
};

struct [[nodiscard]] KernelResult : RankResult {
  /// A row for each column of A, and a column for each of the columns − rank vectors.
  BitMatrix basis = {};
  /// Vector k alone has a 1 at free_columns[k].
  std::vector<Index> free_columns = {};
};

struct [[nodiscard]] SolveResult : RankResult {
  /// The solution that is 0 at kernel()'s free columns. It is empty unless the status is ok.
  BitMatrix x = {};
  /// If the status is infeasible, the first column of B that has no solution, and rows in ascending
  /// order whose sum is 0 in A and 1 in that column.
  Index unsolvable = -1;
  std::vector<Index> proof = {};
};

struct [[nodiscard]] RowReduceResult : RankResult {
  /// It has the shape of A, with its rows of zeros last.
  BitMatrix reduced = {};
  /// The column of each other row's first 1, in ascending order.
  std::vector<Index> pivots = {};
};

// These are drivers. A wrong answer passes its check with a chance of about 2⁻⁶⁴. They throw
// UsageError for an operand that describes no matrix, and MemoryError before they allocate.

RankResult rank(Context& context, const Operand& a, const EliminationOptions& options = {});

/// A basis of all x with A·x = 0.
KernelResult kernel(Context& context, const Operand& a, const EliminationOptions& options = {});

/// A·X = B, for A of any shape and rank.
SolveResult solve(Context& context, const Operand& a, BitView b,
                  const EliminationOptions& options = {});

/// The reduced row echelon form.
RowReduceResult row_reduce(Context& context, const Operand& a,
                           const EliminationOptions& options = {});

}  // namespace pivotry::gf2
