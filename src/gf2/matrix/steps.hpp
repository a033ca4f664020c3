// The steps of products and of block Lanczos, which the CPU and the GPU each supply. All pointers
// are to the back end's memory, and sums are over GF(2).
#pragma once

#include <cstdint>
#include <memory>

#include "core/dispatch.hpp"
#include "gf2/matrix/slices.hpp"
#include "gf2/words.hpp"

namespace pivotry::gf2 {

inline constexpr Index kMostDenseRows = 1024;

/// How a matrix is laid out. It changes no result.
struct Packing {
  Slicing slicing;
  /// Rows go to the dense part 64 at a time, heaviest first, while they are at least this dense on
  /// average, and only if it then holds this many entries in all.
  double dense_density;
  Index dense_entries;
  Index dense_rows = kMostDenseRows;
};

/// A small matrix whose rows lie in a block: the first ones, or those that `listed` names. Rows
/// from `count` on are absent: they read as zero and are not written.
template <class W>
struct Rows {
  core::Block<W> block;
  Index count = block.rows;
  const std::uint32_t* listed = nullptr;

  PIVOTRY_HOST_DEVICE W* operator[](Index row) const {
    return &block(listed == nullptr ? row : listed[row], 0);
  }
};

/// The product x·factor. The factor has at most a row for each bit in a row of x.
struct Term {
  ConstWords x = {};
  Rows<const Word> factor = {};
};

struct Tally {
  Index iterations = 0;
  Index dimension = 0;  ///< The columns chosen so far.
  Index finished = 0;   ///< Whether the last iteration found none to choose.

  PIVOTRY_HOST_DEVICE void add(Index chosen) {
    iterations += chosen > 0 ? 1 : 0;
    dimension += chosen;
    finished = chosen == 0 ? 1 : 0;
  }
};

/// The square matrices of an iteration, named as in lanczos.hpp.
struct Coefficients {
  Words gram;         ///< T = VᵀMV
  Words square_gram;  ///< U = VᵀM²V
  Words inverse;      ///< W
  Words v_factor;     ///< W·(U·D + T·(I − D)) + I − D
  Words p_factor;     ///< T·D
  Word* chosen;       ///< The diagonal of D.
  Word* unchosen;     ///< That of I − D.
  Tally* tally;
};

/// A block of vectors has 1, 2, 4 or 8 words in a row, and a dense part up to 16.
class Steps {
 public:
  Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  /// The layout that suits this matrix and blocks of this many words.
  [[nodiscard]] virtual Packing packing(const core::Lines& matrix, Index words) const = 0;

  virtual void clear(Words y) = 0;

  /// y += A·x, for the sliced A.
  virtual void add_gathered(const Slices& a, ConstWords x, Words y) = 0;

  /// sum += xᵀ·y, where x is a dense part, or a block of one word or as wide as y.
  virtual void add_inner(ConstWords x, ConstWords y, Rows<Word> sum) = 0;

  /// y = y·K + first + second, where K is diagonal with the bits of `kept`, or zero if that is
  /// null. Either `second` is empty, or both terms are as wide as y. Neither overlaps it.
  virtual void combine(Words y, const Word* kept, const Term& first, const Term& second) = 0;

  /// Finds D and W from T as sweep() in cpu/sweep.hpp does, and counts the iteration.
  virtual void choose(const Coefficients& coefficients) = 0;

  /// Finds the two factors from the rest.
  virtual void find_factors(const Coefficients& coefficients) = 0;
};

[[nodiscard]] std::unique_ptr<Steps> make_steps(core::Backend& backend);

[[nodiscard]] std::unique_ptr<Steps> make_cpu_steps();
[[nodiscard]] std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend);

}  // namespace pivotry::gf2
