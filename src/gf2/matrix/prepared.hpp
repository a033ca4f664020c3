// A matrix laid out for products: its heaviest rows as packed bits, and the rest as slices for each
// direction. Vectors keep the caller's order throughout.
#pragma once

#include <cstdint>
#include <memory>

#include "core/buffer.hpp"
#include "gf2/grid/team.hpp"
#include "gf2/tuning.hpp"

namespace pivotry::gf2 {

/// Throws UsageError unless a block can have this many bits.
void require_block_width(int bits);

class Prepared final : public Operator {
 public:
  /// The pattern is valid.
  Prepared(core::Backend& backend, const SparsePattern& pattern, const Purpose& purpose,
           const Tuning& tuning);

  /// What a public Matrix holds.
  [[nodiscard]] static std::shared_ptr<const Prepared> share(Context& context,
                                                             const SparsePattern& pattern,
                                                             const MatrixOptions& options);
  [[nodiscard]] static const Prepared& of(const Matrix& matrix);

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] Index rows() const override { return rows_; }
  [[nodiscard]] Index columns() const override { return columns_; }

  void multiply(Steps& steps, ConstWords x, Words y) const override;
  void multiply_transposed(Steps& steps, ConstWords x, Words y) const override;

 private:
  [[nodiscard]] ConstWords dense() const;

  Device device_;
  Index rows_;
  Index columns_;
  Index dense_count_ = 0;
  core::Buffer<std::uint32_t> dense_rows_;
  core::Buffer<Word> dense_;  // A row for each column of A, with a bit for each dense row.
  Slices by_rows_;
  Slices by_columns_;
};

}  // namespace pivotry::gf2
