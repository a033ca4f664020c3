#include "io/matrix/npy_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <string>

#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kSwappedOrder = kNativeOrder == '<' ? '>' : '<';

// What is left to parse of a Python literal without blanks.
struct Literal {
  const InputStream& stream;
  std::string_view rest;

  bool accept(std::string_view token) {
    const bool is_next = rest.starts_with(token);
    if (is_next) rest.remove_prefix(token.size());
    return is_next;
  }
  void require(bool is_met, std::string_view what) const {
    if (!is_met) stream.fail("the .npy header is damaged: expected {} at {}", what, excerpt(rest));
  }
  std::string_view take_until(std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(taken.size());
    return taken;
  }
};

// Such as {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }.
NpyHeader parse_dictionary(const InputStream& stream, std::string text) {
  std::erase_if(text, [](char c) { return is_blank(c) || c == '\r' || c == '\n'; });
  std::ranges::replace(text, '"', '\'');
  Literal in{stream, text};
  std::optional<std::string_view> type;
  std::optional<Layout> layout;
  std::optional<std::vector<Index>> shape;
  in.require(in.accept("{"), "{");
  while (!in.accept("}")) {
    if (in.accept("'descr':[")) stream.fail("holds a structured array, not a matrix of numbers");
    if (in.accept("'descr':'")) {
      type = in.take_until("'");
      in.require(in.accept("'"), "a closing quote");
    } else if (in.accept("'fortran_order':")) {
      layout = in.accept("True") ? Layout::column_major : Layout::row_major;
      in.require(layout == Layout::column_major || in.accept("False"), "False");
    } else {
      in.require(in.accept("'shape':("), "'descr', 'fortran_order' or 'shape'");
      shape.emplace();
      while (!in.accept(")")) {
        const std::string_view digits = in.take_until("L,)");
        Index& size = shape->emplace_back(-1);
        const char* const end = std::from_chars(digits.begin(), digits.end(), size).ptr;
        in.require(size >= 0 && end == digits.end(), "a size");
        in.accept("L");  // Python 2 marked its long integers.
        in.require(in.accept(",") || in.rest.starts_with(')'), ",");
      }
    }
    in.require(in.accept(",") || in.rest.starts_with('}'), ",");
  }
  if (!type || !layout || !shape) {
    stream.fail("the .npy header needs all of 'descr', 'fortran_order' and 'shape'");
  }
  const bool is_byte_swapped = type->starts_with(kSwappedOrder);
  if (type->find_first_of("<>|=") == 0) type->remove_prefix(1);
  return {std::string(*type), is_byte_swapped, *layout, *shape};
}

std::string read_part_of_header(InputStream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (stream.read(bytes) != count) stream.fail("truncated: the file ends inside the .npy header");
  return bytes;
}

}  // namespace

NpyHeader read_npy_header(InputStream& stream) {
  const std::string prefix = read_part_of_header(stream, kNpyMagic.size() + 2);
  if (!prefix.starts_with(kNpyMagic)) stream.fail("is not a .npy file");
  const int version = static_cast<unsigned char>(prefix[kNpyMagic.size()]);
  if (version < 1 || version > 3) {
    stream.fail("is a .npy file of version {}, and only 1 to 3 are known", version);
  }

  std::size_t length = 0;
  int shift = 0;
  for (const char byte : read_part_of_header(stream, version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  constexpr std::size_t kLongestHeader = std::size_t{1} << 20;
  if (length > kLongestHeader) {
    stream.fail("the .npy header claims {} bytes, over the limit of 1 MiB", length);
  }
  return parse_dictionary(stream, read_part_of_header(stream, length));
}

std::string format_npy_header(const NpyHeader& header) {
  std::string dictionary = fmt::format(
      "{{'descr': '{}{}', 'fortran_order': {}, 'shape': {}, }}",
      header.is_byte_swapped ? kSwappedOrder : kNativeOrder, header.type,
      header.layout == Layout::column_major ? "True" : "False", format_shape(header.shape));
  // The entries start on a 64-byte boundary, so that the file can be mapped.
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPrefixBytes = kNpyMagic.size() + 4;
  dictionary.append(kAlignment - 1 - ((kPrefixBytes + dictionary.size()) % kAlignment), ' ');
  dictionary += '\n';

  // Version 1.0, and the length with its low byte first.
  const std::size_t length = dictionary.size();
  const std::string prefix = {1, 0, static_cast<char>(length), static_cast<char>(length >> 8)};
  return std::string(kNpyMagic) + prefix + dictionary;
}

std::string format_shape(const std::vector<Index>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NpyEntries::NpyEntries(InputStream& stream, const NpyHeader& header)
    : stream_(stream), header_(header), stored_(stored_type()) {
  for (const Index extent : header.shape) count_ *= static_cast<double>(extent);
  if (count_ * static_cast<double>(entry_bytes_) > stream.most_bytes_left()) {
    fail_as_truncated(fmt::format("room for {:.0f}", stream.most_bytes_left()));
  }
}

void NpyEntries::reject(std::size_t offset, std::string_view cause) const {
  const std::vector<Index>& shape = header_.shape;
  std::vector<Index> index(shape.size());
  auto rest = static_cast<Index>(offset);
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const std::size_t axis = header_.layout == Layout::row_major ? shape.size() - 1 - step : step;
    index[axis] = rest % shape[axis];
    rest /= shape[axis];
  }
  stream_.fail(fmt::format("the entry at index [{}] {}", fmt::join(index, ", "), cause));
}

NpyEntries::AnyStored NpyEntries::stored_type() const {
  const std::string& type = header_.type;
  if (type == "b1") return Boolean{};
  if (type == "i1") return std::int8_t{};
  if (type == "u1") return std::uint8_t{};
  if (type == "i2") return std::int16_t{};
  if (type == "u2") return std::uint16_t{};
  if (type == "i4") return std::int32_t{};
  if (type == "u4") return std::uint32_t{};
  if (type == "i8") return std::int64_t{};
  if (type == "u8") return std::uint64_t{};
  if (type == "f2") return Half{};
  if (type == "f4") return float{};
  if (type == "f8") return double{};
  if (type == "c8") return std::complex<float>{};
  if (type == "c16") return std::complex<double>{};

  std::string what = type.starts_with('O') ? "Python objects" : "entries of type " + excerpt(type);
  if (is_one_of(type, {"f12", "f16", "c24", "c32"}))
    what = "long doubles, whose format differs between machines";
  stream_.fail("holds {}; convert the array with astype(float) or astype(complex)", what);
}

void NpyEntries::read(std::span<char> bytes) {
  const std::size_t received = stream_.read(bytes);
  bytes_read_ += received;
  if (received != bytes.size()) fail_as_truncated(std::to_string(bytes_read_));
  if (!header_.is_byte_swapped) return;
  const std::size_t word_bytes = entry_bytes_ / (header_.type.starts_with('c') ? 2 : 1);
  for (std::size_t at = 0; at < bytes.size(); at += word_bytes) {
    std::ranges::reverse(bytes.subspan(at, word_bytes));
  }
}

void NpyEntries::fail_as_truncated(std::string_view held) const {
  stream_.fail("truncated: shape {} takes {:.0f} bytes, but the file has {}",
               format_shape(header_.shape), count_ * static_cast<double>(entry_bytes_), held);
}

}  // namespace pivotry::io
