// The priority queue of a search.
#pragma once

#include <algorithm>
#include <vector>

#include "pivotry/paths.hpp"

namespace pivotry::paths {

/// A 4-ary heap of vertices whose keys can be lowered. Which child is least is as good as random,
/// so it is chosen without a branch; for that, every place past the end holds a key above all
/// others.
template <class Key>
class VertexHeap {
 public:
  /// Keys must stay below `ceiling`.
  VertexHeap(Vertex n, Key ceiling)
      : ceiling_(ceiling), keys_(n + kArity, ceiling), vertices_(n), places_(n, kAbsent) {}

  static constexpr double kBytesPerVertex = sizeof(Key) + 2 * sizeof(Vertex);

  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// The vertex that pop() would give.
  [[nodiscard]] Vertex top() const { return vertices_[0]; }

  [[gnu::always_inline]] void prefetch_place(Vertex vertex) const {
    __builtin_prefetch(&places_[vertex]);
  }

  /// Adds the vertex, or lowers its key.
  void offer(Vertex vertex, Key key) {
    const bool fresh = places_[vertex] == kAbsent;
    const Index place = fresh ? size_ : places_[vertex];
    size_ += fresh ? 1 : 0;
    rise(place, vertex, key);
  }

  /// Removes a vertex of the least key.
  Vertex pop() {
    const Vertex least = vertices_[0];
    places_[least] = kAbsent;
    const Index last = --size_;
    const Key last_key = keys_[last];
    keys_[last] = ceiling_;
    if (last == 0) return least;
    // The last entry belongs near the bottom, so the hole goes all the way down before it rises.
    Index hole = 0;
    for (Index first = 1; first < last; first = kArity * hole + 1) {
      const Index child = least_of_four(first);
      put(hole, vertices_[child], keys_[child]);
      hole = child;
    }
    rise(hole, vertices_[last], last_key);
    return least;
  }

 private:
  static constexpr Index kArity = 4;
  static constexpr Vertex kAbsent = -1;

  [[nodiscard]] Index least_of_four(Index first) const {
    const Key* const key = &keys_[first];
    const auto left = static_cast<Index>(key[1] < key[0]);
    const auto right = static_cast<Index>(key[3] < key[2]) + 2;
    const auto right_wins = static_cast<Index>(std::min(key[2], key[3]) < std::min(key[0], key[1]));
    return first + left + ((right - left) & -right_wins);
  }

  void rise(Index hole, Vertex vertex, Key key) {
    while (hole > 0) {
      const Index parent = (hole - 1) / kArity;
      if (keys_[parent] <= key) break;
      put(hole, vertices_[parent], keys_[parent]);
      hole = parent;
    }
    put(hole, vertex, key);
  }

  void put(Index place, Vertex vertex, Key key) {
    keys_[place] = key;
    vertices_[place] = vertex;
    places_[vertex] = static_cast<Vertex>(place);
  }

  Key ceiling_;
  Index size_ = 0;
  std::vector<Key> keys_;
  std::vector<Vertex> vertices_;
  std::vector<Vertex> places_;
};

}  // namespace pivotry::paths
