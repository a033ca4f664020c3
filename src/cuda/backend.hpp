// A GPU as a back end: two streams, a memory pool and the device's limits.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <memory>
#include <optional>

#include "core/backend.hpp"
#include "cuda/check.hpp"
#include "cuda/cublas.hpp"
#include "cuda/owned.hpp"
#include "cuda/transfer.hpp"

namespace pivotry::cuda {

/// What launch shapes are derived from.
struct Limits {
  int multiprocessors = 0;
  int shared_bytes_per_block = 0;  ///< The most that a kernel may ask for.
  int l2_bytes = 0;
  bool clusters = false;
  bool fast_double = false;  ///< Whether double runs at a quarter of float's rate or better.
};

class Backend final : public core::Backend {
 public:
  Backend(int index, const ContextOptions& options);
  ~Backend() override;

  void run(const Work& job) override;
  void enqueue(const Work& job) override;
  void finish_enqueued() noexcept override;
  void follow_stream(cudaStream_t stream) noexcept override { callers_stream_ = stream; }
  using core::Backend::overlap;
  void overlap(const Work& urgent, const Work& background, const Work& then) override;
  void wait() override;
  void copy(const core::Transfer& transfer) override;
  void require_device_pointer(const void* data, std::size_t alignment) const override;
  [[nodiscard]] std::shared_ptr<void> allocate_staging(std::size_t bytes) override;

  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// The stream that work goes to now, and cuBLAS on that stream.
  [[nodiscard]] cudaStream_t stream() const;
  [[nodiscard]] Cublas& cublas();
  /// Whether that is the stream of overlap()'s background work.
  [[nodiscard]] bool is_in_background() const { return lane_ == &background_; }

  /// Host memory that kernels can write, so that a few results need no copy.
  static constexpr std::size_t kMailboxBytes = 16 << 10;
  [[nodiscard]] void* mailbox();

  /// Makes double's products take the emulation that cards with slow double take, and at every size
  /// that cuBLAS can, so that tests can reach it. Call it between jobs.
  void force_emulated_doubles();

 private:
  // A cuBLAS handle has one workspace, so streams that run at once need a handle each.
  struct Lane {
    Owned<cudaStream_t, cudaStreamDestroy> stream;
    std::optional<Cublas> cublas;
  };

  [[nodiscard]] std::size_t free_bytes(double enough) const override;
  [[nodiscard]] void* try_allocate(std::size_t bytes) override;
  void deallocate(void* data) noexcept override;

  /// Makes the later work of one stream wait for the work so far of another.
  void order(cudaStream_t earlier, cudaStream_t later);

  Limits limits_;
  DoubleEmulation emulation_;
  std::atomic<cudaStream_t> callers_stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Owned<cudaEvent_t, cudaEventDestroy> event_;
  std::shared_ptr<void> mailbox_;
  PinnedRing ring_;
  Lane main_;  // It has the highest priority, which the caller's stream may not.
  Lane background_;
  Lane* lane_ = &main_;
};

}  // namespace pivotry::cuda
