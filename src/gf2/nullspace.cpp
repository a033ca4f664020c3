// The search for null vectors: runs of block Lanczos until the harvest is complete.
#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "gf2/checkpoint.hpp"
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

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class Search {
 public:
  Search(core::Backend& backend, const SparsePattern& pattern, const NullspaceOptions& options,
         const Tuning& tuning)
      : backend_(backend),
        pattern_(pattern),
        options_(options),
        tuning_(tuning),
        problem_{pattern.rows, pattern.columns, 0, options.seed, options.block_bits} {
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
      const Prepared a(backend_, pattern_, words(), tuning_, spare_bytes);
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

  [[nodiscard]] Prepared prepare(const Mixing& mixing) const {
    return {backend_, mixing.pattern(), words(), tuning_};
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
      left = prepare(Mixing(pattern_, mixing, random.branch(kRowMixing)));
      right = prepare(Mixing(transposed(pattern_), mixing, random.branch(kColumnMixing)));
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
    for (Index batch = 1;;) {
      if (tuning_.meddle) tuning_.meddle(tally.iterations, lanczos.v(), lanczos.p());
      const Stopwatch batch_time;
      batch = std::min(batch, (most_dimension() - tally.dimension) / problem_.block_bits + 2);
      for (Index at = 0; at < batch; ++at) lanczos.iterate();
      tally = lanczos.tally();
      if (tally.dimension > most_dimension()) return false;
      if (tally.finished != 0) return lanczos.is_intact();
      if (batch_time.seconds() < tuning_.batch_seconds / 2) batch *= 2;

      const bool cancelled = options_.progress && !options_.progress(fraction(tally));
      const bool saving =
          options_.save && (cancelled || since_saved_.seconds() >= options_.save_seconds);
      if (saving || tally.iterations >= checked + tuning_.check_iterations) {
        if (!lanczos.is_intact()) return false;
        checked = tally.iterations;
      }
      if (saving) save(lanczos);
      if (cancelled) throw Cancelled();
    }
  }

  void save(const Lanczos& lanczos) {
    const std::vector<Word> words = encode(problem_, history_, lanczos.state());
    options_.save(std::as_bytes(std::span(words)));
    since_saved_ = {};
  }

  core::Backend& backend_;
  const SparsePattern& pattern_;
  const NullspaceOptions& options_;
  const Tuning& tuning_;
  Problem problem_;
  History history_;
  std::optional<LanczosState> resumed_;
  Stopwatch since_saved_;
};

}  // namespace

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning) {
  if (options.block_bits != 0) require_block_width(options.block_bits);
  core::Backend& backend = core::Backend::of(context);
  NullspaceResult result;
  backend.run([&] {
    core::require_valid(pattern);
    result = Search(backend, pattern, options, tuning).run();
  });
  if (result.status == Status::ok) {
    result.check = check_nullspace(context, pattern, {result.vectors.data(), pattern.columns, 1});
    if (!result.check.passed || result.check.rank != result.count) {
      result.status = Status::check_failed;
    }
  }
  return result;
}

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options) {
  return nullspace(context, pattern, options, {});
}

}  // namespace pivotry::gf2
