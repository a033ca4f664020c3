// Runs a library call as the shared options ask: on the right device, timed, with a progress bar,
// and stopped by Ctrl-C.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <optional>
#include <string_view>

#include "options.hpp"
#include "pivotry/context.hpp"
#include "pivotry/status.hpp"
#include "report.hpp"

namespace pivotry::cli {

/// Whether a job should take a GPU rather than this many CPU threads.
using RepaysGpu = std::function<bool(int cpu_threads)>;

/// Yes if the CPU would take longer over `flops` than a GPU takes to start and to copy the bytes.
/// The work counts in f64 operations of a matrix product, or in as many as take the same time.
[[nodiscard]] RepaysGpu repays_gpu_by_cost(double flops, double copied_bytes = 0);

/// The same, for work that takes one CPU thread `thread_seconds`.
[[nodiscard]] RepaysGpu repays_gpu_by_time(double thread_seconds);

struct Workload {
  std::string_view activity;  ///< For the progress bar, such as "inverting".
  /// The host memory that the inputs hold. On the CPU it counts against --memory-limit.
  std::size_t input_bytes = 0;
  /// Without it, `--device auto` is the CPU.
  RepaysGpu repays_gpu = {};
};

using Job = std::function<void(Context&, const Progress&)>;

/// Runs `job`, notes the device in the report and adds the time. Under `--device auto`, a job that
/// throws MemoryError on the GPU runs again on the CPU, so it must do that before it writes.
void run_job(const Options& options, const Workload& workload, Report& report, const Job& job);

/// A context on the first GPU, if there is one. The report warns of one that does not start.
[[nodiscard]] std::optional<Context> try_starting_gpu(const Options& options, Report& report);

/// Starts the GPU on another thread while the input is read, if the options name one, or leave the
/// choice to `auto` and the job seems large. Dropping the future waits for that thread.
[[nodiscard]] std::future<void> start_gpu_early(const Options& options, bool seems_large);

/// The options for a job that has no GPU form. A GPU that they name must still exist, and the
/// report warns that `what` does not use it.
[[nodiscard]] Options on_cpu(Options options, std::string_view what, Report& report);

/// Throws MemoryError unless `more` bytes are free on the host, and fit in --memory-limit beside
/// those that the command already holds.
void require_host_room(const Options& options, std::string_view what, std::size_t held,
                       double more);

}  // namespace pivotry::cli
