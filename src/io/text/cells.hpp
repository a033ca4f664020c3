// What the cells of a line hold, as people and spreadsheets write them: words, numbers with either
// decimal mark, and comments.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/text/text_scanner.hpp"

namespace pivotry::io {

enum class CellKind : std::uint8_t {
  empty,
  /// Well formed with either decimal mark, though perhaps not finite.
  number,
  /// A name, in which a letter of any script comes before any digit, or a date.
  word,
  /// Meant as a value but not readable as one, such as 1.2.3, $5, N/A or #DIV/0!.
  bad_value,
};

[[nodiscard]] CellKind kind_of(std::string_view cell);

/// Whether `text` is what R, pandas, Julia, a database or a spreadsheet writes for no value.
[[nodiscard]] bool marks_missing_value(std::string_view text);

/// Without its quotes, and with "" as one quote.
[[nodiscard]] std::string text_of_cell(std::string_view cell);

/// Whether a line above a format's header may be passed over. A row of numbers may not.
[[nodiscard]] bool may_be_title(std::string_view line);

/// Whether `line` starts with one of the `marks`, other than as #N/A or the heading "#," do.
[[nodiscard]] bool is_comment(std::string_view line, std::string_view marks = "#%");

/// Moves to the next line that is not a comment. False at the end.
bool next_uncommented_line(TextScanner& scanner);

/// `line` up to a # between blanks that cannot be part of a label.
[[nodiscard]] std::string_view without_comment(std::string_view line, char separator);

/// Whether `mark` stands in `number` as it does in 1.234 and -12,500,000, and not in 0.125 or 1.5.
[[nodiscard]] bool could_mark_thousands(std::string_view number, char mark);

/// Holds a file to one decimal mark. If the source names it, the other one may mark thousands.
class DecimalMark {
 public:
  DecimalMark(const TextScanner& scanner, char separator)
      : scanner_(scanner), separator_(separator), given_(scanner.source().decimal) {}

  /// `number` with a decimal point. It lasts until the next call.
  std::string_view with_point(std::string_view number);

  /// At the end of the file. A comma, or a point between semicolons, is believed only if some
  /// number shows that it does not mark thousands.
  void require_certain() const;

 private:
  void note(char mark, std::string_view number);

  const TextScanner& scanner_;
  char separator_;
  std::optional<char> given_;
  char mark_ = 0;
  bool is_proven_ = false;
  std::string first_number_;
  Index first_line_ = 0;
  std::string respelled_;
};

/// For the formats that separate words by blanks, also once a spreadsheet has saved them. The first
/// line of several words shows the separator: blanks, tabs, commas or semicolons. With any but
/// blanks, numbers may have decimal commas, by the rules of tables.
class WordSplitter {
 public:
  explicit WordSplitter(const TextScanner& scanner) : scanner_(scanner) {}

  /// The words lose their quotes, and empty cells are left out, so there may be none.
  const Fields& split(std::string_view line);
  /// The same, without a comment that starts with # at the line's end.
  const Fields& split_before_comment(std::string_view line);
  /// Those of the last line that was split.
  [[nodiscard]] const Fields& words() const { return words_; }

  /// After a title or a comment, whose punctuation says nothing of the lines below.
  void forget_separator() {
    separator_.reset();
    decimal_mark_.reset();
  }

  /// A word with a decimal point. It lasts until the next call.
  [[nodiscard]] std::string_view number(std::size_t at) {
    return decimal_mark_ ? decimal_mark_->with_point(words_[at]) : words_[at];
  }
  /// A count, which may have a thousands mark too.
  [[nodiscard]] Index whole_number(std::size_t at) { return scanner_.whole_number(number(at)); }
  /// A word that counts `what` from 1 to `extent` in this `format`, less 1.
  [[nodiscard]] Index index(std::size_t at, std::string_view what, Index extent,
                            std::string_view format);
  [[nodiscard]] bool allows_decimal_commas() const { return decimal_mark_.has_value(); }

  /// At the end of the file: throws if the decimal mark could have been a thousands mark.
  void require_certain() const {
    if (decimal_mark_) decimal_mark_->require_certain();
  }

 private:
  const TextScanner& scanner_;
  std::optional<char> separator_;
  std::optional<DecimalMark> decimal_mark_;
  Fields words_;
  Fields cells_;
  Fields words_of_cell_;
};

}  // namespace pivotry::io
