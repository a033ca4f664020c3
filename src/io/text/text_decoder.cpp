#include "io/text/text_decoder.hpp"

#include <unicode/ucnv.h>

#include <tuple>
#include <utility>

#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

// Small enough to stay in cache.
constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

// The encoding that a byte-order mark names, or null, and the mark's length.
std::pair<const char*, std::int32_t> find_mark(InputStream& stream) {
  const std::string_view start = stream.peek(8);
  std::int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* const encoding = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(start.size()), &length, &status);
  return {encoding, length};
}

}  // namespace

std::size_t byte_order_mark_length(InputStream& stream) {
  return find_mark(stream).second;
}

TextDecoder::TextDecoder(InputStream& stream)
    : stream_(stream),
      from_(nullptr, ucnv_close),
      to_(nullptr, ucnv_close),
      piece_(kPieceBytes, '\0') {
  const auto [marked, length] = find_mark(stream);
  std::ignore = stream.read(std::span(piece_).first(length));
  encoding_ = length > 0 ? marked : stream.source().encoding;
  if (encoding_.empty()) return;

  // Python's name for UTF-8 that may have a mark.
  const bool is_utf8 = ucnv_compareNames(encoding_.c_str(), "utf-8-sig") == 0;
  UErrorCode status = U_ZERO_ERROR;
  from_.reset(ucnv_open(is_utf8 ? "UTF-8" : encoding_.c_str(), &status));
  to_.reset(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(to_.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (status > U_ZERO_ERROR) {
    throw UsageError("--encoding: expected a name such as utf-16le or cp1252, not " +
                     excerpt(encoding_));
  }
}

// No bytes mean the end. A character may span two pieces.
void TextDecoder::convert(std::string_view bytes, std::string& text) {
  std::array<char, 4096> output{};
  const char* next = bytes.data();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    char* end = output.data();
    ucnv_convertEx(to_.get(), from_.get(), &end, end + output.size(), &next,
                   bytes.data() + bytes.size(), pivot_.data(), &pivot_next_, &pivot_end_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(bytes.empty()), &status);
    text.append(output.data(), end);
  }
  if (status == U_TRUNCATED_CHAR_FOUND) {
    stream_.fail("the {} text ends in the middle of a character", excerpt(encoding_));
  }
  if (status > U_ZERO_ERROR) stream_.fail("holds bytes that are not text in " + excerpt(encoding_));
}

bool TextDecoder::append_to(std::string& text) {
  const std::string_view bytes(piece_.data(), stream_.read(piece_));
  const std::size_t from = text.size();
  if (from_) {
    convert(bytes, text);
  } else {
    text += bytes;
  }
  if (text.find('\0', from) != std::string::npos) {
    stream_.fail(
        "holds NUL bytes, so it is damaged or is not text; for UTF-16 without a byte-order mark, "
        "give --encoding utf-16le or utf-16be");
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
