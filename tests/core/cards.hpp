// GPUs by NVIDIA's published figures: capability, multiprocessors, boost clock, the ratio of float
// to double, and the memory's bandwidth.
#pragma once

#include "pivotry/system.hpp"

namespace pivotry::test {

inline const GpuInfo kT4{0, "T4", 75, 40, 1.59e9, 32, 320e9};
inline const GpuInfo kRtx3060{0, "RTX 3060", 86, 28, 1.78e9, 64, 360e9};
inline const GpuInfo kRtx4090{0, "RTX 4090", 89, 128, 2.52e9, 64, 1008e9};
inline const GpuInfo kA100{0, "A100", 80, 108, 1.41e9, 2, 2039e9};
inline const GpuInfo kH100{0, "H100", 90, 132, 1.98e9, 2, 3352e9};
inline const GpuInfo kRtx5090{0, "RTX 5090", 120, 170, 2.41e9, 64, 1792e9};

}  // namespace pivotry::test
