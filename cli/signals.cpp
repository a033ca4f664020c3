#include "signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>
#include <utility>

namespace pivotry::cli {
namespace {

// Rendered beforehand, since a handler may not allocate.
Printout farewell;
// Atomic, since the handler may run on any of OpenMP's or CUDA's threads.
std::atomic<bool> is_deferring = false;
std::atomic<bool> was_interrupted = false;

void write_from_handler(int descriptor, const std::string& text) {
  [[maybe_unused]] const ssize_t written = write(descriptor, text.data(), text.size());
}

void on_interrupt(int /*signal*/) {
  if (is_deferring && !was_interrupted.exchange(true)) return;
  write_from_handler(STDOUT_FILENO, farewell.output);
  write_from_handler(STDERR_FILENO, farewell.errors);
  _exit(static_cast<int>(ExitCode::unfinished));
}

}  // namespace

void handle_signals(Printout last_words) {
  farewell = std::move(last_words);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGINT, SIGTERM}) {
    // A shell starts background commands with SIGINT ignored, and they should stay that way.
    if (std::signal(number, on_interrupt) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void defer_interrupts() {
  is_deferring = true;
}

void stop_deferring_interrupts() {
  is_deferring = false;
}

bool interrupted() {
  return was_interrupted;
}

}  // namespace pivotry::cli
