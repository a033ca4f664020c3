// Some items of a task, with their lists brought to one memory.
#pragma once

#include <memory>
#include <vector>

#include "core/block.hpp"
#include "core/buffer.hpp"
#include "core/host_memory.hpp"
#include "lp/batch/task.hpp"

namespace pivotry::lp::batch {

/// Use it inside the back end's run(). The lists that are there already are used where they lie.
class StagedTask {
 public:
  StagedTask(core::Backend& backend, const Task& whole, core::Range items, Memory memory)
      : backend_(backend), task_(whole), memory_(memory) {
    task_.count = items.size();
    task_.for_each_input([&](Lists<const double>& lists) {
      const auto [theirs, ours, bytes] = stage(lists, items);
      if (ours != nullptr) copy(ours, theirs, bytes);
    });
    task_.for_each_output([&]<class T>(Lists<T>& lists) {
      const auto [theirs, ours, bytes] = stage(lists, items);
      if (ours != nullptr) outputs_.push_back({theirs, ours, bytes});
    });
  }

  /// What each item that is not shared adds to that.
  [[nodiscard]] static Index item_bytes(Task task, Memory memory) {
    Index bytes = 0;
    const auto add = [&]<class T>(const Lists<T>& lists) {
      if (lists.data != nullptr && lists.memory != memory) bytes += lists.step * Index{sizeof(T)};
    };
    task.for_each_input(add);
    task.for_each_output(add);
    return bytes;
  }

  /// Its items count from 0.
  [[nodiscard]] const Task& task() const { return task_; }

  /// For outputs of which only some will be written.
  void read_outputs() const {
    for (const auto& [theirs, ours, bytes] : outputs_) copy(ours, theirs, bytes);
  }
  void write_outputs() const {
    for (const auto& [theirs, ours, bytes] : outputs_) copy(theirs, ours, bytes);
  }

 private:
  template <class T>
  struct Pair {
    T* theirs = nullptr;
    void* ours = nullptr;
    std::size_t bytes = 0;
  };

  template <class T>
  Pair<T> stage(Lists<T>& lists, core::Range items) {
    T* const theirs = lists.data = lists[items.first];
    if (theirs == nullptr || lists.memory == memory_) return {};
    const Index bytes = (lists.step == 0 ? 1 : items.size()) * lists.size * Index{sizeof(T)};
    void* ours = nullptr;
    if (memory_ == Memory::host) {
      core::require_host_memory("copying a batch of linear programs", static_cast<double>(bytes));
      ours = on_host_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    } else {
      ours = on_device_.emplace_back(backend_, bytes).data();
    }
    lists.data = static_cast<T*>(ours);
    lists.memory = memory_;
    return {theirs, ours, static_cast<std::size_t>(bytes)};
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    backend_.copy({to, bytes, from, bytes, bytes, 1});
  }

  core::Backend& backend_;
  Task task_;
  Memory memory_;
  std::vector<core::Buffer<std::byte>> on_device_;
  std::vector<std::unique_ptr<std::byte[]>> on_host_;
  std::vector<Pair<void>> outputs_;
};

}  // namespace pivotry::lp::batch
