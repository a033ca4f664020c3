// y = A·x for one column, which the CPU and the GPU each supply. A has at least one row, and
// `piece_sums` is scratch memory with a place for each piece.
#pragma once

#include "core/dispatch.hpp"
#include "sparse/slices.hpp"

namespace pivotry::sparse {

template <class T>
void product_on_cpu(const Sliced<T>& a, Column<const T> x, Column<T> y, T* piece_sums);

template <class T>
void product_on_cuda(cuda::Backend& backend, const Sliced<T>& a, Column<const T> x, Column<T> y,
                     T* piece_sums);

}  // namespace pivotry::sparse
