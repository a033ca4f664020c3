// The bytes of a file or of standard input, unpacked on the way.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/stream/descriptor.hpp"
#include "pivotry/io/source.hpp"  // IWYU pragma: export

namespace pivotry::io {

/// One stage of reading: a file's own bytes, or those unpacked from the layer below.
class Layer {
 public:
  /// Reads at least one byte, or none at the end. After that it is not called again.
  using ReadSome = std::function<std::size_t(std::span<char>)>;

  explicit Layer(ReadSome read_some) : read_some_(std::move(read_some)) {}

  /// The next `count` bytes, or all that are left, without consuming them.
  [[nodiscard]] std::string_view peek(std::size_t count) {
    if (const std::size_t held = peeked_.size(); held < count) {
      peeked_.resize(count);
      peeked_.resize(fill(peeked_, held));
    }
    return std::string_view(peeked_).substr(0, count);
  }

  /// Fills `into` unless the layer ends first, and returns the bytes read.
  [[nodiscard]] std::size_t read(std::span<char> into) { return fill(into, take_peeked(into)); }

  /// Whatever comes first, which is nothing only at the end.
  [[nodiscard]] std::size_t read_some(std::span<char> into) {
    return peeked_.empty() ? read_unpeeked(into) : take_peeked(into);
  }

 private:
  std::size_t take_peeked(std::span<char> into) {
    const std::size_t count = peeked_.copy(into.data(), into.size());
    peeked_.erase(0, count);
    return count;
  }

  // The end is remembered because a terminal reports it only once.
  std::size_t read_unpeeked(std::span<char> into) {
    const std::size_t count = has_ended_ ? 0 : read_some_(into);
    has_ended_ = count == 0;
    return count;
  }

  std::size_t fill(std::span<char> into, std::size_t filled) {
    while (filled < into.size() && !has_ended_) filled += read_unpeeked(into.subspan(filled));
    return filled;
  }

  ReadSome read_some_;
  std::string peeked_;
  bool has_ended_ = false;
};

/// In lower case, and looking past .gz, .bz2, .xz, .zst, .tar, .tgz and .zip.
[[nodiscard]] std::string extension_of(const std::string& path);

/// The cause of a refusal, as fmt takes it, with a place for each of the facts that follow.
template <class... Facts>
using Cause = fmt::format_string<const Facts&...>;

/// Raw numbers may start with a magic number by chance, as a matrix of 35,615 rows does with
/// gzip's.
enum class Content : std::uint8_t { marked, raw };

/// Reads forwards only, so pipes serve as well as files. It undoes gzip, bzip2, xz and zstd, and
/// opens a tar or a zip that holds one file. Every failure is an InputError.
class InputStream {
 public:
  explicit InputStream(Source source, Content content = Content::marked);
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;

  /// The file's name as messages give it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Source& source() const { return source_; }
  /// As extension_of(), for the file in the archive if there is one.
  [[nodiscard]] std::string extension() const { return extension_of(unpacked_name_); }

  /// Throws UsageError if the source names a format that is not among these.
  void require_format_among(std::initializer_list<std::string_view> formats) const;
  /// Adds to the source's account of how the file was read.
  void note(std::string key, std::string value) const;

  [[nodiscard]] std::size_t room() const { return source_.room(); }
  void require_room(double bytes) const { source_.require_room(bytes); }

  /// The next `count` bytes, or all that are left, without consuming them.
  [[nodiscard]] std::string_view peek(std::size_t count) { return layers_.back().peek(count); }

  /// Fills `into` unless the stream ends first, and returns the bytes read. Checksums and further
  /// files come last, so a reader must reach the end before it trusts what it has read.
  [[nodiscard]] std::size_t read(std::span<char> into);

  /// A bound on the bytes left: exact for a plain file, loose for gzip, or else infinite.
  [[nodiscard]] double most_bytes_left() const { return most_bytes_left_; }

  /// Throws "FILE: cause".
  [[noreturn]] void fail(std::string_view cause) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(Cause<First, Rest...> cause, const First& first,
                         const Rest&... rest) const {
    fail(fmt::format(cause, first, rest...));
  }

 private:
  void add_layer(Layer::ReadSome read_some);
  void unpack_layers(Content content);
  std::size_t read_file(std::span<char> into);

  Source source_;
  std::string name_;
  std::string unpacked_name_;
  Descriptor file_;
  double most_bytes_left_ = std::numeric_limits<double>::infinity();
  // The file comes first, and each of the others reads the one before it.
  std::list<Layer> layers_;
};

}  // namespace pivotry::io
