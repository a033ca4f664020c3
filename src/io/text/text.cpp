#include "io/text/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <system_error>

namespace pivotry::io {
namespace {

// A negative code stands for bytes that are not UTF-8.
bool is_safe_to_show(UChar32 code, bool follows_ascii) {
  constexpr UChar32 kIdeographicSpace = 0x3000;
  if (code < 0x7F) return code >= ' ';
  if (u_getIntPropertyValue(code, UCHAR_GRAPHEME_CLUSTER_BREAK) == U_GCB_CONTROL) return false;
  // Persian, the scripts of India and emoji are spelled with the rest. After ASCII they only hide.
  if (u_charType(code) == U_FORMAT_CHAR) return !follows_ascii;
  return u_charType(code) != U_SPACE_SEPARATOR || code == kIdeographicSpace;
}

}  // namespace

Names words_between(std::string_view text, std::string_view gaps) {
  Names words;
  for (std::size_t end = 0, at = 0; (at = text.find_first_not_of(gaps, end)) < text.size();) {
    end = text.find_first_of(gaps, at);
    words.emplace_back(text.substr(at, end - at));
  }
  return words;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) < text.size();
       text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string printable(std::string_view bytes) {
  std::string shown;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t start = at;
    UChar32 code = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
    U8_NEXT(reinterpret_cast<const std::uint8_t*>(bytes.data()), at, bytes.size(), code);
    const std::string_view character = bytes.substr(start, at - start);
    if (is_safe_to_show(code, shown.empty() || U8_IS_SINGLE(shown.back()))) {
      shown += character;
      continue;
    }
    for (const unsigned char byte : character) shown += fmt::format("\\x{:02x}", byte);
  }
  return shown;
}

std::string excerpt(std::string_view bytes) {
  constexpr std::size_t kLongest = 48;
  if (bytes.size() <= kLongest) return fmt::format("'{}'", printable(bytes));
  // Not inside a character, which has up to three bytes after its first.
  std::size_t cut = kLongest;
  while (cut > kLongest - 3 && U8_IS_TRAIL(bytes[cut])) --cut;
  return fmt::format("'{}...'", printable(bytes.substr(0, cut)));
}

std::string count_of(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string system_message(int error_number) {
  return std::generic_category().message(error_number);
}

}  // namespace pivotry::io
