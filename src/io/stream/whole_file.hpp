// A file that is nothing but an array.
#pragma once

#include "io/stream/input_stream.hpp"
#include "pivotry/io/paged_array.hpp"

namespace pivotry::io {

/// The rest of the stream, which must be a whole number of T.
template <class T>
[[nodiscard]] PagedArray<T> read_whole(InputStream& stream) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 22;
  PagedArray<T> array;
  std::size_t bytes = 0;
  while (bytes == array.bytes()) {
    array.resize((bytes + kPieceBytes) / sizeof(T));
    bytes += stream.read({reinterpret_cast<char*>(array.data()) + bytes, kPieceBytes});
    stream.require_room(static_cast<double>(bytes));
  }
  if (bytes % sizeof(T) != 0) {
    stream.fail("has {} bytes, which is not a whole number of {}-bit words", bytes, 8 * sizeof(T));
  }
  array.resize(bytes / sizeof(T));
  return array;
}

}  // namespace pivotry::io
