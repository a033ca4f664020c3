// A basis that is sparse until a dense inverse proves to be faster.
#include <algorithm>
#include <vector>

#include "core/backend.hpp"
#include "core/placement.hpp"
#include "lp/model/program.hpp"
#include "lp/simplex/basis_form.hpp"
#include "lp/simplex/sparse/steps.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

// A dense inverse's times count this much more, since a move is for good.
constexpr double kHandicap = 1.3;

// Each device keeps a tally of the time that a dense inverse on it would have saved of late. The
// basis moves there once that pays for the move, as one buys skis when the rent has added up to
// their price.
class MovingSteps final : public Steps {
 public:
  MovingSteps(Context& context, const Program& program, const Tuning& tuning)
      : program_(program),
        tuning_(tuning),
        shape_(program.shape()),
        home_(context),
        host_(&context) {
    auto first = std::make_unique<sparse::SparseSteps>(context, program);
    sparse_ = first.get();
    steps_ = std::move(first);
    rivals_.push_back({&context, {shape_, core::Placement::processor_of(context)}});
    if (!context.device().is_cuda() && tuning.start_gpu) {
      rivals_.push_back({.context = nullptr,
                         .speed = {shape_, cost::Processor::fastest_gpu()},
                         .is_guess = true});
    }
  }

  [[nodiscard]] bool invert(const State& state) override {
    if (successor_) {
      steps_ = std::move(successor_);
      host_ = successor_host_;
      sparse_ = nullptr;
    }
    bool is_regular = false;
    on(*host_, [&] { is_regular = steps_->invert(state); });
    return is_regular;
  }

  void solve(const State& state, std::span<double> v) override {
    on(*host_, [&] { steps_->solve(state, v); });
  }

  void solve_transposed(const State& state, std::span<double> v) override {
    on(*host_, [&] { steps_->solve_transposed(state, v); });
  }

  // A move waits for the inversion that `inaccurate` asks for.
  Run iterate(Method method, const State& state, const Rules& rules) override {
    if (successor_ && rules.iterations > 0) return {.stop = Stop::inaccurate};
    const Index work_before = sparse_ != nullptr ? sparse_->work() : 0;
    Run run;
    on(*host_, [&] { run = steps_->iterate(method, state, rules); });
    if (run.stop == Stop::none && run.iterations > 0) tally(state, run.iterations, work_before);
    return run;
  }

  [[nodiscard]] int iterations_per_run() const override { return steps_->iterations_per_run(); }
  [[nodiscard]] BasisForm form() const override { return steps_->form(); }

 private:
  struct Rival {
    /// Null for a GPU that has yet to be started.
    Context* context;
    cost::DenseSimplex speed;
    /// The speed is the fastest card's, until that would be worth a move.
    bool is_guess = false;
    /// The seconds that it would have saved, and over how many iterations.
    double lead = 0;
    double iterations = 0;
  };

  // The caller is inside its own context's run() already.
  void on(Context& context, const core::Backend::Work& work) const {
    if (&context == &home_) {
      work();
    } else {
      core::Backend::of(context).run(work);
    }
  }

  void tally(const State& state, int iterations, Index work_before) {
    // The inverse will grow, so it is judged at halfway to the largest that it can be.
    const Index basic = std::count(state.place, state.place + shape_.columns, Place::basic);
    const Index expected = (basic + std::min(shape_.rows, shape_.columns)) / 2;
    const double spent = dense_speed_ ? iterations * dense_speed_->iteration_seconds(expected)
                                      : cost::kSecondsPerSparseWork *
                                            static_cast<double>(sparse_->work() - work_before);
    for (auto rival = rivals_.begin(); rival != rivals_.end(); ++rival) {
      const double needed = iterations * rival->speed.iteration_seconds(expected);
      rival->lead = std::max(0.0, rival->lead + spent - kHandicap * needed);
      rival->iterations = rival->lead > 0 ? rival->iterations + iterations : 0;
      if (!has_earned_move(*rival, basic)) continue;
      const bool exists = !rival->is_guess || learn_speed(*rival, expected);
      if (exists && !has_earned_move(*rival, basic)) continue;
      if (exists && prepare_move(*rival)) {
        rivals_.erase(rivals_.begin(), rival + 1);  // Only the faster ones are left.
      } else {
        rivals_.erase(rival);
      }
      return;
    }
  }

  static bool has_earned_move(const Rival& rival, Index basic) {
    const double start = rival.context == nullptr ? cost::kSecondsToStartGpu : 0;
    return rival.lead > start + rival.speed.inversion_seconds(basic);
  }

  // Replaces the guess by the real card's speed, in the tally too. False if there is no card.
  bool learn_speed(Rival& rival, Index expected) const {
    const std::optional<cost::Processor> card = tuning_.find_gpu();
    if (!card) return false;
    const cost::DenseSimplex speed(shape_, *card);
    const double error =
        speed.iteration_seconds(expected) - rival.speed.iteration_seconds(expected);
    rival.lead = std::max(0.0, rival.lead - kHandicap * rival.iterations * error);
    rival.speed = speed;
    rival.is_guess = false;
    return true;
  }

  bool prepare_move(const Rival& rival) {
    Context* const context = rival.context != nullptr ? rival.context : tuning_.start_gpu();
    if (context == nullptr) return false;
    try {
      on(*context, [&] { successor_ = make_steps(*context, program_, BasisForm::dense, tuning_); });
    } catch (const MemoryError&) {
      return false;
    }
    successor_host_ = context;
    dense_speed_ = rival.speed;
    return true;
  }

  const Program& program_;
  const Tuning& tuning_;
  Shape shape_;
  Context& home_;
  /// The slowest first.
  std::vector<Rival> rivals_;

  std::unique_ptr<Steps> steps_;
  Context* host_;
  /// The same steps while they are sparse, and their speed once they are dense.
  const sparse::SparseSteps* sparse_ = nullptr;
  std::optional<cost::DenseSimplex> dense_speed_;

  std::unique_ptr<Steps> successor_;
  Context* successor_host_ = nullptr;
};

}  // namespace

std::unique_ptr<Steps> make_moving_steps(Context& context, const Program& program,
                                         const Tuning& tuning) {
  return std::make_unique<MovingSteps>(context, program, tuning);
}

}  // namespace pivotry::lp
