#include "io/text/text_decoder.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <array>
#include <tuple>

#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// Small enough to stay in cache.
constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

struct Mark {
  const char* encoding = nullptr;
  std::int32_t length = 0;
};

Mark find_mark(InputStream& stream) {
  const std::string_view start = stream.peek(8);
  Mark mark;
  UErrorCode status = U_ZERO_ERROR;
  mark.encoding = ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()),
                                              &mark.length, &status);
  return mark;
}

}  // namespace

class TextDecoder::Converter {
 public:
  explicit Converter(const std::string& encoding) : encoding_(excerpt(encoding)) {
    // Python's name for UTF-8 that may have a mark.
    const bool is_utf8 = ucnv_compareNames(encoding.c_str(), "utf-8-sig") == 0;
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(is_utf8 ? "UTF-8" : encoding.c_str(), &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    ucnv_setFromUCallBack(to_.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &status);
    if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
    if (status > U_ZERO_ERROR) {
      throw UsageError("--encoding: expected a name such as utf-16le or cp1252, not " + encoding_);
    }
  }

  // No bytes mean the end. A character may span two pieces.
  void append(std::string_view bytes, std::string& text, const InputStream& stream) {
    const char* next = bytes.data();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      status = U_ZERO_ERROR;
      char* end = output_.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &end, end + output_.size(), &next,
                     bytes.data() + bytes.size(), pivot_.data(), &pivot_next_, &pivot_end_,
                     pivot_.data() + pivot_.size(), 0, static_cast<UBool>(bytes.empty()), &status);
      text.append(output_.data(), end);
    }
    if (status == U_TRUNCATED_CHAR_FOUND) {
      stream.fail(fmt::format("the {} text ends in the middle of a character", encoding_));
    }
    if (status > U_ZERO_ERROR) stream.fail("holds bytes that are not text in " + encoding_);
  }

 private:
  std::string encoding_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_next_ = pivot_.data();
  UChar* pivot_end_ = pivot_.data();
  std::array<char, kPieceBytes> output_{};
};

std::size_t byte_order_mark_length(InputStream& stream) {
  return find_mark(stream).length;
}

TextDecoder::TextDecoder(InputStream& stream) : stream_(stream), piece_(kPieceBytes, '\0') {
  const Mark mark = find_mark(stream);
  std::ignore = stream.read(std::span(piece_).first(mark.length));
  const std::string encoding = mark.length > 0 ? mark.encoding : stream.source().encoding;
  if (!encoding.empty()) converter_ = std::make_unique<Converter>(encoding);
}

TextDecoder::~TextDecoder() = default;

bool TextDecoder::append_to(std::string& text) {
  const std::string_view bytes(piece_.data(), stream_.read(piece_));
  const std::size_t from = text.size();
  if (converter_) {
    converter_->append(bytes, text, stream_);
  } else {
    text += bytes;
  }
  if (text.find('\0', from) != std::string::npos) {
    stream_.fail(
        "holds NUL bytes, so it is damaged or is not text; for UTF-16 without a byte-order "
        "mark, give --encoding utf-16le or utf-16be");
  }
  unify_line_ends(text, from);
  return !bytes.empty() || text.size() > from;
}

void TextDecoder::unify_line_ends(std::string& text, std::size_t from) {
  if (!after_carriage_return_ && text.find('\r', from) == std::string::npos) return;
  bool after_return = after_carriage_return_;
  char* kept = text.data() + from;
  for (const char c : std::string_view(text).substr(from)) {
    if (c != '\n' || !after_return) *kept++ = c == '\r' ? '\n' : c;
    after_return = c == '\r';
  }
  after_carriage_return_ = after_return;
  text.resize(static_cast<std::size_t>(kept - text.data()));
}

}  // namespace pivotry::io
