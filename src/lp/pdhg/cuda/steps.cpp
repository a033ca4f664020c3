// The first-order method's problem on a GPU. Only the state's few numbers cross between runs.
#include "lp/pdhg/steps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/buffer.hpp"
#include "lp/pdhg/cuda/kernels.hpp"

namespace pivotry::lp::pdhg {
namespace gpu {
namespace {

using core::Buffer;

// What a block needs in shared memory.
struct Needs {
  void add(const Slices& side, int block) {
    const Share& start = side.shares[block];
    const Share& end = side.shares[block + 1];
    bytes += (end.first_slice - start.first_slice) * sizeof(Slice) +
             std::size_t{end.first_step - start.first_step} * kLanes * (4 + sizeof(double)) +
             kHotVectors * core::round_up(end.first_line - start.first_line, 2) * sizeof(double);
    pieces = std::max(pieces, std::min(end.first_slice, side.pieces) - start.first_slice);
  }

  std::size_t bytes = 0;
  int pieces = 0;
};

class CudaSteps final : public Steps {
 public:
  CudaSteps(cuda::Backend& backend, const Problem& problem, const Tuning& tuning) : gpu_(backend) {
    const auto& [columns, rows] = problem.sides;
    const Index lines = columns.count() + rows.count();
    backend.require_memory(
        fmt::format("the first-order method on {} rows and {} columns", rows.count(),
                    columns.count()),
        25 * static_cast<double>(problem.entries()) +
            (Vectors::kArrays * sizeof(double) + 1) * static_cast<double>(lines));
    grid_.threads = tuning.threads_per_block != 0 ? tuning.threads_per_block : kMostThreads;
    const Index useful =
        problem.entries() < 8 * kMostThreads ? 1 : problem.entries() / kMostThreads;
    grid_.blocks =
        tuning.blocks != 0
            ? tuning.blocks
            : static_cast<int>(std::min<Index>(useful, backend.limits().multiprocessors));
    std::vector<Needs> needs(grid_.blocks);
    for (const Side side : {kColumns, kRows}) {
      const Slices slices(problem.sides[side], grid_.blocks, grid_.threads / kLanes);
      for (int block = 0; block < grid_.blocks; ++block) needs[block].add(slices, block);
      upload(side, problem.sides[side], slices);
    }
    plan_shared_memory(needs, tuning.no_shared_vectors);
    sums_ = {backend, std::vector<Sums>(grid_.blocks)};
    grid_.sums = sums_.data();
    grid_.report = static_cast<State*>(backend.mailbox());
  }

  void iterate(State& state, const Rules& rules) override {
    gpu::iterate(gpu_, grid_, state, rules);
    gpu_.wait();
    state = *grid_.report;
  }

  [[nodiscard]] std::vector<double> fetch(Side side, double* Vectors::* array) override {
    std::vector<double> copy(stored_[side].lines);
    const std::size_t bytes = copy.size() * sizeof(double);
    gpu_.copy({copy.data(), bytes, grid_.sides[side].vectors.*array, bytes, bytes, 1});
    return copy;
  }

 private:
  struct Stored {
    int lines = 0;
    Buffer<Slice> slices;
    Buffer<std::uint32_t> indices;
    Buffer<double> values;
    Buffer<Share> shares;
    Buffer<double> block;
  };

  void upload(Side side, const Lines& lines, const Slices& from) {
    const auto entries = static_cast<std::size_t>(from.entries);
    const Stored& to = stored_[side] = {lines.count(),
                                        {gpu_, from.slices},
                                        {gpu_, std::span(from.indices.get(), entries)},
                                        {gpu_, std::span(from.values.get(), entries)},
                                        {gpu_, from.shares},
                                        {gpu_, lines.block}};
    grid_.sides[side] = {to.slices.data(), to.indices.data(),
                         to.values.data(), to.shares.data(),
                         from.pieces,      Vectors::in(to.block.data(), to.lines)};
  }

  // To keep a part gains less than the first-level cache would with that room.
  void plan_shared_memory(const std::vector<Needs>& needs, bool keeps_nothing) {
    constexpr std::size_t kStaticBytes = 4 << 10;
    grid_.most_pieces =
        static_cast<int>(core::round_up(std::ranges::max(needs, {}, &Needs::pieces).pieces, 2));
    const std::size_t fixed = grid_.most_pieces * sizeof(double);
    const std::size_t all = fixed + std::ranges::max(needs, {}, &Needs::bytes).bytes;
    grid_.keeps_shares =
        !keeps_nothing &&
        std::cmp_less_equal(all + kStaticBytes, gpu_.limits().shared_bytes_per_block);
    grid_.shared_bytes = grid_.keeps_shares ? all : fixed;
  }

  cuda::Backend& gpu_;
  Grid grid_{};
  std::array<Stored, 2> stored_;
  Buffer<Sums> sums_;
};

}  // namespace
}  // namespace gpu

std::unique_ptr<Steps> make_cuda_steps(cuda::Backend& backend, const Problem& problem,
                                       const Tuning& tuning) {
  return std::make_unique<gpu::CudaSteps>(backend, problem, tuning);
}

}  // namespace pivotry::lp::pdhg
