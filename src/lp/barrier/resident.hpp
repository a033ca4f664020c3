// Arrays that stay on a device for a whole run.
#pragma once

#include <cstddef>
#include <ranges>
#include <vector>

#include "core/buffer.hpp"

namespace pivotry::lp::barrier {

/// It owns all that it gives out.
class Resident {
 public:
  explicit Resident(core::Backend& backend) : backend_(backend) {}

  template <class T>
  [[nodiscard]] T* allocate(Index count) {
    return reinterpret_cast<T*>(arrays_.emplace_back(backend_, (count + 1) * sizeof(T)).data());
  }

  template <std::ranges::contiguous_range List>
  [[nodiscard]] auto* copy(const List& list) {
    auto* const array = allocate<std::ranges::range_value_t<List>>(std::ssize(list));
    copy(array, list.data(), std::ssize(list));
    return array;
  }

  /// Between any two of the host and the device.
  template <class T>
  void copy(T* to, const T* from, Index count) const {
    const std::size_t bytes = count * sizeof(T);
    backend_.copy({to, bytes, from, bytes, bytes, 1});
  }

  [[nodiscard]] std::vector<double> fetch(const double* array, Index count) const {
    std::vector<double> list(count);
    copy(list.data(), array, count);
    return list;
  }

 private:
  core::Backend& backend_;
  std::vector<core::Buffer<std::byte>> arrays_;
};

}  // namespace pivotry::lp::barrier
