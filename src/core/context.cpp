#include "pivotry/context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/dispatch.hpp"
#include "core/host_memory.hpp"
#include "core/placement.hpp"
#include "pivotry/error.hpp"
#include "pivotry/system.hpp"

namespace pivotry {
namespace {

std::shared_ptr<core::Backend> make_backend(Device device, const ContextOptions& options) {
  if (!device.is_cuda()) {
    ContextOptions limited = options;
    const std::size_t left = options.host_budget.left();
    if (left != 0 && (options.memory_limit == 0 || left < options.memory_limit))
      limited.memory_limit = left;
    return core::make_cpu_backend(limited);
  }
  const int count = cuda_device_count();
  if constexpr (core::kCudaBuilt) {
    if (device.index() >= 0 && device.index() < count) {
      return cuda::make_backend(device.index(), options);
    }
  }
  throw DeviceError(fmt::format("cannot use {}: {}", to_string(device),
                                count == 0
                                    ? system_info().why_no_gpu
                                    : fmt::format("the GPUs are numbered 0 to {}", count - 1)));
}

Context first_usable_device() {
  if (cuda_device_count() == 0) return Context(Device::cpu());
  try {
    return Context(Device::cuda());
  } catch (const Error& error) {
    Context cpu(Device::cpu());
    core::Placement::state_of(cpu).pending = {
        {Warning::Kind::device,
         fmt::format("using the CPU, since the GPU did not start: {}", error.what())}};
    return cpu;
  }
}

}  // namespace

std::string to_string(Device device) {
  return device.is_cuda() ? fmt::format("cuda:{}", device.index()) : "cpu";
}

int cuda_device_count() {
  if constexpr (core::kCudaBuilt) {
    return cuda::device_count();
  } else {
    return 0;
  }
}

void synchronize([[maybe_unused]] Device device) noexcept {
  if constexpr (core::kCudaBuilt) {
    if (device.is_cuda()) cuda::synchronize(device.index());
  }
}

std::size_t HostBudget::left() const {
  return limit == 0 ? 0 : limit - std::min(held, limit - 1);
}

void HostBudget::require(std::string_view what, double more) const {
  if (limit != 0) core::require_memory(what, static_cast<double>(held) + more, limit);
  core::require_host_memory(what, more);
}

void HostBudget::take(std::string_view what, double more) {
  require(what, more);
  held += static_cast<std::size_t>(more);
}

Context::Context() : Context(first_usable_device()) {}

Context::Context(Device device, const ContextOptions& options)
    : backend_(make_backend(device, options)),
      state_(std::make_shared<core::ContextState>(
          core::ContextState{.options = options, .last_device = device})) {}

Context Context::automatic(const ContextOptions& options) {
  Context context(Device::cpu(), options);
  context.state_->is_automatic = true;
  return context;
}

Device Context::device() const {
  return backend_->device();
}

int Context::threads() const {
  return backend_->threads();
}

void Context::set_stream(CUstream_st* stream) noexcept {
  state_->options.stream = stream;
  backend_->follow_stream(stream);
  if (state_->started_gpu) state_->started_gpu->backend_->follow_stream(stream);
}

void Context::on_warning(std::function<void(const Warning&)> listener) {
  state_->listener = std::move(listener);
}

Device Context::last_device() const {
  return state_->last_device;
}

double Context::seconds_starting_gpu() const {
  return state_->seconds_starting_gpu;
}

}  // namespace pivotry
