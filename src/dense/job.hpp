// The way in for every dense call, and the calls themselves with their tuning exposed.
#pragma once

#include <optional>

#include "core/dispatch.hpp"
#include "dense/steps.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// Returns job(Steps<T>&), run on the context's device.
template <class T, class Job>
auto run_job(Context& context, const Tuning& tuning, Job job) {
  core::Backend& backend = core::Backend::of(context);
  std::optional<std::invoke_result_t<Job, Steps<T>&>> result;
  backend.run([&] {
    const std::unique_ptr<Steps<T>> steps = core::dispatch(
        backend, [&] { return make_cpu_steps<T>(backend, tuning); },
        [&](auto& gpu) { return make_cuda_steps<T>(gpu, tuning); });
    result.emplace(job(*steps));
  });
  return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): run() ran it.
}

/// Overrides for tests of the inverse's driver.
struct InverseTuning {
  /// A larger matrix may have been given in place for want of memory. If it is full, it is not
  /// copied.
  double modest_bytes = 1 << 30;
};

template <class T>
DenseResult invert(Steps<T>& steps, MatrixView<const T> a, MatrixView<T> x,
                   const DenseOptions& options, const InverseTuning& tuning = {});

}  // namespace pivotry::dense
