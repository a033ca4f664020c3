#include "call.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace pivotry::python {
namespace {

// Never destroyed: at exit, CUDA may have shut down first.
std::vector<std::pair<int, Context>>& idle_contexts() {
  static auto* const contexts = new std::vector<std::pair<int, Context>>();
  return *contexts;
}

}  // namespace

// The thread count is read for each call, so that threadpoolctl's limits hold.
Call::Call(const Settings& settings)
    : gpu_(std::get<0>(settings)),
      stream_(std::bit_cast<CUstream_st*>(std::get<1>(settings))),
      display_(std::get<2>(settings)),
      threads_(omp_get_max_threads()) {
  auto& idle = idle_contexts();
  const auto found = std::ranges::find_if(idle, [this](const auto& kept) {
    return kept.first == gpu_ && kept.second.threads() == threads_;
  });
  if (found == idle.end()) return;
  context_ = std::move(found->second);
  idle.erase(found);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the context was never moved from.
Call::~Call() {
  if (!context_) return;
  context_->set_stream(nullptr);  // The caller may destroy its own.
  // The latest goes first, since it has the memory for a repeated job.
  idle_contexts().emplace(idle_contexts().begin(), gpu_, std::move(*context_));
}

Context& Call::start() {
  if (!context_) {
    const ContextOptions options{.threads = threads_};
    context_ = gpu_ == kAutomatic
                   ? Context::automatic(options)
                   : Context(gpu_ == kHost ? Device::cpu() : Device::cuda(gpu_), options);
  }
  context_->set_stream(stream_);
  context_->on_warning([this](const Warning& warning) { warnings_.push_back(warning); });
  return *context_;
}

void Call::give_warnings() {
  for (const auto& [kind, message] : warnings_) {
    nb::module_::import_("pivotry._trouble").attr("pass_on")(nb::bytes(message.c_str()));
  }
}

// Taking the GIL from a busy thread costs 5 ms.
bool Call::is_due() {
  const Clock::time_point now = Clock::now();
  if (now - last_report_ < std::chrono::milliseconds(100)) return false;
  last_report_ = now;
  return true;
}

void Call::release_idle() {
  auto contexts = std::exchange(idle_contexts(), {});
  const Unlocked unlocked;
  contexts.clear();
}

}  // namespace pivotry::python
