#include "io/stream/file_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "io/stream/output_file.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::io {
namespace {

// A process that has just been killed keeps its locks until the kernel has freed its memory.
constexpr int kMostWaits = 40;
constexpr std::chrono::milliseconds kWait{50};

// NFS locks only what is open for writing, but another user's file may only be readable.
Descriptor open_lock_file(const char* path) {
  constexpr int kFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  const int descriptor = open(path, kFlags | O_RDWR | O_CREAT, DEFFILEMODE);
  return Descriptor(descriptor < 0 && errno == EACCES ? open(path, kFlags | O_RDONLY) : descriptor);
}

}  // namespace

FileLock::FileLock(const std::string& path) : path_(std::filesystem::absolute(target_of(path))) {
  path_.replace_filename(fmt::format(".{}.lock", path_.filename().native()));
  for (int waits = 0; is_taken_by_another(); ++waits) {
    if (waits == kMostWaits) {
      throw UsageError(fmt::format("{} is in use by another job; wait for it, or name another file",
                                   printable(path)));
    }
    std::this_thread::sleep_for(kWait);
  }
}

// The file goes while it is still locked, so whoever locks it next sees that it has gone.
FileLock::~FileLock() {
  if (has_current_file()) unlink(path_.c_str());
}

bool FileLock::is_taken_by_another() {
  file_ = open_lock_file(path_.c_str());
  if (!file_.is_open()) return false;
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  return !has_current_file();
}

bool FileLock::has_current_file() const {
  struct stat held = {};
  struct stat named = {};
  return file_.is_open() && fstat(file_.number(), &held) == 0 &&
         lstat(path_.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

}  // namespace pivotry::io
