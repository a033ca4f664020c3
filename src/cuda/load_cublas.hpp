// For a caller that must know before a job starts. Nothing here needs a CUDA header.
#pragma once

namespace pivotry::cuda {

/// Opens cuBLAS now, or throws DeviceError. It starts no GPU. Defined only in a build with CUDA.
void load_cublas();

}  // namespace pivotry::cuda
