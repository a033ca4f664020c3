#include "io/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "io/npy_header.hpp"
#include "io/number.hpp"
#include "io/text.hpp"

namespace pivotry::io {
namespace {

// Stored types that C++ lacks. Any byte but zero is true, which a bool may not hold.
enum class Half : std::uint16_t {};
enum class Boolean : std::uint8_t {};

template <class Stored>
Stored value_of(Stored stored) {
  return stored;
}

int value_of(Boolean stored) {
  return stored == Boolean{} ? 0 : 1;
}

// One sign bit, 5 of exponent with a bias of 15, and 10 of fraction.
float value_of(Half stored) {
  const auto bits = static_cast<int>(stored);
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F) return std::numeric_limits<float>::quiet_NaN();
  const int significand = exponent == 0 ? fraction : fraction + 0x400;
  const float magnitude = std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

struct Decoded {
  // The entries before the first flawed one.
  std::size_t count;
  Flaw flaw;
};

template <class Stored, class T>
Decoded decode_entries(const char* bytes, std::span<T> entries) {
  for (std::size_t at = 0; at < entries.size(); ++at) {
    Stored stored{};
    std::memcpy(&stored, bytes + (at * sizeof(Stored)), sizeof(Stored));
    const auto value = value_of(stored);
    const Flaw flaw =
        core::is_finite(value) ? convert_number(value, entries[at]) : Flaw::not_finite;
    if (flaw != Flaw::none) return {at, flaw};
  }
  return {entries.size(), Flaw::none};
}

// How entries of one of NumPy's types become T.
template <class T>
struct Decoder {
  std::string_view type;
  std::size_t entry_bytes;
  Decoded (*decode)(const char* bytes, std::span<T> entries);
};

template <class Stored, class T>
constexpr Decoder<T> decoder(std::string_view type) {
  return {type, sizeof(Stored), decode_entries<Stored, T>};
}

template <class T>
Decoder<T> find_decoder(const InputStream& stream, const std::string& type) {
  static constexpr std::array kDecoders = {decoder<Boolean, T>("b1"),
                                           decoder<std::int8_t, T>("i1"),
                                           decoder<std::uint8_t, T>("u1"),
                                           decoder<std::int16_t, T>("i2"),
                                           decoder<std::uint16_t, T>("u2"),
                                           decoder<std::int32_t, T>("i4"),
                                           decoder<std::uint32_t, T>("u4"),
                                           decoder<std::int64_t, T>("i8"),
                                           decoder<std::uint64_t, T>("u8"),
                                           decoder<Half, T>("f2"),
                                           decoder<float, T>("f4"),
                                           decoder<double, T>("f8"),
                                           decoder<std::complex<float>, T>("c8"),
                                           decoder<std::complex<double>, T>("c16")};
  for (const Decoder<T>& candidate : kDecoders) {
    if (candidate.type == type) return candidate;
  }
  std::string what = fmt::format("entries of type {}", excerpt(type));
  if (type.starts_with('O')) what = "Python objects";
  if (type == "f12" || type == "f16" || type == "c24" || type == "c32") {
    what = "long doubles, whose format differs between machines";
  }
  stream.fail(
      fmt::format("holds {}; convert the array with astype(float) or astype(complex)", what));
}

Dtype natural_dtype(const std::string& type) {
  if (type == "f2" || type == "f4") return Dtype::f32;
  if (type == "c8") return Dtype::c64;
  return type == "c16" ? Dtype::c128 : Dtype::f64;
}

void swap_bytes(std::span<char> bytes, std::size_t word_bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += word_bytes) {
    std::ranges::reverse(bytes.subspan(at, word_bytes));
  }
}

[[noreturn]] void fail_as_truncated(const InputStream& stream, const NpyHeader& header,
                                    double promised_bytes, std::string_view held) {
  stream.fail(fmt::format("truncated: shape {} takes {:.0f} bytes, but the file has {}",
                          format_shape(header.shape), promised_bytes, held));
}

template <class T>
void read_entries(InputStream& stream, const NpyHeader& header, const ReadOptions& options,
                  Matrix<T>& matrix) {
  const Decoder<T> from = find_decoder<T>(stream, header.type);
  const double promised_bytes = static_cast<double>(matrix.rows) *
                                static_cast<double>(matrix.columns) *
                                static_cast<double>(from.entry_bytes);
  if (promised_bytes > stream.most_bytes_left()) {
    fail_as_truncated(stream, header, promised_bytes,
                      fmt::format("room for {:.0f}", stream.most_bytes_left()));
  }
  require_room(stream.name(), matrix.rows, matrix.columns, sizeof(T), options);

  // Pages are touched only as data arrives, so a pipe's empty promise costs nothing.
  const auto total = static_cast<std::size_t>(matrix.rows * matrix.columns);
  matrix.entries.reserve(total);
  constexpr std::size_t kChunkEntries = std::size_t{1} << 14;
  std::vector<char> bytes;
  for (std::size_t done = 0; done < total; done = matrix.entries.size()) {
    const std::size_t count = std::min(kChunkEntries, total - done);
    bytes.resize(count * from.entry_bytes);
    if (const std::size_t received = stream.read(bytes); received != bytes.size()) {
      fail_as_truncated(stream, header, promised_bytes,
                        std::to_string((done * from.entry_bytes) + received));
    }
    if (header.is_byte_swapped) {
      swap_bytes(bytes, header.type.starts_with('c') ? from.entry_bytes / 2 : from.entry_bytes);
    }
    matrix.entries.resize(done + count);
    const Decoded decoded = from.decode(bytes.data(), std::span(matrix.entries).subspan(done));
    if (decoded.flaw == Flaw::none) continue;
    const auto [row, column] = matrix.position_of(done + decoded.count);
    stream.fail(fmt::format("the entry at index [{}{}] {}", row,
                            matrix.is_vector ? "" : fmt::format(", {}", column),
                            describe<T>(decoded.flaw)));
  }
}

}  // namespace

AnyMatrix read_npy(InputStream& stream, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.empty() || header.shape.size() > 2) {
    stream.fail(fmt::format("holds a {}-D array of shape {}, but a matrix is 2-D and a vector 1-D",
                            header.shape.size(), format_shape(header.shape)));
  }
  AnyMatrix result = empty_matrix(options.dtype.value_or(natural_dtype(header.type)));
  std::visit(
      [&](auto& matrix) {
        const bool is_vector = header.shape.size() == 1;
        matrix = {header.shape[0], is_vector ? 1 : header.shape[1], header.layout, is_vector, {}};
        read_entries(stream, header, options, matrix);
      },
      result);
  if (!stream.peek(1).empty()) {
    stream.fail(
        fmt::format("has more data after its array of shape {}", format_shape(header.shape)));
  }
  return result;
}

void write_npy(OutputFile& file, const AnyMatrix& matrix) {
  std::visit(
      [&]<class T>(const Matrix<T>& typed) {
        NpyHeader header{fmt::format("{}{}", core::kIsComplex<T> ? 'c' : 'f', sizeof(T)),
                         /*is_byte_swapped=*/false,
                         typed.layout,
                         {typed.rows, typed.columns}};
        if (typed.is_vector && typed.columns == 1) header.shape.pop_back();
        file.write(format_npy_header(header));
        file.write({reinterpret_cast<const char*>(typed.entries.data()),
                    typed.entries.size() * sizeof(T)});
      },
      matrix);
}

}  // namespace pivotry::io
