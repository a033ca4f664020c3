// A file to read, what its user has said about it, and how it was then read.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pivotry::io {

/// How a file was read, as keys with their values in order: "format" with "edges", and so on.
using Reading = std::vector<std::pair<std::string, std::string>>;

/// Whatever is left empty, the file itself must settle.
struct Source {
  Source() = default;
  template <std::convertible_to<std::string> Path>
  // NOLINTNEXTLINE(google-explicit-constructor,modernize-pass-by-value): a path alone is a source.
  Source(const Path& file, std::size_t limit = 0) : path(file), memory_limit(limit) {}

  /// From what a user types. They throw UsageError.
  void set_delimiter(std::string_view text);
  void set_decimal(std::string_view text);
  void set_comments(std::string_view text) { comments = text == "none" ? "" : text; }

  /// What messages call the file.
  [[nodiscard]] std::string name() const;
  /// The bytes that both the limit and the machine allow. Asking takes time.
  [[nodiscard]] std::size_t room() const;
  /// Throws MemoryError unless that many are allowed.
  void require_room(double bytes) const;

  /// "-" is standard input.
  std::string path;
  /// The most bytes that reading may take. Zero allows whatever is free.
  std::size_t memory_limit = 0;

  /// One of the names that the reader lists.
  std::string format;
  /// Of text without a byte-order mark. By default its bytes are taken as they are, for UTF-8.
  std::string encoding;
  /// Between a table's cells. A space stands for any run of blanks.
  std::optional<char> delimiter;
  /// '.' or ','.
  std::optional<char> decimal;
  std::optional<bool> has_header;
  /// Whether the first column of a matrix labels its rows.
  std::optional<bool> has_row_labels;
  /// The characters that start a table's comments. By default # and % do, unless they may be
  /// labels.
  std::optional<std::string> comments;

  /// Called between pieces of the file. What it throws ends the reading.
  std::function<void()> poll;
  /// Receives how the file was read, unless it is null.
  Reading* reading = nullptr;
};

}  // namespace pivotry::io
