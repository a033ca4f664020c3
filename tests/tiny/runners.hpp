// Runs pivotry/tiny.hpp with the type, the order and the routine chosen at run time, so that the
// tests need no templates. This is C++17.
#pragma once

#include <cstdint>
#include <vector>

#include "pivotry/status.hpp"

namespace pivotry::test {

enum class Routine : std::uint8_t {
  pivoted,    ///< determinant and slogdet.
  unpivoted,  ///< Likewise.
  expansion,  ///< determinant.
  lu,         ///< The factors, their determinant and slogdet, and their solve.
  unpivoted_lu,
  cholesky,  ///< Likewise.
  solve,     ///< Its status is both statuses.
  inverse,
};

/// Holds an entry of any type exactly.
struct Parts {
  double re;
  double im;
};

/// All the orders that are in registers, and the least and the greatest of the others.
inline constexpr int kTinyOrders[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 16};
inline constexpr int kLargestTinyOrder = 16;
inline constexpr int kLargestExpansion = 8;
inline constexpr int kTinySides = 2;

struct TinyProblem {
  Parts a[kLargestTinyOrder][kLargestTinyOrder];
  Parts b[kLargestTinyOrder][kTinySides];
};

struct TinyAnswer {
  Status status;
  Status solve_status;
  Parts determinant;
  Parts phase;
  double log_abs;
  Parts x[kLargestTinyOrder][kTinySides];
  Parts lower[kLargestTinyOrder][kLargestTinyOrder];  ///< Or the inverse.
  Parts upper[kLargestTinyOrder][kLargestTinyOrder];
  int original_rows[kLargestTinyOrder];
};

struct TinyCall {
  bool is_complex;
  bool is_single;
  int order;
  Routine routine;
};

std::vector<TinyAnswer> run_on_host(const TinyCall& call, const std::vector<TinyProblem>& problems);
/// A thread for each problem. It exists only in a build with CUDA.
std::vector<TinyAnswer> run_on_device(const TinyCall& call,
                                      const std::vector<TinyProblem>& problems);

}  // namespace pivotry::test
