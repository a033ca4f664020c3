#include "lp/barrier/steps.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include "core/blas.hpp"
#include "core/parallel.hpp"
#include "lp/barrier/cpu/tasks.hpp"

namespace pivotry::lp::barrier {
namespace cpu {
namespace {

using core::Block;
using core::Range;

constexpr Index kPart = 1024;

template <class P>
Sums run_pass(const P pass, const Vectors v, Range nodes) {
  std::vector<Sums> parts(Summing<P> ? core::divide_up(nodes.size(), kPart) : 0);
  core::for_each_part(nodes.size(), kPart, nodes.size(), [&](Range part) {
    Sums sums;  // NOLINT(misc-const-correctness): some passes write it.
    for (auto k = static_cast<int>(nodes.first + part.first); k < nodes.first + part.last; ++k) {
      if constexpr (Summing<P>) {
        pass(v, k, sums);
      } else {
        pass(v, k);
      }
    }
    if (Summing<P>) parts[part.first / kPart] = sums;
  });
  Sums all;
  for (const Sums& sums : parts) all.add(sums);
  return all;
}

// For a team of threads, whose first asks the caller a few times a second.
class Watch : public core::FirstFailure {
 public:
  explicit Watch(const std::function<bool()>& must_stop) : must_stop_(must_stop) {}

  bool goes_on() {
    if (omp_get_thread_num() == 0 && Clock::now() > next_) {
      next_ = Clock::now() + kPause;
      guard([&] {
        if (must_stop_()) throw Cancelled();
      });
    }
    return !happened();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPause{100};

  const std::function<bool()>& must_stop_;
  Clock::time_point next_ = Clock::now() + kPause;
};

class CpuSteps final : public Steps {
 public:
  CpuSteps(int threads, std::function<bool()> must_stop)
      : threads_(threads), must_stop_(std::move(must_stop)) {}

  Sums run(const Pass& pass, const Vectors& vectors, Range nodes) override {
    return std::visit([&](const auto& own) { return run_pass(own, vectors, nodes); }, pass);
  }

  // A part has about as many entries as any other.
  void multiply(const LinesView& a, const double* x, double* y) override {
    const Index entries = a.offsets[a.count];
    core::for_each_part(entries + 1, 8 * kPart, entries / 4, [&](Range part) {
      const auto line_at = [&](Index entry) {
        return std::lower_bound(a.offsets, a.offsets + a.count, entry) - a.offsets;
      };
      for (Index line = line_at(part.first), last = line_at(part.last); line < last; ++line) {
        double sum = 0;
        for (Index at = a.offsets[line]; at < a.offsets[line + 1]; ++at)
          sum += a.values[at] * x[a.indices[at]];
        y[a.targets != nullptr ? a.targets[line] : line] = sum;
      }
    });
  }

  void multiply(Block<const double> a, bool is_transposed, const double* x, double* y) override {
    const Range rows{0, a.rows};
    const Range columns{0, a.columns};
    core::blas::for_each_tile(
        1, is_transposed ? a.columns : a.rows, 8 * (is_transposed ? a.rows : a.columns), false,
        [&](Range, Range part) {
          const Block<const double> own = is_transposed ? a(rows, part) : a(part, columns);
          PIVOTRY_CBLAS_NAME(dgemv)(CblasRowMajor, is_transposed ? CblasTrans : CblasNoTrans,
                                    static_cast<int>(own.rows), static_cast<int>(own.columns), 1,
                                    own.data, static_cast<int>(own.stride), x, 1, 0, y + part.first,
                                    1);
        });
  }

  void clear(const FactorView& view) override {
    Watch watch(must_stop_);
    core::for_each_part(view.factor_size, 32 * kPart, view.factor_size / 16, [&](Range part) {
      if (watch.goes_on()) std::fill_n(view.factor + part.first, part.size(), 0.0);
    });
    watch.rethrow();
  }

  void add_gram(Block<const double> a, const double* weights, double* scratch,
                const FactorView& view) override {
    core::for_each_part(a.rows, 16, a.rows * a.columns, [&](Range part) {
      for (Index i = part.first; i < part.last; ++i) {
        const double root = std::sqrt(weights[i]);
        for (Index j = 0; j < a.columns; ++j) scratch[i * a.columns + j] = root * a(i, j);
      }
    });
    const int n = view.unknowns;
    // A few tiles for each thread.
    const auto across = static_cast<int>(std::sqrt(8 * threads_ + 20));
    const auto width = static_cast<int>(core::round_up(n / across + 1, 16));
    const auto tiles = static_cast<int>(core::divide_up(n, width));
    Watch watch(must_stop_);
    const std::unique_lock turn = core::take_blas_turn();
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (int tile = 0; tile < tiles * tiles; ++tile) {
      const int top = tile % tiles * width;
      const int left = tile / tiles * width;
      if (top < left || !watch.goes_on()) continue;
      omp_set_num_threads(1);
      PIVOTRY_CBLAS_NAME(dgemm)(CblasColMajor, CblasNoTrans, CblasTrans, std::min(width, n - top),
                                std::min(width, n - left), static_cast<int>(a.rows), 1,
                                scratch + top, n, scratch + left, n, 1,
                                view.factor + Index{left} * n + top, n);
    }
    watch.rethrow();
  }

  void factor(const FactorView& view) override {
    tiles_.resize(Index{threads_for(view)} * view.width * view.width);
    Watch watch(must_stop_);
    cpu::factor(view, threads_for(view), tiles_.data(), [&] { return watch.goes_on(); });
    watch.rethrow();
  }

  void solve(const FactorView& view, const double* b, double* x) override {
    cpu::solve(view, threads_for(view), b, x);
  }

 private:
  [[nodiscard]] int threads_for(const FactorView& view) const {
    constexpr Index kEntriesForThread = 100'000;
    return static_cast<int>(std::clamp<Index>(view.factor_size / kEntriesForThread, 1, threads_));
  }

  int threads_;
  std::function<bool()> must_stop_;
  std::vector<double> tiles_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Steps> make_cpu_steps(int threads, std::function<bool()> must_stop) {
  return std::make_unique<cpu::CpuSteps>(threads, std::move(must_stop));
}

}  // namespace pivotry::lp::barrier
