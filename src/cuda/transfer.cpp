#include "cuda/transfer.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <string_view>

#include "core/blas_runtime.hpp"
#include "core/parallel.hpp"

namespace pivotry::cuda {
namespace {

using core::Transfer;

constexpr std::size_t kLeastBytes = 4 << 20;
constexpr std::size_t kSmallestChunk = 1 << 20;
constexpr std::size_t kLargestChunk = 16 << 20;

// The first and last chunks overlap with nothing, and pinning a byte costs more than copying it
// does. So a chunk is a small share of its transfer.
std::size_t chunk_bytes_for(std::size_t bytes) {
  return std::clamp(std::bit_floor(bytes / 8), kSmallestChunk, kLargestChunk);
}

std::size_t count_parts(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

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

// Each thread takes one long run, so that threads seldom fault on the same page of a fresh array.
void copy_on_threads(const Transfer& transfer) {
  constexpr Index kLeastShare = 64 << 10;
  const auto bytes = static_cast<Index>(transfer.line_bytes * transfer.lines);
  const Index share = core::round_up(core::divide_up(bytes, omp_get_max_threads()), kLeastShare);
  core::for_each_part(bytes, share, bytes, [&](core::Range range) {
    std::size_t line = range.first / transfer.line_bytes;
    std::size_t offset = range.first % transfer.line_bytes;
    for (std::size_t left = range.size(); left > 0; ++line, offset = 0) {
      const Transfer run =
          part_of(transfer, line, 1, offset, std::min(left, transfer.line_bytes - offset));
      std::memcpy(run.to, run.from, run.line_bytes);
      left -= run.line_bytes;
    }
  });
}

cudaMemoryType type_of(const void* data) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up a pointer");
  return attributes.type;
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

// A transfer cut into chunks of at most `bytes`: several whole lines, or a piece of a longer one.
class PinnedRing::Chunks {
 public:
  Chunks(const Transfer& whole, std::size_t bytes)
      : whole_(merge_lines(whole)),
        width_(std::min(whole_.line_bytes, bytes)),
        height_(bytes / width_),
        across_(count_parts(whole_.line_bytes, width_)) {}

  [[nodiscard]] std::size_t size() const { return count_parts(whole_.lines, height_) * across_; }

  Transfer operator[](std::size_t chunk) const {
    const std::size_t line = chunk / across_ * height_;
    const std::size_t offset = chunk % across_ * width_;
    return part_of(whole_, line, std::min(height_, whole_.lines - line), offset,
                   std::min(width_, whole_.line_bytes - offset));
  }

 private:
  Transfer whole_;
  std::size_t width_;   // In bytes.
  std::size_t height_;  // In lines.
  std::size_t across_;  // The chunks in one line.
};

bool PinnedRing::try_copy(const Transfer& transfer, cudaStream_t stream, int threads) {
  const std::size_t bytes = transfer.line_bytes * transfer.lines;
  if (bytes < kLeastBytes) return false;
  const cudaMemoryType from = type_of(transfer.from);
  const cudaMemoryType to = type_of(transfer.to);
  const bool is_upload = from == cudaMemoryTypeUnregistered && to == cudaMemoryTypeDevice;
  const bool is_download = from == cudaMemoryTypeDevice && to == cudaMemoryTypeUnregistered;
  const std::size_t chunk_bytes = chunk_bytes_for(bytes);
  if (!(is_upload || is_download) || !reserve(chunk_bytes)) return false;

  const core::ThreadScope scope(threads);  // Backend::enqueue() sets none.
  const Chunks chunks(transfer, chunk_bytes);
  try {
    is_upload ? upload(chunks, stream) : download(chunks, stream);
  } catch (...) {
    discard(cudaStreamSynchronize(stream));
    throw;
  }
  check(cudaStreamSynchronize(stream), "a kernel or a copy");
  return true;
}

bool PinnedRing::reserve(std::size_t slot_bytes) {
  if (slot_bytes <= slot_bytes_) return true;
  for (auto& event : sent_) {
    if (!event) event = create_event();
  }
  void* memory = nullptr;
  const cudaError_t error = cudaMallocHost(&memory, kSlots * slot_bytes);
  discard(error);
  if (error != cudaSuccess) return false;
  memory_.reset(memory);
  slot_bytes_ = slot_bytes;
  return true;
}

void PinnedRing::upload(const Chunks& chunks, cudaStream_t stream) {
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (i >= kSlots) await(i - kSlots);
    copy_on_threads(into_slot(chunks[i], slot(i)));
    send(i, out_of_slot(chunks[i], slot(i)), stream);
  }
}

void PinnedRing::download(const Chunks& chunks, cudaStream_t stream) {
  std::size_t next = 0;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    for (; next < std::min(i + kSlots, chunks.size()); ++next)
      send(next, into_slot(chunks[next], slot(next)), stream);
    await(i);
    copy_on_threads(out_of_slot(chunks[i], slot(i)));
  }
}

std::byte* PinnedRing::slot(std::size_t chunk) const {
  return static_cast<std::byte*>(memory_.get()) + chunk % kSlots * slot_bytes_;
}

void PinnedRing::send(std::size_t chunk, const Transfer& transfer, cudaStream_t stream) {
  start_copy(transfer, stream);
  check(cudaEventRecord(sent_[chunk % kSlots].get(), stream), "recording an event");
}

void PinnedRing::await(std::size_t chunk) {
  check(cudaEventSynchronize(sent_[chunk % kSlots].get()), "a kernel or a copy");
}

}  // namespace pivotry::cuda
