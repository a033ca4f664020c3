// What the dense jobs cost, which is how `--device auto` chooses.
#pragma once

#include <cstddef>
#include <string_view>

#include "matrix_files.hpp"
#include "run_job.hpp"

namespace pivotry::cli {

/// The work on one matrix, in f64 operations or in as many as take the same time.
struct DenseWork {
  std::string_view activity;  ///< As in Workload.
  double flops = 0;
  /// What the batched calls' check adds: an inverse, and a product to find the residual.
  double batched_check_flops = 0;
  /// To the GPU and back.
  double copied_bytes = 0;
};

[[nodiscard]] DenseWork factoring(const InputMatrix& a);
[[nodiscard]] DenseWork inverting(const InputMatrix& a);
[[nodiscard]] DenseWork solving(const InputMatrix& a, const InputMatrix& b);

/// For a single matrix. One that is large enough to repay starting a GPU is soon copied.
[[nodiscard]] Workload workload_of_one(const DenseWork& work, std::size_t input_bytes);

}  // namespace pivotry::cli
