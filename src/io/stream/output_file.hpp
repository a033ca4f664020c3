// A file that appears whole or not at all.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/stream/descriptor.hpp"
#include "pivotry/io/output.hpp"  // IWYU pragma: export

struct archive;

namespace pivotry::io {

/// Writes a temporary file beside the target, which commit() renames into place. Until then, and
/// after any failure, the target is as it was. A symbolic link is followed, and a replaced file
/// keeps its permissions. Standard output ("-"), devices and pipes are written in place. A name
/// that ends in .gz, .bz2, .xz or .zst is compressed, and that of an archive is a UsageError.
/// Every other failure is an OutputError.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// Calls append(text, line, cell) for each cell of each line.
  void write_lines(std::int64_t lines, std::int64_t cells, char separator, const auto& append) {
    std::string text;
    for (std::int64_t line = 0; line < lines && cells > 0; ++line, text.clear()) {
      for (std::int64_t cell = 0; cell < cells; ++cell, text += separator) append(text, line, cell);
      text.back() = '\n';
      write(text);
    }
  }

  /// Ends the file and syncs it to the disk. Files that belong together are all finished before
  /// any is committed, so that a full disk leaves none of them.
  void finish();

  /// Finishes the file, then gives it the target's name.
  void commit();

  /// Also syncs the folder, so that the name survives a power cut.
  void commit_durably();

 private:
  void start_writer(int filter);
  void adopt(int descriptor);
  void create_temporary(const struct stat* replaced);
  ssize_t write_fully(std::string_view bytes) noexcept;
  void check(ssize_t status) const;
  [[noreturn]] void fail(int error_number) const;

  std::string path_;
  std::filesystem::path target_;
  // Empty when writing in place, and after commit().
  std::filesystem::path temporary_;
  Descriptor file_;
  // The errno value of the first write that failed.
  int write_error_ = 0;
  // Gathers the bytes into blocks, compressed or not.
  std::unique_ptr<archive, int (*)(archive*)> writer_;
};

/// The file that writing `path` would replace or make, at the end of any symbolic links.
[[nodiscard]] std::filesystem::path target_of(const std::string& path);

/// A name beside `path` with the same endings: a.tag.json.gz for a.json.gz.
[[nodiscard]] std::string tagged(const std::string& path, std::string_view tag);

[[nodiscard]] char separator_of(OutputFormat table);

}  // namespace pivotry::io
