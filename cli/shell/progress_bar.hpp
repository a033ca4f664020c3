// A progress bar with the time left, on standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace pivotry::cli {

/// How long the work would have taken so far at its present pace, which tells the time left even if
/// the work started part-way, as from a checkpoint, or has started again.
class Pace {
 public:
  [[nodiscard]] double seconds_for(double fraction, double elapsed_seconds);

 private:
  double first_fraction_ = 0;
  double first_seconds_ = 0;
  double last_fraction_ = 2;  // Above any, so that the first call is a start.
};

/// Shows only once the run has been long enough to need it. On a terminal it erases itself, and a
/// log gets a line now and then.
class ProgressBar {
 public:
  using Clock = std::chrono::steady_clock;

  /// `activity` is such as "inverting". The clock starts here.
  ProgressBar(std::string_view activity, bool quiet);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(double fraction, Clock::time_point now = Clock::now());

 private:
  std::string activity_;
  bool quiet_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_;
  Pace pace_;
  std::size_t drawn_width_ = 0;
};

/// "inverting [#####---------------]  25%  1 min 30 s left", in fewer than `columns` characters.
[[nodiscard]] std::string progress_line(std::string_view activity, double fraction,
                                        double elapsed_seconds, std::size_t columns);

}  // namespace pivotry::cli
