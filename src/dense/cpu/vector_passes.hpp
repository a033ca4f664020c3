// The O(n²) passes for a matrix whose scaling is moderate, so that it can be done by products. Each
// returns false for any other, which passes.hpp then takes.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <optional>
#include <vector>

#include "core/parallel.hpp"
#include "dense/cpu/kernels.hpp"
#include "dense/steps.hpp"

namespace pivotry::dense::cpu {

template <class T>
class VectorPasses {
  using Wide = core::Wide<T>;

 public:
  explicit VectorPasses(const Kernels<T>& kernels) : kernels_(kernels) {}

  bool reduce_rows(Scaled<T> a, BalancingExponent<T> reduction) {
    if (!take(a)) return false;
    sum(Sums::largest, a);
    for (Index i = 0; i < a.matrix.rows(); ++i) {
      const Wide parts = total(0, i);
      const double largest = std::max(std::real(parts), std::imag(parts));
      // A smaller one may have underflowed.
      if (!(largest > 0x1p-900) || total(1, i) != 0.0) return false;
      reduction.exponents[i] = -core::exponent_of(largest);
    }
    return true;
  }

  bool reduce_rows(Scaled<T> a, RowNorm<T> reduction) {
    if (reduction.norm != Norm::one || !take(a)) return false;
    sum(Sums::moduli, a);
    for (Index i = 0; i < a.matrix.rows(); ++i) reduction.norms[i] = std::real(total(0, i));
    return true;
  }

  bool reduce_rows(Scaled<T> a, ProbeProduct<T> reduction) {
    if (!take(a)) return false;
    make_room_for_weights(Sums::probes, a);
    for (int probe = 0; probe < kProbeCount; ++probe) {
      for (Index j = 0; j < a.matrix.columns(); ++j) weigh(probe, j, reduction.in(probe, j));
    }
    const bool is_upper = reduction.part == Part::unit_upper;
    sum(Sums::probes, a,
        reduction.part == Part::whole ? std::nullopt
                                      : std::optional(core::triangle_of(is_upper, is_upper)));
    for (int probe = 0; probe < kProbeCount; ++probe) {
      for (Index i = 0; i < a.matrix.rows(); ++i) reduction.out(probe, i) = product(probe, i);
      for (Index i = 0; is_upper && i < a.matrix.rows(); ++i) {
        reduction.out(probe, i) += reduction.in(probe, i);
      }
    }
    return true;
  }

  bool reduce_rows(Scaled<T> a, RowResidual<T> reduction,
                   std::optional<core::Triangle> triangle = {}) {
    if (!take(a)) return false;
    make_room_for_weights(Sums::residual, a);
    for (Index j = 0; j < a.matrix.columns(); ++j) {
      const Wide weight = reduction.weights(j);
      weigh(0, j, weight);
      std::fill_n(&weights_(kParts, j * kParts), kParts, core::magnitude(weight));
    }
    sum(Sums::residual, a, triangle);
    const bool is_unit = triangle && core::is_unit(*triangle);
    for (Index i = 0; i < a.matrix.rows(); ++i) {
      typename RowResidual<T>::State state{product(0, i), core::magnitude(total(kParts, i))};
      if (is_unit) reduction.add(state, {1, a.scaling.exponent(i, i), i, i}, reduction.weights(i));
      reduction.store(state, i);
    }
    return true;
  }

  bool copy(Scaled<T> from, const int* order, Operand<T> to) {
    if (from.matrix.transposed || to.transposed || !take(from)) return false;
    const Reals a = reals_;
    core::for_each_part(to.rows(), 32, to.rows() * to.columns(), [&](Range rows) {
      for (Index i = rows.first; i < rows.last; ++i) {
        const Index source = order != nullptr ? order[i] : i;
        kernels_.scale_row(a, source, &a.stored(source, 0), reinterpret_cast<double*>(&to(i, 0)));
      }
    });
    return true;
  }

  bool reorder_columns(Block<T> a, const int* order, Scaling scaling, Block<T> scratch,
                       int* overflowed) {
    if (!take({{a}, scaling})) return false;
    const Index share =
        core::divide_up(a.rows, std::min<Index>(scratch.rows, omp_get_max_threads()));
    std::atomic<bool> all_finite = true;
    core::for_each_part(a.rows, share, a.rows * a.columns, [&](Range rows) {
      T* const gathered = &scratch(rows.first / share, 0);
      for (Index i = rows.first; i < rows.last; ++i) {
        for (Index j = 0; j < a.columns; ++j) gathered[j] = a(i, order[j]);
        auto* const row = reinterpret_cast<double*>(&a(i, 0));
        if (!kernels_.scale_row(reals_, i, reinterpret_cast<double*>(gathered), row))
          all_finite = false;
      }
    });
    if (!all_finite) *overflowed = 1;
    return true;
  }

