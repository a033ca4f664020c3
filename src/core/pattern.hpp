// The caller's sparse patterns: they are validated once, and turned round where a job needs that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/block.hpp"
#include "pivotry/pattern.hpp"

namespace pivotry::core {

/// No index is this large, so a layout may use it for "none".
inline constexpr std::uint32_t kNoIndex = 0xffffffff;

/// Throws UsageError, naming the line, unless the pattern describes a matrix.
void require_valid(const SparsePattern& pattern);

/// A pattern's lists, whichever way they lie: `count` lines of indices below `bound`.
struct Lines {
  Index count = 0;
  Index bound = 0;
  const Index* offsets = nullptr;
  const std::uint32_t* indices = nullptr;

  [[nodiscard]] static Lines of(const SparsePattern& a) {
    const bool by_rows = a.layout == Layout::row_major;
    return {by_rows ? a.rows : a.columns, by_rows ? a.columns : a.rows, a.offsets.data(),
            a.indices.data()};
  }

  [[nodiscard]] Index entries() const { return offsets[count]; }
  [[nodiscard]] Index size(Index line) const { return offsets[line + 1] - offsets[line]; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](Index line) const {
    return {indices + offsets[line], indices + offsets[line + 1]};
  }

  /// One of `parts` ranges of lines with about equally many entries.
  [[nodiscard]] Range share(Index part, Index parts) const {
    const auto start = [&](Index at) {
      if (at == parts) return count;
      return std::lower_bound(offsets, offsets + count, entries() / parts * at) - offsets;
    };
    return {start(part), start(part + 1)};
  }
};

/// The lists of the other direction, each ascending, whatever the number of threads.
class Transposition {
 public:
  explicit Transposition(const Lines& from) : Transposition(from, [](Index, Index) {}) {}

  /// Calls carry(old position, new position) for each entry, from any thread.
  template <class Carry>
  Transposition(const Lines& from, Carry carry) : bound_(from.count) {
    std::vector<std::vector<Index>> cursors = plan(from);
    const auto parts = static_cast<Index>(cursors.size());
    for_each_share(parts, [&](Index part) {
      const Range share = from.share(part, parts);
      for (Index line = share.first; line < share.last; ++line) {
        for (Index at = from.offsets[line]; at < from.offsets[line + 1]; ++at) {
          const Index to = cursors[part][from.indices[at]]++;
          indices_[to] = static_cast<std::uint32_t>(line);
          carry(at, to);
        }
      }
    });
  }

  [[nodiscard]] Lines lines() const {
    return {static_cast<Index>(offsets_.size()) - 1, bound_, offsets_.data(), indices_.get()};
  }

 private:
  static void for_each_share(Index parts, const std::function<void(Index part)>& body);

  // Sizes the lists, and returns where each share of `from` starts writing in each of them. Throws
  // MemoryError if the host has no room.
  std::vector<std::vector<Index>> plan(const Lines& from);

  Index bound_;
  std::vector<Index> offsets_;
  std::unique_ptr<std::uint32_t[]> indices_;
};

}  // namespace pivotry::core
