// Large vectors that a reader fills once. Faults on small pages take longer than parsing does.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "core/host_memory.hpp"

namespace pivotry::io {

/// As vector.reserve(count), for a count that is at least the size.
template <class T>
[[gnu::noinline]] void reserve_on_huge_pages(std::vector<T>& vector, std::size_t count) {
  std::vector<T> larger;
  larger.reserve(count);
  core::ask_for_huge_pages(larger.data(), count * sizeof(T));
  larger.insert(larger.end(), std::move_iterator(vector.begin()), std::move_iterator(vector.end()));
  vector = std::move(larger);
}

/// The next capacity for a full vector. A page costs nothing until it is touched, so a long step
/// saves copies and faults for free, where the host could spare it and `ulimit -v` does not count
/// it.
[[nodiscard]] inline std::size_t grown_capacity(std::size_t size, std::size_t bytes_each) {
  rlimit limit{};
  const bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  const bool can_spare =
      !is_limited && core::host_has_room(static_cast<double>(4 * size * bytes_each));
  return std::max<std::size_t>((can_spare ? 4 : 2) * size, 16);
}

/// As vector.emplace_back(arguments...), for arguments that do not refer into the vector.
/// Inlined without the growing, it reads MPS 8% faster.
template <class T, class... Arguments>
[[gnu::always_inline]] inline void append_on_huge_pages(std::vector<T>& vector,
                                                        Arguments&&... arguments) {
  if (vector.size() == vector.capacity()) [[unlikely]] {
    reserve_on_huge_pages(vector, grown_capacity(vector.size(), sizeof(T)));
  }
  vector.emplace_back(std::forward<Arguments>(arguments)...);
}

}  // namespace pivotry::io
