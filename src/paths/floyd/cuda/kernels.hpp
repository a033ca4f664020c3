// The launchers behind the GPU's steps. Each does what its namesake in paths/floyd/steps.hpp
// promises.
#pragma once

#include <cstdint>

#include "cuda/backend.hpp"
#include "paths/floyd/steps.hpp"

namespace pivotry::paths::gpu {

inline constexpr int kGroupSize = 64;

/// A byte for each chunk of a group, which is 1 if the product needs that chunk.
using ChunkMask = std::uint64_t;

/// Room for a round's packed snapshots: `groups` of those that run down the matrix as it is
/// stored, and then as many of those that run across it.
struct Packed {
  int groups = 0;
  void* words = nullptr;       ///< kMaxRoundWidth · kGroupSize weights for each group.
  ChunkMask* masks = nullptr;  ///< One for each group.
};

template <class T>
void survey(cuda::Backend& backend, Block<const T> block, Extent<T>* extents);

template <class T>
void start(cuda::Backend& backend, const Tables<T>& tables);

template <class T>
void take_snapshots(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
                    Arithmetic arithmetic);

template <class T>
void pack(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
          const Plan<T>& plan, const Packed& packed, bool skip);

template <class T>
void update(cuda::Backend& backend, const Tables<T>& tables, const Snapshots<T>& snapshots,
            const Plan<T>& plan, const Packed& packed, Range next, Part part);

/// What settle() allocates for each vertex.
inline constexpr int kSettleBytesPerVertex = 32;

template <class T>
bool settle(cuda::Backend& backend, Block<const T> weights, std::vector<Wide<T>>& distances,
            Index sweeps, Wide<T> toll);

}  // namespace pivotry::paths::gpu
