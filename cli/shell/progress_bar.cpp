#include "shell/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace pivotry::cli {
namespace {

constexpr std::chrono::milliseconds kWaitBeforeShowing{1000};
constexpr std::chrono::milliseconds kWaitBetweenDrawings{100};
constexpr std::chrono::milliseconds kWaitBetweenLogLines{60'000};
constexpr std::size_t kBarCells = 20;

std::size_t terminal_columns() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

std::string format_duration(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

}  // namespace

double Pace::seconds_for(double fraction, double elapsed_seconds) {
  if (fraction < std::exchange(last_fraction_, fraction)) {
    first_fraction_ = fraction;
    first_seconds_ = elapsed_seconds;
  }
  if (fraction == first_fraction_) return elapsed_seconds;
  return (elapsed_seconds - first_seconds_) * fraction / (fraction - first_fraction_);
}

ProgressBar::ProgressBar(std::string_view activity, bool quiet)
    : activity_(activity),
      quiet_(quiet),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      next_drawing_(start_ + (on_terminal_ ? kWaitBeforeShowing : kWaitBetweenLogLines)) {}

ProgressBar::~ProgressBar() {
  if (drawn_width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn_width_), "");
}

void ProgressBar::update(double fraction, Clock::time_point now) {
  const double seconds =
      pace_.seconds_for(fraction, std::chrono::duration<double>(now - start_).count());
  if (quiet_ || now < next_drawing_) return;
  next_drawing_ = now + (on_terminal_ ? kWaitBetweenDrawings : kWaitBetweenLogLines);
  const std::string line = progress_line(activity_, fraction, seconds, terminal_columns());
  if (!on_terminal_) {
    std::fputs((line + '\n').c_str(), stderr);
    return;
  }
  // Spaces cover the last line's tail on any terminal, where an escape code might not.
  std::fputs(fmt::format("\r{:<{}}", line, drawn_width_).c_str(), stderr);
  drawn_width_ = line.size();
}

std::string progress_line(std::string_view activity, double fraction, double elapsed_seconds,
                          std::size_t columns) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(fraction * kBarCells), '#');
  std::string line = fmt::format("{} [{:-<{}}] {:3}%", activity, filled, kBarCells,
                                 static_cast<int>(fraction * 100));
  if (fraction > 0) {
    line += fmt::format("  {} left", format_duration(elapsed_seconds * (1 - fraction) / fraction));
  }
  return line.substr(0, columns - 1);  // A full line would wrap, and "\r" not return to its start.
}

}  // namespace pivotry::cli
