// Runs a library call as the shared options ask: timed, with a progress bar, and stopped by Ctrl-C.
#pragma once

#include <functional>
#include <future>
#include <string_view>

#include "pivotry/status.hpp"
#include "shell/report.hpp"

namespace pivotry::cli {

using Job = std::function<void(Context&, const Progress&)>;

/// Gives the report the device, the time and the warnings. `activity` is for the progress bar, such
/// as "inverting", and `held` is the memory of the inputs.
void run_job(const Options& options, std::string_view activity, std::size_t held, Report& report,
             const Job& job);

/// Starts the GPU on another thread while the input is read, if the options name one, or leave the
/// choice to `auto` and the job seems large. Dropping the future waits for that thread.
[[nodiscard]] std::future<void> start_gpu_early(const Options& options, bool seems_large = false);

/// The options for a check, which has no GPU form. A GPU that they name must still exist, and the
/// report warns that `what` does not use it.
[[nodiscard]] Options on_cpu(Options options, std::string_view what, Report& report);

}  // namespace pivotry::cli
