// The launchers behind paths/graph/matrices.hpp. The pointers are to the device's memory.
#pragma once

#include "core/operand.hpp"
#include "paths/graph/sparse_graph.hpp"

namespace pivotry::cuda {
class Backend;
}

namespace pivotry::paths::gpu {

/// Makes a SparseGraph's matrix, with kNoPath where it has no arc.
template <class T>
void spread(cuda::Backend& backend, const Index* starts, const Arc<T>* arcs, core::Block<T> matrix);

/// to(i, j) = from(rows[i], columns[j]).
template <class T>
void gather(cuda::Backend& backend, core::Operand<const T> from, const Vertex* rows,
            const Vertex* columns, core::Operand<T> to);

}  // namespace pivotry::paths::gpu
