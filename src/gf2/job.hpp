// A search for null vectors, as either method is given it.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>

#include "gf2/checkpoint/words.hpp"
#include "gf2/grid/team.hpp"
#include "gf2/tuning.hpp"

namespace pivotry::gf2 {

struct Job {
  core::Backend& backend;
  Team& team;
  /// It has the whole matrix's shape and numbering, and the entries of this process's block alone.
  const SparsePattern& pattern;
  /// Only the leader's checkpoints count, and each has its own progress. The rest is the same.
  const NullspaceOptions& options;
  const Tuning& tuning;

  /// Every process calls it. The fingerprint is 0 unless there are checkpoints to read or write.
  [[nodiscard]] Problem problem() const;

  /// The kernel has at least this dimension.
  [[nodiscard]] Index excess() const { return std::max<Index>(0, pattern.columns - pattern.rows); }

  /// Reports the progress on every process, and tells them all if any cancels.
  [[nodiscard]] bool is_cancelled_at(double fraction) const {
    return team.any(options.progress && !options.progress(fraction));
  }

  void warn(const std::string& warning) const {
    if (team.is_leader() && tuning.warn) tuning.warn(warning);
  }
};

/// What a search ends with. The status ok becomes no_dependency if there is no vector.
[[nodiscard]] NullspaceResult result_of(Status status, History history, Index block_bits);

/// The vectors, which are not yet checked, and their count and status are the leader's alone.
[[nodiscard]] NullspaceResult search_by_lanczos(const Job& job);
[[nodiscard]] NullspaceResult search_by_wiedemann(const Job& job);

/// Cuts a long iteration into batches, and decides between them by the leader's clock.
class BatchScheduler {
 public:
  struct Decision {
    bool saves;
    bool is_cancelled;
  };

  explicit BatchScheduler(const Job& job) : job_(job) {}

  /// The size of the next batch, which is timed from now.
  [[nodiscard]] Index start_batch(Index most);
  /// Call it once the device has finished the batch. It reports the progress.
  [[nodiscard]] Decision end_batch(double fraction);
  /// Gives the leader's checkpoint to the caller.
  void save(std::span<const Word> checkpoint);

 private:
  using Clock = std::chrono::steady_clock;

  const Job& job_;
  Index batch_ = 1;
  Clock::time_point batch_start_;
  Clock::time_point saved_ = Clock::now();
};

}  // namespace pivotry::gf2