 private:
  static constexpr int kParts = core::kIsComplex<T> ? 2 : 1;
  // The product of two factors is normal.
  static constexpr int kMostExponent = 500;
  static constexpr Index kLeastLength = 8;

  // Sets reals_, if the matrix suits.
  bool take(Scaled<T> a) {
    const Block<const T> stored = a.matrix.stored;
    if (!kernels_ || stored.columns < kLeastLength || stored.rows < kLeastLength) return false;
    const Scaling scaling = a.matrix.transposed ? a.scaling.transpose() : a.scaling;
    factors_.resize(stored.rows + stored.columns * kParts);
    double* const of_columns = factors_.data() + stored.rows;
    reals_ = {{reinterpret_cast<const double*>(stored.data), stored.rows, stored.columns * kParts,
               stored.stride * kParts},
              factors_.data(),
              of_columns};
    return set_factors<1>(scaling.rows, scaling.sign, stored.rows, factors_.data()) &&
           set_factors<kParts>(scaling.columns, scaling.sign, stored.columns, of_columns);
  }

  template <int kCopies>
  static bool set_factors(const int* exponents, int sign, Index count, double* factors) {
    if (exponents == nullptr) {
      std::fill_n(factors, count * kCopies, 1.0);
      return true;
    }
    for (Index at = 0; at < count; ++at) {
      if (std::abs(exponents[at]) > kMostExponent) return false;
      std::fill_n(factors + at * kCopies, kCopies,
                  core::times_power_of_two(1.0, sign * exponents[at]));
    }
    return true;
  }

  static Block<double> lists_in(std::vector<double>& room, Sums kind, Index numbers) {
    const int count = count_of(kind, kParts);
    room.assign(count * numbers * kParts, 0);
    return {room.data(), count, numbers * kParts, numbers * kParts};
  }

  void make_room_for_weights(Sums kind, Scaled<T> a) {
    weights_ = lists_in(weight_room_, kind, a.matrix.columns());
  }

  // A complex product takes the weight as it is for one sum, and with its parts swapped for
  // another.
  void weigh(int list, Index j, Wide weight) const {
    if constexpr (core::kIsComplex<T>) {
      weights_(2 * list, 2 * j) = weights_(2 * list + 1, 2 * j + 1) = weight.real();
      weights_(2 * list, 2 * j + 1) = weights_(2 * list + 1, 2 * j) = weight.imag();
    } else {
      weights_(list, j) = weight;
    }
  }

  void sum(Sums kind, Scaled<T> a, std::optional<core::Triangle> triangle = {}) {
    const Index lines = a.matrix.rows();
    sums_ = lists_in(sum_room_, kind, lines);
    const Summation summation{kind, reals_, a.matrix.transposed, triangle, weights_, sums_};
    // A thread reads long runs of each row.
    const Index share = core::round_up(core::divide_up(lines, omp_get_max_threads()), 32);
    core::for_each_part(lines, a.matrix.transposed ? std::min<Index>(share, 512) : 32,
                        lines * a.matrix.columns() / kFasterBy,
                        [&](Range some) { kernels_.sum(summation, some); });
  }

  [[nodiscard]] Wide total(int list, Index line) const {
    if constexpr (core::kIsComplex<T>) {
      return {sums_(list, 2 * line), sums_(list, 2 * line + 1)};
    } else {
      return sums_(list, line);
    }
  }

  [[nodiscard]] Wide product(int list, Index line) const {
    if constexpr (core::kIsComplex<T>) {
      const Wide straight = total(2 * list, line);
      const Wide crossed = total(2 * list + 1, line);
      return {straight.real() - straight.imag(), crossed.real() + crossed.imag()};
    } else {
      return total(list, line);
    }
  }

  // Than a plain pass, so it takes that many more entries to repay the threads.
  static constexpr Index kFasterBy = 4;

  const Kernels<T>& kernels_;
  std::vector<double> factors_;
  std::vector<double> weight_room_;
  std::vector<double> sum_room_;
  Reals reals_ = {};
  Block<double> weights_;
  Block<double> sums_;
};

}  // namespace pivotry::dense::cpu
