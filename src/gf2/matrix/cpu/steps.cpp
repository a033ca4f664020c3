// The steps on the CPU: how their work is cut up for the caches and shared among threads.
#include "gf2/matrix/steps.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/parallel.hpp"
#include "gf2/matrix/cpu/kernels.hpp"
#include "gf2/matrix/cpu/sweep.hpp"

namespace pivotry::gf2 {
namespace {

using core::Range;

constexpr cpu::RowWords kNoBits = {};
constexpr cpu::RowWords kAllBits = {~Word{0}, ~Word{0}, ~Word{0}, ~Word{0},
                                    ~Word{0}, ~Word{0}, ~Word{0}, ~Word{0}};

// A tile of x and one of y share the second-level cache, and have enough rows to repay the tables.
constexpr Index kTileWords = 16 << 10;
constexpr Index kLeastTileRows = 1024;
// Fewer slices than this take less time than waking the threads.
constexpr Index kSlicesWorthThreads = 512;

// Equal tiles, as many for each thread.
Index tile_rows(Index rows, Index words) {
  const Index threads = omp_get_max_threads();
  const Index tiles = core::round_up(core::divide_up(rows * words + 1, kTileWords), threads);
  return std::max(kLeastTileRows, core::divide_up(rows, tiles));
}

template <class W>
core::Block<W> rows_of(core::Block<W> block, Range rows) {
  return block(rows, {0, block.columns});
}

// The words of y that `word` of x has to meet. In a symmetric product those before it are known
// from the mirror image, and are left out as far as the kernels' widths allow.
Range words_to_meet(Index word, Index words, bool symmetric) {
  if (!symmetric) return {0, words};
  return {words - static_cast<Index>(std::bit_ceil(static_cast<Word>(words - word))), words};
}

// Transposes a square of 64 bits, by swapping the off-diagonal quarters of ever smaller squares.
void transpose(std::array<Word, kWordBits>& square) {
  Word low = 0xffffffff;
  for (int half = kWordBits / 2; half > 0; half /= 2, low ^= low << half) {
    for (int first = 0; first < kWordBits; first += 2 * half) {
      for (int row = first; row < first + half; ++row) {
        const Word difference = (square[row] >> half ^ square[row + half]) & low;
        square[row] ^= difference << half;
        square[row + half] ^= difference;
      }
    }
  }
}

// Fills in what words_to_meet() left out of a symmetric product.
void mirror(Words product) {
  std::array<Word, kWordBits> square{};
  for (Index i = 0; i < product.columns; ++i) {
    for (Index j = 0; j < words_to_meet(i, product.columns, true).first; ++j) {
      for (int bit = 0; bit < kWordBits; ++bit) square[bit] = product(j * kWordBits + bit, i);
      transpose(square);
      for (int bit = 0; bit < kWordBits; ++bit) product(i * kWordBits + bit, j) = square[bit];
    }
  }
}

class CpuSteps final : public Steps {
 public:
  // Windows are best in the second-level cache, but a line pays for each one that it meets. So they
  // are wide enough for a mean of eight of its entries, up to a share of the third.
  [[nodiscard]] Packing packing(const core::Lines& matrix, Index words) const override {
    const Index entries = matrix.entries();
    const double gap = static_cast<double>(matrix.count) * static_cast<double>(matrix.bound) /
                       static_cast<double>(entries + 1);
    const Index row_bytes = words * Index{sizeof(Word)};
    const auto window_bytes = static_cast<Index>(
        std::clamp<double>(8 * gap * static_cast<double>(row_bytes), 192 << 10, 8 << 20));
    const Index chunks = 8 * Index{omp_get_max_threads()};  // Enough to even out the threads.
    return {.slicing = {.height = cpu::kStrip,
                        .longest = 32,
                        .window = window_bytes / row_bytes,
                        .chunk_lines = 4096,
                        .chunk_entries = std::clamp<Index>(entries / chunks, 1 << 14, 1 << 18)},
            .dense_density = 1.0 / 10,
            .dense_entries = 1 << 12};
  }

  void clear(Words y) override {
    const Index words = y.rows * y.columns;
    core::for_each_part(words, kTileWords, words / 8,
                        [&](Range part) { std::fill_n(y.data + part.first, part.size(), 0); });
  }

