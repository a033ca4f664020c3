// One call from Python into the library: its context, the GIL, Ctrl-C and progress.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/tuple.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <tuple>

#include "pivotry/context.hpp"
#include "pivotry/error.hpp"
#include "pivotry/status.hpp"
#include "unlocked.hpp"

namespace pivotry::python {

namespace nb = nanobind;

/// The GPU's number or −1, the caller's stream, and a callable that shows progress or None.
using Settings = std::tuple<int, std::uintptr_t, nb::object>;

/// Borrows an idle context of its device, so that each of several threads has its own. Make and
/// destroy it with the GIL held, which guards the idle contexts.
class Call {
 public:
  explicit Call(const Settings& settings);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Returns job(context), which runs without the GIL.
  template <class Job>
  auto run(Job job) {
    try {
      const Unlocked unlocked;
      return job(start());
    } catch (const Cancelled&) {
      if (raised_) std::rethrow_exception(raised_);
      throw;
    }
  }

  /// For a job to call as often as it likes. Now and then it runs Python's signal handlers and
  /// shows the figures. It returns false if either raised, and run() then raises the same.
  template <class... Figures>
  bool report(Figures... figures) {
    if (Unlocked::must_stop()) return false;
    if (!is_due()) return true;
    const nb::gil_scoped_acquire locked;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (shows_progress()) display_(figures...);
      return true;
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      return false;
    }
  }

  [[nodiscard]] Progress progress() {
    return [this](double fraction) { return report(fraction); };
  }
  [[nodiscard]] bool shows_progress() const { return !display_.is_none(); }

  /// Destroys the idle contexts, with the memory that they keep.
  static void release_idle();

 private:
  using Clock = std::chrono::steady_clock;

  Context& start();
  bool is_due();

  Device device_;
  CUstream_st* stream_;
  nb::handle display_;
  int threads_;
  std::optional<Context> context_;
  Clock::time_point last_report_ = Clock::now();
  std::exception_ptr raised_;
};

}  // namespace pivotry::python
