// The check's Bellman-Ford on the CPU.
#pragma once

#include <vector>

#include "paths/floyd/steps.hpp"

namespace pivotry::paths::cpu {

/// As Steps::settle.
template <class T>
bool settle(Block<const T> weights, std::vector<Wide<T>>& distances, Index sweeps, Wide<T> toll);

}  // namespace pivotry::paths::cpu
