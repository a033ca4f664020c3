// The steps on the CPU, as plain loops.
#include "gf2/steps.hpp"

#include <algorithm>
#include <bit>

#include "gf2/cpu/sweep.hpp"

namespace pivotry::gf2 {
namespace {

void add(Word* to, const Word* row, Index words) {
  for (Index word = 0; word < words; ++word) to[word] ^= row[word];
}

template <class Visit>
void for_each_bit(const Word* row, Index count, Visit visit) {
  for (Index first = 0; first < count; first += kWordBits) {
    for (Word bits = row[first / kWordBits]; bits != 0; bits &= bits - 1) {
      const Index bit = first + std::countr_zero(bits);
      if (bit < count) visit(bit);
    }
  }
}

class CpuSteps final : public Steps {
 public:
  [[nodiscard]] Packing packing(Index /*entries*/, Index words) const override {
    return {{8, 256, (16 << 20) / (words * 8), 4096, 1 << 18}, 1.0 / 8, 0};
  }

  void clear(Words y) override { std::fill_n(y.data, y.rows * y.columns, 0); }

  void add_gathered(const Slices& a, ConstWords x, Words y) override {
    for (Index at = 0; at < a.count(); ++at) {
      const Slice slice = a.slices.data()[at];
      const std::uint32_t* const data = a.data.data() + slice.first();
      for (int step = 1; step <= slice.length(); ++step) {
        for (int piece = 0; piece < slice.height(); ++piece) {
          add(&y(data[piece], 0), &x(data[step * slice.height() + piece], 0), y.columns);
        }
      }
    }
  }

  void add_inner(ConstWords x, ConstWords y, Rows<Word> sum) override {
    for (Index row = 0; row < x.rows; ++row) {
      for_each_bit(&x(row, 0), sum.count, [&](Index bit) { add(sum[bit], &y(row, 0), y.columns); });
    }
  }

  void combine(Words y, const Word* kept, const Term& first, const Term& second) override {
    for (Index row = 0; row < y.rows; ++row) {
      for (Index word = 0; word < y.columns; ++word) {
        y(row, word) = kept == nullptr ? 0 : y(row, word) & kept[word];
      }
      for (const Term* term : {&first, &second}) {
        if (term->x.empty()) continue;
        for_each_bit(&term->x(row, 0), term->factor.count,
                     [&](Index bit) { add(&y(row, 0), term->factor[bit], y.columns); });
      }
    }
  }

  void choose(const Coefficients& c) override {
    std::copy_n(c.gram.data, c.gram.rows * c.gram.columns, c.inverse.data);
    c.tally->add(sweep(c.inverse, c.chosen));
    for (Index word = 0; word < c.gram.columns; ++word) c.unchosen[word] = ~c.chosen[word];
  }

  void find_factors(const Coefficients& c) override {
    for (Index row = 0; row < c.gram.rows; ++row) {
      for (Index word = 0; word < c.gram.columns; ++word) find_factor_words(c, row, word);
    }
  }
};

}  // namespace

std::unique_ptr<Steps> make_cpu_steps() {
  return std::make_unique<CpuSteps>();
}

}  // namespace pivotry::gf2
