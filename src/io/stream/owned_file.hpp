// A file that one job replaces again and again, and in the end removes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "io/stream/file_lock.hpp"

namespace pivotry::io {

/// It holds the name's lock. Some file systems have no locks, and other programs ignore them, so it
/// also replaces and removes only the contents that it first found there, or has written since.
class OwnedFile {
 public:
  /// Throws UsageError if another job has the lock.
  explicit OwnedFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Whole and durably. If the name now holds another's file, this one takes an unused name beside
  /// it, which path() gives from then on. Throws OutputError.
  void replace(std::string_view bytes);

  /// Leaves another's file as it is.
  [[nodiscard]] std::error_code remove() const;

 private:
  [[nodiscard]] bool is_anothers() const;

  std::string path_;
  FileLock lock_;
  std::optional<std::string> signature_;
};

}  // namespace pivotry::io
