// An empty kernel. It is compiled as all the others are, so the runtime's answers about it hold for
// them too.
#pragma once

namespace pivotry::cuda {

[[nodiscard]] const void* probe_kernel();

}  // namespace pivotry::cuda
