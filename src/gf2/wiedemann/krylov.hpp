// The Krylov stage: terms xᵀ·Mⁱ·y, each of which also tests the product that led to it.
#pragma once

#include <optional>
#include <vector>

#include "gf2/wiedemann/square.hpp"
#include "gf2/wiedemann/state.hpp"

namespace pivotry::gf2::wiedemann {

/// x is dense and random, so no structure in the matrix can hide from it. With c its first word,
/// the block d = Mᵀ·c goes beside it, and then cᵀ·(M·v) must equal dᵀ·v for every power v.
class Krylov {
 public:
  static constexpr Index kMostBatch = 256;

  Krylov(const Job& job, const Square& m, const Blocking& blocking, const RandomWords& random);

  /// What it allocates, for so many positions.
  [[nodiscard]] static double bytes(Index held, const Blocking& blocking);

  /// Starts from this process's part of a power.
  void load(std::span<const Word> power);
  [[nodiscard]] Words power() const { return packed(power_.data(), m_.held(), words_); }
  [[nodiscard]] std::vector<Word> power_on_host() const { return power_.to_host(); }

  /// Takes `count` more powers. Returns the terms of the power that it started from and of those,
  /// or nothing if a product was wrong.
  [[nodiscard]] std::optional<std::vector<Word>> advance(Index count);

 private:
  /// The words of a term with its check.
  [[nodiscard]] Index checked_size() const { return x_words_ * kWordBits * words_; }

  const Job& job_;
  const Square& m_;
  Index words_;
  Index x_words_;
  core::Buffer<Word> x_;
  core::Buffer<Word> power_;
  core::Buffer<Word> next_;
};

}  // namespace pivotry::gf2::wiedemann
