// The search for null vectors: runs of block Wiedemann until the kernel basis is settled.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "core/host_memory.hpp"
#include "gf2/wiedemann/run.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace wiedemann {
namespace {

constexpr Index kLeastSpread = 4;

// A wider block takes fewer products, but the generator's work for each term grows with its cube.
Blocking blocking_for(const SparsePattern& pattern, const NullspaceOptions& options) {
  Blocking blocking{options.block_bits, options.sequences};
  if (blocking.bits == 0) {
    blocking.bits = pattern.columns >= 1 << 19 && blocking.sequences <= 2 ? 256 : 128;
    if (blocking.n() > Blocking::kMostBits) blocking.bits = kWordBits;
  }
  if (blocking.sequences == 0)
    blocking.sequences = core::divide_up(Blocking::kLeastBits, blocking.bits);
  if (!blocking.is_possible()) {
    throw UsageError(fmt::format("the sequences must have {} to {} bits together, not {} × {}",
                                 Blocking::kLeastBits, Blocking::kMostBits, blocking.sequences,
                                 blocking.bits));
  }
  return blocking;
}

class Search {
 public:
  explicit Search(const Job& job)
      : job_(job),
        team_(job.team),
        options_(job.options),
        problem_(job.problem()),
        scheduler_(job) {
    if (team_.is_leader()) state_ = first_state();
    state_.history.kernel.least_dimension = job.excess();
    blocking().bits = problem_.block_bits = team_.announce(blocking().bits);
    blocking().sequences = team_.announce(blocking().sequences);
    if (!state_.solution) state_.sequences.resize(blocking().sequences);
    if (options_.only_sequence >= blocking().sequences) {
      throw UsageError(fmt::format("there is no sequence {}: they are numbered from 0 to {}",
                                   options_.only_sequence, blocking().sequences - 1));
    }
  }

  NullspaceResult run() {
    warn_of_missing_terms();
    const std::unique_ptr<Operator> a = prepare();
    require_room_for_terms();
    Status status = Status::ok;
    History& history = state_.history;
    while (status == Status::ok && team_.leader_says(!history.kernel.is_settled() &&
                                                     history.runs < job_.tuning.most_runs)) {
      status = run_once(*a);
    }
    NullspaceResult result = result_of(status, std::move(history), blocking().bits);
    result.sequences = static_cast<int>(blocking().sequences);
    return result;
  }

 private:
  [[nodiscard]] Blocking& blocking() { return state_.blocking; }

  [[nodiscard]] Index length() const {
    return state_.blocking.length(std::min(problem_.rows, problem_.columns));
  }

  [[nodiscard]] State accept(std::span<const std::byte> checkpoint) const {
    State state = decode(checkpoint, problem_);
    if (options_.sequences != 0 && options_.sequences != state.blocking.sequences) {
      throw InputError(fmt::format("the checkpoint's number of sequences is {}, not {}",
                                   state.blocking.sequences, options_.sequences));
    }
    return state;
  }

  [[nodiscard]] State first_state() const {
    std::optional<State> state;
    if (!options_.resume.empty()) state = accept(options_.resume);
    for (Index number = 0; const std::span<const std::byte> bytes : options_.gathered) {
      try {
        State other = accept(bytes);
        if (state) {
          state->absorb(std::move(other));
        } else {
          state = std::move(other);
        }
      } catch (const InputError& error) {
        throw GatheredError(number, error);
      }
      ++number;
    }
    if (!state) return {blocking_for(job_.pattern, options_), {0, 0, kLeastSpread, {}}, {}, {}};
    return std::move(*state);
  }

  // A file that was left out of the gathering may stand for weeks of work.
  void warn_of_missing_terms() const {
    if (options_.gathered.empty()) return;
    for (Index number = 0; const Sequence& sequence : state_.sequences) {
      if (sequence.length < length()) {
        job_.warn(fmt::format("sequence {} has {} of its {} terms, so the rest is computed here",
                              number, sequence.length, length()));
      }
      ++number;
    }
  }

  // The generator comes last, so its memory is asked for now. The terms are held twice whenever
  // they are saved or joined.
  void require_room_for_terms() const {
    if (!team_.is_leader() || state_.solution) return;
    const Blocking& b = state_.blocking;
    const bool is_whole = options_.only_sequence < 0;
    const double bytes = static_cast<double>(length() * b.m() * (is_whole ? b.n() : b.bits)) / 4 +
                         (is_whole ? generator_bytes(length(), b.m(), b.n()) : 0);
    const char* const what = is_whole ? "the generator of block Wiedemann" : "the sequence";
    core::require_host_memory(job_.backend, what, bytes);
  }

  [[nodiscard]] std::unique_ptr<Operator> prepare() {
    const Blocking& b = blocking();
    const Index unfolded = problem_.rows > problem_.columns ? team_.held(problem_.rows) : 0;
    constexpr Index kFoldWords = 4;  // For each row, at the least spread.
    const double spare_bytes =
        Krylov::bytes(team_.held(problem_.columns), b) +
        sizeof(Word) * static_cast<double>(unfolded * (b.words() + kFoldWords));
    job_.backend.require_memory("block Wiedemann", spare_bytes);
    return team_.prepare(job_.backend, job_.pattern, {b.words(), false, spare_bytes}, job_.tuning);
  }

  Status run_once(const Operator& a) {
    Run run(job_, a, problem_, state_, scheduler_);
    // A later run has the work of those before it to save, which it does after its first batch.
    if (!std::exchange(has_begun_, true) && job_.is_cancelled_at(run.fraction())) throw Cancelled();
    if (options_.only_sequence >= 0) {
      if (!run.extend(options_.only_sequence)) return Status::check_failed;
      scheduler_.save(team_.is_leader() ? encode(problem_, state_) : std::vector<Word>());
      return Status::limit;
    }
    for (Index sequence = 0; sequence < blocking().sequences; ++sequence) {
      if (!run.extend(sequence)) return Status::check_failed;
    }
    run.solve(run.find_generator());

    ++state_.history.runs;
    state_.history.preconditioner_weight =
        std::min(2 * state_.history.preconditioner_weight, kMostPreconditionerWeight);
    state_.solution.reset();
    state_.sequences.resize(blocking().sequences);
    return Status::ok;
  }

  const Job& job_;
  Team& team_;
  const NullspaceOptions& options_;
  Problem problem_;
  State state_;
  BatchScheduler scheduler_;
  bool has_begun_ = false;
};

}  // namespace
}  // namespace wiedemann

NullspaceResult search_by_wiedemann(const Job& job) {
  return wiedemann::Search(job).run();
}

}  // namespace pivotry::gf2
