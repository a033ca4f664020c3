// One run of Montgomery's block Lanczos on M = BᵀB, in Thomé's form with two blocks, V and P:
//
//     T = VᵀMV      D = a largest choice of columns on which T is invertible
//     U = VᵀM²V     W = that inverse, and zero elsewhere
//     V ← MV·D + V·(W·(U·D + T·(I − D)) + I − D) + P·T·D
//     P ← V·W + P·(I − D)
//
// Each V is M-orthogonal to all the columns chosen before. V starts random, rather than as M times
// something. So its part in the kernel, which no T or U sees, is carried along, and when T = 0
// little else is left. No solution has to be accumulated.
//
// Montgomery, "A block Lanczos algorithm for finding dependencies over GF(2)", 1995.
// Thomé, "A modified block Lanczos algorithm with fewer vectors", 2016.
#pragma once

#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "gf2/dense/kernel_basis.hpp"
#include "gf2/grid/team.hpp"

namespace pivotry::gf2 {

/// All that a run needs to go on, beside its seed. Under their rows for A's columns, V and P have a
/// square of rows where M is zero and V starts as I, which follows the weights of the kernel's
/// part.
struct LanczosState {
  Tally tally;
  std::vector<Word> v;
  std::vector<Word> p;
};

/// This process's part of the leader's whole state.
[[nodiscard]] LanczosState scatter(Team& team, LanczosState whole, Index columns, Index words);

/// Blocks have the positions that this process holds, and the leader's also have the weights. Every
/// process has all the square matrices.
class Lanczos {
 public:
  /// B applies the `factors` from first to last.
  Lanczos(core::Backend& backend, Team& team, std::span<const Operator* const> factors, Index words,
          const RandomWords& random);

  /// What a run on one matrix allocates, for the rows and the columns that this process holds.
  [[nodiscard]] static double bytes(Index rows, Index columns, Index words);

  /// Gives the back end work, and does not wait if the process is alone. Once T = 0, an iteration
  /// changes nothing.
  void iterate();

  [[nodiscard]] Tally tally() const { return tally_.to_host().front(); }

  /// Whether V is still orthogonal to the first columns chosen, and to P. An error anywhere in the
  /// run so far, unless it lies in the kernel, breaks one of the two.
  [[nodiscard]] bool is_intact();

  /// This process's part.
  [[nodiscard]] LanczosState state() const;
  void restore(const LanczosState& state);

  /// The candidates are V after the first `changes_of_variables` factors. Only the leader gets it.
  [[nodiscard]] FinalBlock final_block(Index changes_of_variables);

  [[nodiscard]] Words v() const { return whole(v_); }
  [[nodiscard]] Words p() const { return whole(p_); }

 private:
  [[nodiscard]] Index bits() const { return words_ * kWordBits; }
  [[nodiscard]] Index weight_rows() const { return team_.is_leader() ? bits() : 0; }
  [[nodiscard]] Words whole(const core::Buffer<Word>& block) const;
  [[nodiscard]] Words head(const core::Buffer<Word>& block) const;
  [[nodiscard]] Words tail(const core::Buffer<Word>& block) const;
  [[nodiscard]] Words stage(Index factor, Index words) const;
  [[nodiscard]] Coefficients coefficients() const;

  /// Returns B·x, in the last stage.
  Words apply(ConstWords x);
  /// y = Bᵀ times the last stage, which stays as it is.
  void apply_transposed(Words y);
  void find_inner(ConstWords x, ConstWords y, Words product);

  void upload(std::span<const Word> from, Word* to);
  [[nodiscard]] std::vector<Word> download(ConstWords block) const;

  core::Backend& backend_;
  Team& team_;
  std::unique_ptr<Steps> steps_;
  std::vector<const Operator*> factors_;
  Index columns_;  // Those that this process holds.
  Index words_;
  core::Buffer<Word> v_;
  core::Buffer<Word> p_;
  core::Buffer<Word> mv_;
  std::vector<core::Buffer<Word>> stages_;  // What each factor gives.
  core::Buffer<Word> witness_;              // M times 64 of the first columns chosen.
  core::Buffer<Word> squares_;
  core::Buffer<Tally> tally_;
};

}  // namespace pivotry::gf2
