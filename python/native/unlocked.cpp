#include "unlocked.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace pivotry::python {
namespace {

std::atomic<std::thread::id> exiting_thread;
// A thread counts until it has the GIL again, or has given it up for good.
std::atomic<int> busy_threads = 0;

[[noreturn]] void park() {
  --busy_threads;
  while (true) pause();
}

}  // namespace

Unlocked::Unlocked() {
  ++busy_threads;
  state_ = PyEval_SaveThread();  // NOLINT(*-prefer-member-initializer): it must be counted first.
  if (must_stop()) park();
}

Unlocked::~Unlocked() {
  if (must_stop()) park();
  PyEval_RestoreThread(state_);
  --busy_threads;
}

bool Unlocked::must_stop() {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

void Unlocked::stop_other_threads() {
  exiting_thread = std::this_thread::get_id();
  const Unlocked unlocked;
  // A reader may be waiting for a pipe.
  for (int waits = 0; busy_threads > 1 && waits < 5000; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Unlocked::forget_other_threads() {
  busy_threads = 0;
}

}  // namespace pivotry::python
