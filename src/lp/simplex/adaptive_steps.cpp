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

// A dense inverse's times count this much more, since a switch is for good.
constexpr double kDensePenalty = 1.3;

// Each device keeps a tally of the time that a dense inverse on it would have saved of late. The
// basis switches to it once that pays for the inversion, which is the break-even rule for ski
// rental.
class AdaptiveSteps final : public Steps {
 public:
  AdaptiveSteps(Context& context, const Program& program, const Tuning& tuning)
      : program_(program),
        tuning_(tuning),
        shape_(program.shape()),
        home_(context),
        host_(&context) {
    auto first = std::make_unique<sparse::SparseSteps>(context, program);
    sparse_ = first.get();
    steps_ = std::move(first);
    alternatives_.push_back({&context, {shape_, core::Placement::processor_of(context)}});
    if (!context.device().is_cuda() && tuning.start_gpu) {
      alternatives_.push_back({.context = nullptr,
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

  void ftran(const State& state, std::span<double> v) override {
    on(*host_, [&] { steps_->ftran(state, v); });
  }

  void btran(const State& state, std::span<double> v) override {
    on(*host_, [&] { steps_->btran(state, v); });
  }

  // A switch waits for the inversion that `inaccurate` asks for.
  Run iterate(Iteration kind, const State& state, const Rules& rules) override {
    if (successor_ && rules.iterations > 0) return {.stop = Stop::inaccurate};
    const Index work_before = sparse_ != nullptr ? sparse_->work() : 0;
    Run run;
    on(*host_, [&] { run = steps_->iterate(kind, state, rules); });
    if (sparse_ == nullptr && dense_speed_)
      run.seconds = run.iterations * dense_speed_->iteration_seconds(basic_columns(state));
    if (run.stop == Stop::none && run.iterations > 0) tally(state, run.iterations, work_before);
    return run;
  }

  [[nodiscard]] int iterations_per_run() const override { return steps_->iterations_per_run(); }
  [[nodiscard]] BasisForm form() const override { return steps_->form(); }

 private:
  struct Alternative {
    /// Null for a GPU that has yet to be started.
    Context* context;
    cost::DenseSimplex speed;
    /// The speed is the fastest card's, until that would be worth a switch.
    bool is_guess = false;
    /// The seconds that it would have saved, and over how many iterations.
    double savings = 0;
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

  [[nodiscard]] Index basic_columns(const State& state) const {
    return std::count(state.place, state.place + shape_.columns, Place::basic);
  }

  void tally(const State& state, int iterations, Index work_before) {
    // The inverse will grow, so it is timed at halfway to the largest that it can be.
    const Index basic = basic_columns(state);
    const Index expected = (basic + std::min(shape_.rows, shape_.columns)) / 2;
    const double spent = dense_speed_ ? iterations * dense_speed_->iteration_seconds(expected)
                                      : cost::kSecondsPerSparseWork *
                                            static_cast<double>(sparse_->work() - work_before);
    for (auto alternative = alternatives_.begin(); alternative != alternatives_.end();
         ++alternative) {
      const double needed = iterations * alternative->speed.iteration_seconds(expected);
      alternative->savings = std::max(0.0, alternative->savings + spent - kDensePenalty * needed);
      alternative->iterations = alternative->savings > 0 ? alternative->iterations + iterations : 0;
      if (!repays_switch(*alternative, basic)) continue;
      const bool exists = !alternative->is_guess || learn_speed(*alternative, expected);
      if (exists && !repays_switch(*alternative, basic)) continue;
      if (exists && prepare_switch(*alternative)) {
        // Only the faster ones are left.
        alternatives_.erase(alternatives_.begin(), alternative + 1);
      } else {
        alternatives_.erase(alternative);
      }
      return;
    }
  }

  static bool repays_switch(const Alternative& alternative, Index basic) {
    const double start = alternative.context == nullptr ? cost::kSecondsToStartGpu : 0;
    return alternative.savings > start + alternative.speed.inversion_seconds(basic);
  }

  // Replaces the guess by the real card's speed, in the tally too. False if there is no card.
  bool learn_speed(Alternative& alternative, Index expected) const {
    const std::optional<cost::Processor> card = tuning_.find_gpu();
    if (!card) return false;
    const cost::DenseSimplex speed(shape_, *card);
    const double error =
        speed.iteration_seconds(expected) - alternative.speed.iteration_seconds(expected);
    alternative.savings =
        std::max(0.0, alternative.savings - kDensePenalty * alternative.iterations * error);
    alternative.speed = speed;
    alternative.is_guess = false;
    return true;
  }

  bool prepare_switch(const Alternative& alternative) {
    Context* const context =
        alternative.context != nullptr ? alternative.context : tuning_.start_gpu();
    if (context == nullptr) return false;
    try {
      on(*context, [&] { successor_ = make_steps(*context, program_, BasisForm::dense, tuning_); });
    } catch (const MemoryError&) {
      return false;
    }
    successor_host_ = context;
    dense_speed_ = alternative.speed;
    return true;
  }

  const Program& program_;
  const Tuning& tuning_;
  Shape shape_;
  Context& home_;
  /// The slowest first.
  std::vector<Alternative> alternatives_;

  std::unique_ptr<Steps> steps_;
  Context* host_;
  /// The same steps while they are sparse, and their speed once they are dense.
  const sparse::SparseSteps* sparse_ = nullptr;
  std::optional<cost::DenseSimplex> dense_speed_;

  std::unique_ptr<Steps> successor_;
  Context* successor_host_ = nullptr;
};

}  // namespace

std::unique_ptr<Steps> make_adaptive_steps(Context& context, const Program& program,
                                           const Tuning& tuning) {
  return std::make_unique<AdaptiveSteps>(context, program, tuning);
}

}  // namespace pivotry::lp
