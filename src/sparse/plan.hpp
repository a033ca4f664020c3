// Decides on the host which rows share a slice, and deals their entries to its lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "core/pattern.hpp"
#include "sparse/slices.hpp"

namespace pivotry::sparse {

/// Tests shrink these, so that small matrices reach every path.
struct Tuning {
  /// The most steps in a slice. Fewer share the work more evenly, but split more rows.
  int most_steps = 32;
  /// Rows are sorted by length within chunks of this many. Larger chunks need less padding, but
  /// part rows that are neighbours in y, and often in x.
  Index chunk_rows = 4096;
  /// How many slices are filled on the host for each copy to the back end.
  Index slices_per_copy = 4096;
};

/// It borrows the lines, which are the rows of the matrix to multiply by.
class Plan {
 public:
  Plan(const core::Lines& lines, const Tuning& tuning);

  [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }
  [[nodiscard]] const std::vector<SplitRow>& split_rows() const { return split_rows_; }
  [[nodiscard]] const std::vector<std::uint32_t>& rows() const { return rows_; }
  [[nodiscard]] Index piece_count() const { return std::ssize(pieces_); }
  /// The entries and the padding.
  [[nodiscard]] Index slot_count() const { return slot_count_; }
  /// The slots of some slices, at least one.
  [[nodiscard]] core::Range slots_of(core::Range slices) const;
  /// What the layout takes in a back end's memory.
  [[nodiscard]] double bytes(std::size_t value_bytes) const;

  /// Writes the slots of one slice to the start of `indices` and `values`. `entries` has a value
  /// for each index of the lines.
  template <class T>
  void fill(Index slice, const T* entries, std::uint32_t* indices, T* values) const;

 private:
  void add_slice(Index longest, int lanes_per_row);
  void add_pieces(Index row, Index piece_size);
  void add_whole_rows(std::span<const std::uint32_t> longest_first, Index most_steps);

  core::Lines lines_;
  std::vector<Slice> slices_;
  std::vector<SplitRow> split_rows_;
  std::vector<std::uint32_t> rows_;
  std::vector<core::Range> pieces_;  // Their entries in the lines.
  Index slot_count_ = 0;
};

}  // namespace pivotry::sparse
