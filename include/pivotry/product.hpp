// The driver for one checked product of a sparse matrix and vectors, in host memory. For many
// products, prepare a sparse::Matrix or a gf2::Matrix instead. Preparing costs more than a product
// on either device, so an automatic context stays on the CPU.
#pragma once

#include <span>

#include "pivotry/context.hpp"
#include "pivotry/gf2.hpp"
#include "pivotry/sparse.hpp"

namespace pivotry {

struct ProductOptions {
  /// Compare every row with a plain loop's, within rounding.
  bool check = true;
};

struct [[nodiscard]] ProductResult {
  /// ok, out_of_range or check_failed.
  Status status = Status::ok;
  /// With check_failed, a row that is wrong.
  Index wrong_row = -1;
  Notes notes = {};
};

/// Y = A·X over GF(2), for packed row-major blocks with any number of words in a row.
ProductResult product(Context& context, const SparsePattern& a, MatrixView<const gf2::Word> x,
                      MatrixView<gf2::Word> y, const ProductOptions& options = {});

/// Y = A·X, with a value for each of the pattern's indices. A NaN or an infinity that reaches Y is
/// an InputError.
template <sparse::Real T>
ProductResult product(Context& context, const SparsePattern& a,
                      std::span<const std::type_identity_t<T>> values,
                      MatrixView<const std::type_identity_t<T>> x, MatrixView<T> y,
                      const ProductOptions& options = {});

}  // namespace pivotry
