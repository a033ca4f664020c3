#include "scipy_peer.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace pivotry::bench {
namespace {

constexpr const char* kScript = PIVOTRY_SOURCE_DIR "/bench/scipy_peer.py";
constexpr int kExitNoSciPy = 77;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File temporary_file() {
  File file(std::tmpfile());
  if (!file) throw std::system_error(errno, std::generic_category(), "no temporary file for SciPy");
  return file;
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

SciPyRun run_scipy(const std::string& method, Index vertices, std::span<const Edge<double>> edges,
                   bool predecessors) {
  const File input = temporary_file();
  const File output = temporary_file();
  if (std::fwrite(edges.data(), sizeof(Edge<double>), edges.size(), input.get()) != edges.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the graph for SciPy");
  }

  const char* const chosen = std::getenv("PIVOTRY_PYTHON");
  const std::string python = chosen != nullptr ? chosen : "python3";
  const int code = run({python, kScript, method, std::to_string(vertices),
                        predecessors ? "predecessors" : "nothing"},
                       input, output);
  if (code == kExitNoSciPy) throw std::runtime_error("skipped: " + python + " has no SciPy");

  double seconds = 0;
  double distance_sum = 0;
  if (code != 0 || std::fseek(output.get(), 0, SEEK_SET) != 0 ||
      std::fscanf(output.get(), "%lf %lf", &seconds, &distance_sum) != 2) {
    throw std::runtime_error("scipy_peer.py failed");
  }
  return {1000 * seconds, distance_sum};
}

}  // namespace pivotry::bench
