// Why a method that nears an optimum has stopped.
#pragma once

#include <cstdint>

namespace pivotry::lp {

enum class Ending : std::uint8_t { none, converged, infeasible, unbounded, stalled };

[[nodiscard]] inline bool is_ray(Ending ending) {
  return ending == Ending::infeasible || ending == Ending::unbounded;
}

}  // namespace pivotry::lp
