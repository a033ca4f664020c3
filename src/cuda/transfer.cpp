#include "cuda/transfer.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

#include "core/parallel.hpp"
#include "cuda/device_scope.hpp"

namespace pivotry::cuda {
namespace {

using core::Transfer;

constexpr std::size_t kLeastBytes = 4 << 20;
// A huge page, so that threads seldom fault on the same one of a fresh array.
constexpr std::size_t kChunkBytes = 2 << 20;
// More gain a tenth on an idle host, and lose as much on a busy one.
constexpr std::size_t kMostThreads = 8;

// Lines with no gaps between them, as one.
Transfer merge_lines(const Transfer& transfer) {
  const auto& [to, to_pitch, from, from_pitch, line_bytes, lines] = transfer;
  if (to_pitch != line_bytes || from_pitch != line_bytes) return transfer;
  const std::size_t bytes = line_bytes * lines;
  return {to, bytes, from, bytes, bytes, 1};
}

// `lines` runs of `bytes` each, which start `offset` bytes into the lines from `first_line` on.
Transfer part_of(const Transfer& whole, std::size_t first_line, std::size_t lines,
                 std::size_t offset, std::size_t bytes) {
  return {static_cast<std::byte*>(whole.to) + first_line * whole.to_pitch + offset,
          whole.to_pitch,
          static_cast<const std::byte*>(whole.from) + first_line * whole.from_pitch + offset,
          whole.from_pitch,
          bytes,
          lines};
}

// The two legs of a chunk's way. In a slot, its lines have no gaps.
Transfer into_slot(const Transfer& chunk, std::byte* slot) {
  return {slot, chunk.line_bytes, chunk.from, chunk.from_pitch, chunk.line_bytes, chunk.lines};
}

Transfer out_of_slot(const Transfer& chunk, const std::byte* slot) {
  return {chunk.to, chunk.to_pitch, slot, chunk.line_bytes, chunk.line_bytes, chunk.lines};
}

void copy_lines(const Transfer& transfer) {
  for (std::size_t line = 0; line < transfer.lines; ++line) {
    const Transfer run = part_of(transfer, line, 1, 0, transfer.line_bytes);
    std::memcpy(run.to, run.from, run.line_bytes);
  }
}

cudaMemoryType type_of(const void* data) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up a pointer");
  return attributes.type;
}

// Hands out a transfer in chunks: several whole lines, or a piece of a longer one.
class Chunks {
 public:
  explicit Chunks(const Transfer& whole)
      : whole_(merge_lines(whole)),
        width_(std::min(whole_.line_bytes, kChunkBytes)),
        height_(kChunkBytes / width_),
        across_((whole_.line_bytes - 1) / width_ + 1) {}

  std::optional<Transfer> take() {
    const std::size_t chunk = taken_++;
    const std::size_t line = chunk / across_ * height_;
    const std::size_t offset = chunk % across_ * width_;
    if (line >= whole_.lines) return std::nullopt;
    return part_of(whole_, line, std::min(height_, whole_.lines - line), offset,
                   std::min(width_, whole_.line_bytes - offset));
  }

 private:
  Transfer whole_;
  std::size_t width_;   // In bytes.
  std::size_t height_;  // In lines.
  std::size_t across_;  // The chunks in one line.
  std::atomic<std::size_t> taken_ = 0;
};

struct Slot {
  std::byte* data;
  cudaEvent_t sent;

  void send(const Transfer& leg, cudaStream_t stream) const {
    start_copy(leg, stream);
    check(cudaEventRecord(sent, stream), "recording an event");
  }
  void await() const { check(cudaEventSynchronize(sent), "a kernel or a copy"); }
};

void upload(Chunks& chunks, Slot slot, Slot other, cudaStream_t stream) {
  while (const auto chunk = chunks.take()) {
    slot.await();
    copy_lines(into_slot(*chunk, slot.data));
    slot.send(out_of_slot(*chunk, slot.data), stream);
    std::swap(slot, other);
  }
}

void download(Chunks& chunks, Slot slot, Slot other, cudaStream_t stream) {
  const auto fetch = [&](Slot into) {
    const auto chunk = chunks.take();
    if (chunk) into.send(into_slot(*chunk, into.data), stream);
    return chunk;
  };
  for (auto chunk = fetch(slot); chunk; std::swap(slot, other)) {
    const auto next = fetch(other);
    slot.await();
    copy_lines(out_of_slot(*chunk, slot.data));
    chunk = next;
  }
}

}  // namespace

void start_copy(const Transfer& transfer, cudaStream_t stream) {
  // cudaDevAttrMaxPitch, on every supported GPU. Lines that lie further apart are few.
  constexpr std::size_t kLongestPitch = std::numeric_limits<int>::max();
  constexpr std::string_view kAction = "copying memory";
  const Transfer merged = merge_lines(transfer);
  const auto& [to, to_pitch, from, from_pitch, line_bytes, lines] = merged;
  if (lines > 1 && to_pitch <= kLongestPitch && from_pitch <= kLongestPitch) {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, line_bytes, lines, cudaMemcpyDefault,
                            stream),
          kAction);
    return;
  }
  for (std::size_t line = 0; line < lines; ++line) {
    const Transfer run = part_of(merged, line, 1, 0, line_bytes);
    check(cudaMemcpyAsync(run.to, run.from, line_bytes, cudaMemcpyDefault, stream), kAction);
  }
}

bool PinnedRing::try_copy(const Transfer& transfer, int device, cudaStream_t stream, int threads) {
  const std::size_t bytes = transfer.line_bytes * transfer.lines;
  if (bytes < kLeastBytes) return false;
  const cudaMemoryType from = type_of(transfer.from);
  const cudaMemoryType to = type_of(transfer.to);
  const bool is_upload = from == cudaMemoryTypeUnregistered && to == cudaMemoryTypeDevice;
  const bool is_download = from == cudaMemoryTypeDevice && to == cudaMemoryTypeUnregistered;
  const auto workers =
      std::min({static_cast<std::size_t>(threads), kMostThreads, bytes / kChunkBytes});
  if (!(is_upload || is_download) || !reserve(2 * workers)) return false;

  const auto slot = [&](std::size_t number) {
    return Slot{static_cast<std::byte*>(memory_.get()) + number * kChunkBytes, sent_[number].get()};
  };
  Chunks chunks(transfer);
  core::FirstFailure failure;
#pragma omp parallel num_threads(workers)
  failure.guard([&] {
    const DeviceScope scope(device);
    scope.require_success();
    const std::size_t first = std::size_t{2} * omp_get_thread_num();
    (is_upload ? upload : download)(chunks, slot(first), slot(first + 1), stream);
  });
  const cudaError_t error = cudaStreamSynchronize(stream);
  failure.rethrow();
  check(error, "a kernel or a copy");
  return true;
}

bool PinnedRing::reserve(std::size_t slots) {
  if (slots <= slots_) return true;
  while (sent_.size() < slots) sent_.push_back(create_event());
  void* memory = nullptr;
  const cudaError_t error = cudaMallocHost(&memory, slots * kChunkBytes);
  discard(error);
  if (error != cudaSuccess) return false;
  memory_.reset(memory);
  slots_ = slots;
  return true;
}

}  // namespace pivotry::cuda
