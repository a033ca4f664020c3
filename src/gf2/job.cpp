#include "gf2/job.hpp"

#include <algorithm>
#include <utility>

namespace pivotry::gf2 {

Problem Job::problem() const {
  Word print = 0;
  if (team.leader_says(options.save || !options.resume.empty() || !options.gathered.empty())) {
    print = fingerprint(pattern);
    team.sum({&print, 1});
  }
  return {pattern.rows, pattern.columns, print, options.seed, options.block_bits};
}

NullspaceResult result_of(Status status, History history, Index block_bits) {
  KernelBasis& kernel = history.kernel;
  return {.status = status == Status::ok && kernel.count == 0 ? Status::no_dependency : status,
          .vectors = std::move(kernel.vectors),
          .count = static_cast<int>(kernel.count),
          .complete = kernel.count == kWordBits || kernel.is_whole(),
          .block_bits = static_cast<int>(block_bits),
          .runs = static_cast<int>(history.runs),
          .iterations = history.iterations,
          .whole_kernel = kernel.is_whole(),
          .kernel_at_least = std::max(kernel.least_dimension, kernel.count),
          .is_dimension_exact = kernel.is_dimension_exact || kernel.is_whole()};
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
