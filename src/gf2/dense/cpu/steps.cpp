// The steps on the CPU. Each strip lies by itself, so that a product streams through it.
#include "gf2/dense/steps.hpp"

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
#include "gf2/dense/cpu/kernels.hpp"

namespace pivotry::gf2::dense {
namespace {

using core::Range;

constexpr std::size_t kLineBytes = sizeof(StripRow);
// The rows that a thread copies at a time.
constexpr Index kCopiedRows = 64;

// The threads are woken for work that is worth some 50 µs.
Index cost_of_copying(Index rows, Index strips) {
  return rows * strips;
}

class CpuSteps final : public Steps {
 public:
  [[nodiscard]] Strips arrange(Word* data, Index rows, Index count) const override {
    return {data, rows, count, kStripWords, rows * kStripWords};
  }

  void load(Strips to, ConstWords left, ConstWords right) override {
    const auto word_at = [&](Index row, Index word) {
      if (word < left.columns) return left(row, word);
      return word < left.columns + right.columns ? right(row, word - left.columns) : 0;
    };
    core::for_each_part(to.rows, kCopiedRows, cost_of_copying(to.rows, to.count), [&](Range rows) {
      for (Index strip = 0; strip < to.count; ++strip) {
        const Index first = strip * kStripWords;
        for (Index row = rows.first; row < rows.last; ++row) {
          Word* const line = to.at(row, strip);
          if (first + kStripWords <= left.columns) {
            std::memcpy(line, &left(row, first), kLineBytes);
          } else {
            for (Index word = 0; word < kStripWords; ++word)
              line[word] = word_at(row, first + word);
          }
        }
      }
    });
  }

  void store(Words to, Strips from) override {
    move_rows({to.data, to.rows, from.count, to.stride, kStripWords}, from, nullptr, from.rows);
  }

  void move_rows(Strips to, Strips from, const Move* moves, Index count) override {
    core::for_each_part(count, kCopiedRows, cost_of_copying(count, to.count), [&](Range part) {
      for (Index strip = 0; strip < to.count; ++strip) {
        for (Index i = part.first; i < part.last; ++i) {
          const Move move = moves != nullptr ? moves[i] : Move{i, i};
          if (move.from < 0) {
            std::memset(to.at(move.to, strip), 0, kLineBytes);
          } else {
            std::memcpy(to.at(move.to, strip), from.at(move.from, strip), kLineBytes);
          }
        }
      }
    });
  }

  void multiply(Strips y, Strips x, Strips factor, bool adds) override {
    if (y.empty()) return;
    // So many rows of x and y take 256 KiB, and filling the tables is 2% of their work.
    constexpr Index kMostRows = 2048;
    constexpr Index kCostOfLine = 4;
    const Index height = core::divide_up(y.rows, core::divide_up(y.rows, kMostRows));
    const Index tasks = core::divide_up(y.rows, height) * y.count;
    core::for_each_part(tasks, 1, kCostOfLine * y.rows * y.count, [&](Range task) {
      const Range rows = Range{task.first / y.count * height, y.rows}.head(height);
      const Range strip{task.first % y.count, task.first % y.count + 1};
      kernels_.multiply(y(rows, strip), x(rows, {0, 1}), factor({0, kStripBits}, strip), adds);
    });
  }

 private:
  const Kernels& kernels_ = best_kernels();
};

}  // namespace

std::unique_ptr<Steps> make_cpu_steps() {
  return std::make_unique<CpuSteps>();
}

}  // namespace pivotry::gf2::dense
