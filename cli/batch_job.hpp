// Runs a batch through the library a slice at a time, so that the progress bar moves and Ctrl-C is
// heard.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

#include "core/scalar.hpp"
#include "dense_work.hpp"
#include "matrix_files.hpp"
#include "pivotry/batched.hpp"

namespace pivotry::cli {

/// What stands in the output for an item without an answer.
template <class T>
[[nodiscard]] T not_a_number() {
  constexpr auto kNan = std::numeric_limits<core::Real<T>>::quiet_NaN();
  if constexpr (core::kIsComplex<T>) {
    return {kNan, kNan};
  } else {
    return kNan;
  }
}

/// What the library found, with an element for each item. Figures that it did not find are NaN.
struct ItemFindings {
  bool checked = false;
  std::vector<Status> status;
  std::vector<double> rcond;
  std::vector<double> residual;

  /// Where a batched call puts its findings on `count` items, from `first` on.
  [[nodiscard]] batched::Findings slice(Index first, Index count);
};

struct BatchJob {
  Options options;
  DenseOptions dense;  ///< The batched calls take only its `check`.
  DenseWork work;      ///< For each item.
  /// The host memory that the inputs and the answers hold.
  std::size_t held_bytes = 0;
};

/// An operation, by the batched call and by the dense one. Either may be called again for the same
/// items after it throws MemoryError.
struct BatchSteps {
  std::function<void(Context&, Index first, Index count, ItemFindings&)> slice;
  std::function<DenseResult(Context&, Index item, const DenseOptions&)> single;
  /// Whether an item for which the batched call failed gets a second try from the dense one.
  bool retries = false;
};

[[nodiscard]] ItemFindings run_batch(const BatchJob& job, const InputMatrix& a,
                                     const BatchSteps& steps, Report& report);

/// Replaces each item of `a` by its inverse, or by NaN unless its status is ok.
[[nodiscard]] ItemFindings invert_batch(const BatchJob& job, InputMatrix& a, Report& report);

/// Replaces each item of `b` by its solution, or by NaN unless its status is ok.
[[nodiscard]] ItemFindings solve_batch(const BatchJob& job, InputMatrix& a, InputMatrix& b,
                                       Report& report);

}  // namespace pivotry::cli
