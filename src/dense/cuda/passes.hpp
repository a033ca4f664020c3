// The GPU's kernels outside the leaves. Each does what its step in dense/steps.hpp says.
#pragma once

#include "cuda/backend.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::gpu {

template <class T, class Reduction>
void reduce_rows(cuda::Backend& backend, Scaled<T> a, Reduction reduction);

template <template <class> class Pass, class T>
void for_each_entry(cuda::Backend& backend, Pass<T> pass);

template <class T>
void copy(cuda::Backend& backend, Scaled<T> from, const int* order, Operand<T> to);

template <class T>
void transpose(cuda::Backend& backend, Block<T> square, Scaling scaling);

template <class T>
void extract_pivot_rows(cuda::Backend& backend, Block<T> columns, Range panel,
                        const Pivot<T>* pivots, Block<T> pivot_rows);

template <class T>
void reorder_columns(cuda::Backend& backend, Block<T> a, const int* order, Scaling scaling,
                     Block<T> scratch, int* overflowed);

/// As many rows as 48 KiB of shared memory allow.
template <class T>
inline constexpr int kMaxSubstitutionRows = sizeof(T) == 16 ? 64 : 128;

/// Steps::solve_triangular, for up to kMaxSubstitutionRows.
template <class T>
void substitute(cuda::Backend& backend, core::Triangle triangle, Block<const T> a, Block<T> b);

/// The same for any number of rows. It reads the triangle once for each eight columns.
template <class T>
void substitute_in_chain(cuda::Backend& backend, core::Triangle triangle, Block<const T> a,
                         Block<T> b);

}  // namespace pivotry::dense::gpu
