// MacKay's alist: the numbers of columns and rows, their greatest weights, the weight of each, and
// then the rows of each column and the columns of each row, counted from 1 and padded with zeros.
#include <algorithm>
#include <vector>

#include "io/sparse/assembly.hpp"
#include "io/sparse/formats.hpp"
#include "io/text/cells.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

// The next line that holds anything but a comment, or nothing at the end.
Names next_words(TextScanner& scanner) {
  while (scanner.next_line()) {
    const std::string_view line = scanner.line();
    Names words = words_between(line.substr(0, line.find_first_of("#%")), kPadding);
    if (!words.empty()) return words;
  }
  return {};
}

// The first line after any titles.
Names first_words(TextScanner& scanner) {
  constexpr int kMostTitles = 20;
  Names words = next_words(scanner);
  for (int titles = 0; titles < kMostTitles && !words.empty() && !is_real_number(words[0]);
       ++titles) {
    words = next_words(scanner);
  }
  return words;
}

// Writers differ in their padding and in where they break lines, so only the order counts.
class Numbers {
 public:
  explicit Numbers(TextScanner& scanner) : scanner_(scanner), words_(first_words(scanner)) {}

  [[nodiscard]] Index on_line() const { return std::ssize(words_); }

  std::optional<Index> try_next() {
    if (next_ == words_.size()) {
      words_ = next_words(scanner_);
      next_ = 0;
    }
    if (words_.empty()) return std::nullopt;
    return scanner_.whole_number(words_[next_++]);
  }

  Index next(std::string_view what, Index most) {
    const std::optional<Index> number = try_next();
    if (!number) scanner_.fail_at(0, "truncated: the file ends before {}", what);
    if (*number > most) scanner_.fail("{} is {}, but can be at most {}", what, *number, most);
    return *number;
  }

 private:
  TextScanner& scanner_;
  Names words_;
  std::size_t next_ = 0;
};

std::vector<Index> read_weights(Numbers& numbers, Index count, Index most, std::string_view what) {
  std::vector<Index> weights;
  while (std::ssize(weights) < count) weights.push_back(numbers.next(what, most));
  return weights;
}

// Pairs of a line and an index, both from 0, in ascending order.
using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Pairs read_lists(TextScanner& scanner, Numbers& numbers, const std::vector<Index>& weights,
                 Index bound, std::string_view line_name, std::string_view index_name) {
  Pairs pairs;
  for (std::uint32_t line = 0; line < weights.size(); ++line) {
    const std::string what = fmt::format("a {} of {} {}", index_name, line_name, line + 1);
    const Index first = std::ssize(pairs);
    while (std::ssize(pairs) < first + weights[line]) {
      if (const Index index = numbers.next(what, bound); index > 0) {
        if (pairs.size() == pairs.capacity())
          scanner.stream().require_room(32 * static_cast<double>(pairs.size()));
        pairs.emplace_back(line, static_cast<std::uint32_t>(index - 1));
      }
    }
    std::sort(pairs.begin() + first, pairs.end());
    if (const auto twice = std::adjacent_find(pairs.begin() + first, pairs.end());
        twice != pairs.end()) {
      scanner.fail("{} {} lists {} {} twice", line_name, line + 1, index_name, twice->second + 1);
    }
  }
  return pairs;
}

}  // namespace

bool is_alist(TextScanner& scanner) {
  scanner.mark();
  const Names sizes = first_words(scanner);
  const bool has_sizes = sizes.size() == 2 && value_of_digits(sizes[0]) > 1;
  const bool fits = has_sizes && next_words(scanner).size() == 2 && next_words(scanner).size() > 2;
  scanner.rewind();
  return fits;
}

SparseMatrix read_alist(TextScanner& scanner, std::optional<Dtype> dtype) {
  Numbers numbers(scanner);
  if (numbers.on_line() == 3) {
    scanner.fail(
        "has a third number after the sizes, as an alist over a larger field than GF(2) has");
  }
  const Index columns = numbers.next("the number of columns", kLargestSparseExtent);
  const Index rows = numbers.next("the number of rows", kLargestSparseExtent);
  const Index most_in_column = numbers.next("the columns' greatest weight", rows);
  const Index most_in_row = numbers.next("the rows' greatest weight", columns);
  const auto column_weights = read_weights(numbers, columns, most_in_column, "a column's weight");
  const auto row_weights = read_weights(numbers, rows, most_in_row, "a row's weight");
  Pairs by_columns = read_lists(scanner, numbers, column_weights, rows, "column", "row");
  const Pairs by_rows = read_lists(scanner, numbers, row_weights, columns, "row", "column");
  while (const std::optional<Index> extra = numbers.try_next()) {
    if (*extra != 0) scanner.fail("has more entries than the weights promise");
  }

  for (auto& [first, second] : by_columns) std::swap(first, second);
  std::ranges::sort(by_columns);
  Pairs lone;
  std::ranges::set_symmetric_difference(by_columns, by_rows, std::back_inserter(lone));
  if (!lone.empty()) {
    scanner.fail_at(0,
                    "the lists of row {} and of column {} disagree about the entry that they share",
                    lone[0].first + 1, lone[0].second + 1);
  }
  return assemble(scanner.stream(), {SparseFormat::alist, rows, columns}, dtype,
                  [&](const TakeEntry& take) {
                    for (const auto& [row, column] : by_rows) take(row, column, 1);
                  });
}

}  // namespace pivotry::io
