// A lock on a file's name, which other processes and other threads respect.
#pragma once

#include <filesystem>
#include <string>

#include "io/stream/descriptor.hpp"

namespace pivotry::io {

/// The file itself may be absent, and is replaced by renaming, so the lock is an flock() on a
/// hidden file beside it. The kernel releases that when its process ends, so a file that a killed
/// job left behind blocks nobody.
class FileLock {
 public:
  /// Throws UsageError if another holds it. Where the file system has no locks, it holds none.
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  [[nodiscard]] bool is_taken_by_another();
  [[nodiscard]] bool has_current_file() const;

  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace pivotry::io
