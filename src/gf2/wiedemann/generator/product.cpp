#include "gf2/wiedemann/generator/product.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <new>

#include "gf2/wiedemann/generator/kernels.hpp"

namespace pivotry::gf2::generator {
namespace {

Index points_for(Index length) {
  return static_cast<Index>(std::bit_ceil(static_cast<Word>(core::divide_up(length, kWordBits))));
}

// Room for the terms of a tile, or for a panel.
Index scratch_words(Index points, Index inner) {
  return std::max(points * kTileWords, inner * kPanelRows);
}

// Cuts `count` lines into the fewest blocks of about `most`. Their size is a multiple of 64.
Index block_size(Index count, Index most) {
  const Index words = count / kWordBits;
  const Index blocks = core::divide_up(words, std::max<Index>(most / kWordBits, 1));
  return core::divide_up(words, blocks) * kWordBits;
}

// The values of a block of a polynomial matrix: for each point, a matrix in panels.
struct Values {
  Word* data;
  Index points;
  core::Range rows;
  core::Range columns;

  [[nodiscard]] Index stride() const { return rows.size() * columns.size(); }
  [[nodiscard]] Index panels() const { return rows.size() / kPanelRows; }
  [[nodiscard]] Index words() const { return columns.size() / kWordBits; }
  [[nodiscard]] Index tiles() const { return panels() * words(); }
  [[nodiscard]] TileValues tile(Index at) const {
    return {data + at * kTileWords, points, stride()};
  }
  [[nodiscard]] Index row_of(Index tile) const { return rows.first + tile / words() * kPanelRows; }
  [[nodiscard]] Index word_of(Index tile) const {
    return columns.first / kWordBits + tile % words();
  }
  /// `row` counts from the block's first, as `column` does, and starts a panel.
  [[nodiscard]] Word* at(Index point, Index row, Index column) const {
    return data + point * stride() + row * columns.size() + column * kPanelRows;
  }
};

// One thread's part in each phase of a product. Every thread of the team calls each phase.
struct Worker {
  const Kernels& kernels;
  Word* scratch;

  void evaluate(PolynomialView matrix, const Values& values) const {
#pragma omp for schedule(guided)
    for (Index tile = 0; tile < values.tiles(); ++tile) {
      Word* const end = std::copy_n(&matrix(0, values.row_of(tile), values.word_of(tile)),
                                    matrix.length * kPanelRows, scratch);
      std::fill(end, scratch + values.points * kTileWords, 0);
      kernels.evaluate(scratch, matrix.length, values.tile(tile));
    }
  }

  void multiply(const Values& left, const Values& right, const Values& product) const {
#pragma omp for collapse(3) schedule(guided)
    for (Index point = 0; point < product.points; ++point) {
      for (Index row = 0; row < product.rows.size(); row += kWordBits) {
        for (Index column = 0; column < product.columns.size(); column += kWordBits) {
          kernels.multiply_block({.left = left.at(point, row, 0),
                                  .right = right.at(point, 0, column),
                                  .product = product.at(point, row, column),
                                  .inner = left.columns.size(),
                                  .columns = product.columns.size()},
                                 scratch);
        }
      }
    }
  }

  /// Of the `length` terms, `matrix` gets those from `first` on, and then zeros.
  void interpolate(const Values& values, Index length, Index first,
                   PolynomialMatrix& matrix) const {
    const Index wanted = matrix.view().length;
    const Index known = std::clamp<Index>(length - first, 0, wanted);
#pragma omp for schedule(guided)
    for (Index tile = 0; tile < values.tiles(); ++tile) {
      kernels.interpolate(values.tile(tile), scratch, length);
      Word* const terms = &matrix(0, values.row_of(tile), values.word_of(tile));
      std::copy_n(scratch + std::min(first, length) * kPanelRows, known * kPanelRows, terms);
      std::fill(terms + known * kPanelRows, terms + wanted * kPanelRows, 0);
    }
  }
};

}  // namespace

PolynomialMatrix Multiplier::product(PolynomialView left, PolynomialView right, Index first,
                                     Index last) {
  // The other terms of the right factor do not reach the wanted ones.
  const Index skipped = std::clamp<Index>(first - (left.length - 1), 0, right.length - 1);
  right = right.terms(skipped, std::clamp(last, skipped + 1, right.length));
  const Index length = left.length + right.length - 1;
  const Index points = points_for(length);

  // The left factor is transformed once for each block of the right one, which so gets more room.
  const Index inner = right.rows;
  const Index columns = right.words * kWordBits;
  const Index block_columns = block_size(columns, budget_ * 2 / 3 / (points * inner));
  const Index block_rows = block_size(left.rows, budget_ / 3 / (points * (inner + block_columns)));
  const Index right_words = points * inner * block_columns;
  const Index left_words = points * block_rows * inner;
  const Index product_words = points * block_rows * block_columns;
  const Index scratch = scratch_words(points, inner);
  Word* const of_right =
      reserve(right_words + left_words + product_words + omp_get_max_threads() * scratch);
  Word* const of_left = of_right + right_words;
  Word* const of_product = of_left + left_words;

  auto result = PolynomialMatrix::uninitialised(left.rows, right.words, last - first);
  const Kernels& kernels = best_kernels();
#pragma omp parallel
  {
    const Worker worker{kernels, of_product + product_words + omp_get_thread_num() * scratch};
    for (Index column = 0; column < columns; column += block_columns) {
      const Values b{
          of_right, points, {0, inner}, core::Range{column, columns}.head(block_columns)};
      worker.evaluate(right, b);
      for (Index row = 0; row < left.rows; row += block_rows) {
        const Values a{of_left, points, core::Range{row, left.rows}.head(block_rows), {0, inner}};
        const Values c{of_product, points, a.rows, b.columns};
        worker.evaluate(left, a);
        worker.multiply(a, b, c);
        worker.interpolate(c, length, first - skipped, result);
      }
    }
  }
  return result;
}

double Multiplier::most_words(Index length, Index size) const {
  const Index points = points_for(length);
  const Index right = std::max(budget_ * 2 / 3, points * size * kWordBits);
  const Index left = std::max(budget_ / 3, points * size * kWordBits + right * kWordBits / size);
  return static_cast<double>(std::min(right + left, 3 * points * size * size) +
                             omp_get_max_threads() * scratch_words(points, size));
}

Word* Multiplier::reserve(Index words) {
  if (words > capacity_) {
    // Untouched pages cost nothing, while growing by steps would leave holes in the heap.
    const Index wanted = std::max(words, budget_);
    memory_.reset();
    memory_ = hwy::AllocateAligned<Word>(wanted);
    capacity_ = memory_ ? wanted : 0;
    if (!memory_) throw std::bad_alloc();
  }
  return memory_.get();
}

}  // namespace pivotry::gf2::generator
