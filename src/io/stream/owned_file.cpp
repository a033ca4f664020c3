#include "io/stream/owned_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/stream/output_file.hpp"

namespace pivotry::io {
namespace {

namespace fs = std::filesystem;

// The file's size and its last bytes, where a checkpoint and a compressed stream have their
// checksums. Unlike its inode and its times, they survive a copy and a move between disks. There is
// none if there is no file.
std::optional<std::string> signature_of(const std::string& path) {
  constexpr off_t kTailBytes = 256;
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string tail(std::min(status.st_size, kTailBytes), '\0');
  if (!file.is_open() ||
      pread(file.number(), tail.data(), tail.size(), status.st_size - std::ssize(tail)) < 0) {
    tail.clear();
  }
  return std::to_string(status.st_size) + ' ' + tail;
}

std::string unused_name_beside(const std::string& path) {
  for (int number = 2;; ++number) {
    std::string name = tagged(path, std::to_string(number));
    if (std::error_code ignored; !fs::exists(name, ignored)) return name;
  }
}

}  // namespace

OwnedFile::OwnedFile(std::string path)
    : path_(std::move(path)), lock_(path_), signature_(signature_of(path_)) {}

bool OwnedFile::is_anothers() const {
  const std::optional<std::string> found = signature_of(path_);
  return found && found != signature_;
}

// The name is tested after the slow writing, just before the rename.
void OwnedFile::replace(std::string_view bytes) {
  while (true) {
    OutputFile file(path_);
    file.write(bytes);
    file.finish();
    if (!is_anothers()) {
      file.commit_durably();
      signature_ = signature_of(path_);
      return;
    }
    path_ = unused_name_beside(path_);
    signature_.reset();
  }
}

std::error_code OwnedFile::remove() const {
  std::error_code error;
  if (!is_anothers()) fs::remove(target_of(path_), error);
  return error;
}

}  // namespace pivotry::io
