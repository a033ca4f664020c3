// Picks some items out of a stack. Nothing here needs a CUDA header.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/dispatch.hpp"
#include "pivotry/batched.hpp"

namespace pivotry::stack {

/// A figure that was not found is NaN.
struct Finding {
  Index item;
  Status status;
  double rcond;
  double residual;
};

/// Of arrays that the host can read, in order: those that are not ok. If there is room for
/// `rconds`, it gets them all, and the list also has the good matrix with the largest residual.
std::vector<Finding> list_findings(const batched::Findings& findings, std::span<double> rconds);

namespace gpu {

/// The same for arrays in device memory. It waits.
std::vector<Finding> list_findings(cuda::Backend& backend, const batched::Findings& findings,
                                   std::span<double> rconds);

/// Copies the `items` of `all`, each of so many bytes, to consecutive places in `some`, or back.
void move_items(cuda::Backend& backend, std::span<const Index> items, std::size_t bytes, void* all,
                void* some, bool is_back);

}  // namespace gpu
}  // namespace pivotry::stack
