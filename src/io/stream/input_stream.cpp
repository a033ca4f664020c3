#include "io/stream/input_stream.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "core/host_memory.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {

void Source::set_delimiter(std::string_view text) {
  if (text == "tab" || text == "\\t") text = "\t";
  if (text == "space") text = " ";
  if (text.size() != 1 || text == "\"")
    throw UsageError("expected one character, tab or space, not " + excerpt(text));
  delimiter = text.front();
}

void Source::set_decimal(std::string_view text) {
  if (text != "." && text != ",")
    throw UsageError("expected . or , for decimals, not " + excerpt(text));
  decimal = text.front();
}

std::string Source::name() const {
  return path == "-" ? "standard input" : printable(path);
}

std::size_t Source::room() const {
  const std::size_t available = core::available_host_memory();
  return memory_limit == 0 ? available : std::min(available, memory_limit);
}

void Source::require_room(double bytes) const {
  const bool is_within_limit = memory_limit == 0 || bytes <= static_cast<double>(memory_limit);
  if (!is_within_limit || !core::host_has_room(bytes))
    core::require_memory("reading " + name(), bytes, room());
}

std::string extension_of(const std::string& path) {
  std::filesystem::path name = to_lower(path);
  while (is_one_of(name.extension().native(),
                   {".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz", ".zip"})) {
    name = name.stem();
  }
  return name.extension();
}

InputStream::InputStream(Source source, Content content)
    : source_(std::move(source)),
      name_(source_.name()),
      unpacked_name_(source_.path),
      // Opening a named pipe would otherwise wait for its writer, without polling.
      file_(source_.path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(source_.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (!file_.is_open()) fail("cannot open: " + system_message(errno));
  // The kernel's own files claim to be empty, whatever they hold.
  struct stat status = {};
  if (fstat(file_.number(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0) {
    most_bytes_left_ = static_cast<double>(status.st_size);
  }
  add_layer(std::bind_front(&InputStream::read_file, this));
  unpack_layers(content);
}

void InputStream::add_layer(Layer::ReadSome read_some) {
  layers_.emplace_back([this, read = std::move(read_some)](std::span<char> into) {
    constexpr std::size_t kMostBetweenPolls = std::size_t{1} << 22;
    if (source_.poll) source_.poll();
    return read(into.first(std::min(into.size(), kMostBetweenPolls)));
  });
}

void InputStream::require_format_among(std::initializer_list<std::string_view> formats) const {
  if (source_.format.empty() || is_one_of(source_.format, formats)) return;
  throw UsageError(fmt::format("--format: expected one of {}, not {}", fmt::join(formats, ", "),
                               excerpt(source_.format)));
}

void InputStream::note(std::string key, std::string value) const {
  if (source_.reading == nullptr) return;
  std::erase_if(*source_.reading, [&](const auto& fact) { return fact.first == key; });
  source_.reading->emplace_back(std::move(key), std::move(value));
}

std::size_t InputStream::read(std::span<char> into) {
  const std::size_t count = layers_.back().read(into);
  most_bytes_left_ -= static_cast<double>(count);
  return count;
}

void InputStream::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", name_, cause));
}

std::size_t InputStream::read_file(std::span<char> into) {
  constexpr int kMillisecondsBetweenPolls = 50;
  while (true) {
    pollfd waiting{file_.number(), POLLIN, 0};
    if (const int ready = ::poll(&waiting, 1, kMillisecondsBetweenPolls); ready != 0) {
      const ssize_t count = ready < 0 ? -1 : ::read(file_.number(), into.data(), into.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR && errno != EAGAIN) fail("cannot read: " + system_message(errno));
    }
    if (source_.poll) source_.poll();
  }
}

}  // namespace pivotry::io
