#include "core/placement.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <utility>

#include "core/blas_runtime.hpp"
#include "core/dispatch.hpp"
#include "cuda/load_cublas.hpp"
#include "pivotry/error.hpp"

namespace pivotry::core {
namespace {

cost::Processor read_card([[maybe_unused]] int index) {
  if constexpr (kCudaBuilt) {
    return cost::Processor::gpu(cuda::describe_device(index));
  } else {
    return {};
  }
}

// Adds its own lifetime to a count of seconds.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { seconds_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& seconds_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Placement::Placement(Context& context)
    : home_(context), state_(state_of(context)), budget_(state_.options.host_budget) {
  for (Warning& warning : std::exchange(state_.pending, {})) {
    warn(warning.kind, std::move(warning.message));
  }
}

ContextState& Placement::state_of(Context& context) {
  if (!context.state_) throw UsageError("the context was moved from");
  return *context.state_;
}

cost::Processor Placement::processor_of(Context& context) {
  if (!context.device().is_cuda()) return cost::Processor::cpu(context.threads());
  std::optional<cost::Processor>& card = state_of(context).card;
  if (!card) card = read_card(context.device().index());
  return *card;
}

Context Placement::cpu_beside(Context& context, int threads) {
  const ContextOptions& options = state_of(context).options;
  return Context(Device::cpu(),
                 {.threads = threads,
                  .memory_limit = context.device().is_cuda() ? 0 : options.memory_limit,
                  .host_budget = options.host_budget});
}

void Placement::run(const Seconds& seconds, const Job& job) {
  const double on_cpu = is_automatic() ? seconds(processor_of(home_)) : 0;
  const auto repays = [&](const std::optional<cost::Processor>& gpu) {
    return gpu && cost::repays_starting(seconds(*gpu), on_cpu);
  };
  const bool wants_gpu =
      is_automatic() && repays(cost::Processor::fastest_gpu()) && repays(find_gpu());
  if (Context* const gpu = wants_gpu ? start_gpu() : nullptr) {
    try {
      run_on(*gpu, job);
      return;
    } catch (const MemoryError& error) {
      warn(Warning::Kind::device,
           fmt::format("using the CPU, since the GPU cannot hold the job: {}", error.what()));
    }
  }
  run_at_home(job);
}

void Placement::run_at_home(const Job& job) {
  if (home_.device().is_cuda() || budget_.limit == 0) {
    run_on(home_, job);
  } else {
    run_within_budget(job);
  }
}

void Placement::run_on_cpu(std::string_view what, const Job& job) {
  if (!home_.device().is_cuda()) {
    run_at_home(job);
    return;
  }
  warn(Warning::Kind::device,
       fmt::format("{} runs on the CPU, and not on {}", what, to_string(home_.device())));
  run_within_budget(job);
}

void Placement::run_within_budget(const Job& job) {
  const std::size_t limit = home_.device().is_cuda() ? 0 : state_.options.memory_limit;
  Context cpu(Device::cpu(),
              {.threads = home_.threads(), .memory_limit = limit, .host_budget = budget_});
  run_on(cpu, job);
}

void Placement::run_on(Context& context, const Job& job) {
  note_device(context.device());
  job(context);
}

std::optional<cost::Processor> Placement::find_gpu() {
  const Stopwatch stopwatch(state_.seconds_starting_gpu);
  if (!state_.card && cuda_device_count() > 0) state_.card = read_card(0);
  return state_.card;
}

Context* Placement::start_gpu() {
  const Stopwatch stopwatch(state_.seconds_starting_gpu);
  try {
    if constexpr (kCudaBuilt) {
      if (expects_cublas_) cuda::load_cublas();
    }
    if (!state_.started_gpu) state_.started_gpu.emplace(Device::cuda(), state_.options);
    return &*state_.started_gpu;
  } catch (const Error& error) {
    warn(Warning::Kind::device,
         fmt::format("using the CPU, since the GPU did not start: {}", error.what()));
  }
  return nullptr;
}

void Placement::warn(Warning::Kind kind, std::string message) {
  notes_.warnings.push_back({kind, std::move(message)});
  if (state_.listener) state_.listener(notes_.warnings.back());
}

void Placement::warn_if_blas_is_slow() {
  if (std::exchange(state_.has_warned_of_blas, true)) return;
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr) return;  // The user has chosen.
  if (std::string warning = blas_info().warning(); !warning.empty())
    warn(Warning::Kind::speed, std::move(warning));
}

}  // namespace pivotry::core
