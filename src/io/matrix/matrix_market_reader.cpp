#include "io/matrix/matrix_market_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "core/scalar_types.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

constexpr std::string_view kExample = "'%%MatrixMarket matrix coordinate real general'";

// Moves to the banner, past any titles and comments, and gives its words. A spreadsheet may have
// put them in one cell or in five.
Names find_banner(TextScanner& scanner) {
  constexpr Index kLatestBannerLine = 100;
  while (scanner.next_line()) {
    const std::string_view line = scanner.line().substr(0, 256);
    const std::size_t start = std::min(line.find_first_not_of("% \t\""), line.size());
    if (line.find('%') < start && to_lower(line.substr(start)).starts_with("matrixmarket")) {
      return words_between(line.substr(start), kPadding);
    }
    if (!may_be_title(scanner.line()) || scanner.line_number() >= kLatestBannerLine) break;
  }
  scanner.fail("a Matrix Market file starts with a line such as {}", kExample);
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

MatrixMarketReader::MatrixMarketReader(TextScanner& scanner) : scanner_(scanner) {
  read_banner();
  read_sizes();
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
  const Names words = find_banner(scanner_);
  if (words.size() != 5) {
    scanner_.reject(trim(scanner_.line()), "has {}, but a banner has 5, as in {}",
                    count_of(std::ssize(words), "word", "words"), kExample);
  }
  const auto choice = [&](int at, const char* role, std::initializer_list<std::string_view> names) {
    const auto* const found = std::ranges::find(names, to_lower(words[at]));
    if (found != names.end()) return static_cast<int>(found - names.begin());
    scanner_.reject(words[at], "is not a known {} ({})", role,
                    fmt::to_string(fmt::join(names, ", ")));
  };
  choice(1, "object", {"matrix"});
  header_.is_coordinate = choice(2, "format", {"coordinate", "array"}) == 0;
  // The first three have as many fields as their place, and the others are real.
  const int field =
      choice(3, "field", {"pattern", "real", "complex", "double", "integer", "unsigned-integer"});
  header_.value_fields = field <= 2 ? field : 1;
  header_.symmetry = static_cast<Symmetry>(
      choice(4, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header_.value_fields != 0) return;
  if (!header_.is_coordinate) scanner_.fail("a pattern must be in the coordinate format");
  if (header_.symmetry == Symmetry::skew_symmetric) {
    scanner_.fail("a pattern has no signs, so it cannot be skew-symmetric");
  }
}

void MatrixMarketReader::read_sizes() {
  do {
    splitter_.forget_separator();
    if (!scanner_.next_line())
      scanner_.fail("the file ends before the line that gives the matrix's size");
  } while (!split_line());
  if (fields_.size() != (header_.is_coordinate ? 3U : 2U)) {
    scanner_.reject(
        trim(scanner_.line()), "should give the {}",
        header_.is_coordinate ? "rows, columns and entries" : "rows and columns of the array");
  }
  const Index rows = header_.rows = splitter_.whole_number(0);
  const Index columns = header_.columns = splitter_.whole_number(1);
  if (header_.symmetry != Symmetry::general && rows != columns) {
    scanner_.fail("a matrix with a symmetry must be square, not {} x {}", rows, columns);
  }
  if (header_.is_coordinate) {
    header_.entries = splitter_.whole_number(2);
    return;
  }
  if (columns != 0 && rows > std::numeric_limits<Index>::max() / columns) {
    scanner_.fail("no file can hold an array of {} x {}", rows, columns);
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
  while (scanner_.next_line()) entries_read_ += split_line() ? 1 : 0;
  scanner_.require_count(entries_read_, header_.entries, "entry", "entries");
  splitter_.require_certain();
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
    scanner_.fail("the line has {}, but by the banner each entry is a line of {}",
                  count_of(std::ssize(fields_), "field", "fields"), fields_per_entry());
  }
  if (header_.is_coordinate) {
    entry.row = splitter_.index(0, "row", header_.rows, "Matrix Market");
    entry.column = splitter_.index(1, "column", header_.columns, "Matrix Market");
  } else {
    entry.row = row_;
    entry.column = column_;
    if (++row_ == header_.rows) row_ = first_listed_row(++column_);
  }
  entry.value = header_.value_fields == 0 ? "1" : splitter_.number(fields_.size() - 1);
}

template <class T>
bool MatrixMarketReader::next(MatrixMarketEntry<T>& entry) {
  MatrixMarketEntry<std::string_view> listed;
  if (!next_as_text(listed)) return false;
  using Real = core::Real<T>;
  const Real last = header_.value_fields == 0 ? 1 : scanner_.number<Real>(listed.value);
  entry = {listed.row, listed.column, last};
  if (header_.value_fields == 2) {
    const auto real = scanner_.number<Real>(splitter_.number(fields_.size() - 2));
    const Flaw flaw = convert_number(std::complex(real, last), entry.value);
    if (flaw != Flaw::none) scanner_.reject(trim(scanner_.line()), "{}", describe<T>(flaw));
  }

  if (entry.row != entry.column) return true;
  if (header_.symmetry == Symmetry::skew_symmetric && entry.value != T(0)) {
    scanner_.fail("the diagonal of a skew-symmetric matrix must be zero");
  }
  if (header_.symmetry == Symmetry::hermitian && std::imag(entry.value) != 0) {
    scanner_.fail("the diagonal of a Hermitian matrix must be real");
  }
  return true;
}

Index MatrixMarketReader::first_listed_row(Index column) const {
  if (header_.symmetry == Symmetry::general) return 0;
  return header_.symmetry == Symmetry::skew_symmetric ? column + 1 : column;
}

#define PIVOTRY_INSTANTIATE(T) template bool MatrixMarketReader::next(MatrixMarketEntry<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)
#undef PIVOTRY_INSTANTIATE

}  // namespace pivotry::io
