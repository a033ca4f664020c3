// The header and the entries of a Matrix Market file, whatever they are then stored in.
#pragma once

#include <cstdint>

#include "io/text/cells.hpp"

namespace pivotry::io {

enum class Symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

struct MatrixMarketHeader {
  /// Entries come with their indices. Otherwise the file lists every one, column by column.
  bool is_coordinate = false;
  /// The numbers in a value: 0 for a pattern, 1 for a real or an integer, 2 for a complex one.
  int value_fields = 1;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  /// How many the file lists, which leaves out those that symmetry implies.
  Index entries = 0;
};

template <class T>
struct MatrixMarketEntry {
  /// Counted from 0.
  Index row = 0;
  Index column = 0;
  T value{};
};

/// The cause to refuse a file with a symmetry that lists an entry and its mirror image.
inline constexpr std::string_view kListedTwice =
    "both ({0}, {1}) and ({1}, {0}) are listed, but the banner's symmetry implies one from the "
    "other; if the file holds the whole matrix, say 'general'";

class MatrixMarketReader {
 public:
  /// Reads the header, and refuses one that promises more entries than the file can hold.
  explicit MatrixMarketReader(TextScanner& scanner);

  [[nodiscard]] const MatrixMarketHeader& header() const { return header_; }

  /// Reads the next listed entry. False after the last, once the file is known to end there.
  template <class T>
  bool next(MatrixMarketEntry<T>& entry);
  /// The same, with the value's last field as written, until the next call. A pattern's is "1".
  bool next_as_text(MatrixMarketEntry<std::string_view>& entry);

 private:
  void read_banner();
  void read_sizes();
  // False for a line with no data, such as a comment.
  bool split_line() { return !splitter_.split(scanner_.line()).empty() && fields_[0][0] != '%'; }
  bool read_plain_line(MatrixMarketEntry<std::string_view>& entry) const;
  void read_fields(MatrixMarketEntry<std::string_view>& entry);
  [[nodiscard]] int fields_per_entry() const {
    return (header_.is_coordinate ? 2 : 0) + header_.value_fields;
  }
  [[nodiscard]] Index first_listed_row(Index column) const;

  TextScanner& scanner_;
  MatrixMarketHeader header_;
  WordSplitter splitter_{scanner_};
  const Fields& fields_ = splitter_.words();
  Index entries_read_ = 0;
  // Where an array's next entry belongs.
  Index row_ = 0;
  Index column_ = 0;
};

}  // namespace pivotry::io
