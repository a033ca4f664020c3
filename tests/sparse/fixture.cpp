#include "sparse/fixture.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace pivotry::test {
namespace {

struct ExactSum {
  long double sum = 0;
  long double absolute_sum = 0;
  long double terms = 0;

  void add(long double term) {
    sum += term;
    absolute_sum += std::abs(term);
    ++terms;
  }

  // The bound is γₙ·Σ|term| with γₙ = n·u / (1 − n·u). One more term allows for long double.
  [[nodiscard]] bool admits(long double found, long double unit_roundoff) const {
    if (std::isnan(sum)) return std::isnan(found);
    if (std::isinf(sum)) return found == sum;
    const long double nu = (terms + 1) * unit_roundoff;
    return std::abs(found - sum) <= nu / (1 - nu) * absolute_sum;
  }
};

}  // namespace

template <class T>
std::vector<T> random_numbers(Index count, std::uint64_t seed, Numbers numbers) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<T> size(1, 8);
  std::vector<T> drawn(count);
  for (T& number : drawn) {
    number = numbers == Numbers::integers ? std::floor(size(random)) : size(random);
    if (random() % 2 == 0) number = -number;
  }
  return drawn;
}

std::vector<Index> skewed_lengths(Index count, Index longest) {
  std::mt19937_64 random(1);
  std::vector<Index> lengths(count);
  for (Index& length : lengths) length = longest / (1 + static_cast<Index>(random() % count));
  for (Index row = 3; row < count; row += 7) lengths[row] = 0;
  lengths[count / 2] = longest;
  return lengths;
}

template <class T>
RandomMatrix<T>::RandomMatrix(const std::vector<Index>& lengths, Index column_count, Numbers kind)
    : rows(std::ssize(lengths)), columns(column_count), numbers(kind) {
  for (const Index length : lengths) offsets.push_back(offsets.back() + length);
  std::mt19937_64 random(2);
  indices.resize(offsets.back());
  for (std::uint32_t& index : indices) index = static_cast<std::uint32_t>(random() % columns);
  values = random_numbers<T>(offsets.back(), 3, numbers);
}

template <class T>
void RandomMatrix<T>::expect_product(const std::vector<T>& x, const std::vector<T>& y,
                                     bool transposed) const {
  std::vector<ExactSum> sums(transposed ? columns : rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index at = offsets[row]; at < offsets[row + 1]; ++at) {
      const Index column = indices[at];
      const long double value = values[at];
      sums[transposed ? column : row].add(value * x[transposed ? row : column]);
    }
  }
  ASSERT_EQ(y.size(), sums.size());
  const T unit_roundoff = numbers == Numbers::integers ? 0 : std::numeric_limits<T>::epsilon() / 2;
  for (std::size_t i = 0; i < y.size(); ++i) {
    ASSERT_TRUE(sums[i].admits(y[i], unit_roundoff))
        << "entry " << i << (transposed ? " of the transposed product" : "") << " is " << y[i]
        << ", but its " << sums[i].terms << " terms sum to " << sums[i].sum;
  }
}

template <class T>
std::vector<T> product(Context& context, const sparse::Matrix<T>& a, const std::vector<T>& x,
                       bool transposed) {
  std::vector<T> y(transposed ? a.columns() : a.rows(), std::numeric_limits<T>::max());
  const auto multiply = transposed ? sparse::multiply_transposed<T> : sparse::multiply<T>;
  multiply(context, a, {x.data(), std::ssize(x), 1}, as_column(y));
  return y;
}

#define PIVOTRY_INSTANTIATE(T)                                           \
  template std::vector<T> random_numbers(Index, std::uint64_t, Numbers); \
  template struct RandomMatrix<T>;                                       \
  template std::vector<T> product(Context&, const sparse::Matrix<T>&, const std::vector<T>&, bool);
PIVOTRY_INSTANTIATE(float)
PIVOTRY_INSTANTIATE(double)

}  // namespace pivotry::test
