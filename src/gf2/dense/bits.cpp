#include "gf2/dense/bits.hpp"

#include <fmt/format.h>

#include <array>

#include "core/host_memory.hpp"
#include "core/pattern.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

void require_shape(Index rows, Index columns) {
  if (rows >= 0 && columns >= 0 && std::max(rows, columns) < core::kNoIndex) return;
  throw UsageError(fmt::format("a matrix of bits cannot be {} by {}: each must be from 0 to {}",
                               rows, columns, core::kNoIndex - 1));
}

// Exchanges the off-diagonal halves of ever smaller squares.
void transpose(std::array<Word, kWordBits>& square) {
  for (int size = kWordBits / 2; size > 0; size /= 2) {
    const Word low = ~Word{0} / ((Word{1} << size) + 1);  // Runs of `size` ones and zeros.
    for (int first = 0; first < kWordBits; first += 2 * size) {
      for (int i = first; i < first + size; ++i) {
        const Word differing = (square[i] >> size ^ square[i + size]) & low;
        square[i] ^= differing << size;
        square[i + size] ^= differing;
      }
    }
  }
}

}  // namespace

BitMatrix::BitMatrix(Index rows, Index columns) : rows_(rows), columns_(columns) {
  require_shape(rows, columns);
  core::require_host_memory(fmt::format("a {} x {} matrix of bits", rows, columns),
                            bytes_of_bits(rows, columns));
  words_.reserve(rows * width());
  core::ask_for_huge_pages(words_.data(), words_.capacity() * sizeof(Word));
  words_.resize(rows * width());
}

void require_valid(const Operand& a) {
  if (const auto* const pattern = std::get_if<SparsePattern>(&a)) {
    core::require_valid(*pattern);
    return;
  }
  const auto& bits = std::get<BitView>(a);
  require_shape(bits.rows, bits.columns);
  if (bits.stride < bits.width()) {
    throw UsageError(fmt::format("rows of {} bits take {} words, but the stride is {}",
                                 bits.columns, bits.width(), bits.stride));
  }
  if (bits.words == nullptr && bits.rows > 0 && bits.columns > 0) {
    throw UsageError("a matrix of bits has no words");
  }
}

BitMatrix to_bits(const Operand& a) {
  require_valid(a);
  BitMatrix bits(rows_of(a), columns_of(a));
  if (const auto* const view = std::get_if<BitView>(&a)) {
    for (Index i = 0; i < view->rows; ++i) add_bits(bits.row(i), 0, view->row(i), 0, view->columns);
    return bits;
  }
  const auto& pattern = std::get<SparsePattern>(a);
  const core::Lines lines = core::Lines::of(pattern);
  const bool by_rows = pattern.layout == Layout::row_major;
  for (Index line = 0; line < lines.count; ++line) {
    for (const Index at : lines[line]) bits.flip(by_rows ? line : at, by_rows ? at : line);
  }
  return bits;
}

BitMatrix transposed(BitView a) {
  require_valid(a);
  BitMatrix result(a.columns, a.rows);
  for (Index top = 0; top < a.rows; top += kWordBits) {
    for (Index left = 0; left < a.columns; left += kWordBits) {
      std::array<Word, kWordBits> square{};
      for (Index i = 0; i < std::min<Index>(kWordBits, a.rows - top); ++i) {
        square[i] = a.row(top + i)[left / kWordBits];
      }
      transpose(square);
      for (Index j = 0; j < std::min<Index>(kWordBits, a.columns - left); ++j) {
        result.row(left + j)[top / kWordBits] = square[j];
      }
    }
  }
  return result;
}

}  // namespace pivotry::gf2
