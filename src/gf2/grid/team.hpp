// The processes that share a search for null vectors, and a matrix as each of them sees it.
//
// Each position of a block of vectors has one holder, which is the same for a matrix's rows as for
// its columns. A process keeps the positions that it holds in ascending order, so a shorter block's
// are the first of a longer one's. Every process makes the same calls in the same order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gf2/matrix/steps.hpp"

namespace pivotry::gf2 {

struct Tuning;

/// The blocks are this process's parts of them, in the back end's memory.
class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// Of the whole matrix.
  [[nodiscard]] virtual Index rows() const = 0;
  [[nodiscard]] virtual Index columns() const = 0;

  /// y = A·x
  virtual void multiply(Steps& steps, ConstWords x, Words y) const = 0;
  /// y = Aᵀ·x, if it was prepared for that.
  virtual void multiply_transposed(Steps& steps, ConstWords x, Words y) const = 0;
};

/// What a matrix is prepared for.
struct Purpose {
  /// In a row of the widest block.
  Index words;
  bool transposed_too = true;
  /// What the job needs beside the matrix.
  double spare_bytes = 0;
};

class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  [[nodiscard]] virtual bool is_alone() const = 0;
  /// The leader has the checkpoints, the clock and the answer.
  [[nodiscard]] virtual bool is_leader() const = 0;

  /// How many of the first `count` positions this process holds, and which it keeps at `at`.
  [[nodiscard]] virtual Index held(Index count) const = 0;
  [[nodiscard]] virtual Index position(Index at) const = 0;

  /// Replaces the words, in host memory, by their sum over the processes.
  virtual void sum(std::span<Word> words) = 0;
  /// Whether it holds for some process.
  [[nodiscard]] virtual bool any(bool holds) = 0;
  /// Fills the leader's block from its parts. The others give no block.
  virtual void gather_into(std::span<const Word> part, Index words, std::span<Word> whole) = 0;
  /// This process's part of the leader's block.
  [[nodiscard]] virtual std::vector<Word> scatter(std::vector<Word> whole, Index count,
                                                  Index words) = 0;

  /// The pattern has the whole matrix's shape and numbering, and at least the entries of this
  /// process's block. Others are ignored.
  [[nodiscard]] virtual std::unique_ptr<Operator> prepare(core::Backend& backend,
                                                          const SparsePattern& pattern,
                                                          const Purpose& purpose,
                                                          const Tuning& tuning) = 0;

  /// The leader's value, for all.
  [[nodiscard]] Index announce(Index value) {
    Word word = is_leader() ? static_cast<Word>(value) : 0;
    sum({&word, 1});
    return static_cast<Index>(word);
  }
  [[nodiscard]] bool leader_says(bool verdict) { return announce(Index{verdict}) != 0; }

  /// A block of `count` positions from its parts. It is empty but on the leader.
  [[nodiscard]] std::vector<Word> gather(std::vector<Word> part, Index count, Index words);

  /// This process's part of the block whose word t at position i is random[i·words + t].
  [[nodiscard]] std::vector<Word> draw(const RandomWords& random, Index count, Index words) const;
};

/// One process.
class Solo final : public Team {
 public:
  [[nodiscard]] bool is_alone() const override { return true; }
  [[nodiscard]] bool is_leader() const override { return true; }
  [[nodiscard]] Index held(Index count) const override { return count; }
  [[nodiscard]] Index position(Index at) const override { return at; }
  void sum(std::span<Word> /*words*/) override {}
  [[nodiscard]] bool any(bool holds) override { return holds; }
  void gather_into(std::span<const Word> part, Index /*words*/, std::span<Word> whole) override {
    std::ranges::copy(part, whole.begin());
  }
  [[nodiscard]] std::vector<Word> scatter(std::vector<Word> whole, Index /*count*/,
                                          Index /*words*/) override {
    return whole;
  }
  [[nodiscard]] std::unique_ptr<Operator> prepare(core::Backend& backend,
                                                  const SparsePattern& pattern,
                                                  const Purpose& purpose,
                                                  const Tuning& tuning) override;
};

}  // namespace pivotry::gf2
