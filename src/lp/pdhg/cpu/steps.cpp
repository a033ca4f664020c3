// The first-order iterations on the CPU. Each thread keeps a share of the columns and one of the
// rows for a whole run, so that they stay in its cache.
#include "lp/pdhg/steps.hpp"

#include <omp.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "core/block.hpp"
#include "core/cache_line.hpp"
#include "lp/pdhg/iterations.hpp"

namespace pivotry::lp::pdhg {
namespace {

struct alignas(core::CacheLine) ThreadSums {
  Sums sums{};
};

// A line's update costs about as much as this many of its entries.
constexpr Index kEntriesOfLine = 4;

core::Range share_of(const Lines& lines, Index part, Index parts) {
  const auto work_before = [&](Index line) { return lines.offsets[line] + kEntriesOfLine * line; };
  const auto start = [&](Index at) {
    return *std::ranges::lower_bound(std::views::iota(Index{0}, Index{lines.count()} + 1),
                                     work_before(lines.count()) * at / parts, {}, work_before);
  };
  return {start(part), start(part + 1)};
}

class Executor {
 public:
  Executor(Problem& problem, std::span<ThreadSums> sums)
      : problem_(problem), sums_(sums.first(omp_get_num_threads())) {
    for (const Side side : {kColumns, kRows}) {
      Lines& lines = problem.sides[side];
      vectors_[side] = Vectors::in(lines.block.data(), lines.count());
      shares_[side] = share_of(lines, thread_, std::ssize(sums_));
    }
  }

  [[nodiscard]] const Vectors& vectors(Side side) const { return vectors_[side]; }

  template <class Visit>
  void for_each_line(Side side, Visit visit) const {
    for (auto line = static_cast<int>(shares_[side].first); line < shares_[side].last; ++line)
      visit(line);
  }

  template <class Visit>
  void sweep(Side side, const double* v, Visit visit) const {
    const Lines& lines = problem_.sides[side];
    const std::uint32_t* const indices = lines.indices.get();
    const double* const values = lines.values.get();
    for_each_line(side, [&](int line) {
      const Index end = lines.offsets[line + 1];
      Index at = lines.offsets[line];
      double even = 0;
      double odd = 0;
      for (; at + 1 < end; at += 2) {
        even += values[at] * v[indices[at]];
        odd += values[at + 1] * v[indices[at + 1]];
      }
      visit(line, at < end ? even + odd + values[at] * v[indices[at]] : even + odd);
    });
  }

  template <class Part, class Visit>
  void sweep(Side side, const double* v, Part (Sums::*member)[2], Visit visit) const {
    Part part{};
    sweep(side, v, [&](int line, double product) { visit(line, product, part); });
    (sums_[thread_].sums.*member)[side] = part;
  }

  void sync() const {
    if (sums_.size() == 1) return;
#pragma omp barrier
  }

  template <class Action>
  void decide(Action action) const {
    using Numbers = std::array<double, sizeof(Sums) / sizeof(double)>;
    Numbers total{};
    for (const ThreadSums& part : sums_)
      std::ranges::transform(total, std::bit_cast<Numbers>(part.sums), total.begin(), std::plus{});
    action(std::bit_cast<Sums>(total));
  }

 private:
  const Problem& problem_;
  std::span<ThreadSums> sums_;
  int thread_ = omp_get_thread_num();
  std::array<Vectors, 2> vectors_{};
  std::array<core::Range, 2> shares_{};
};

class CpuSteps final : public Steps {
 public:
  CpuSteps(Problem& problem, int threads) : problem_(problem), sums_(threads) {}

  void iterate(State& state, const Rules& rules) override {
    const State start = state;
#pragma omp parallel num_threads(sums_.size())
    {
      State own = start;
      Executor executor(problem_, sums_);
      Iterations(executor, own, rules).run();
      if (omp_get_thread_num() == 0) state = own;
    }
  }

  [[nodiscard]] std::vector<double> fetch(Side side, double* Vectors::* array) override {
    Lines& lines = problem_.sides[side];
    const double* const first = Vectors::in(lines.block.data(), lines.count()).*array;
    return {first, first + lines.count()};
  }

 private:
  Problem& problem_;
  std::vector<ThreadSums> sums_;
};

}  // namespace

std::unique_ptr<Steps> make_cpu_steps(Problem& problem, int threads) {
  return std::make_unique<CpuSteps>(problem, threads);
}

}  // namespace pivotry::lp::pdhg
