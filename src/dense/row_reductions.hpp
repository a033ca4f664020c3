// The sums and maxima over a matrix's rows that scaling and checking need, for both back ends.
//
// A reduction starts from a value-initialised State. It adds each entry of the row, with the
// Weights of its column, may merge the states of parts of the row, and stores the result.
#pragma once

#include <cstdint>

#include "core/blas_types.hpp"
#include "core/block.hpp"
#include "core/scalar.hpp"

namespace pivotry::dense {

/// An entry that is yet to be multiplied by 2^exponent.
template <class T>
struct Term {
  T entry;
  int exponent;
  Index row;
  Index column;

  [[nodiscard]] PIVOTRY_HOST_DEVICE core::Wide<T> scaled() const {
    return core::times_power_of_two(core::convert<core::Wide<T>>(entry), exponent);
  }
};

struct NoWeights {};

/// The exponent that brings a row's largest entry into [1, 2). It is 0 for a row of zeros, and
/// kNotFiniteExponent for a row with a NaN or an infinity.
template <class T>
struct BalancingExponent {
  int* exponents;

  struct State {
    int largest = core::kZeroExponent;
  };
  using Weights = NoWeights;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Weights weights(Index /*column*/) const { return {}; }
  PIVOTRY_HOST_DEVICE void add(State& state, const Term<T>& term, Weights /*none*/) const {
    merge(state, {core::exponent_of(term.entry) + term.exponent});
  }
  PIVOTRY_HOST_DEVICE void merge(State& state, const State& other) const {
    state.largest = other.largest > state.largest ? other.largest : state.largest;
  }
  PIVOTRY_HOST_DEVICE void store(const State& state, Index row) const {
    exponents[row] = state.largest < core::kZeroExponent / 2        ? 0
                     : state.largest > core::kNotFiniteExponent / 2 ? core::kNotFiniteExponent
                                                                    : -state.largest;
  }
};

enum class Norm : std::uint8_t { one, two, largest };

template <class T>
struct RowNorm {
  Norm norm;
  double* norms;

  struct State {
    double sum = 0;
  };
  using Weights = NoWeights;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Weights weights(Index /*column*/) const { return {}; }
  PIVOTRY_HOST_DEVICE void add(State& state, const Term<T>& term, Weights /*none*/) const {
    const core::Wide<T> scaled = term.scaled();
    const bool takes_root = core::kIsComplex<T> && norm == Norm::one;
    merge(state, {norm == Norm::two ? core::squared_modulus(scaled)
                  : takes_root      ? std::sqrt(core::squared_modulus(scaled))
                                    : core::magnitude(scaled)});
  }
  PIVOTRY_HOST_DEVICE void merge(State& state, const State& other) const {
    if (norm != Norm::largest) {
      state.sum += other.sum;
    } else if (other.sum > state.sum || std::isnan(other.sum)) {
      state.sum = other.sum;
    }
  }
  PIVOTRY_HOST_DEVICE void store(const State& state, Index row) const {
    norms[row] = norm == Norm::two ? std::sqrt(state.sum) : state.sum;
  }
};

/// The sum of a row's magnitudes and that of their squares, side by side, where none counts as more
/// than `share` of the row's norm.
template <class T>
struct ClippedMoments {
  const double* norms;
  double share;
  double* moments;

  struct State {
    double sum = 0;
    double squares = 0;
  };
  using Weights = NoWeights;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Weights weights(Index /*column*/) const { return {}; }
  PIVOTRY_HOST_DEVICE void add(State& state, const Term<T>& term, Weights /*none*/) const {
    const double size = core::magnitude(term.scaled());
    const double most = share * norms[term.row];
    const double clipped = size < most ? size : most;
    merge(state, {clipped, clipped * clipped});
  }
  PIVOTRY_HOST_DEVICE void merge(State& state, const State& other) const {
    state.sum += other.sum;
    state.squares += other.squares;
  }
  PIVOTRY_HOST_DEVICE void store(const State& state, Index row) const {
    moments[2 * row] = state.sum;
    moments[2 * row + 1] = state.squares;
  }
};

/// Subtracts A·x from `residual` and adds |A|·|x| to `size`, in double precision. Each is a column.
template <class T>
struct RowResidual {
  using Wide = core::Wide<T>;

