#include "io/text/text_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Where the search for a field's end begins: after its quoted part, in which "" is a quote.
std::size_t skip_quoted(std::string_view line, std::size_t start) {
  std::size_t at = start;
  while (at < line.size() && line[at] == '"') {
    const std::size_t closing = line.find('"', at + 1);
    if (closing == kNowhere) return start;
    at = closing + 1;
  }
  return at;
}

void split_at_blanks(std::string_view line, Fields& fields) {
  fields.clear();
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (is_blank(line[at])) continue;
    const std::size_t start = at;
    at = line[at] == '"' ? skip_quoted(line, start) : at + 1;
    while (at < line.size() && !is_blank(line[at])) ++at;
    fields.emplace_back(line.data() + start, at - start);
  }
}

// A bit for each of eight characters that is not a blank, with the first lowest.
std::uint64_t filled_bits_of_eight(const char* characters) {
  static_assert(std::endian::native == std::endian::little);
  using Eight [[gnu::vector_size(8)]] = char;
  Eight bytes{};
  std::memcpy(&bytes, characters, sizeof(bytes));
  const auto blanks = std::bit_cast<std::uint64_t>((bytes == ' ') | (bytes == '\t'));
  return ((~blanks & 0x0101010101010101) * 0x0102040810204080) >> 56;
}

// Likewise for up to 64 characters from `first` on, in a line of at least eight.
std::uint64_t filled_bits(std::string_view line, std::size_t first) {
  const std::size_t count = std::min<std::size_t>(line.size() - first, 64);
  std::uint64_t bits = 0;
  std::size_t at = 0;
  for (; at + 8 <= count; at += 8) bits |= filled_bits_of_eight(line.data() + first + at) << at;
  if (at == count) return bits;
  return bits | (filled_bits_of_eight(line.data() + line.size() - 8) >> (at + 8 - count)) << at;
}

void split_at_each(std::string_view line, char separator, Fields& fields) {
  fields.clear();
  for (std::size_t start = 0; start <= line.size();) {
    while (start < line.size() && line[start] == ' ') ++start;
    const std::size_t end = std::min(line.find(separator, skip_quoted(line, start)), line.size());
    fields.push_back(trim(line.substr(start, end - start)));
    start = end + 1;
  }
}

}  // namespace

// Words start and end where the bits change. A loop over the characters would mispredict each time.
bool split_plain_words(std::string_view line, Fields& fields) {
  if (line.size() < 8) return false;
  fields.clear();
  for (std::size_t first = 0; first < line.size();) {
    const char* const text = line.data() + first;
    const std::uint64_t bits = filled_bits(line, first);
    std::uint64_t starts = bits & ~(bits << 1);
    // Every end has its start, and saying so spares the test for zero in countr_zero.
    for (std::uint64_t ends = ~bits & bits << 1; ends != 0; ends &= ends - 1) {
      if (starts == 0) __builtin_unreachable();
      const char* const word = text + std::countr_zero(starts);
      if (*word == '"') return false;
      fields.emplace_back(word, text + std::countr_zero(ends));
      starts &= starts - 1;
    }
    if (starts == 1) return false;
    first += std::countr_zero(starts);  // To a word that has not ended yet, or past all 64.
  }
  return true;
}

void split_fields(std::string_view line, char separator, Fields& fields) {
  if (separator != kBlanks) {
    split_at_each(line, separator, fields);
  } else if (!split_plain_words(line, fields)) {
    split_at_blanks(line, fields);
  }
}

std::string_view unquote(std::string_view field) {
  const bool is_quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return is_quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

bool TextScanner::next_line() {
  while (true) {
    const std::size_t end = next_end_ != kNowhere ? next_end_ : read_to_line_end();
    if (next_ == text_.size()) {
      line_ = {};
      return false;
    }
    line_ = {text_.data() + next_, end - next_};
    move_to(std::min(end + 1, text_.size()));
    ++line_number_;
    if (!std::ranges::all_of(line_.rbegin(), line_.rend(), is_blank)) return true;
  }
}

void TextScanner::move_to(std::size_t next) {
  next_ = next;
  next_end_ = std::string_view(text_).find('\n', next);
}

// Reads on until text_ holds the whole of the next line. It searches only what it adds.
std::size_t TextScanner::read_to_line_end() {
  std::size_t end = kNowhere;
  while (end == kNowhere) {
    if (!is_marked_) text_.erase(0, std::exchange(next_, 0));
    const std::size_t searched = text_.size();
    if (searched > kLongestLine) {
      fail_at(line_number_ + 1, "{} longer than the limit of {} MiB",
              next_ == 0 ? "the line is" : "the first lines are", kLongestLine >> 20);
    }
    // Text that grows is copied, and then takes twice its room.
    stream_.require_room(2 * static_cast<double>(searched));
    if (!decoder_.append_to(text_)) return searched;
    end = std::string_view(text_).find('\n', searched);
  }
  return end;
}

void TextScanner::mark() {
  text_.erase(0, next_);
  move_to(0);
  line_ = {};
  is_marked_ = true;
  line_number_at_mark_ = line_number_;
}

void TextScanner::rewind() {
  move_to(0);
  is_marked_ = false;
  line_number_ = line_number_at_mark_;
}

double TextScanner::most_bytes_left() const {
  return static_cast<double>(text_.size() - next_) + stream_.most_bytes_left();
}

// MATLAB and NumPy save indices as 1.0000000e+00.
Index TextScanner::whole_number_from_real(std::string_view field) const {
  constexpr double kLargestExact = 0x1p53;
  double real = 0;
  if (parse_number(field, real) != Flaw::none || real < 0 || real != std::floor(real)) {
    reject(field, "is not a whole number of 0 or more");
  }
  if (real >= kLargestExact) reject(field, "is too large for a size or an index");
  return static_cast<Index>(real);
}

void TextScanner::require_count(Index seen, Index promised, std::string_view one,
                                std::string_view many) const {
  if (seen == promised) return;
  fail("{}the header promises {}, but the file has {}", seen < promised ? "truncated: " : "",
       count_of(promised, one, many), seen);
}

void TextScanner::throw_at(Index line, fmt::string_view cause, fmt::format_args facts) const {
  if (line == 0) stream_.fail(fmt::vformat(cause, facts));
  throw InputError(fmt::format("{}:{}: {}", stream_.name(), line, fmt::vformat(cause, facts)));
}

}  // namespace pivotry::io
