// The factors on one device, with their core closed, and the sweeps that answer from them.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/buffer.hpp"
#include "paths/elimination/factors.hpp"
#include "paths/elimination/sweep.hpp"
#include "paths/graph/pairs.hpp"
#include "pivotry/shortest_paths.hpp"

namespace pivotry::paths::elimination {

/// Lists of the host's as a back end reads them: themselves on the CPU, and otherwise copies.
class Uploads {
 public:
  template <class Entry>
  const Entry* operator()(core::Backend& backend, const std::vector<Entry>& list) {
    return (*this)(backend, std::span(list));
  }
  template <class Entry>
  const Entry* operator()(core::Backend& backend, std::span<const Entry> list) {
    if (list.empty()) return nullptr;
    if (backend.memory() == Memory::host) return list.data();
    return reinterpret_cast<const Entry*>(
        copies_.emplace_back(backend, std::as_bytes(list)).data());
  }

 private:
  std::vector<core::Buffer<std::byte>> copies_;
};

/// It borrows the factors. Any context of its device may use it.
template <class T>
class Sweeper {
 public:
  Sweeper(Context& context, const Factors<T>& factors, const Progress& progress);

  [[nodiscard]] Device device() const { return device_; }
  /// If so, it cannot be used.
  [[nodiscard]] bool has_long_core() const { return has_long_core_; }

  /// Returns false, with the tables spoiled, if some length was long. Predecessors need every
  /// vertex as a target, in order.
  bool fill(core::Backend& backend, const Pairs& pairs, const PathTables<T>& tables,
            const Progress& progress);

 private:
  void close_core(Context& context, const Progress& progress);
  void add_arcs(core::Backend& backend, Sweep<T>& sweep);

  const Factors<T>& factors_;
  Device device_;
  bool has_long_core_ = false;
  core::Buffer<T> core_;
  Uploads uploads_;
  Sweep<T> common_;
  // The reversed graph among the steps, once predecessors have been wanted.
  std::optional<SparseGraph<T>> arcs_;
  Sweep<T> with_arcs_;
};

}  // namespace pivotry::paths::elimination