  // Each chunk has lines of its own and stays with one thread, so none waits between windows.
  void add_gathered(const Slices& a, ConstWords x, Words y) override {
    const cpu::Kernels& kernels = cpu::best_kernels(y.columns);
    const Slice* const slices = a.slices.data();
#pragma omp parallel if (a.chunks > 1 && a.count() >= kSlicesWorthThreads)
    for (Index first = 0; first + 1 < std::ssize(a.groups); first += a.chunks) {
      for (Index chunk = omp_get_thread_num(); chunk < a.chunks; chunk += omp_get_num_threads()) {
        const Index group = first + chunk;
        kernels.add_gathered({slices + a.groups[group], slices + a.groups[group + 1]},
                             a.data.data(), x.data, y.data);
      }
    }
  }

  void add_inner(ConstWords x, ConstWords y, Rows<Word> sum) override {
    const bool symmetric = x.data == y.data && x.columns == y.columns;
    const Index tile = tile_rows(y.rows, std::max(x.columns, y.columns));
    const Index size = x.columns * kWordBits * y.columns;
    product_.assign(size, 0);
    Word* total = product_.data();
#pragma omp parallel for schedule(dynamic) \
    reduction(^ : total[ : size]) if (y.rows > 2 * kLeastTileRows)
    for (Index first = 0; first < y.rows; first += tile) {
      const Range rows = Range{first, y.rows}.head(tile);
      for (Index word = 0; word < x.columns; ++word) {
        const Range met = words_to_meet(word, y.columns, symmetric);
        const Words part = packed(total + word * kWordBits * y.columns, kWordBits, y.columns);
        cpu::best_kernels(met.size())
            .add_inner(x(rows, {word, word + 1}), y(rows, met), part({0, kWordBits}, met));
      }
    }

    const Words product = packed(total, x.columns * kWordBits, y.columns);
    if (symmetric) mirror(product);
    for (Index row = 0; row < std::min(sum.count, product.rows); ++row) {
      for (Index word = 0; word < y.columns; ++word) sum[row][word] ^= product(row, word);
    }
  }

  void combine(Words y, const Word* kept, const Term& first, const Term& second) override {
    const cpu::Kernels& kernels = cpu::best_kernels(y.columns);
    const Index tile = tile_rows(y.rows, std::max(first.x.columns, y.columns));
#pragma omp parallel for schedule(dynamic) if (y.rows > 2 * kLeastTileRows)
    for (Index start = 0; start < y.rows; start += tile) {
      const Range rows = Range{start, y.rows}.head(tile);
      const Words part = rows_of(y, rows);
      kernels.add_product(part, kept == nullptr ? kNoBits.data() : kept,
                          {rows_of(first.x, rows), first.factor});
      if (second.x.empty()) continue;
      kernels.add_product(part, kAllBits.data(), {rows_of(second.x, rows), second.factor});
    }
  }

  void choose(const Coefficients& c) override {
    std::copy_n(c.gram.data, c.gram.rows * c.gram.columns, c.inverse.data);
    c.tally->add(sweep(c.inverse, c.chosen));
    for (Index word = 0; word < c.gram.columns; ++word) c.unchosen[word] = ~c.chosen[word];
  }

  void find_factors(const Coefficients& c) override {
    const Index bits = c.gram.rows;
    const Index words = c.gram.columns;
    product_.resize(bits * words);
    const Words blend = packed(product_.data(), bits, words);  // U·D + T·(I − D)
    for (Index row = 0; row < bits; ++row) {
      for (Index word = 0; word < words; ++word) {
        const Word chosen = c.chosen[word];
        blend(row, word) = (c.square_gram(row, word) & chosen) | (c.gram(row, word) & ~chosen);
        c.p_factor(row, word) = c.gram(row, word) & chosen;
        c.v_factor(row, word) = row / kWordBits == word ? ~chosen & Word{1} << row % kWordBits : 0;
      }
    }
    cpu::best_kernels(words).add_product(c.v_factor, kAllBits.data(), {c.inverse, {blend}});
  }

 private:
  std::vector<Word> product_;
};

}  // namespace

std::unique_ptr<Steps> make_cpu_steps() {
  return std::make_unique<CpuSteps>();
}

}  // namespace pivotry::gf2
