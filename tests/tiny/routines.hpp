// Each Routine as calls of the public header, for the host and the device alike.
#pragma once

#include <algorithm>
#include <iterator>
#include <type_traits>

#include "pivotry/tiny.hpp"
#include "tiny/runners.hpp"

namespace pivotry::test {

template <class T>
PIVOTRY_TINY_INLINE T from_parts(Parts x) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(x.re);
  } else {
    using Real = std::conditional_t<sizeof(T) == 8, float, double>;
    return {static_cast<Real>(x.re), static_cast<Real>(x.im)};
  }
}

template <class T>
PIVOTRY_TINY_INLINE Parts to_parts(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return {x, 0};
  } else {
#ifdef __CUDACC__
    return {x.x, x.y};
#else
    return {x.real(), x.imag()};
#endif
  }
}

template <int kRows, int kColumns, class Body>
PIVOTRY_TINY_INLINE void for_each_entry(Body body) {
  PIVOTRY_TINY_UNROLL_SMALL(kRows)
  for (int e = 0; e < kRows * kColumns; ++e) body(e / kColumns, e % kColumns);
}

template <class T>
PIVOTRY_TINY_INLINE void record(tiny::LogDeterminant<T> logarithm, TinyAnswer& answer) {
  answer.phase = to_parts(logarithm.phase);
  answer.log_abs = logarithm.log_abs;
}

template <class T, int kN, class Solve>
PIVOTRY_TINY_INLINE void solve_sides(Solve solve, const TinyProblem& problem, TinyAnswer& answer) {
  T b[kN][kTinySides];
  for_each_entry<kN, kTinySides>([&](int i, int j) { b[i][j] = from_parts<T>(problem.b[i][j]); });
  answer.solve_status = solve(b);
  for_each_entry<kN, kTinySides>([&](int i, int j) { answer.x[i][j] = to_parts(b[i][j]); });
}

template <class T, int kN, class Factors>
PIVOTRY_TINY_INLINE void use_factors(const Factors& factors, const TinyProblem& problem,
                                     TinyAnswer& answer) {
  answer.status = factors.status();
  answer.determinant = to_parts(factors.determinant());
  record(factors.slogdet(), answer);
  for_each_entry<kN, kN>([&](int i, int j) { answer.lower[i][j] = to_parts(factors.lower(i, j)); });
  solve_sides<T, kN>([&](T(&b)[kN][kTinySides]) { return factors.solve(b); }, problem, answer);
}

template <class T, int kN, Routine kRoutine>
PIVOTRY_TINY_INLINE void run_routine(const TinyProblem& problem, TinyAnswer& answer) {
  using Method = std::conditional_t<kRoutine == Routine::pivoted || kRoutine == Routine::lu,
                                    tiny::Pivoted, tiny::Unpivoted>;
  T a[kN][kN];
  for_each_entry<kN, kN>([&](int i, int j) { a[i][j] = from_parts<T>(problem.a[i][j]); });
  if constexpr (kRoutine == Routine::pivoted || kRoutine == Routine::unpivoted) {
    answer.determinant = to_parts(tiny::determinant(a, Method{}));
    record(tiny::slogdet(a, Method{}), answer);
  } else if constexpr (kRoutine == Routine::expansion) {
    if constexpr (kN <= kLargestExpansion)
      answer.determinant = to_parts(tiny::determinant(a, tiny::Expansion{}));
  } else if constexpr (kRoutine == Routine::cholesky) {
    use_factors<T, kN>(tiny::cholesky(a), problem, answer);
  } else if constexpr (kRoutine == Routine::solve) {
    solve_sides<T, kN>([&](T(&b)[kN][kTinySides]) { return tiny::solve(a, b); }, problem, answer);
    answer.status = answer.solve_status;
  } else if constexpr (kRoutine == Routine::inverse) {
    answer.status = tiny::inverse(a, a);
    for_each_entry<kN, kN>([&](int i, int j) { answer.lower[i][j] = to_parts(a[i][j]); });
  } else {
    const auto factors = tiny::lu(a, Method{});
    for_each_entry<kN, kN>(
        [&](int i, int j) { answer.upper[i][j] = to_parts(factors.upper(i, j)); });
    for_each_entry<kN, 1>([&](int i, int) { answer.original_rows[i] = factors.original_row(i); });
    use_factors<T, kN>(factors, problem, answer);
  }
}

/// Returns choose(value as a std::integral_constant), for a value from 0 to kLast.
template <class Value, int kLast, class Choose>
auto for_constant(Value value, Choose choose) {
  if constexpr (kLast > 0) {
    if (static_cast<int>(value) < kLast) return for_constant<Value, kLast - 1>(value, choose);
  }
  return choose(std::integral_constant<Value, static_cast<Value>(kLast)>());
}

template <class Choose>
auto for_routine(Routine routine, Choose choose) {
  return for_constant<Routine, static_cast<int>(Routine::inverse)>(routine, choose);
}

/// Runner<T, order, routine>::kRun for the call, with the given complex types.
template <template <class, int, Routine> class Runner, class SingleComplex, class DoubleComplex>
auto find_runner(const TinyCall& call) {
  constexpr int kCount = std::size(kTinyOrders);
  const auto place =
      static_cast<int>(std::find(kTinyOrders, kTinyOrders + kCount, call.order) - kTinyOrders);
  return for_routine(call.routine, [&](auto routine) {
    return for_constant<int, kCount - 1>(place, [&](auto known) {
      constexpr int kN = kTinyOrders[decltype(known)::value];
      constexpr Routine kRoutine = decltype(routine)::value;
      if (call.is_complex) {
        return call.is_single ? Runner<SingleComplex, kN, kRoutine>::kRun
                              : Runner<DoubleComplex, kN, kRoutine>::kRun;
      }
      return call.is_single ? Runner<float, kN, kRoutine>::kRun
                            : Runner<double, kN, kRoutine>::kRun;
    });
  });
}

}  // namespace pivotry::test
