#include "io/matrix/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "io/text/text.hpp"

namespace pivotry::io {
namespace {

constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kSwappedOrder = kNativeOrder == '<' ? '>' : '<';

// Parses the Python literal {'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }.
class DictionaryParser {
 public:
  DictionaryParser(const InputStream& stream, std::string_view text)
      : stream_(stream), rest_(text) {}

  NpyHeader parse() {
    std::optional<std::string_view> type;
    std::optional<bool> is_fortran;
    std::optional<std::vector<Index>> shape;
    expect("{");
    parse_items_until("}", [&] {
      const std::string_view key = parse_string();
      expect(":");
      if (key == "descr") {
        if (accept("[")) stream_.fail("holds a structured array, not a matrix of numbers");
        type = parse_string();
      } else if (key == "fortran_order") {
        is_fortran = accept("True");
        if (!*is_fortran) expect("False");
      } else if (key == "shape") {
        shape = parse_shape();
      } else {
        stream_.fail(fmt::format("the .npy header has the unknown key {}", excerpt(key)));
      }
    });
    if (!type || !is_fortran || !shape) {
      stream_.fail("the .npy header needs all of 'descr', 'fortran_order' and 'shape'");
    }
    const bool is_byte_swapped = type->starts_with(kSwappedOrder);
    if (type->find_first_of("<>|=") == 0) type->remove_prefix(1);
    return {std::string(*type), is_byte_swapped,
            *is_fortran ? Layout::column_major : Layout::row_major, *shape};
  }

 private:
  template <class ParseItem>
  void parse_items_until(std::string_view closing, const ParseItem& parse_item) {
    while (!accept(closing)) {
      parse_item();
      if (accept(closing)) return;
      expect(",");
    }
  }

  std::vector<Index> parse_shape() {
    std::vector<Index> shape;
    expect("(");
    parse_items_until(")", [&] {
      Index extent = 0;
      const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc() || extent < 0) fail_expecting("a size");
      rest_.remove_prefix(static_cast<std::size_t>(stop - rest_.data()));
      accept("L");  // Python 2 marked its long integers.
      shape.push_back(extent);
    });
    return shape;
  }

  std::string_view parse_string() {
    const char quote = accept("\"") ? '"' : '\'';
    if (quote == '\'') expect("'");
    const std::size_t end = rest_.find(quote);
    if (end == std::string_view::npos) fail_expecting("a closing quote");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_expecting(token);
  }

  [[noreturn]] void fail_expecting(std::string_view what) const {
    stream_.fail(
        fmt::format("the .npy header is damaged: expected {} at {}", what, excerpt(rest_)));
  }

  const InputStream& stream_;
  std::string_view rest_;
};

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
    stream.fail(fmt::format("is a .npy file of version {}, and only 1 to 3 are known", version));
  }

  std::size_t length = 0;
  int shift = 0;
  for (const char byte : read_part_of_header(stream, version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  constexpr std::size_t kLongestHeader = std::size_t{1} << 20;
  if (length > kLongestHeader) {
    stream.fail(fmt::format("the .npy header claims {} bytes, over the limit of 1 MiB", length));
  }
  const std::string dictionary = read_part_of_header(stream, length);
  return DictionaryParser(stream, dictionary).parse();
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

  std::string bytes(kNpyMagic);
  bytes += {'\1', '\0'};
  bytes +=
      {static_cast<char>(dictionary.size() & 0xFFU), static_cast<char>(dictionary.size() >> 8)};
  return bytes + dictionary;
}

std::string format_shape(const std::vector<Index>& shape) {
  std::string extents;
  for (const Index extent : shape)
    extents += fmt::format("{}{}", extents.empty() ? "" : ", ", extent);
  return fmt::format("({}{})", extents, shape.size() == 1 ? "," : "");
}

}  // namespace pivotry::io
