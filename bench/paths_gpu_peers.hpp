// What Floyd-Warshall on the GPU is measured against. All pointers are to device memory, and every
// call waits for the device.
#pragma once

#include <cstddef>

#include "paths/floyd/steps.hpp"

namespace pivotry::bench {

/// The textbook's loop on a row-major complete graph: a launch for each pivot, and a thread for
/// each entry. `vertices` may be null if nothing is recorded.
template <class T>
void launch_per_pivot(int n, T* distances, paths::Record record, Vertex* vertices);

/// Relaxations a second with every operand in a register, for int32 or double.
template <class T>
double register_only_rate();

bool same_words(const void* a, const void* b, std::size_t bytes);

}  // namespace pivotry::bench
