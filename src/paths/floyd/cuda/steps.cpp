// The steps of Floyd-Warshall on the GPU: their scratch memory, and the kernel for each.
#include "paths/floyd/steps.hpp"

#include <algorithm>
#include <array>

#include "core/buffer.hpp"
#include "paths/floyd/cuda/code_width.hpp"
#include "paths/floyd/cuda/kernels.hpp"

namespace pivotry::paths {
namespace {

template <class T>
class CudaSteps final : public Steps<T> {
 public:
  CudaSteps(cuda::Backend& backend, const Tuning& tuning)
      : gpu_(backend), architecture_(cuda::architecture_of(backend)), skip_(tuning.skip) {}

  [[nodiscard]] Index round_width(Index /*n*/) const override { return kMaxRoundWidth; }

  [[nodiscard]] double scratch_bytes(Index n, Index round_width) const override {
    const Index slot = 2 * groups_for(n) * (kWeightsInGroup * sizeof(T) + sizeof(gpu::ChunkMask));
    return static_cast<double>(2 * slot + surveyed_rows(n, round_width) * sizeof(Extent<T>) +
                               (n + 1) * gpu::kSettleBytesPerVertex);
  }

  void reserve(Index n, Index round_width) override {
    extents_ = {gpu_, surveyed_rows(n, round_width)};
    groups_ = groups_for(n);
    for (Slot& slot : slots_) slot = {{gpu_, 2 * groups_ * kWeightsInGroup}, {gpu_, 2 * groups_}};
  }

  std::vector<Extent<T>> survey(Block<const T> block) override {
    gpu::survey(gpu_, block, extents_.data());
    std::vector<Extent<T>> extents(block.rows);
    const std::size_t bytes = extents.size() * sizeof(Extent<T>);
    gpu_.copy({extents.data(), bytes, extents_.data(), bytes, bytes, 1});
    return extents;
  }

  bool settle(Block<const T> weights, std::vector<Wide<T>>& distances, Index sweeps,
              Wide<T> toll) override {
    return gpu::settle(gpu_, weights, distances, sweeps, toll);
  }

  void start(const Tables<T>& tables) override { gpu::start(gpu_, tables); }

  void take_snapshots(const Tables<T>& tables, const Snapshots<T>& snapshots,
                      Arithmetic arithmetic) override {
    gpu::take_snapshots(gpu_, tables, snapshots, arithmetic);
  }

  void pack(const Tables<T>& tables, const Snapshots<T>& snapshots, const Plan<T>& plan) override {
    gpu::pack(gpu_, tables, snapshots, cheapest(plan), packed(snapshots), skip_);
  }

  void update(const Tables<T>& tables, const Snapshots<T>& snapshots, const Plan<T>& plan,
              Range next, Part part) override {
    gpu::update(gpu_, tables, snapshots, cheapest(plan), packed(snapshots), next, part);
  }

 private:
  static constexpr Index kWeightsInGroup = kMaxRoundWidth * gpu::kGroupSize;

  struct Slot {
    core::Buffer<T> words;
    core::Buffer<gpu::ChunkMask> masks;
  };

  // A tile is up to two groups wide.
  static Index groups_for(Index n) {
    return core::round_up(core::divide_up(n, gpu::kGroupSize), 2);
  }
  static Index surveyed_rows(Index n, Index round_width) { return std::max(n, 2 * round_width); }

  [[nodiscard]] Plan<T> cheapest(const Plan<T>& plan) const {
    return {gpu::cheapest_arithmetic(plan.arithmetic, architecture_), plan.codes};
  }

  [[nodiscard]] gpu::Packed packed(const Snapshots<T>& snapshots) const {
    const Slot& slot = slots_[snapshots.slot];
    return {static_cast<int>(groups_), slot.words.data(), slot.masks.data()};
  }

  cuda::Backend& gpu_;
  cuda::Architecture architecture_;
  bool skip_;
  Index groups_ = 0;
  core::Buffer<Extent<T>> extents_;
  std::array<Slot, 2> slots_;
};

}  // namespace

template <class T>
std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend& backend, const Tuning& tuning) {
  return std::make_unique<CudaSteps<T>>(backend, tuning);
}

#define PIVOTRY_INSTANTIATE(T) \
  template std::unique_ptr<Steps<T>> make_cuda_steps(cuda::Backend&, const Tuning&);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::paths
