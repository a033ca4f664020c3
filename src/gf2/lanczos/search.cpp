// The search for null vectors: runs of block Lanczos until the kernel basis is settled.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "gf2/checkpoint/lanczos.hpp"
#include "gf2/job.hpp"
#include "gf2/lanczos/lanczos.hpp"
#include "gf2/matrix/preconditioner.hpp"
#include "gf2/tuning.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

// The names of a run's random sequences.
constexpr Index kStart = 0;
constexpr Index kRowMixing = 1;
constexpr Index kColumnMixing = 2;

// Wider blocks gather faster for each bit. But a small matrix cannot repay their dense products,
// and in a huge one their narrower windows cut the lines into so many pieces that memory suffers.
Index default_block_bits(const SparsePattern& pattern) {
  return pattern.columns >= 1 << 19 && pattern.columns < 1 << 23 ? 512 : 256;
}

class Search {
 public:
  explicit Search(const Job& job)
      : job_(job),
        backend_(job.backend),
        team_(job.team),
        pattern_(job.pattern),
        options_(job.options),
        tuning_(job.tuning),
        problem_(job.problem()),
        scheduler_(job) {
    if (team_.leader_says(!options_.resume.empty())) resume();
    if (problem_.block_bits == 0) problem_.block_bits = default_block_bits(pattern_);
    history_.kernel.least_dimension = job.excess();
  }

  NullspaceResult run() {
    bool intact = true;
    if (pattern_.columns <= tuning_.elimination_columns) {
      eliminate();
    } else {
      if (job_.is_cancelled_at(resumed_ ? fraction(resumed_->tally) : 0)) throw Cancelled();
      const double spare_bytes =
          Lanczos::bytes(team_.held(pattern_.rows), team_.held(pattern_.columns), words());
      backend_.require_memory("block Lanczos", spare_bytes);
      const auto a = team_.prepare(backend_, pattern_, {words(), true, spare_bytes}, tuning_);
      if (team_.is_leader()) history_.kernel.vectors.resize(pattern_.columns);
      intact = run_until_settled(*a);
    }
    return result_of(intact ? Status::ok : Status::check_failed, std::move(history_),
                     problem_.block_bits);
  }

 private:
  [[nodiscard]] Index words() const { return problem_.block_bits / kWordBits; }

  // The rank of A is at most this.
  [[nodiscard]] Index most_dimension() const {
    return std::max<Index>(1, std::min(pattern_.rows, pattern_.columns));
  }

  [[nodiscard]] double fraction(const Tally& tally) const {
    return static_cast<double>(tally.dimension) / static_cast<double>(most_dimension());
  }

  void resume() {
    Checkpoint checkpoint;
    if (team_.is_leader()) checkpoint = decode(options_.resume, problem_);
    problem_.block_bits = team_.announce(checkpoint.block_bits);
    history_ = std::move(checkpoint.history);
    for (Index* shared : {&history_.runs, &history_.iterations, &history_.preconditioner_weight}) {
      *shared = team_.announce(*shared);
    }
    resumed_ = scatter(team_, std::move(checkpoint.run), pattern_.columns, words());
  }

  bool needs_another_run() {
    return !team_.leader_says(history_.kernel.is_settled()) && history_.runs < tuning_.most_runs;
  }

  // A later run may need more memory than the first. If nothing can then go on from here, the
  // vectors so far are the answer.
  bool run_until_settled(const Operator& a) {
    try {
      while (needs_another_run()) {
        if (!run_lanczos(a)) return false;
      }
    } catch (const MemoryError& error) {
      const bool can_go_on = options_.save || tuning_.may_move;
      if (can_go_on || !team_.is_alone() || history_.kernel.count == 0) throw;
      job_.warn(std::string("there is no room for another run: ") + error.what());
    }
    return true;
  }

  void eliminate() {
    const core::Lines given = core::Lines::of(pattern_);
    std::optional<core::Transposition> turned;
    if (pattern_.layout == Layout::column_major) turned.emplace(given);
    history_.kernel.vectors.resize(pattern_.columns);
    history_.kernel.add_eliminated(team_, turned ? turned->lines() : given,
                                   RandomWords(options_.seed));
  }

  // AᵀA loses a sample for each dimension in which the rows' or the columns' dependencies are
  // orthogonal to themselves, as those of equal rows or columns are. After a poor run the next
  // takes B = L·A·R for random preconditioners L and R, which leaves few such dimensions.
  bool run_lanczos(const Operator& a) {
    const RandomWords random = RandomWords(options_.seed).branch(history_.runs);
    const Index weight = history_.preconditioner_weight;
    std::unique_ptr<Operator> left;
    std::unique_ptr<Operator> right;
    std::vector<const Operator*> factors = {&a};
    if (weight > 0) {
      const auto prepare_mixing = [&](const SparsePattern& of, Index name) {
        return team_.prepare(backend_,
                             Preconditioner(team_, of, weight, random.branch(name)).pattern(),
                             {words()}, tuning_);
      };
      left = prepare_mixing(pattern_, kRowMixing);
      right = prepare_mixing(transposed(pattern_), kColumnMixing);
      factors = {right.get(), &a, left.get()};
    }
    Lanczos lanczos(backend_, team_, factors, words(), random.branch(kStart));
    if (resumed_) lanczos.restore(*resumed_);
    resumed_.reset();
    const bool intact = iterate(lanczos);
    ++history_.runs;
    history_.iterations += lanczos.tally().iterations;
    if (!intact) return false;

    const Index samples_before = history_.kernel.samples;
    const FinalBlock final_block = lanczos.final_block(weight > 0 ? 1 : 0);
    if (team_.is_leader()) history_.kernel.add_final_block(final_block);
    // With 64 vectors in hand, no more memory is asked for, since a refusal would lose them.
    const bool was_poor = history_.kernel.samples - samples_before < problem_.block_bits / 2;
    if (team_.leader_says(was_poor && history_.kernel.count < kWordBits)) {
      history_.preconditioner_weight = std::clamp<Index>(2 * weight, 4, kMostPreconditionerWeight);
    }
    return true;
  }

  // Iterates to the end, in batches. Returns false if an integrity check fails, and saves nothing
  // that has not passed one.
  bool iterate(Lanczos& lanczos) {
    Tally tally = lanczos.tally();
    Index checked = tally.iterations;
    while (true) {
      if (tuning_.meddle) tuning_.meddle(tally.iterations, lanczos.v(), lanczos.p());
      const Index batch =
          scheduler_.start_batch((most_dimension() - tally.dimension) / problem_.block_bits + 2);
      for (Index at = 0; at < batch; ++at) lanczos.iterate();
      tally = lanczos.tally();
      if (tally.dimension > most_dimension()) return false;
      if (tally.finished != 0) return lanczos.is_intact();

      const auto [saving, cancelled] = scheduler_.end_batch(fraction(tally));
      if (saving || tally.iterations >= checked + tuning_.check_iterations) {
        if (!lanczos.is_intact()) return false;
        checked = tally.iterations;
      }
      if (saving) scheduler_.save(encode(team_, problem_, history_, lanczos.state()));
      if (cancelled) throw Cancelled();
    }
  }

  const Job& job_;
  core::Backend& backend_;
  Team& team_;
  const SparsePattern& pattern_;
  const NullspaceOptions& options_;
  const Tuning& tuning_;
  Problem problem_;
  History history_;  // Its kernel basis is the leader's alone.
  std::optional<LanczosState> resumed_;
  BatchScheduler scheduler_;
};

}  // namespace

NullspaceResult search_by_lanczos(const Job& job) {
  return Search(job).run();
}

}  // namespace pivotry::gf2
