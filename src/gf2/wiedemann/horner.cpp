#include "gf2/wiedemann/horner.hpp"

#include <algorithm>
#include <utility>

namespace pivotry::gf2::wiedemann {

std::vector<Word> combine_columns(const Generator& generator, Index n, const RandomWords& random) {
  const Index rows = (generator.degree + 1) * n;
  std::vector<Word> weights(n);
  for (Index column = 0; column < n; ++column) weights[column] = random[column];
  std::vector<Word> combined(rows);
  make_cpu_steps()->combine(packed(combined.data(), rows, 1), nullptr,
                            {packed(generator.coefficients.data(), rows, n / kWordBits),
                             {packed<const Word>(weights.data(), n, 1)}},
                            {});
  for (Index low = 0, high = rows - n; low < high; low += n, high -= n) {
    std::swap_ranges(&combined[low], &combined[low + n], &combined[high]);
  }
  return combined;
}

Horner::Horner(const Job& job, const Square& m, Index n, std::span<const Word> y,
               std::span<const Word> sum)
    : backend_(job.backend),
      m_(m),
      n_(n),
      y_(backend_, y),
      sum_(backend_, sum),
      next_(backend_, m.held()),
      all_bits_(backend_, std::vector<Word>{~Word{0}}) {}

void Horner::advance(std::span<const Word> coefficients) {
  const core::Buffer<Word> factors(backend_, coefficients);
  const ConstWords y = packed(y_.data(), m_.held(), n_ / kWordBits);
  for (Index first = 0; first < std::ssize(coefficients); first += n_) {
    m_.multiply(block(sum_), block(next_));
    m_.steps().combine(block(next_), all_bits_.data(),
                       {y, {packed<const Word>(factors.data() + first, n_, 1)}}, {});
    std::swap(sum_, next_);
  }
  backend_.wait();
}

Horner::Images Horner::images() {
  const ConstWords image = m_.multiply(block(sum_), block(next_));
  std::vector<Word> by_a(image.rows);
  const std::size_t bytes = by_a.size() * sizeof(Word);
  backend_.copy({by_a.data(), bytes, image.data, bytes, bytes, 1});
  return {std::move(by_a), next_.to_host()};
}

}  // namespace pivotry::gf2::wiedemann
