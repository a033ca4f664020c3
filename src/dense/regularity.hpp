// Tells a matrix that is nearly singular from one that is so. An approximate inverse M of a
// singular Â turns almost any vector into a null vector y, and M·Â·y is then nothing like y. One of
// a regular Â gives y back, if any of its digits are right.
#pragma once

#include <functional>
#include <vector>

#include "dense/steps.hpp"

namespace pivotry::dense {

template <class T>
using InverseProduct = std::function<std::vector<T>(const std::vector<T>& v)>;

/// Whether M·Â·y is within half of y. It takes O(n²), for double precision on the host.
template <class T>
[[nodiscard]] bool is_shown_regular(Steps<T>& steps, Scaled<T> a, const InverseProduct<T>& inverse);

}  // namespace pivotry::dense
