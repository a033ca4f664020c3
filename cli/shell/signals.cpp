#include "shell/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <string>
#include <utility>

namespace pivotry::cli {
namespace {

// Rendered beforehand, since a handler may not allocate.
Printout farewell;
// Atomic, since the handler may run on any of OpenMP's or CUDA's threads.
std::atomic<bool> is_deferring = false;
std::atomic<bool> ignores_echoes = false;
// On the steady clock, or zero before any interrupt.
std::atomic<std::chrono::nanoseconds> first_interrupt = std::chrono::nanoseconds::zero();

void write_from_handler(int descriptor, const std::string& text) {
  [[maybe_unused]] const ssize_t written = write(descriptor, text.data(), text.size());
}

void on_interrupt(int number) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  std::chrono::nanoseconds first{0};
  if (is_deferring && first_interrupt.compare_exchange_strong(first, now)) return;
  // A terminal that closes sends it more than once, and nobody is there to insist.
  if (is_deferring && number == SIGHUP) return;
  if (is_deferring && ignores_echoes && now - first < std::chrono::seconds(1)) return;
  write_from_handler(STDOUT_FILENO, farewell.output);
  write_from_handler(STDERR_FILENO, farewell.errors);
  _exit(static_cast<int>(ExitCode::unfinished));
}

}  // namespace

void handle_signals(Printout last_words) {
  farewell = std::move(last_words);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // mpirun follows SIGTERM with SIGKILL a second later, but only passes SIGUSR1 on.
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGUSR1}) {
    // What is ignored stays so: SIGHUP under nohup, and SIGINT in a shell's background commands.
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) std::signal(number, on_interrupt);
  }
}

void defer_interrupts() {
  is_deferring = true;
}

void stop_deferring_interrupts() {
  is_deferring = false;
}

void ignore_echoes_of_interrupts() {
  ignores_echoes = true;
}

bool interrupted() {
  return first_interrupt.load().count() != 0;
}

}  // namespace pivotry::cli
