#include "shell/run_job.hpp"

#include <fmt/format.h>

#include <chrono>
#include <optional>

#include "pivotry/error.hpp"
#include "shell/progress_bar.hpp"
#include "shell/signals.hpp"

namespace pivotry::cli {

void run_job(const Options& options, std::string_view activity, std::size_t held, Report& report,
             const Job& job) {
  using Clock = std::chrono::steady_clock;
  const ContextOptions asked{.threads = options.threads,
                             .memory_limit = options.memory_limit,
                             .host_budget = options.budget(held)};
  Context context = options.device ? Context(*options.device, asked) : Context::automatic(asked);
  context.on_warning([&](const Warning& warning) { report.warn(warning.message); });
  ProgressBar bar(activity, options.quiet);
  const Clock::time_point start = Clock::now();
  defer_interrupts();
  try {
    job(context, [&](double fraction) {
      bar.update(fraction);
      return !interrupted();
    });
  } catch (...) {
    report.device = context.last_device();
    throw;
  }
  report.device = context.last_device();
  report.seconds =
      std::chrono::duration<double>(Clock::now() - start).count() - context.seconds_starting_gpu();
  if (interrupted()) throw Cancelled();
}

// The NVIDIA driver's state outlives the context that made it. A failure stays in the future,
// unread: the job meets it again and reports it.
std::future<void> start_gpu_early(const Options& options, bool seems_large) {
  const Device device = options.device.value_or(seems_large ? Device::cuda() : Device::cpu());
  if (!device.is_cuda()) return {};
  return std::async(std::launch::async, [device] { const Context started(device); });
}

Options on_cpu(Options options, std::string_view what, Report& report) {
  if (options.device && options.device->is_cuda()) {
    const Context must_start(*options.device);
    report.warn(fmt::format("{} runs on the CPU, and not on {}", what, to_string(*options.device)));
  }
  options.device = Device::cpu();
  return options;
}

}  // namespace pivotry::cli
