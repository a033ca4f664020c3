// Working without the GIL, safely even when Python exits. A daemon thread that asked for the GIL
// then would be unwound through our frames, and one that went on would lose the BLAS under it.
#pragma once

#include <nanobind/nanobind.h>

namespace pivotry::python {

/// Releases the GIL while it lives. Once Python is exiting, other threads never leave it.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

  /// Whether this thread must stop its work, and not touch Python again.
  [[nodiscard]] static bool must_stop();

  /// For atexit: waits a few seconds at most for the other threads to stop.
  static void stop_other_threads();
  /// For a forked child, which has no other threads.
  static void forget_other_threads();

 private:
  PyThreadState* state_ = nullptr;
};

}  // namespace pivotry::python
