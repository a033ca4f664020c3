// Every way of holding a matrix, for any entry type, on the host or the device.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <complex>

#include "pivotry/tiny.hpp"

namespace pivotry::test {

/// The user's data, and what each form of each call makes of it.
template <class T>
struct Holders {
  static constexpr int kDeterminants = 8;

  T rows[3][3];
  T flat[9];
  T padded[4][5];  ///< The matrix is its leading block.
  T vector[3];
  T pointed_at[3];
  T inverse[3][3];
  T flat_inverse[9];
  T determinants[kDeterminants];
  T phase;
  int accessor_calls;
  bool all_ok;
};

template <class T>
PIVOTRY_TINY_INLINE void use_holders(Holders<T>& h) {
  const Holders<T>& read_only = h;
  const T* const pointer = h.flat;
  h.determinants[0] = tiny::determinant(h.rows);
  h.determinants[1] = tiny::determinant(read_only.flat, tiny::Unpivoted{});
  h.determinants[2] = tiny::determinant<3>(pointer, tiny::Expansion{});
  h.determinants[3] = tiny::determinant<3>(h.padded);
  h.determinants[4] = tiny::determinant<3>(&h.rows[0]);
  h.determinants[5] = tiny::determinant<3>([&](int i, int j) {
    ++h.accessor_calls;
    return h.rows[j][i];
  });
  h.determinants[6] = tiny::lu(read_only.rows).determinant();
  h.determinants[7] = tiny::cholesky<3>(pointer).determinant();
  h.phase = tiny::slogdet(h.flat).phase;
  const auto write = [&](int i, int j) -> T& { return h.flat_inverse[3 * i + j]; };
  h.all_ok = tiny::solve(h.rows, h.vector) == Status::ok &&
             tiny::solve<3>(pointer, &h.pointed_at[0], tiny::Unpivoted{}) == Status::ok &&
             tiny::inverse(h.flat, h.inverse) == Status::ok &&
             tiny::inverse(h.rows, write) == Status::ok;
}

/// Fills and judges the holders, for a T with the bytes of Std, which is real or a std::complex.
template <class Std>
class HolderJudge {
 public:
  template <class T>
  static void fill(Holders<T>& h) {
    h = {};
    for (int i = 0; i < 3; ++i) {
      Std side = 0;
      for (int j = 0; j < 3; ++j) {
        h.rows[i][j] = h.flat[3 * i + j] = h.padded[i][j] = cast<T>(entry(i, j));
        side += entry(i, j) * solution(j);
      }
      h.vector[i] = h.pointed_at[i] = cast<T>(side);
    }
  }

  template <class T>
  static void judge(const Holders<T>& h) {
    EXPECT_TRUE(h.all_ok);
    EXPECT_EQ(h.accessor_calls, 9);
    for (const T& determinant : h.determinants) expect_near(cast<Std>(determinant), 4);
    expect_near(cast<Std>(h.phase), 1);
    for (int i = 0; i < 3; ++i) {
      expect_near(cast<Std>(h.vector[i]), solution(i));
      expect_near(cast<Std>(h.pointed_at[i]), solution(i));
      for (int j = 0; j < 3; ++j) {
        Std sum = 0;
        for (int k = 0; k < 3; ++k) sum += cast<Std>(h.inverse[i][k]) * entry(k, j);
        expect_near(sum, i == j ? 1 : 0);
        expect_near(cast<Std>(h.flat_inverse[3 * i + j]), cast<Std>(h.inverse[i][j]));
      }
    }
  }

 private:
  template <class To, class From>
  static To cast(const From& from) {
    To to;
    std::memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
    return to;
  }

  // Tridiagonal and Hermitian, with 2 on the diagonal and units beside it: the determinant is 4.
  static Std entry(int i, int j) {
    if (std::abs(i - j) != 1) return i == j ? 2 : 0;
    if constexpr (std::is_floating_point_v<Std>) {
      return -1;
    } else {
      return {0, static_cast<typename Std::value_type>(j - i)};
    }
  }

  static Std solution(int i) { return std::array<Std, 3>{1, -2, 3}[i]; }
  static void expect_near(Std found, Std expected) { EXPECT_LT(std::abs(found - expected), 1e-5); }
};

}  // namespace pivotry::test
