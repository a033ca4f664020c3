// A batched call for the driver alone.
#pragma once

#include "pivotry/batched.hpp"

namespace pivotry::batched {

/// inv and slogdet in one pass: on a GPU, checked, for the right side, up to order 5, and with
/// no figures.
template <class T>
void inv_slogdet(Context& context, BatchView<const T> a, BatchView<T> x, std::span<T> phases,
                 std::span<double> log_abs, const Findings& findings, const Options& options);

}  // namespace pivotry::batched
