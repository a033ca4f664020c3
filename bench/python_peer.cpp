#include "python_peer.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace pivotry::bench {
namespace {

constexpr int kExitNoPackage = 77;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File temporary_file() {
  File file(std::tmpfile());
  if (!file) throw std::system_error(errno, std::generic_category(), "no temporary file");
  return file;
}

std::string contents_of(const File& file) {
  const long size = std::fseek(file.get(), 0, SEEK_END) == 0 ? std::ftell(file.get()) : -1;
  if (size >= 0 && std::fseek(file.get(), 0, SEEK_SET) == 0) {
    std::string contents(size, '\0');
    if (std::fread(contents.data(), 1, size, file.get()) == contents.size()) return contents;
  }
  throw std::system_error(errno, std::generic_category(), "cannot read a peer's output");
}

std::string setting(const char* variable, const char* otherwise) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : otherwise;
}

// Returns the exit code, or −1 after a signal.
int run(std::vector<std::string> command, const File& input, const File& output) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "skipped: cannot start " + command[0]);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

std::string run_python(const std::string& script, const std::vector<std::string>& arguments,
                       std::span<const std::byte> data) {
  const File input = temporary_file();
  const File output = temporary_file();
  if ((!data.empty() && std::fwrite(data.data(), 1, data.size(), input.get()) != data.size()) ||
      std::fseek(input.get(), 0, SEEK_SET) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the input of " + script);
  }

  const std::string python = setting("PIVOTRY_PYTHON", "python3");
  const std::string folder = setting("PIVOTRY_BENCH_SCRIPTS", PIVOTRY_SOURCE_DIR "/bench");
  std::vector<std::string> command = {python, folder + "/" + script};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const int code = run(command, input, output);
  if (code == kExitNoPackage) {
    throw std::runtime_error("skipped: " + python + " lacks a package that " + script + " imports");
  }
  if (code != 0) throw std::runtime_error(script + " failed");
  return contents_of(output);
}

std::string built_command() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "pivotry";
}

}  // namespace pivotry::bench
