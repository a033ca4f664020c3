#include "io/stream/output_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <new>
#include <optional>
#include <tuple>

#include "io/stream/input_stream.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

namespace fs = std::filesystem;

constexpr int kBlockBytes = 1 << 18;

// What a path leads to.
struct Destination {
  fs::path path;
  // One of this process's own. Reopening or replacing /dev/stdout would undo the shell's `>>`.
  std::optional<int> descriptor;
  std::optional<struct stat> existing;

  [[nodiscard]] bool is_in_place() const {
    return descriptor || (existing && !S_ISREG(existing->st_mode) && !S_ISDIR(existing->st_mode));
  }
};

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::optional<int> descriptor_named_by(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(folder_of(path), "/proc/self/fd", ignored)) return std::nullopt;
  const std::string name = path.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

// Follows links one by one, since the last may name a file that does not exist yet.
Destination resolve(const std::string& path) {
  if (path == "-") return {path, STDOUT_FILENO, std::nullopt};
  constexpr int kMostLinks = 40;
  Destination destination{path, std::nullopt, std::nullopt};
  for (int links = 0; links < kMostLinks; ++links) {
    destination.descriptor = descriptor_named_by(destination.path);
    if (destination.descriptor) return destination;
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(destination.path, not_a_link);
    if (not_a_link) break;
    destination.path = destination.path.parent_path() / next;
  }
  if (struct stat status = {}; stat(destination.path.c_str(), &status) == 0) {
    destination.existing = status;
  }
  return destination;
}

// The errno value that stands in the way of writing, or 0. A rename could replace a read-only
// file, but its owner asked that it not be.
int obstacle_to_writing(const Destination& destination) {
  if (destination.descriptor) return fcntl(*destination.descriptor, F_GETFD) < 0 ? errno : 0;
  if (destination.path.empty()) return ENOENT;
  if (destination.existing && S_ISDIR(destination.existing->st_mode)) return EISDIR;
  if (access(destination.path.c_str(), W_OK) != 0 && errno != ENOENT) return errno;
  if (destination.is_in_place()) return 0;
  return access(folder_of(destination.path).c_str(), W_OK | X_OK) != 0 ? errno : 0;
}

std::string cannot_write(const std::string& path, int error_number) {
  return fmt::format("cannot write {}: {}", path == "-" ? "standard output" : printable(path),
                     system_message(error_number));
}

int filter_named_by(const std::string& path) {
  const fs::path name = to_lower(path);
  const std::string extension = name.extension();
  if (is_one_of(extension, {".zip", ".tgz", ".tar"}) || name.stem().extension() == ".tar") {
    throw UsageError(fmt::format("cannot write the archive {}: use .gz, .bz2, .xz or .zst alone",
                                 printable(path)));
  }
  if (extension == ".gz") return ARCHIVE_FILTER_GZIP;
  if (extension == ".bz2") return ARCHIVE_FILTER_BZIP2;
  if (extension == ".xz") return ARCHIVE_FILTER_XZ;
  return extension == ".zst" ? ARCHIVE_FILTER_ZSTD : ARCHIVE_FILTER_NONE;
}

// A closed pipe and a file size limit raise signals that end the process. While this lives they
// are plain errors instead, with no change to the handlers, which belong to the program.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGPIPE);
    sigaddset(&held_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held_, &previous_);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  WriteSignalsHeld& operator=(const WriteSignalsHeld&) = delete;
  ~WriteSignalsHeld() {
    const timespec no_wait = {};
    sigtimedwait(&held_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
  }

 private:
  sigset_t held_{};
  sigset_t previous_{};
};

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), writer_(archive_write_new(), archive_write_free) {
  const Destination destination = resolve(path_);
  if (const int obstacle = obstacle_to_writing(destination); obstacle != 0) fail(obstacle);
  target_ = destination.path;
  start_writer(filter_named_by(path_));

  if (destination.descriptor) {
    // What the program has printed so far comes first.
    if (const WriteSignalsHeld held; std::fflush(stdout) != 0) fail(errno);
    adopt(fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0));
  } else if (destination.is_in_place()) {
    adopt(open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    create_temporary(destination.existing ? &*destination.existing : nullptr);
  }
}

