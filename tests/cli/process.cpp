#include "cli/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace pivotry::test {
namespace {

namespace fs = std::filesystem;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

io::Descriptor make_memory_file() {
  return io::Descriptor(checked(memfd_create("stream", MFD_CLOEXEC), "memfd_create"));
}

std::string read_from_start(const io::Descriptor& file) {
  lseek(file.number(), 0, SEEK_SET);
  return read_until(file);
}

// Ends in a null, as exec's lists do.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& overrides) {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) settings.emplace_back(*setting);
  for (const std::string& setting : overrides) {
    const std::string name = setting.substr(0, setting.find('=') + 1);
    std::erase_if(settings, [&](const std::string& old) { return old.starts_with(name); });
    settings.push_back(setting);
  }
  return settings;
}

}  // namespace

fs::path find_program(const std::string& name) {
  const fs::path here = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {here, here / "..", here / "../examples"}) {
    if (fs::is_regular_file(folder / name)) return folder / name;
  }
  throw std::runtime_error("there is no program " + name + " in or near " + here.string());
}

Process::Process(const Launch& launch) : output_(make_memory_file()), errors_(make_memory_file()) {
  std::vector<std::string> words = launch.arguments;
  words.insert(words.begin(), find_program(launch.program));
  words.insert(words.begin(), launch.starter.begin(), launch.starter.end());
  std::vector<std::string> environment = environment_with(launch.environment);

  const io::Descriptor nothing = make_memory_file();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, int chosen, const io::Descriptor& otherwise) {
    posix_spawn_file_actions_adddup2(&actions, chosen < 0 ? otherwise.number() : chosen, stream);
  };
  redirect(STDIN_FILENO, launch.input, nothing);
  redirect(STDOUT_FILENO, launch.output, output_);
  redirect(STDERR_FILENO, launch.errors, errors_);
  posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  // Whatever runs the tests may ignore signals, and the program would inherit that.
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawnp(&id_, words.front().c_str(), &actions, &attributes,
                                 pointers_to(words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words.front());
}

Process::~Process() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
  if (id_ == 0) throw std::logic_error("the program has ended");
  checked(kill(id_, signal), "kill");
}

Outcome Process::wait() {
  int status = 0;
  checked(waitpid(std::exchange(id_, 0), &status, 0), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_from_start(output_),
          read_from_start(errors_)};
}

Channel make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
  return {io::Descriptor(ends[0]), io::Descriptor(ends[1])};
}

Channel make_terminal() {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  io::Descriptor screen(checked(posix_openpt(kFlags), "posix_openpt"));
  checked(unlockpt(screen.number()), "unlockpt");
  io::Descriptor terminal(checked(open(ptsname(screen.number()), kFlags), "open"));
  return {std::move(screen), std::move(terminal)};
}

std::string read_until(const io::Descriptor& from, const std::string& marker) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (marker.empty() || text.find(marker) == std::string::npos) {
    const ssize_t count = read(from.number(), buffer.data(), buffer.size());
    if (count <= 0) break;  // A terminal's end is the error EIO.
    text.append(buffer.data(), count);
  }
  return text;
}

}  // namespace pivotry::test
