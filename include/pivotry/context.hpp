// Where jobs run, and with what resources.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // cudaStream_t points to this, so users need no CUDA header.

namespace pivotry {

namespace core {
class Backend;
class Placement;
struct ContextState;
}  // namespace core

/// The CPU, or one GPU.
class Device {
 public:
  [[nodiscard]] static constexpr Device cpu() { return {false, 0}; }
  [[nodiscard]] static constexpr Device cuda(int index = 0) { return {true, index}; }

  [[nodiscard]] constexpr bool is_cuda() const { return is_cuda_; }
  [[nodiscard]] constexpr int index() const { return index_; }
  friend constexpr bool operator==(Device, Device) = default;

 private:
  constexpr Device(bool is_cuda, int index) : is_cuda_(is_cuda), index_(index) {}

  bool is_cuda_;
  int index_;
};

/// "cpu" or "cuda:N".
[[nodiscard]] std::string to_string(Device device);

/// The GPUs that can be used: 0 with no GPU, no driver, or a build without CUDA.
[[nodiscard]] int cuda_device_count();

/// Waits for all of the process's work on the device, in every stream.
void synchronize(Device device) noexcept;

/// Something that the caller should hear, although the answer stands.
struct Warning {
  /// Later releases add values.
  enum class Kind : std::uint8_t {
    device,      ///< The job ran on the CPU, although a GPU was named or would have been faster.
    speed,       ///< The job takes longer than it should.
    checkpoint,  ///< A checkpoint could not be saved, used or removed.
    incomplete,  ///< There may be more null vectors than were found.
  };
  Kind kind;
  std::string message;
};

/// What a driver says beside its answer.
struct Notes {
  /// Where the job ran.
  Device device = Device::cpu();
  std::vector<Warning> warnings = {};
};

/// A limit on the host's memory, and how much of it is taken.
struct HostBudget {
  /// In bytes. Zero allows whatever is free.
  std::size_t limit = 0;
  std::size_t held = 0;

  /// The limit less what is held: zero if there is no limit, and otherwise at least 1.
  [[nodiscard]] std::size_t left() const;
  /// Throws MemoryError, naming `what`, unless `more` bytes are free and within the limit.
  void require(std::string_view what, double more) const;
  /// The same, and then counts them as held.
  void take(std::string_view what, double more);
};

struct ContextOptions {
  /// CPU threads. Zero takes OpenMP's default.
  int threads = 0;
  /// The most bytes that the context may allocate on its device. Zero allows whatever is free.
  std::size_t memory_limit = 0;
  /// Jobs start after its work, and it must outlive the context. Null is the legacy default stream.
  CUstream_st* stream = nullptr;
  /// Limits what a driver allocates on the host: its results, and on the CPU all that it needs.
  HostBudget host_budget = {};
};

/// A device with its streams, scratch memory and library handles. Starting a GPU takes a good
/// fraction of a second, so keep a context for many calls. It runs one call at a time: give each
/// thread its own.
class Context {
 public:
  /// The first GPU if it can be used, and otherwise the CPU. The first driver then warns why.
  Context();
  /// Throws DeviceError if the device is a GPU that cannot be used.
  explicit Context(Device device, const ContextOptions& options = {});

  /// A context for data in host memory that leaves the device to each job's driver. It takes the
  /// first GPU where the cost model says that starting one pays, and the CPU if that GPU cannot be
  /// used or cannot hold the job. Calls beneath the drivers run on the CPU, which is its device().
  [[nodiscard]] static Context automatic(const ContextOptions& options = {});

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  Context(Context&&) noexcept = default;
  Context& operator=(Context&&) noexcept = default;
  ~Context() = default;

  [[nodiscard]] Device device() const;
  [[nodiscard]] int threads() const;

  /// Replaces the options' stream for later calls.
  void set_stream(CUstream_st* stream) noexcept;
  /// The listener hears each warning as it arises, which a result can tell only at the end.
  void on_warning(std::function<void(const Warning&)> listener);

  /// Where the latest driver ran, even if it threw.
  [[nodiscard]] Device last_device() const;
  /// How long an automatic context has spent on starting its GPU.
  [[nodiscard]] double seconds_starting_gpu() const;

 private:
  friend class core::Backend;
  friend class core::Placement;
  std::shared_ptr<core::Backend> backend_;
  std::shared_ptr<core::ContextState> state_;
};

}  // namespace pivotry
