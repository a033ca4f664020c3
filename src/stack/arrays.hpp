// A stack's arrays in either memory, as its driver reads and writes them between calls.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/blas_runtime.hpp"
#include "core/buffer.hpp"
#include "core/parallel.hpp"
#include "pivotry/batched.hpp"
#include "stack/items.hpp"

namespace pivotry::stack {

template <class T>
BatchView<T> items_of(BatchView<T> stack, Index first, Index count) {
  return {stack[first].data(), count,          stack.rows(),
          stack.columns(),     stack.layout(), stack.memory()};
}

template <class T>
Index entries_of(BatchView<const T> stack) {
  return stack.count() * stack.rows() * stack.columns();
}

/// The memory that a stack is in. On a GPU its work goes to the caller's stream, as that of the
/// batched calls does, which saves a hand-over to the context's.
class Arrays {
 public:
  // NOLINTNEXTLINE(*-member-init): arrays start undefined.
  Arrays(core::Backend& backend, Memory memory) : backend_(backend), memory_(memory) {}

  /// An array that lives until release(), or as long as this does.
  template <class T>
  [[nodiscard]] T* allocate(Index count) {
    const auto bytes = static_cast<Index>(count * sizeof(T));
    if (memory_ == Memory::host && bytes <= kFewBytes - few_taken_) {
      return reinterpret_cast<T*>(
          few_.data() + std::exchange(few_taken_, few_taken_ + core::round_up(bytes, kAlignment)));
    }
    if (memory_ != backend_.memory()) {
      return reinterpret_cast<T*>(on_host_.emplace_back(bytes).data());
    }
    const auto add = [&] { buffers_.emplace_back(backend_, bytes); };
    memory_ == Memory::device ? backend_.enqueue(add) : add();
    return reinterpret_cast<T*>(buffers_.back().data());
  }

  /// Either side may also be in host memory.
  template <class T>
  void copy(const T* from, T* to, Index count) const {
    const std::size_t bytes = count * sizeof(T);
    if (from == to || bytes == 0) return;
    if (memory_ == Memory::device) {
      backend_.enqueue([&] { backend_.copy({to, bytes, from, bytes, bytes, 1}); });
      return;
    }
    constexpr Index kPart = Index{1} << 16;
    if (count <= 4 * kPart) {
      std::copy_n(from, count, to);
      return;
    }
    const core::ThreadScope scope(backend_.threads());
    core::for_each_part(count, kPart, count, [&](core::Range part) {
      std::copy_n(from + part.first, part.size(), to + part.first);
    });
  }

  template <class T>
  void fill(T* to, Index count, T value) const {
    if (count > 0) copy(&value, to, 1);
    for (Index done = 1; done < count; done *= 2) copy(to, to + done, std::min(done, count - done));
  }

  template <class T>
  [[nodiscard]] std::vector<T> to_host(const T* from, Index count) const {
    std::vector<T> values(count);
    copy(from, values.data(), count);
    return values;
  }

  /// As gpu::move_items, with `each` elements in an item.
  template <class T>
  void move_items(std::span<const Index> items, Index each, T* all, T* some, bool is_back) const {
    const auto on_host = [&] {
      for (T* packed = some; const Index item : items) {
        std::copy_n(is_back ? packed : all + item * each, each,
                    is_back ? all + item * each : packed);
        packed += each;
      }
    };
    in_memory(on_host, [&](auto& card) {
      gpu::move_items(card, items, each * sizeof(T), all, some, is_back);
    });
  }

  /// As list_findings.
  [[nodiscard]] std::vector<Finding> list(const batched::Findings& findings,
                                          std::span<double> rconds) const {
    std::vector<Finding> found;
    in_memory([&] { found = list_findings(findings, rconds); },
              [&](auto& card) { found = gpu::list_findings(card, findings, rconds); });
    return found;
  }

  /// Frees a GPU's arrays in the stream that the next call will take its own from.
  void release() {
    if (memory_ == Memory::device) backend_.enqueue([&] { buffers_.clear(); });
  }

  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays() {
    // After an exception, kernels may still be using them.
    if (memory_ == Memory::device && !buffers_.empty()) backend_.finish_enqueued();
  }

 private:
  template <class OnHost, class OnDevice>
  void in_memory(OnHost on_host, OnDevice on_device) const {
    if (memory_ == Memory::host) return on_host();
    backend_.enqueue([&] { core::dispatch(backend_, on_host, on_device); });
  }

  // A tiny matrix takes less time than an allocation, so its arrays are here.
  static constexpr Index kFewBytes = 1024;
  static constexpr Index kAlignment = 16;
  alignas(kAlignment) std::array<std::byte, kFewBytes> few_;
  Index few_taken_ = 0;
  core::Backend& backend_;
  Memory memory_;
  std::vector<core::Buffer<std::byte>> buffers_;
  std::vector<std::vector<std::byte>> on_host_;
};

}  // namespace pivotry::stack
