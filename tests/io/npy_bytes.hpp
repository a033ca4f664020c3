// .npy files built byte by byte from the format's description, not by our writer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace pivotry::test {

/// Each word as `width` bytes, least significant first unless `order` is '>'.
inline std::string words(int width, std::initializer_list<std::uint64_t> values, char order = '<') {
  std::string bytes;
  for (const std::uint64_t value : values) {
    for (int at = 0; at < width; ++at) bytes += static_cast<char>(value >> (8 * at));
    if (order == '>') std::reverse(bytes.end() - width, bytes.end());
  }
  return bytes;
}

inline std::string with_header(const std::string& dictionary, const std::string& data,
                               char version = 1) {
  return std::string("\x93NUMPY") + version + '\0' +
         words(version == 1 ? 2 : 4, {dictionary.size()}) + dictionary + data;
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       const std::string& is_fortran = "False") {
  return with_header(
      "{'descr': '" + type + "', 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }\n",
      data);
}

/// In this machine's byte order.
template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

}  // namespace pivotry::test
