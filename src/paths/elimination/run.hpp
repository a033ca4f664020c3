// The unit of a sweep's work.
#pragma once

#include "pivotry/paths.hpp"

namespace pivotry::paths::elimination {

/// Neighbouring steps of one supernode, whose number is a power of two. Each has the later ones as
/// its first heads, and then those of the last, which a sweep thus reads only once.
struct Run {
  Vertex first;
  Vertex size;
};

}  // namespace pivotry::paths::elimination
