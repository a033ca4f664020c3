// How a stream of raw content gives the arrays of SciPy's .npz, the one archive of several files
// that is read: one after another, each under a line of this mark and its name.
#pragma once

#include <string_view>

namespace pivotry::io {

inline constexpr std::string_view kNpzMember = "\x93NPZ ";

}  // namespace pivotry::io
