#include "gf2/wiedemann/run.hpp"

#include <algorithm>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::gf2::wiedemann {
namespace {

// The names of a run's random sequences.
constexpr Index kStart = 0;
constexpr Index kProjection = 1;
constexpr Index kFold = 2;
constexpr Index kFirstPass = 3;

constexpr Index kMostPasses = 8;
// One failed pass may be a passing fault. Two show a wrong generator.
constexpr Index kMostFailures = 2;
// The dimensions that folding may add to the kernel before a pass stops counting as a fair sample.
// Up to this, a y that misses part of A's kernel still reaches 64 dimensions of it.
constexpr Index kMostFalseDimensions = 16;

std::vector<Word> identity() {
  std::vector<Word> rows(kWordBits);
  for (int bit = 0; bit < kWordBits; ++bit) rows[bit] = Word{1} << bit;
  return rows;
}

}  // namespace

Run::Run(const Job& job, const Operator& a, const Problem& problem, State& state,
         BatchScheduler& scheduler)
    : job_(job),
      team_(job.team),
      problem_(problem),
      state_(state),
      scheduler_(scheduler),
      blocking_(state.blocking),
      length_(blocking_.length(std::min(problem.rows, problem.columns))),
      random_(RandomWords(problem.seed).branch(team_.announce(state.history.runs))),
      m_(job, a, blocking_.words(), team_.announce(state.history.preconditioner_weight),
         random_.branch(kFold)) {}

double Run::fraction() const {
  if (const int only = job_.options.only_sequence; only >= 0) {
    const Index found = state_.solution ? length_ : state_.sequences[only].length;
    return static_cast<double>(found) / static_cast<double>(length_);
  }
  constexpr double kKrylovShare = 0.7;
  if (const std::optional<Solution>& solution = state_.solution) {
    return kKrylovShare + (1 - kKrylovShare) * static_cast<double>(solution->steps) /
                              static_cast<double>(solution->generator.degree + 1);
  }
  Index found = 0;
  for (const Sequence& sequence : state_.sequences) found += sequence.length;
  return kKrylovShare * static_cast<double>(found) /
         static_cast<double>(length_ * blocking_.sequences);
}

std::vector<Word> Run::draw_start() const {
  return team_.draw(random_.branch(kStart), problem_.columns, blocking_.n() / kWordBits);
}

std::vector<Word> Run::draw_start(Index sequence) const {
  const Index words = blocking_.words();
  const std::vector<Word> y = draw_start();
  std::vector<Word> own(m_.held() * words);
  for (Index at = 0; at < m_.held(); ++at) {
    std::copy_n(&y[(at * blocking_.sequences + sequence) * words], words, &own[at * words]);
  }
  return own;
}

void Run::save_and_go_on(const BatchScheduler::Decision& decision) {
  if (decision.saves)
    scheduler_.save(team_.is_leader() ? encode(problem_, state_) : std::vector<Word>());
  if (decision.is_cancelled) throw Cancelled();
}

bool Run::extend(Index which) {
  if (team_.leader_says(state_.solution.has_value())) return true;
  Sequence& sequence = state_.sequences[which];
  sequence.length = team_.announce(sequence.length);
  if (sequence.length == length_) return true;
  if (!krylov_)
    krylov_ = std::make_unique<Krylov>(job_, m_, blocking_, random_.branch(kProjection));
  krylov_->load(sequence.length == 0 ? draw_start(which)
                                     : team_.scatter(std::exchange(sequence.power, {}),
                                                     problem_.columns, blocking_.words()));

  const Index size = blocking_.m() * blocking_.words();
  while (sequence.length < length_) {
    if (job_.tuning.meddle) job_.tuning.meddle(sequence.length, krylov_->power(), {});
    const Index count =
        scheduler_.start_batch(std::min(length_ - sequence.length, Krylov::kMostBatch));
    const std::optional<std::vector<Word>> terms = krylov_->advance(count);
    if (!terms) return false;
    // The batch starts with the last term again, unless the power has changed since.
    const auto fresh = terms->begin() + size;
    const bool continues =
        sequence.terms.empty() || std::equal(terms->begin(), fresh, sequence.terms.end() - size);
    if (!team_.leader_says(continues)) return false;
    if (team_.is_leader()) sequence.terms.insert(sequence.terms.end(), fresh, terms->end());
    sequence.length += count;
    state_.history.iterations += count;

    const BatchScheduler::Decision decision = scheduler_.end_batch(fraction());
    if (decision.saves && sequence.length < length_) {
      sequence.power = team_.gather(krylov_->power_on_host(), problem_.columns, blocking_.words());
    }
    save_and_go_on(decision);
    sequence.power = {};
  }
  return true;
}

