// The lines, fields and numbers of a text file, with errors that name the line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/input_stream.hpp"
#include "io/text/number.hpp"
#include "io/text/text.hpp"
#include "io/text/text_decoder.hpp"
#include "pivotry/view.hpp"

namespace pivotry::io {

/// As a separator, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

using Fields = std::vector<std::string_view>;

/// Splits `line` into trimmed fields. A field that starts with a double quote may hold the
/// separator, and keeps its quotes.
void split_fields(std::string_view line, char separator, Fields& fields);

/// The quick way to split at blanks. False, with `fields` undefined, for a line that is very short
/// or has a word that is quoted or very long.
[[nodiscard]] bool split_plain_words(std::string_view line, Fields& fields);

/// What lies between a field's quotes, or the field if it has none.
[[nodiscard]] std::string_view unquote(std::string_view field);

class TextScanner {
 public:
  /// The most text held at once: one line, or all the lines since mark().
  static constexpr std::size_t kLongestLine = std::size_t{256} << 20;

  explicit TextScanner(InputStream& stream) : stream_(stream), decoder_(stream) {}

  /// Moves to the next line that is not blank. False at the end.
  bool next_line();

  /// The current line, without its end. It lasts until the next call of next_line().
  [[nodiscard]] std::string_view line() const { return line_; }
  /// Until then, `text` stands for it.
  void replace_line(std::string_view text) { line_ = text; }
  /// The line after it, which may be blank. Empty unless it has been read already, and then it
  /// stays in place when next_line() moves to it.
  [[nodiscard]] std::string_view upcoming_line() const {
    if (next_end_ == std::string_view::npos) return {};
    return {text_.data() + next_, next_end_ - next_};
  }
  /// Counted from 1.
  [[nodiscard]] Index line_number() const { return line_number_; }

  /// Looking ahead: after rewind(), next_line() gives again the lines that followed mark().
  void mark();
  void rewind();

  /// A bound on the characters after the current line.
  [[nodiscard]] double most_bytes_left() const;

  /// `field` as a finite T. Otherwise throws, naming the cause.
  template <class T>
  [[nodiscard]] T number(std::string_view field) const {
    T value{};
    const Flaw flaw = parse_number(field, value);
    if (flaw != Flaw::none) reject(field, "{}", describe<T>(flaw));
    return value;
  }

  /// `field` as a count or an index. Otherwise throws, naming the cause.
  [[nodiscard]] Index whole_number(std::string_view field) const {
    const Index value = value_of_digits(field);
    return value >= 0 ? value : whole_number_from_real(field);
  }

  /// Throws unless the file has as many of something as its header promises. `one` and `many` name
  /// it.
  void require_count(Index seen, Index promised, std::string_view one, std::string_view many) const;

  /// Throws InputError "FILE:LINE: cause", or "FILE: cause" for line 0.
  template <class... Facts>
  [[noreturn]] void fail_at(Index line, Cause<Facts...> cause, const Facts&... facts) const {
    throw_at(line, cause, fmt::make_format_args(facts...));
  }
  /// The same, for the current line.
  template <class... Facts>
  [[noreturn]] void fail(Cause<Facts...> cause, const Facts&... facts) const {
    fail_at(line_number_, cause, facts...);
  }
  /// Throws InputError "FILE:LINE: 'field' cause".
  template <class... Facts>
  [[noreturn]] void reject(std::string_view field, Cause<Facts...> cause,
                           const Facts&... facts) const {
    fail("{} {}", excerpt(field), fmt::format(cause, facts...));
  }

  [[nodiscard]] const Source& source() const { return stream_.source(); }
  [[nodiscard]] const InputStream& stream() const { return stream_; }

 private:
  [[noreturn]] void throw_at(Index line, fmt::string_view cause, fmt::format_args facts) const;
  void move_to(std::size_t next);
  std::size_t read_to_line_end();
  [[nodiscard]] Index whole_number_from_real(std::string_view field) const;

  InputStream& stream_;
  TextDecoder decoder_;
  std::string text_;
  // Where the next line starts, and where it ends if text_ holds all of it.
  std::size_t next_ = 0;
  std::size_t next_end_ = std::string_view::npos;
  std::string_view line_;
  Index line_number_ = 0;
  // While marked, text_ starts at the mark.
  bool is_marked_ = false;
  Index line_number_at_mark_ = 0;
};

}  // namespace pivotry::io
