// Sparse matrices over GF(2): products and null spaces. docs/gf2.md has the methods and limits.
//
// Vectors come in blocks. A block has a row of words for each position, and bit k of word t belongs
// to vector 64·t + k. Every result has the same bits on any device, with any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/context.hpp"
#include "pivotry/pattern.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"

namespace pivotry::gf2 {

using Word = std::uint64_t;

struct MatrixOptions {
  /// The width of block that the layout is made for: 64, 128, 256 or 512. The others work too.
  int block_bits = 256;
};

class Prepared;

/// A matrix prepared for products, kept on the device of the context that made it. It never
/// changes, so copies share it. It may outlive the pattern and the context, but not the context's
/// stream.
class Matrix {
 public:
  /// Throws UsageError for a pattern that describes no matrix, and MemoryError if it cannot fit.
  Matrix(Context& context, const SparsePattern& pattern, const MatrixOptions& options = {});

  [[nodiscard]] Index rows() const;
  [[nodiscard]] Index columns() const;

 private:
  friend class Prepared;
  std::shared_ptr<const Prepared> prepared_;
};

/// Y = A·X. Both blocks are row-major with no gaps, have 1, 2, 4 or 8 words in a row, and do not
/// overlap. The context must be on the matrix's device. If both are in device memory the call only
/// adds work to the context's stream, and a CUDA graph can capture it. Otherwise it waits.
void multiply(Context& context, const Matrix& a, MatrixView<const Word> x, MatrixView<Word> y);

/// Y = Aᵀ·X, on the same terms.
void multiply_transposed(Context& context, const Matrix& a, MatrixView<const Word> x,
                         MatrixView<Word> y);

/// Block Lanczos is the faster. Block Wiedemann holds the matrix once, not twice, and much of its
/// work can be split among separate jobs.
enum class Method : std::uint8_t { lanczos, wiedemann };

[[nodiscard]] constexpr std::string_view to_string(Method method) {
  return method == Method::lanczos ? "lanczos" : "wiedemann";
}

class Group;
struct Grid;

/// What the iterations have cost so far, without the first few.
struct IterationCosts {
  Index iterations = 0;
  double seconds = 0;
  /// What the leader of several processes received.
  Index bytes = 0;
};

struct NullspaceOptions {
  std::uint64_t seed = 0;
  /// The width of the iteration: 64, 128, 256 or 512. Zero takes the checkpoint's if there is
  /// one, and otherwise chooses from the matrix alone.
  int block_bits = 0;
  /// The fraction is that of the current run, so it starts again if another run is needed.
  Progress progress = {};
  /// Is given a checkpoint every `save_seconds`, and when `progress` cancels a run. What it throws
  /// ends the call.
  std::function<void(std::span<const std::byte> checkpoint)> save = {};
  double save_seconds = 600;
  /// A checkpoint to go on from, made on any device. One that is damaged, or that belongs to
  /// another matrix, seed, width or method, is refused with InputError.
  std::span<const std::byte> resume = {};

  Method method = Method::lanczos;
  /// The rest is for block Wiedemann. Its first stage has this many independent sequences, each
  /// `block_bits` wide, with 128 to 896 bits in all. Zero takes the checkpoint's, or else the
  /// fewest.
  int sequences = 0;
  /// If it is not −1, only that sequence is computed, counting from 0. The call then gives `save` a
  /// last checkpoint, and ends with the status limit.
  int only_sequence = -1;
  /// Checkpoints of such calls, finished or not. What they and `resume` lack is computed.
  std::vector<std::span<const std::byte>> gathered = {};

  /// For one of several processes, as in grid.hpp. Its pattern has the whole matrix's shape and
  /// numbering, and the entries of its own block. Only the leader's checkpoints and answer count.
  /// If one process throws, the others may wait for ever.
  Group* group = nullptr;
  const Grid* grid = nullptr;
  /// Is told several times a second, on the leader.
  std::function<void(const IterationCosts&)> costs = {};
};

/// What a check found. Vectors that are zero count as absent.
struct NullspaceCheck {
  /// There are vectors, A·x = 0 for each, and they are independent.
  bool passed = false;
  Index vectors = 0;
  Index rank = 0;
  /// How many vectors have A·x ≠ 0, the first of them, and the first row where it shows, or −1.
  Index wrong = 0;
  Index wrong_vector = -1;
  Index wrong_row = -1;
};

struct [[nodiscard]] NullspaceResult {
  /// ok, no_dependency, or check_failed if the iteration or its answer was found corrupt.
  Status status = Status::ok;
  /// A word for each column. The vectors fill its `count` lowest bits.
  std::vector<Word> vectors = {};
  int count = 0;
  /// Whether there are 64 vectors or they span the kernel, but for a chance below 2⁻⁴⁰. It is false
  /// only if the retries ran out first.
  bool complete = false;
  /// The width used, and the method's runs and iterations. Plain elimination takes none.
  int block_bits = 0;
  int runs = 0;
  Index iterations = 0;
  NullspaceCheck check = {};
  /// Those of block Wiedemann.
  int sequences = 0;
  Notes notes = {};
  /// Whether the vectors are known to span the kernel, but for that same chance.
  bool whole_kernel = false;
  /// A lower bound on the kernel's dimension, and whether it is known to be the dimension itself.
  Index kernel_at_least = 0;
  bool is_dimension_exact = false;
};

/// How much of the kernel the vectors are: "3" if they span it, and otherwise "64 of 100" or "64 of
/// at least 2,000".
[[nodiscard]] std::string share_of_kernel(const NullspaceResult& result);

/// The driver. It finds 64 independent, random vectors with A·x = 0, or a basis of the kernel if it
/// is smaller, and checks them against the pattern itself. They depend only on the matrix, the
/// seed, the method, the width and the number of sequences. For the left kernel, pass
/// transposed(pattern). io/checkpoint.hpp has the same call with checkpoints in files.
NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options = {});

/// Checks vectors from anywhere, on the context's CPU threads. The block is in host memory, and has
/// a row for each column of the matrix and any number of words.
[[nodiscard]] NullspaceCheck check_nullspace(Context& context, const SparsePattern& pattern,
                                             MatrixView<const Word> vectors);

}  // namespace pivotry::gf2
