// The GPU's O(n²) passes. Each does what the step of the same name in dense/steps.hpp says.
#pragma once

#include "cuda/backend.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

template <class T, class Reduction>
void reduce_rows(cuda::Backend& backend, Scaled<T> a, Reduction reduction);

template <class T>
void copy(cuda::Backend& backend, Scaled<T> from, const int* order, Operand<T> to);

template <class T>
void transpose(cuda::Backend& backend, Block<T> square);

template <class T>
void extract_pivot_rows(cuda::Backend& backend, Block<T> columns, Range panel,
                        const Pivot<T>* pivots, Block<T> pivot_rows);

template <class T>
void reorder_columns(cuda::Backend& backend, Block<T> a, const int* order, Scaling scaling,
                     Block<T> scratch, int* overflowed);

}  // namespace pivotry::dense::gpu
