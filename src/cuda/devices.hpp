// Whether a GPU can run this build. Each check throws a DeviceError that names the card and the
// cure.
#pragma once

namespace pivotry::cuda {

/// Does not start the GPU.
void require_memory_pools(int index);

/// The GPU must be current.
void require_code(int index);

}  // namespace pivotry::cuda
