// The search for null vectors: runs of block Lanczos until the harvest is complete.
#include <algorithm>
#include <optional>
#include <utility>

#include "gf2/checkpoint.hpp"
#include "gf2/job.hpp"
#include "gf2/lanczos.hpp"
#include "gf2/mixing.hpp"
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
      : backend_(job.backend),
        pattern_(job.pattern),
        options_(job.options),
        tuning_(job.tuning),
        problem_{pattern_.rows, pattern_.columns, 0, options_.seed, options_.block_bits},
        pace_(job) {
    const SparsePattern& pattern = pattern_;
    const NullspaceOptions& options = options_;
    if (options.save || !options.resume.empty()) problem_.fingerprint = fingerprint(pattern);
    if (options.resume.empty()) {
      if (problem_.block_bits == 0) problem_.block_bits = default_block_bits(pattern);
      return;
    }
    Checkpoint checkpoint = decode(options.resume, problem_);
    problem_.block_bits = checkpoint.block_bits;
    history_ = std::move(checkpoint.history);
    resumed_ = std::move(checkpoint.run);
  }

  NullspaceResult run() {
    bool intact = true;
    if (pattern_.columns <= tuning_.elimination_columns) {
      eliminate();
    } else {
      backend_.report(options_.progress, resumed_ ? fraction(resumed_->tally) : 0);
      const double spare_bytes = Lanczos::bytes(pattern_.rows, pattern_.columns, words());
      backend_.require_memory("block Lanczos", spare_bytes);
      const Prepared a(backend_, pattern_, {words(), true, spare_bytes}, tuning_);
      history_.harvest.vectors.resize(pattern_.columns);
      while (intact && !history_.harvest.complete() && history_.runs < tuning_.most_runs) {
        intact = run_lanczos(a);
      }
    }
    Harvest& harvest = history_.harvest;
    return {.status = !intact             ? Status::check_failed
                      : harvest.count > 0 ? Status::ok
                                          : Status::no_dependency,
            .vectors = std::move(harvest.vectors),
            .count = static_cast<int>(harvest.count),
            .complete = harvest.complete(),
            .block_bits = static_cast<int>(problem_.block_bits),
            .runs = static_cast<int>(history_.runs),
            .iterations = history_.iterations};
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

  void eliminate() {
    const core::Lines given = core::Lines::of(pattern_);
    std::optional<core::Transposition> turned;
    if (pattern_.layout == Layout::column_major) turned.emplace(given);
    history_.harvest.vectors.resize(pattern_.columns);
    history_.harvest.add_eliminated(turned ? turned->lines() : given, RandomWords(options_.seed));
  }

  // AᵀA loses a sample for each dimension in which the rows' or the columns' dependencies are
  // orthogonal to themselves, as those of equal rows or columns are. After a poor run the next
  // takes B = L·A·R for random invertible L and R, which leaves few such dimensions.
  bool run_lanczos(const Prepared& a) {
    const RandomWords random = RandomWords(options_.seed).branch(history_.runs);
    const Index mixing = history_.mixing;
    std::optional<Prepared> left;
    std::optional<Prepared> right;
    std::vector<const Prepared*> factors = {&a};
    if (mixing > 0) {
      left.emplace(backend_, Mixing(pattern_, mixing, random.branch(kRowMixing)).pattern(),
                   Purpose{words()}, tuning_);
      right.emplace(backend_,
                    Mixing(transposed(pattern_), mixing, random.branch(kColumnMixing)).pattern(),
                    Purpose{words()}, tuning_);
      factors = {&*right, &a, &*left};
    }
    Lanczos lanczos(backend_, factors, words(), random.branch(kStart));
    if (resumed_) lanczos.restore(*resumed_);
    resumed_.reset();
    const bool intact = iterate(lanczos);
    ++history_.runs;
    history_.iterations += lanczos.tally().iterations;
    if (!intact) return false;

    const Index samples_before = history_.harvest.samples;
    history_.harvest.add_ending(lanczos.ending(mixing > 0 ? 1 : 0));
    if (history_.harvest.samples - samples_before < problem_.block_bits / 2) {
      history_.mixing = std::clamp<Index>(2 * mixing, 4, kMostMixing);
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
          pace_.start_batch((most_dimension() - tally.dimension) / problem_.block_bits + 2);
      for (Index at = 0; at < batch; ++at) lanczos.iterate();
      tally = lanczos.tally();
      if (tally.dimension > most_dimension()) return false;
      if (tally.finished != 0) return lanczos.is_intact();

      const auto [saving, cancelled] = pace_.end_batch(fraction(tally));
      if (saving || tally.iterations >= checked + tuning_.check_iterations) {
        if (!lanczos.is_intact()) return false;
        checked = tally.iterations;
      }
      if (saving) pace_.save(encode(problem_, history_, lanczos.state()));
      if (cancelled) throw Cancelled();
    }
  }

  core::Backend& backend_;
  const SparsePattern& pattern_;
  const NullspaceOptions& options_;
  const Tuning& tuning_;
  Problem problem_;
  History history_;
  std::optional<LanczosState> resumed_;
  Pace pace_;
};

}  // namespace

NullspaceResult search_by_lanczos(const Job& job) {
  return Search(job).run();
}

}  // namespace pivotry::gf2
