// Large vectors that a reader fills once. Faults on small pages take longer than parsing does.
#pragma once

#include <cstddef>
#include <iterator>
#include <vector>

#include "core/host_memory.hpp"

namespace pivotry::io {

/// As vector.reserve(count), for a count that is at least the size.
template <class T>
void reserve_on_huge_pages(std::vector<T>& vector, std::size_t count) {
  std::vector<T> larger;
  larger.reserve(count);
  core::ask_for_huge_pages(larger.data(), count * sizeof(T));
  larger.insert(larger.end(), std::move_iterator(vector.begin()), std::move_iterator(vector.end()));
  vector = std::move(larger);
}

}  // namespace pivotry::io
