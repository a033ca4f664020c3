// Solves Bᵀ·y = t in BigFloats, with RefinedBtran's interface. The data count as given.
#pragma once

#include <algorithm>
#include <random>
#include <span>
#include <vector>

#include "lp/exact/big_factors.hpp"
#include "lp/explain/blurred.hpp"

namespace pivotry::lp::explain {

class BigBtran {
 public:
  using Real = BigFloat;

  /// Throws OutOfBits if the basis is singular at the working precision.
  BigBtran(const Program& program, std::span<const int> basic, const BigFactors::Spend& spend)
      : program_(program),
        basic_(basic.begin(), basic.end()),
        factors_(program.matrix.view(), spend) {
    factors_.factor(basic_);
    if (!std::ranges::equal(basic_, basic)) throw OutOfBits();
  }

  /// The errors are a solution for the residuals and their rounding, times random numbers.
  void solve(std::span<const Coefficient> targets) {
    // A sample falls this far short about once in 10¹² times.
    constexpr double kSampleFactor = 0x1p40;
    std::vector<BigFloat> sides(basic_.size());
    for (const Coefficient& target : targets) sides[target.index] = target.value;
    y_ = factors_.btran(sides);
    for (int position = 0; BigFloat & side : sides) {
      Sum<BigFloat> residual;
      residual.add(side, -1);
      for_each_coefficient(program_, basic_[position++], [&](const Coefficient& entry) {
        residual.add(y_[entry.index], entry.value);
      });
      side = (size_of(residual.value) + residual.error()) * (kSampleFactor * random_share(random_));
    }
    errors_ = factors_.btran(std::move(sides));
    scale_ = 0.0;
    for (const BigFloat& entry : y_) scale_ = std::max(scale_, size_of(entry));
  }

  [[nodiscard]] Blurred<BigFloat> operator[](int row) const {
    return {y_[row], size_of(errors_[row])};
  }
  [[nodiscard]] const BigFloat& scale() const { return scale_; }

 private:
  const Program& program_;
  std::vector<int> basic_;
  BigFactors factors_;
  std::mt19937_64 random_;  // Always seeded alike, so that runs repeat.
  std::vector<BigFloat> y_;
  std::vector<BigFloat> errors_;
  BigFloat scale_;
};

}  // namespace pivotry::lp::explain