// Each row of a term has the sequences' words side by side.
std::vector<Word> Run::joined_terms() {
  const Index words = blocking_.words();
  const Index rows = length_ * blocking_.m();
  std::vector<Word> joined;
  joined.reserve(rows * words * blocking_.sequences);
  for (Index row = 0; row < rows; ++row) {
    for (const Sequence& sequence : state_.sequences) {
      const auto first = sequence.terms.begin() + row * words;
      joined.insert(joined.end(), first, first + words);
    }
  }
  return joined;
}

Solution& Run::find_generator() {
  krylov_.reset();
  bool is_cancelled = false;
  if (team_.is_leader() && !state_.solution) {
    const Progress& progress = job_.options.progress;
    try {
      Generator generator =
          gf2::find_generator(joined_terms(), blocking_.m(), blocking_.n(),
                              [&](double /*own*/) { return !progress || progress(fraction()); });
      state_.solution.emplace().generator = std::move(generator);
    } catch (const Cancelled&) {
      is_cancelled = true;
    }
  }
  if (team_.leader_says(is_cancelled)) save_and_go_on({.saves = true, .is_cancelled = true});
  state_.sequences.clear();
  return state_.solution ? *state_.solution : state_.solution.emplace();
}

void Run::evaluate(Solution& solution, Horner& horner) {
  const Index n = blocking_.n();
  const Index steps = solution.generator.degree + 1;
  const std::vector<Word> combined =
      team_.is_leader()
          ? combine_columns(solution.generator, n, random_.branch(kFirstPass + solution.passes))
          : std::vector<Word>();
  while (solution.steps < steps) {
    const Index count = scheduler_.start_batch(steps - solution.steps);
    std::vector<Word> coefficients(count * n);
    if (team_.is_leader())
      std::copy_n(&combined[solution.steps * n], count * n, coefficients.data());
    team_.sum(coefficients);
    horner.advance(coefficients);
    solution.steps += count;
    state_.history.iterations += count;

    const BatchScheduler::Decision decision = scheduler_.end_batch(fraction());
    if (decision.saves) solution.sum = team_.gather(horner.sum(), problem_.columns, 1);
    save_and_go_on(decision);
  }
}

// The combinations of the raw vectors that A takes to zero are true kernel vectors, whatever went
// before. They count as samples only if the pass was sound.
Run::Pass Run::clean_up(Horner& horner) {
  Horner::Images images = horner.images();
  const FinalBlock final_block{1, team_.gather(horner.sum(), problem_.columns, 1),
                               team_.gather(std::move(images.by_a), problem_.rows, 1), identity()};
  const std::vector<Word> by_m = team_.gather(std::move(images.by_m), problem_.columns, 1);
  Pass pass = Pass::sound;
  if (team_.is_leader()) {
    KernelBasis& kernel = state_.history.kernel;
    kernel.vectors.resize(problem_.columns);
    const Index before = kernel.samples;
    kernel.add_final_block(final_block);
    if (kernel.samples - before < kWordBits - kMostFalseDimensions) pass = Pass::poor;
    if (std::ranges::any_of(by_m, [](Word word) { return word != 0; })) pass = Pass::failed;
    if (pass != Pass::sound) kernel.samples = before;
  }
  return static_cast<Pass>(team_.announce(static_cast<Index>(pass)));
}

void Run::solve(Solution& solution) {
  for (Index* const number :
       {&solution.generator.degree, &solution.passes, &solution.failures, &solution.steps}) {
    *number = team_.announce(*number);
  }
  while (solution.passes < kMostPasses && solution.failures < kMostFailures) {
    Horner horner(job_, m_, blocking_.n(), draw_start(),
                  solution.steps == 0 ? std::vector<Word>(m_.held())
                                      : team_.scatter(solution.sum, problem_.columns, 1));
    evaluate(solution, horner);
    const Pass pass = clean_up(horner);
    solution.steps = 0;
    solution.sum.clear();
    ++solution.passes;
    if (pass == Pass::failed) {
      job_.warn(++solution.failures < kMostFailures
                    ? "the solution stage failed its check, as by faulty memory, and is made again"
                    : "the solution stage failed its check twice, so this run is given up");
    }
    if (pass == Pass::poor || team_.leader_says(state_.history.kernel.is_settled())) return;
  }
}

}  // namespace pivotry::gf2::wiedemann