OutputFile::~OutputFile() {
  file_.close();  // The writer would end an abandoned stream as if it were whole.
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::start_writer(int filter) {
  archive* const writer = writer_.get();
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  if (writer == nullptr || entry == nullptr) throw std::bad_alloc();
  check(archive_write_set_format_raw(writer));
  check(archive_write_add_filter(writer, filter));  // It warns if it would run another program.
  // Digits are close to random, so a longer search for matches buys little.
  archive_write_set_filter_option(writer, nullptr, "compression-level", "1");
  archive_write_set_filter_option(writer, nullptr, "timestamp", nullptr);
  archive_write_set_bytes_per_block(writer, kBlockBytes);
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto write_block = [](archive*, void* self, const void* bytes, std::size_t count) {
    return static_cast<OutputFile*>(self)->write_fully({static_cast<const char*>(bytes), count});
  };
  check(archive_write_open(writer, this, nullptr, write_block, nullptr));
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  check(archive_write_header(writer, entry.get()));
}

void OutputFile::adopt(int descriptor) {
  if (descriptor < 0) fail(errno);
  file_ = Descriptor(descriptor);
}

// Not mkstemp(), whose files ignore the umask and are always private.
void OutputFile::create_temporary(const struct stat* replaced) {
  static std::atomic<unsigned> serial = 0;
  const mode_t mode = replaced != nullptr ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  while (!file_.is_open()) {
    temporary_ = folder_of(target_) / fmt::format(".pivotry-{}-{}.tmp", getpid(), serial++);
    const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0 || errno != EEXIST) adopt(descriptor);
  }
  if (replaced == nullptr) return;
  // As far as allowed: only root gives files away, and some file systems have no modes.
  if (fchown(file_.number(), replaced->st_uid, replaced->st_gid) != 0) {
    std::ignore = fchown(file_.number(), geteuid(), replaced->st_gid);
  }
  fchmod(file_.number(), replaced->st_mode & ACCESSPERMS);
}

void OutputFile::write(std::string_view bytes) {
  // In parts, since libarchive counts in int.
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    const std::string_view part = bytes.substr(at, kBlockBytes);
    check(archive_write_data(writer_.get(), part.data(), part.size()));
  }
}

void OutputFile::finish() {
  if (!file_.is_open()) return;
  check(archive_write_close(writer_.get()));
  // Without the sync, a crash could leave the new name on a file whose data never arrived.
  if (!temporary_.empty() && fsync(file_.number()) != 0) fail(errno);
  if (!file_.close()) fail(errno);
}

void OutputFile::commit() {
  finish();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

void OutputFile::commit_durably() {
  const bool is_renamed = !temporary_.empty();
  commit();
  if (!is_renamed) return;
  // A folder may be writable but not readable, and some file systems cannot sync one.
  const Descriptor folder(open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open() && fsync(folder.number()) != 0 && errno != EINVAL) fail(errno);
}

// No exception may pass through libarchive, so a failure is kept for check().
ssize_t OutputFile::write_fully(std::string_view bytes) noexcept {
  const WriteSignalsHeld held;
  for (std::string_view rest = bytes; !rest.empty() && write_error_ == 0;) {
    const ssize_t count = ::write(file_.number(), rest.data(), rest.size());
    if (count < 0 && errno != EINTR) write_error_ = errno;
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  return std::ssize(bytes);
}

void OutputFile::check(ssize_t status) const {
  if (write_error_ != 0) fail(write_error_);
  if (status < ARCHIVE_OK) fail(archive_errno(writer_.get()) == ENOMEM ? ENOMEM : ENOTSUP);
}

void OutputFile::fail(int error_number) const {
  throw OutputError(cannot_write(path_, error_number));
}

std::optional<OutputFormat> format_named_by(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mtx") return OutputFormat::matrix_market;
  if (extension == ".npy") return OutputFormat::npy;
  if (extension == ".csv") return OutputFormat::commas;
  if (extension == ".tsv") return OutputFormat::tabs;
  if (extension == ".txt") return OutputFormat::spaces;
  return std::nullopt;
}

OutputFormat output_format(const std::string& path) {
  if (const std::optional<OutputFormat> named = format_named_by(path)) return *named;
  if (is_written_in_place(path)) return OutputFormat::spaces;
  throw UsageError(
      fmt::format("cannot tell what format to write {} in: end its name in .mtx, .npy, .csv, .tsv "
                  "or .txt, with .gz after that to compress it",
                  printable(path)));
}

char separator_of(OutputFormat table) {
  if (table == OutputFormat::commas) return ',';
  return table == OutputFormat::tabs ? '\t' : ' ';
}

fs::path target_of(const std::string& path) {
  return resolve(path).path;
}

std::string tagged(const std::string& path, std::string_view tag) {
  fs::path stem = path;
  if (filter_named_by(path) != ARCHIVE_FILTER_NONE) stem.replace_extension();
  stem.replace_extension();
  return fmt::format("{}.{}{}", stem.native(), tag, path.substr(stem.native().size()));
}

bool is_written_in_place(const std::string& path) {
  return resolve(path).is_in_place();
}

void require_writable(const std::string& path) {
  std::ignore = filter_named_by(path);
  const int obstacle = obstacle_to_writing(resolve(path));
  if (obstacle != 0) throw UsageError(cannot_write(path, obstacle));
}

bool name_one_file(const std::string& first, const std::string& second) {
  const auto resolved = [](const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path), ignored);
  };
  return first == second || (!resolved(first).empty() && resolved(first) == resolved(second));
}

}  // namespace pivotry::io
