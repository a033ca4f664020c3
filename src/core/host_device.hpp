// Marks a function that both host code and kernels call.
#pragma once

#ifdef __CUDACC__
#define PIVOTRY_HOST_DEVICE __host__ __device__
#else
#define PIVOTRY_HOST_DEVICE
#endif
