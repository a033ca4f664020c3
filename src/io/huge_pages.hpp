// Large vectors that a reader fills once. Faults on small pages take longer than parsing does.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace pivotry::io {

/// As vector.reserve(count), for a count that is at least the size.
template <class T>
void reserve_on_huge_pages(std::vector<T>& vector, std::size_t count) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  std::vector<T> larger;
  larger.reserve(count);
  void* start = larger.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  larger.insert(larger.end(), std::move_iterator(vector.begin()), std::move_iterator(vector.end()));
  vector = std::move(larger);
}

}  // namespace pivotry::io
