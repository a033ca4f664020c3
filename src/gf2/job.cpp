#include "gf2/job.hpp"

#include <algorithm>

namespace pivotry::gf2 {

Problem Job::problem() const {
  Word print = 0;
  if (team.leader_says(options.save || !options.resume.empty() || !options.gathered.empty())) {
    print = fingerprint(pattern);
    team.sum({&print, 1});
  }
  return {pattern.rows, pattern.columns, print, options.seed, options.block_bits};
}

Index BatchScheduler::start_batch(Index most) {
  batch_start_ = Clock::now();
  return batch_ = std::clamp<Index>(most, 1, batch_);
}

BatchScheduler::Decision BatchScheduler::end_batch(double fraction) {
  constexpr Index kWasQuick = 1;
  constexpr Index kSaves = 2;
  const auto seconds_since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  const double seconds = seconds_since(batch_start_);
  const bool is_cancelled = job_.is_cancelled_at(fraction);
  Index news = 0;
  if (job_.team.is_leader()) {
    const NullspaceOptions& options = job_.options;
    if (job_.tuning.time_batch) job_.tuning.time_batch(batch_, seconds);
    if (seconds < job_.tuning.batch_seconds / 2) news |= kWasQuick;
    const bool is_due = is_cancelled || seconds_since(saved_) >= options.save_seconds;
    if (options.save && is_due) news |= kSaves;
  }
  news = job_.team.announce(news);
  if ((news & kWasQuick) != 0) batch_ *= 2;
  return {(news & kSaves) != 0, is_cancelled};
}

void BatchScheduler::save(std::span<const Word> checkpoint) {
  if (job_.team.is_leader() && job_.options.save) job_.options.save(std::as_bytes(checkpoint));
  saved_ = Clock::now();
}

}  // namespace pivotry::gf2
