// The solution stage: w = Σ Mᵏ·y·Gₖ, where G is 64 combinations of the generator's columns. The
// sequence starts at M·y, so M·w = 0.
#pragma once

#include <vector>

#include "gf2/wiedemann/square.hpp"
#include "gf2/wiedemann/state.hpp"

namespace pivotry::gf2::wiedemann {

/// The leader's: G's coefficients, with a word for each column of y, from the highest down.
[[nodiscard]] std::vector<Word> combine_columns(const Generator& generator, Index n,
                                                const RandomWords& random);

class Horner {
 public:
  /// `y` and `sum` are this process's parts.
  Horner(const Job& job, const Square& m, Index n, std::span<const Word> y,
         std::span<const Word> sum);

  /// w ← M·w + y·Gₖ for each of these coefficients in turn. It waits for the device.
  void advance(std::span<const Word> coefficients);
  [[nodiscard]] std::vector<Word> sum() const { return sum_.to_host(); }

  /// This process's parts of A·w and M·w.
  struct Images {
    std::vector<Word> by_a;
    std::vector<Word> by_m;
  };
  [[nodiscard]] Images images();

 private:
  [[nodiscard]] Words block(const core::Buffer<Word>& buffer) const {
    return packed(buffer.data(), m_.held(), 1);
  }

  core::Backend& backend_;
  const Square& m_;
  Index n_;
  core::Buffer<Word> y_;
  core::Buffer<Word> sum_;
  core::Buffer<Word> next_;
  core::Buffer<Word> all_bits_;
};

}  // namespace pivotry::gf2::wiedemann
