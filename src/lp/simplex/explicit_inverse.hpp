// The basis as a dense inverse: what the CPU and the GPU do alike. lp/simplex/slots.hpp has the
// layout.
#pragma once

#include <vector>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/slots.hpp"
#include "lp/simplex/steps.hpp"

namespace pivotry::lp {

class ExplicitInverse : public Steps {
 public:
  [[nodiscard]] bool invert(const State& state) final;
  void ftran(const State& state, std::span<double> v) final;
  void btran(const State& state, std::span<double> v) final;
  [[nodiscard]] BasisForm form() const final { return BasisForm::dense; }

 protected:
  /// Throws MemoryError unless its arrays fit, with `other_bytes` more.
  ExplicitInverse(Context& context, const Program& program, double other_bytes);

  /// The length of a row of the inverse, and of the copy of a dense column. Rows are zero past the
  /// active slots, and a multiple of kPadding long, so loops need no remainder.
  [[nodiscard]] static Index stride_for(const Program& program);
  static constexpr Index kPadding = 8;
  /// Room for this many more columns after the active ones, so that the CPU's tableau fits there.
  static constexpr Index kSpareCopies = 32;

  /// The active slots of the inverse.
  [[nodiscard]] core::Block<const double> stored() const;

  core::Backend& backend_;
  const Program& program_;
  /// The host's slots, and the two halves of its permutation.
  std::vector<int> permutation_;
  Slots slots_;
  /// In the back end's memory: a row for each position, its squared norm, and for a dense model the
  /// active entries of each column of A.
  core::Block<double> inverse_;
  core::Buffer<double> weights_;
  core::Block<double> active_columns_;

 private:
  /// Zeroes the inverse. Then writes entry (row at slot i, basic column p) of A to inverse(i, p) if
  /// the slot is active, and otherwise to inactive(i − active, p). Fills the active columns.
  virtual void gather(const State& state, core::Block<double> inactive) = 0;
  /// C += A·B, in the back end's memory.
  virtual void multiply_add(core::Block<const double> a, core::Block<const double> b,
                            core::Block<double> c) = 0;
  /// Computes the weights, when the positions from slots_.active on hold the logicals.
  virtual void weigh_rows() = 0;

  void assign_positions(const State& state);

  Context& context_;
  core::Buffer<double> entries_;
};

}  // namespace pivotry::lp
