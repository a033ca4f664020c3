#include "run_job.hpp"

#include <fmt/core.h>

#include <chrono>
#include <optional>

#include "core/host_memory.hpp"
#include "pivotry/error.hpp"
#include "progress_bar.hpp"
#include "signals.hpp"

namespace pivotry::cli {
namespace {

constexpr double kFlopsPerThreadSecond = 4e10;
constexpr double kSecondsToStartGpu = 1;        // With cuBLAS.
constexpr double kBytesCopiedPerSecond = 1e10;  // Roughly, since the host's memory is not pinned.

Context make_context(Device device, const Options& options, const Workload& workload) {
  const std::size_t limit =
      memory_left(options.memory_limit, device.is_cuda() ? 0 : workload.input_bytes);
  return Context(device, {.threads = options.threads, .memory_limit = limit});
}

void run_on(Context& context, const Options& options, const Workload& workload, Report& report,
            const Job& job) {
  using Clock = std::chrono::steady_clock;
  report.device = context.device();
  ProgressBar bar(workload.activity, options.quiet);
  const Clock::time_point start = Clock::now();
  defer_interrupts();
  job(context, [&](double fraction) {
    bar.update(fraction);
    return !interrupted();
  });
  report.seconds += std::chrono::duration<double>(Clock::now() - start).count();
  if (interrupted()) throw Cancelled();
}

// False if the CPU should do the job instead. A GPU that fails in mid-job is an error even under
// `auto`, since the job's input may be half overwritten.
bool try_on_gpu(const Options& options, const Workload& workload, Report& report, const Job& job) {
  std::optional<Context> gpu = try_starting_gpu(options, report);
  if (!gpu) return false;
  try {
    run_on(*gpu, options, workload, report, job);
    return true;
  } catch (const MemoryError& error) {
    report.warn(fmt::format("using the CPU, since the GPU cannot hold the job: {}", error.what()));
  }
  return false;
}

}  // namespace

std::optional<Context> try_starting_gpu(const Options& options, Report& report) {
  if (cuda_device_count() == 0) return std::nullopt;
  try {
    return make_context(Device::cuda(), options, {});
  } catch (const DeviceError& error) {
    report.warn(fmt::format("using the CPU, since the GPU did not start: {}", error.what()));
  } catch (const MemoryError& error) {
    report.warn(fmt::format("using the CPU, since the GPU has no room: {}", error.what()));
  }
  return std::nullopt;
}

RepaysGpu repays_gpu_by_cost(double flops, double copied_bytes) {
  return [=](int cpu_threads) {
    return flops / (kFlopsPerThreadSecond * cpu_threads) >
           kSecondsToStartGpu + copied_bytes / kBytesCopiedPerSecond;
  };
}

RepaysGpu repays_gpu_by_time(double thread_seconds) {
  return repays_gpu_by_cost(thread_seconds * kFlopsPerThreadSecond);
}

// The driver's state outlives the context that made it. A failure stays in the future, unread:
// run_job() meets it again and reports it.
std::future<void> start_gpu_early(const Options& options, bool seems_large) {
  const Device device = options.device.value_or(seems_large ? Device::cuda() : Device::cpu());
  if (!device.is_cuda()) return {};
  return std::async(std::launch::async, [device] { const Context started(device); });
}

void run_job(const Options& options, const Workload& workload, Report& report, const Job& job) {
  Context context = make_context(options.device.value_or(Device::cpu()), options, workload);
  const bool repays_gpu = workload.repays_gpu && workload.repays_gpu(context.threads());
  if (!options.device && repays_gpu && try_on_gpu(options, workload, report, job)) return;
  run_on(context, options, workload, report, job);
}

Options on_cpu(Options options, std::string_view what, Report& report) {
  if (options.device && options.device->is_cuda()) {
    const Context must_start(*options.device);
    report.warn(fmt::format("{} runs on the CPU, and not on {}", what, to_string(*options.device)));
  }
  options.device = Device::cpu();
  return options;
}

void require_host_room(const Options& options, std::string_view what, std::size_t held,
                       double more) {
  if (options.memory_limit != 0) {
    core::require_memory(what, static_cast<double>(held) + more, options.memory_limit);
  }
  core::require_memory(what, more, core::available_host_memory());
}

}  // namespace pivotry::cli
