// Turns text as it was saved into UTF-8 whose lines end in '\n'.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "io/stream/input_stream.hpp"

struct UConverter;

namespace pivotry::io {

/// The length of the byte-order mark that the stream starts with, or 0.
[[nodiscard]] std::size_t byte_order_mark_length(InputStream& stream);

/// Decodes as a byte-order mark says, or else as the source does. Without either, the bytes pass
/// unchanged. CRLF and bare CR become LF.
class TextDecoder {
 public:
  /// Throws UsageError for an encoding that it does not know.
  explicit TextDecoder(InputStream& stream);
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;

  /// Appends the next piece to `text`. False at the end. Throws InputError for binary data.
  bool append_to(std::string& text);

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  void convert(std::string_view bytes, std::string& text);
  void unify_line_ends(std::string& text, std::size_t from);

  InputStream& stream_;
  std::string encoding_;
  // ICU converts by way of UTF-16, and keeps in the pivot what is half way.
  Converter from_;
  Converter to_;
  std::array<char16_t, 1024> pivot_{};
  char16_t* pivot_next_ = pivot_.data();
  char16_t* pivot_end_ = pivot_.data();
  std::string piece_;
  bool after_carriage_return_ = false;
};

}  // namespace pivotry::io
