// The driver for one product: prepare, multiply, and compare with a plain loop.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/overlap.hpp"
#include "core/placement.hpp"
#include "core/staging.hpp"
#include "pivotry/error.hpp"
#include "pivotry/product.hpp"
#include "sparse/plain_loop.hpp"

namespace pivotry {
namespace {

using gf2::Word;

constexpr Index kMostWords = 8;

// The narrowest block that the library takes for this many words, or its widest.
Index padded_width(Index words) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::min(words, kMostWords))));
}

void multiply_by_strips(Context& context, const SparsePattern& a, MatrixView<const Word> x,
                        MatrixView<Word> y) {
  const Index words = x.columns();
  const Index width = padded_width(words);
  const gf2::Matrix prepared(context, a, {.block_bits = static_cast<int>(64 * width)});
  if (width == words) {
    gf2::multiply(context, prepared, x, y);
    return;
  }
  // Words do not mix, so whatever pads the last strip does no harm.
  std::vector<Word> x_strip(x.rows() * width);
  std::vector<Word> y_strip(y.rows() * width);
  for (Index first = 0; first < words; first += width) {
    const Index count = std::min(width, words - first);
    for (Index row = 0; row < x.rows(); ++row) {
      std::copy_n(&x(row, first), count, &x_strip[row * width]);
    }
    gf2::multiply(context, prepared, {x_strip.data(), x.rows(), width},
                  {y_strip.data(), y.rows(), width});
    for (Index row = 0; row < y.rows(); ++row) {
      std::copy_n(&y_strip[row * width], count, &y(row, first));
    }
  }
}

template <class T>
void require_shapes(const SparsePattern& a, MatrixView<const T> x, MatrixView<const T> y) {
  core::require_valid_shape(x, "x");
  core::require_valid_shape(y, "y");
  if (x.memory() != Memory::host || y.memory() != Memory::host)
    throw UsageError("a checked product takes host memory");
  if (x.rows() != a.columns || y.rows() != a.rows || x.columns() != y.columns()) {
    throw UsageError(fmt::format("the matrix is {} by {}, which x of {} and y of {} do not fit",
                                 a.rows, a.columns, core::shape_of(x), core::shape_of(y)));
  }
  core::require_disjoint({core::Footprint::of("x", x), core::Footprint::of("y", y)});
}

template <class T>
bool is_finite(MatrixView<const T> y) {
  for (Index column = 0; column < y.columns(); ++column) {
    for (Index row = 0; row < y.rows(); ++row) {
      if (!std::isfinite(y(row, column))) return false;
    }
  }
  return true;
}

ProductResult verdict(std::optional<Index> wrong_row, core::Placement& placement) {
  return {wrong_row ? Status::check_failed : Status::ok, wrong_row.value_or(-1),
          placement.finish()};
}

}  // namespace

ProductResult product(Context& context, const SparsePattern& a, MatrixView<const Word> x,
                      MatrixView<Word> y, const ProductOptions& options) {
  require_shapes<Word>(a, x, y);
  for (const MatrixView<const Word> block : {x, MatrixView<const Word>(y)}) {
    if (block.layout() != Layout::row_major || block.stride() != block.columns())
      throw UsageError("a block of words must be row-major, with no gaps");
  }
  core::Placement placement(context);
  placement.budget().require("the product and its check",
                             core::matrix_bytes<Word>(y.rows(), y.columns()));
  placement.run_at_home([&](Context& chosen) {
    if (x.columns() > 0) multiply_by_strips(chosen, a, x, y);
  });
  return verdict(options.check ? sparse::find_wrong_row(a, x, y) : std::nullopt, placement);
}

template <sparse::Real T>
ProductResult product(Context& context, const SparsePattern& a,
                      std::span<const std::type_identity_t<T>> values,
                      MatrixView<const std::type_identity_t<T>> x, MatrixView<T> y,
                      const ProductOptions& options) {
  require_shapes<T>(a, x, y);
  core::Placement placement(context);
  placement.budget().require("the product and its check",
                             static_cast<double>(a.rows) * sparse::kCheckBytesPerRow);
  placement.run_at_home([&](Context& chosen) {
    if (x.columns() > 0) sparse::multiply(chosen, sparse::Matrix<T>(chosen, a, values), x, y);
  });
  if (!is_finite<T>(y)) {
    if (!is_finite<T>(x) ||
        !std::ranges::all_of(values, [](T value) { return std::isfinite(value); }))
      throw InputError("the matrix or x holds a NaN or an infinity");
    return {.status = Status::out_of_range, .notes = placement.finish()};
  }
  return verdict(options.check ? sparse::find_wrong_row<T>(a, values, x, y) : std::nullopt,
                 placement);
}

template ProductResult product(Context&, const SparsePattern&, std::span<const float>,
                               MatrixView<const float>, MatrixView<float>, const ProductOptions&);
template ProductResult product(Context&, const SparsePattern&, std::span<const double>,
                               MatrixView<const double>, MatrixView<double>, const ProductOptions&);

}  // namespace pivotry
