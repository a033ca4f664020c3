// One run of block Wiedemann, from wherever its state stands: the Krylov sequences, their linear
// generator, and the solutions (krylov, lingen and mksol).
//
// Coppersmith, "Solving homogeneous linear equations over GF(2) via block Wiedemann algorithm",
// 1994.
#pragma once

#include <memory>

#include "gf2/wiedemann/horner.hpp"
#include "gf2/wiedemann/krylov.hpp"

namespace pivotry::gf2::wiedemann {

/// All the team's processes make each call, and get the leader's answer. A stage that the caller
/// cancels saves the state, and throws Cancelled.
class Run {
 public:
  Run(const Job& job, const Operator& a, const Problem& problem, State& state,
      BatchScheduler& scheduler);

  /// Completes a sequence, if the run is not past that. Returns false if a product was wrong.
  [[nodiscard]] bool extend(Index which);
  /// Once the sequences are complete. Returns the state's solution stage, which it may have had.
  [[nodiscard]] Solution& find_generator();
  /// Makes passes until the kernel basis is complete, or this run can add no more.
  void solve(Solution& solution);

  /// How far the run has come.
  [[nodiscard]] double fraction() const;

 private:
  enum class Pass : std::uint8_t { sound, failed, poor };

  /// This process's part of y, or of one sequence's columns of it.
  [[nodiscard]] std::vector<Word> draw_start() const;
  [[nodiscard]] std::vector<Word> draw_start(Index sequence) const;
  [[nodiscard]] std::vector<Word> joined_terms();
  void evaluate(Solution& solution, Horner& horner);
  Pass clean_up(Horner& horner);
  void save_and_go_on(const BatchScheduler::Decision& decision);

  const Job& job_;
  Team& team_;
  const Problem& problem_;
  State& state_;
  BatchScheduler& scheduler_;
  const Blocking& blocking_;
  Index length_;
  RandomWords random_;
  Square m_;
  std::unique_ptr<Krylov> krylov_;
};

}  // namespace pivotry::gf2::wiedemann
