#include "io/matrix/matrix_market_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <utility>

#include "core/scalar_types.hpp"
#include "io/text/table_cells.hpp"
#include "io/text/text.hpp"

namespace pivotry::io {
namespace {

constexpr std::string_view kBannerWord = "matrixmarket";

// The line from the word MatrixMarket on, or nothing if it is not a banner. Files written with
// printf often have one percent sign where the format has two.
std::string_view banner_in(std::string_view line) {
  line = trim(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  const std::size_t start = line.find_first_not_of("% \t");
  if (!line.starts_with('%') || start == std::string_view::npos) return {};
  line.remove_prefix(start);
  return to_lower(line.substr(0, kBannerWord.size())) == kBannerWord ? line : std::string_view();
}

// Moves to the banner, past any titles and comments.
bool find_banner(TextScanner& scanner) {
  while (scanner.next_line()) {
    if (!banner_in(scanner.line()).empty()) return true;
    constexpr Index kLatestBannerLine = 100;
    if (!may_be_title(scanner.line()) || scanner.line_number() >= kLatestBannerLine) break;
  }
  return false;
}

template <class Meaning>
Meaning look_up(const TextScanner& scanner, std::string_view word, std::string_view role,
                std::initializer_list<std::pair<std::string_view, Meaning>> choices) {
  std::string names;
  for (const auto& [name, meaning] : choices) {
    if (to_lower(word) == name) return meaning;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  scanner.reject(word, fmt::format("is not a known {} ({})", role, names));
}

// Takes the digits that start `text`, and one space after them. It gives 0 unless they are a word.
inline Index take_plain_index(std::string_view& text) {
  const std::size_t most = std::min<std::size_t>(text.size(), 18);
  Index value = 0;
  std::size_t at = 0;
  for (; at < most && is_digit(text[at]); ++at) value = 10 * value + (text[at] - '0');
  if (at < text.size() && text[at] != ' ') return 0;
  text.remove_prefix(std::min(at + 1, text.size()));
  return value;
}

}  // namespace

bool has_matrix_market_banner(TextScanner& scanner) {
  scanner.mark();
  const bool found = find_banner(scanner);
  scanner.rewind();
  return found;
}

std::string describe_mirrored_entries(Index row, Index column) {
  return fmt::format(
      "both ({0}, {1}) and ({1}, {0}) are listed, but the banner's symmetry implies one from the "
      "other; if the file holds the whole matrix, say 'general'",
      row + 1, column + 1);
}

MatrixMarketReader::MatrixMarketReader(TextScanner& scanner) : scanner_(scanner) {
  read_banner();
  read_sizes();
  has_sizes_ = true;
  row_ = first_listed_row(0);
  // A field takes at least a digit and a separator, and the last needs no separator.
  const double fewest_bytes = (2.0 * fields_per_entry() * static_cast<double>(header_.entries)) - 1;
  if (fewest_bytes <= scanner_.most_bytes_left()) return;
  // The file must then have a short line or too few, and reading on finds out which.
  for (MatrixMarketEntry<std::complex<double>> discarded; next(discarded);) {
  }
  scanner_.fail("the file grew while it was being read");
}

void MatrixMarketReader::read_banner() {
  constexpr std::string_view kExample = "'%%MatrixMarket matrix coordinate real general'";
  if (!find_banner(scanner_)) {
    scanner_.fail(fmt::format("a Matrix Market file starts with a line such as {}", kExample));
  }
  // A spreadsheet may have put the words in one cell or in five.
  std::string banner(banner_in(scanner_.line()));
  std::ranges::replace_if(banner, [](char c) { return c == '"' || c == ',' || c == ';'; }, ' ');
  Fields words;
  split_fields(banner, kBlanks, words);
  if (words.size() != 5) {
    scanner_.reject(trim(scanner_.line()),
                    fmt::format("has {}, but a banner has 5, as in {}",
                                count_of(std::ssize(words), "word", "words"), kExample));
  }
  look_up<bool>(scanner_, words[1], "object", {{"matrix", true}});
  header_.is_coordinate =
      look_up<bool>(scanner_, words[2], "format", {{"coordinate", true}, {"array", false}});
  header_.value_fields = look_up<int>(scanner_, words[3], "field",
                                      {{"real", 1},
                                       {"double", 1},
                                       {"integer", 1},
                                       {"unsigned-integer", 1},
                                       {"complex", 2},
                                       {"pattern", 0}});
  header_.symmetry = look_up<Symmetry>(scanner_, words[4], "symmetry",
                                       {{"general", Symmetry::general},
                                        {"symmetric", Symmetry::symmetric},
                                        {"skew-symmetric", Symmetry::skew_symmetric},
                                        {"hermitian", Symmetry::hermitian}});
  if (header_.value_fields != 0) return;
  if (!header_.is_coordinate) scanner_.fail("a pattern must be in the coordinate format");
  if (header_.symmetry == Symmetry::skew_symmetric) {
    scanner_.fail("a pattern has no signs, so it cannot be skew-symmetric");
  }
}

void MatrixMarketReader::read_sizes() {
  if (!next_fields()) scanner_.fail("the file ends before the line that gives the matrix's size");
  if (fields_.size() != (header_.is_coordinate ? 3U : 2U)) {
    scanner_.reject(trim(scanner_.line()), header_.is_coordinate
                                               ? "should give the rows, columns and entries"
                                               : "should give the rows and columns of the array");
  }
  const Index rows = header_.rows = whole_number(fields_[0]);
  const Index columns = header_.columns = whole_number(fields_[1]);
  if (header_.symmetry != Symmetry::general && rows != columns) {
    scanner_.fail(
        fmt::format("a matrix with a symmetry must be square, not {} x {}", rows, columns));
  }
  if (header_.is_coordinate) {
    header_.entries = whole_number(fields_[2]);
    return;
  }
  if (columns != 0 && rows > std::numeric_limits<Index>::max() / columns) {
    scanner_.fail(fmt::format("no file can hold an array of {} x {}", rows, columns));
  }
  header_.entries = rows * columns;
  if (header_.symmetry != Symmetry::general) header_.entries -= rows * (rows - 1) / 2;
  if (header_.symmetry == Symmetry::skew_symmetric) header_.entries -= rows;
}

bool MatrixMarketReader::next_as_text(MatrixMarketEntry<std::string_view>& entry) {
  while (entries_read_ < header_.entries && scanner_.next_line()) {
    if (!read_plain_line(entry)) {
      if (!split_line()) continue;
      read_fields(entry);
    }
    ++entries_read_;
    return true;
  }
  require_promised_count();
  return false;
}

// Nearly every line is two valid indices and perhaps a value, with single spaces. Such a line needs
// no splitting, which takes as long as all the rest.
bool MatrixMarketReader::read_plain_line(MatrixMarketEntry<std::string_view>& entry) const {
  if (!header_.is_coordinate || header_.value_fields > 1 || splitter_.allows_decimal_commas()) {
    return false;
  }
  std::string_view rest = scanner_.line();
  const Index row = take_plain_index(rest);
  const Index column = take_plain_index(rest);
  if (row < 1 || row > header_.rows || column < 1 || column > header_.columns) return false;
  const bool is_pattern = header_.value_fields == 0;
  if (rest.empty() != is_pattern) return false;
  if (std::ranges::any_of(rest, [](char c) { return c <= '"'; })) return false;  // Or a blank.
  entry = {row - 1, column - 1, is_pattern ? "1" : rest};
  return true;
}

void MatrixMarketReader::read_fields(MatrixMarketEntry<std::string_view>& entry) {
  // Several array entries on a line would most likely be a row, and be read as a column.
  if (std::ssize(fields_) != fields_per_entry()) {
    scanner_.fail(fmt::format("the line has {}, but by the banner each entry is a line of {}",
                              count_of(std::ssize(fields_), "field", "fields"),
                              fields_per_entry()));
  }
  if (header_.is_coordinate) {
    entry.row = index(fields_[0], "row", header_.rows);
    entry.column = index(fields_[1], "column", header_.columns);
  } else {
    entry.row = row_;
    entry.column = column_;
    if (++row_ == header_.rows) row_ = first_listed_row(++column_);
  }
  entry.value = header_.value_fields == 0 ? "1" : splitter_.with_point(fields_.back());
}

template <class T>
bool MatrixMarketReader::next(MatrixMarketEntry<T>& entry) {
  MatrixMarketEntry<std::string_view> listed;
  if (!next_as_text(listed)) return false;
  entry = {listed.row, listed.column, value<T>(listed.value)};

  if (entry.row != entry.column) return true;
  if (header_.symmetry == Symmetry::skew_symmetric && entry.value != T(0)) {
    scanner_.fail("the diagonal of a skew-symmetric matrix must be zero");
  }
  if (header_.symmetry == Symmetry::hermitian && std::imag(entry.value) != 0) {
    scanner_.fail("the diagonal of a Hermitian matrix must be real");
  }
  return true;
}

bool MatrixMarketReader::split_line() {
  splitter_.split(scanner_.line(), fields_);
  return !fields_.empty() && !fields_.front().starts_with('%');
}

bool MatrixMarketReader::next_fields() {
  while (scanner_.next_line()) {
    if (split_line()) return true;
    if (!has_sizes_) splitter_.forget_separator();
  }
  return false;
}

int MatrixMarketReader::fields_per_entry() const {
  return (header_.is_coordinate ? 2 : 0) + header_.value_fields;
}

Index MatrixMarketReader::first_listed_row(Index column) const {
  if (header_.symmetry == Symmetry::general) return 0;
  return header_.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
}

Index MatrixMarketReader::index(std::string_view field, std::string_view axis, Index extent) {
  const Index from_one = whole_number(field);
  if (from_one < 1 || from_one > extent) {
    scanner_.fail(fmt::format("{} {} is outside 1 to {}{}", axis, from_one, extent,
                              from_one == 0 ? "; Matrix Market counts from 1" : ""));
  }
  return from_one - 1;
}

template <class T>
T MatrixMarketReader::value(std::string_view last_field) {
  if (header_.value_fields == 0) return T(1);
  const auto last = scanner_.number<core::Real<T>>(last_field);
  if (header_.value_fields == 1) return T(last);

  const auto real =
      scanner_.number<core::Real<T>>(splitter_.with_point(fields_[fields_.size() - 2]));
  T converted{};
  const Flaw flaw = convert_number(std::complex(real, last), converted);
  if (flaw != Flaw::none) scanner_.reject(trim(scanner_.line()), describe<T>(flaw));
  return converted;
}

void MatrixMarketReader::require_promised_count() {
  Index seen = entries_read_;
  while (next_fields()) ++seen;
  scanner_.require_count(seen, header_.entries, "entry", "entries");
  splitter_.require_certain();
}

#define PIVOTRY_INSTANTIATE(T) template bool MatrixMarketReader::next(MatrixMarketEntry<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)
#undef PIVOTRY_INSTANTIATE

}  // namespace pivotry::io
