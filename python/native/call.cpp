#include "call.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "core/backend.hpp"

namespace pivotry::python {
namespace {

// Never destroyed: at exit, CUDA may have shut down first.
std::vector<Context>& idle_contexts() {
  static auto* const contexts = new std::vector<Context>();
  return *contexts;
}

}  // namespace

// The thread count is read for each call, so that threadpoolctl's limits hold.
Call::Call(const Settings& settings)
    : device_(std::get<0>(settings) < 0 ? Device::cpu() : Device::cuda(std::get<0>(settings))),
      stream_(std::bit_cast<CUstream_st*>(std::get<1>(settings))),
      display_(std::get<2>(settings)),
      threads_(omp_get_max_threads()) {
  std::vector<Context>& idle = idle_contexts();
  const auto found = std::ranges::find_if(idle, [this](const Context& context) {
    return context.device() == device_ && context.threads() == threads_;
  });
  if (found == idle.end()) return;
  context_ = std::move(*found);
  idle.erase(found);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the context was never moved from.
Call::~Call() {
  if (!context_) return;
  core::Backend::of(*context_).follow_stream(nullptr);  // The caller may destroy its own.
  // The latest goes first, since it has the memory for a repeated job.
  idle_contexts().insert(idle_contexts().begin(), std::move(*context_));
}

Context& Call::start() {
  if (!context_) context_.emplace(device_, ContextOptions{.threads = threads_});
  core::Backend::of(*context_).follow_stream(stream_);
  return *context_;
}

// Taking the GIL from a busy thread costs 5 ms.
bool Call::is_due() {
  const Clock::time_point now = Clock::now();
  if (now - last_report_ < std::chrono::milliseconds(100)) return false;
  last_report_ = now;
  return true;
}

void Call::release_idle() {
  std::vector<Context> contexts = std::exchange(idle_contexts(), {});
  const Unlocked unlocked;
  contexts.clear();
}

}  // namespace pivotry::python
