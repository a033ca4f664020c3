// The memory in which a team solves one model.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lp/batch/precise.hpp"
#include "lp/simplex/ratio_test.hpp"
#include "lp/simplex/state.hpp"

namespace pivotry::lp::batch {

/// T = B⁻¹·N for the nonbasic part N of the scaled [A −I], so that the basic values are −T times
/// the others. It has a row for each position, and a slot in it for each nonbasic variable. The
/// first rows are in fast memory, and those for which that has no room are elsewhere.
struct Tableau {
  [[nodiscard]] PIVOTRY_HOST_DEVICE double* row(int i) const {
    return i < fast_rows ? fast + i * stride : slow + (i - fast_rows) * stride;
  }
  PIVOTRY_HOST_DEVICE double& operator()(int i, int slot) const { return row(i)[slot]; }

  int rows;
  int slots;
  int stride;
  int fast_rows;
  double* fast;
  double* slow;
};

/// Where a variable seems to be tied: its value with a bound, its rate in a ray with zero, or its
/// price with its target.
enum TieMark : std::uint8_t { kOfValue = 1, kOfRate = 2, kOfPrice = 4 };

/// All but the tableau. A list for the slots has room for the tableau's stride.
class Vectors {
  // Hands out one block, whose parts stay aligned to 16 bytes.
  struct Cursor {
    template <class T>
    PIVOTRY_HOST_DEVICE T* take(std::size_t count) {
      const std::size_t start = used;
      used += (count * sizeof(T) + 15) / 16 * 16;
      return block == nullptr ? nullptr : reinterpret_cast<T*>(block + start);
    }

    std::byte* block;
    std::size_t used = 0;
  } cursor_;

 public:
  PIVOTRY_HOST_DEVICE Vectors(std::byte* block, int rows, int columns, int stride)
      : cursor_{block},
        row(cursor_.take<double>(stride)),
        multiples(cursor_.take<double>(stride)),
        column(cursor_.take<double>(rows)),
        units(cursor_.take<double>(rows + columns)),
        weights(cursor_.take<float>(rows > stride ? rows : stride)),
        variable_at(cursor_.take<int>(columns)),
        slot_of(cursor_.take<int>(rows + columns)),
        state_block(cursor_.take<std::byte>(State::bytes(rows, rows + columns))) {
    tie_marks = reinterpret_cast<std::uint8_t*>(weights);
    Cursor for_proof = cursor_;
    values = for_proof.take<Precise>(rows + columns);
    duals = for_proof.take<Precise>(rows);
    breakpoints = cursor_.take<Breakpoint>(rows > columns ? rows : columns);
    slope_drops = cursor_.take<std::uint32_t>(columns);
    flips = cursor_.take<double>(columns);
    flipped = cursor_.take<double>(rows);
    if (for_proof.used > cursor_.used) cursor_ = for_proof;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE std::size_t bytes() const { return cursor_.used; }

  /// A row of the tableau, the same over its pivot, and a column.
  double* row;
  double* multiples;
  double* column;
  /// As in a Program.
  double* units;
  /// Those of steepest edge, for the positions or the slots.
  float* weights;
  int* variable_at;
  int* slot_of;
  std::byte* state_block;

  /// The iterations' own. A size of 0 stands for no breakpoint.
  Breakpoint* breakpoints;
  std::uint32_t* slope_drops;
  double* flips;
  double* flipped;
  /// The proof's own, in the same memory and in the model's units.
  Precise* values;
  Precise* duals;
  /// Each variable's, in place of the weights.
  std::uint8_t* tie_marks;
};

struct Workspace : Vectors {
  PIVOTRY_HOST_DEVICE Workspace(std::byte* block, const Tableau& of_model)
      : Vectors(block, of_model.rows, of_model.slots, of_model.stride),
        tableau(of_model),
        state(state_block, tableau.rows, tableau.rows + tableau.slots) {}

  Tableau tableau;
  State state;
  /// The model's objective is the scaled one times this.
  double objective_unit = 1;
  /// The least size among the scaled matrix's nonzeros.
  double least_entry = 1;
};

}  // namespace pivotry::lp::batch