  core::Block<const T> x;
  core::Block<T> residual;
  core::Block<T> size;

  struct State {
    Wide sum = {};
    double size = 0;
  };
  using Weights = Wide;

  [[nodiscard]] PIVOTRY_HOST_DEVICE Weights weights(Index column) const {
    return core::convert<Wide>(x(column, 0));
  }
  PIVOTRY_HOST_DEVICE void add(State& state, const Term<T>& term, Weights weight) const {
    const Wide scaled = term.scaled();
    state.sum = core::multiply_add(scaled, weight, state.sum);
    state.size += core::magnitude(scaled) * core::magnitude(weight);
  }
  PIVOTRY_HOST_DEVICE void merge(State& state, const State& other) const {
    state.sum = core::add(state.sum, other.sum);
    state.size += other.size;
  }
  PIVOTRY_HOST_DEVICE void store(const State& state, Index row) const {
    const Wide left = core::add(core::convert<Wide>(residual(row, 0)), core::negate(state.sum));
    residual(row, 0) = core::convert<T>(left);
    size(row, 0) = core::add(size(row, 0), T(static_cast<core::Real<T>>(state.size)));
  }
};

/// The same for a triangle of A. Whatever the other holds has no effect.
template <class T>
struct TriangleResidual : RowResidual<T> {
  using State = typename RowResidual<T>::State;

  core::Triangle triangle;

  PIVOTRY_HOST_DEVICE void add(State& state, Term<T> term, core::Wide<T> weight) const {
    if (term.row == term.column) {
      if (core::is_unit(triangle)) term.entry = T(1);
    } else if ((term.row < term.column) != core::is_upper(triangle)) {
      return;
    }
    RowResidual<T>::add(state, term, weight);
  }
};

/// How many vectors a check multiplies by. An error escapes one vector only if it is nearly
/// orthogonal to it, so four make that chance the fourth power of a small one.
inline constexpr int kProbeCount = 4;

/// The part of a square matrix to multiply by. The last two are LU's factors, transposed.
enum class Part : std::uint8_t { whole, unit_upper, lower };

/// The product with kProbeCount vectors, each a row of `in` and of `out`, in double precision.
template <class T>
struct ProbeProduct {
  using Wide = core::Wide<T>;

  Part part;
  core::Block<const Wide> in;
  core::Block<Wide> out;

  struct State {
    Wide sums[kProbeCount] = {};
  };
  struct Weights {
    Wide probes[kProbeCount];
  };

  [[nodiscard]] PIVOTRY_HOST_DEVICE Weights weights(Index column) const {
    Weights weights{};
    for (int probe = 0; probe < kProbeCount; ++probe) weights.probes[probe] = in(probe, column);
    return weights;
  }
  PIVOTRY_HOST_DEVICE void add(State& state, const Term<T>& term, const Weights& weights) const {
    Wide scaled = term.scaled();
    if (part == Part::lower && term.column > term.row) scaled = Wide(0);
    if (part == Part::unit_upper && term.column <= term.row) {
      scaled = Wide(term.column == term.row ? 1 : 0);
    }
    for (int probe = 0; probe < kProbeCount; ++probe) {
      state.sums[probe] = core::multiply_add(scaled, weights.probes[probe], state.sums[probe]);
    }
  }
  PIVOTRY_HOST_DEVICE void merge(State& state, const State& other) const {
    for (int probe = 0; probe < kProbeCount; ++probe) {
      state.sums[probe] = core::add(state.sums[probe], other.sums[probe]);
    }
  }
  PIVOTRY_HOST_DEVICE void store(const State& state, Index row) const {
    for (int probe = 0; probe < kProbeCount; ++probe) out(probe, row) = state.sums[probe];
  }
};

}  // namespace pivotry::dense
