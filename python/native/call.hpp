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

/// The GPU's number, kHost or kAutomatic, the caller's stream, and a callable that shows progress
/// or None.
using Settings = std::tuple<int, std::uintptr_t, nb::object>;

inline constexpr int kHost = -1;
inline constexpr int kAutomatic = -2;

/// Borrows an idle context of its device, so that each of several threads has its own. Make and
/// destroy it with the GIL held, which guards the idle contexts.
class Call {
 public:
  explicit Call(const Settings& settings);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Returns job(context), which runs without the GIL. Python gets its warnings even if it throws.
  template <class Job>
  auto run(Job job) {
    std::optional<std::invoke_result_t<Job, Context&>> result;
    try {
      const Unlocked unlocked;
      result.emplace(job(start()));
    } catch (...) {
      give_warnings();
      std::rethrow_exception(raised_ ? raised_ : std::current_exception());
    }
    give_warnings();
    return std::move(*result);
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
      if (!display_.is_none()) display_(figures...);
      return true;
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      return false;
    }
  }

  [[nodiscard]] Progress progress() {
    return [this](double fraction) { return report(fraction); };
  }

  /// Destroys the idle contexts, with the memory that they keep.
  static void release_idle();

 private:
  using Clock = std::chrono::steady_clock;

  Context& start();
  void give_warnings();
  bool is_due();

  int gpu_;
  CUstream_st* stream_;
  nb::handle display_;
  int threads_;
  std::optional<Context> context_;
  Clock::time_point last_report_ = Clock::now();
  std::exception_ptr raised_;
  std::vector<Warning> warnings_;
};

}  // namespace pivotry::python
