// Whether a whole batch went well, without bringing its statuses to the host.
#pragma once

#include <span>

#include "core/dispatch.hpp"

namespace pivotry::batched {

/// The statuses are in the back end's own memory. It waits, inside run() or enqueue().
[[nodiscard]] bool all_ok(core::Backend& backend, std::span<const Status> statuses);

namespace gpu {
[[nodiscard]] bool all_ok(cuda::Backend& backend, std::span<const Status> statuses);
}

}  // namespace pivotry::batched
