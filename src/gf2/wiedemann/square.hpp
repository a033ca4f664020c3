// The square matrix M whose powers block Wiedemann takes, and whose kernel holds A's.
#pragma once

#include <memory>
#include <vector>

#include "core/buffer.hpp"
#include "gf2/job.hpp"

namespace pivotry::gf2::wiedemann {

/// A wide A gets rows of zeros. A tall one is folded: M = F·A, where F adds row i of A to row
/// i mod N and to a few random ones. Zero columns would crowd the kernel with false vectors.
class Square {
 public:
  /// `spread` is the number of those random rows. Checkpoints depend on the draws.
  Square(const Job& job, const Operator& a, Index words, Index spread, const RandomWords& random);

  /// The positions that this process holds.
  [[nodiscard]] Index held() const { return job_.team.held(a_.columns()); }
  [[nodiscard]] Steps& steps() const { return *steps_; }

  /// y = M·x. Returns A·x, which lasts until the next call or change to y.
  ConstWords multiply(ConstWords x, Words y) const;

  /// This process's part of Mᵀ·c, where c has random[i·stride] at position i. It comes from plain
  /// loops over the pattern, so that it can test the products.
  [[nodiscard]] std::vector<Word> transposed_times(const RandomWords& random, Index stride) const;

 private:
  [[nodiscard]] bool is_folded() const { return a_.rows() > a_.columns(); }
  /// The rows of M that row i of A goes to, for `at` up to the spread.
  [[nodiscard]] Index target(Index i, Index at) const;

  const Job& job_;
  const Operator& a_;
  Index spread_;
  RandomWords random_;
  std::unique_ptr<Steps> steps_;
  std::unique_ptr<Operator> fold_;
  core::Buffer<Word> unfolded_;
};

}  // namespace pivotry::gf2::wiedemann
