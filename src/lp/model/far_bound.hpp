// Which bounds the iterations leave out.
#pragma once

namespace pivotry::lp {

/// A variable at a scaled bound as far out as this leaves the others few digits, and most such
/// bounds stand for infinity. So no variable goes to one unless it must.
inline constexpr double kFarBound = 1e12;

}  // namespace pivotry::lp
