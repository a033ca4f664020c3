// The bytes of a file or of standard input, unpacked on the way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <list>
#include <span>
#include <string>
#include <string_view>

#include "io/stream/descriptor.hpp"
#include "io/stream/layer.hpp"
#include "pivotry/io/source.hpp"  // IWYU pragma: export

namespace pivotry::io {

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
  ~InputStream() = default;

  /// The file's name as messages give it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Source& source() const { return source_; }
  /// As extension_of(), for the file in the archive if there is one.
  [[nodiscard]] std::string extension() const;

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
