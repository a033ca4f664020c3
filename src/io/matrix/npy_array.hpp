// The array in a NumPy .npy file: its header, and its entries in the type that it stores.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/stream/input_stream.hpp"
#include "pivotry/view.hpp"

namespace pivotry::io {

struct NpyHeader {
  /// NumPy's kind and size in bytes, such as "f8", "c16" or "b1".
  std::string type;
  /// The file's byte order is not this machine's.
  bool is_byte_swapped = false;
  Layout layout = Layout::row_major;
  std::vector<Index> shape;
};

/// Reads versions 1 to 3 and leaves the stream at the first entry.
[[nodiscard]] NpyHeader read_npy_header(InputStream& stream);

/// All the bytes that come before the first entry.
[[nodiscard]] std::string format_npy_header(const NpyHeader& header);

/// As Python prints it: "(3,)" or "(2, 3)".
[[nodiscard]] std::string format_shape(const std::vector<Index>& shape);

/// Stored types that C++ lacks. Any byte but zero is true, which a bool may not hold.
enum class Half : std::uint16_t {};
enum class Boolean : std::uint8_t {};

template <class Stored>
Stored value_of(Stored stored) {
  return stored;
}

inline int value_of(Boolean stored) {
  return stored == Boolean{} ? 0 : 1;
}

/// One sign bit, 5 of exponent with a bias of 15, and 10 of fraction.
inline float value_of(Half stored) {
  const auto bits = static_cast<int>(stored);
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F && fraction != 0) return std::numeric_limits<float>::quiet_NaN();
  const int significand = exponent == 0 ? fraction : fraction + 0x400;
  const float magnitude =
      exponent == 0x1F ? std::numeric_limits<float>::infinity()
                       : std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// For an array whose header has just been read.
class NpyEntries {
 public:
  /// Refuses an unknown type, and a shape that the file is too short for.
  NpyEntries(InputStream& stream, const NpyHeader& header);

  /// In floating point, so that no shape can make it wrap.
  [[nodiscard]] double count() const { return count_; }

  /// Calls take(std::span<const Stored>) until every entry is taken, and then refuses any more
  /// data.
  template <class Take>
  void for_each_chunk(const Take& take) {
    for_each_chunk_of_member(take);
    if (stream_.peek(1).empty()) return;
    stream_.fail("has more data after its array of shape {}", format_shape(header_.shape));
  }

  /// The same for an array that others may follow.
  template <class Take>
  void for_each_chunk_of_member(const Take& take) {
    std::visit([&](auto sample) { read_chunks<decltype(sample)>(take); }, stored_);
  }

  /// Throws InputError for the entry that has `offset` others before it in the file.
  [[noreturn]] void reject(std::size_t offset, std::string_view cause) const;

 private:
  using AnyStored = std::variant<Boolean, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                                 std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, Half,
                                 float, double, std::complex<float>, std::complex<double>>;

  template <class Stored, class Take>
  void read_chunks(const Take& take) {
    constexpr std::size_t kChunkEntries = std::size_t{1} << 14;
    std::vector<Stored> chunk;
    for (auto left = static_cast<std::size_t>(count()); left > 0; left -= chunk.size()) {
      chunk.resize(std::min(kChunkEntries, left));
      read({reinterpret_cast<char*>(chunk.data()), chunk.size() * sizeof(Stored)});
      take(std::span<const Stored>(chunk));
    }
  }

  [[nodiscard]] AnyStored stored_type() const;
  void read(std::span<char> bytes);
  [[noreturn]] void fail_as_truncated(std::string_view held) const;

  InputStream& stream_;
  const NpyHeader& header_;
  AnyStored stored_;
  std::size_t entry_bytes_ = std::visit([](auto sample) { return sizeof(sample); }, stored_);
  double count_ = 1;
  std::size_t bytes_read_ = 0;
};

}  // namespace pivotry::io
