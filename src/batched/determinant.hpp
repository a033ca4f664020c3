// The last step of every batched determinant, whichever code eliminated the matrix.
#pragma once

#include "batched/task.hpp"
#include "pivotry/tiny/scaling.hpp"

namespace pivotry::batched {

namespace arithmetic = tiny::detail;

/// Writes an item's determinant in the form that the task asks for, and its status.
template <class T>
PIVOTRY_HOST_DEVICE void deliver_determinant(const Task<T>& task, Index item,
                                             arithmetic::Product<arithmetic::Number<T>> product) {
  using Format = arithmetic::Format<arithmetic::Real<T>>;
  Status status = product.status();
  if (task.exponents != nullptr) product.exponent += task.exponents[item];
  if (task.log_abs != nullptr) {
    task.values[item] = arithmetic::same_bits<T>(product.phase());
    task.log_abs[item] = product.template log_abs<double>();
  } else {
    const auto value = product.value();
    const auto key = arithmetic::size_key(value);
    const bool normal = key >= Format::kNormalKey && key < Format::kInfiniteKey;
    if (status == Status::ok && !normal) status = Status::out_of_range;
    task.values[item] = arithmetic::same_bits<T>(value);
  }
  task.status[item] = status;
}

}  // namespace pivotry::batched
