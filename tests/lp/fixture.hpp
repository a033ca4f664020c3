// Solves programs on each engine, and holds every result to what the interface promises.
#pragma once

#include "lp/engine.hpp"
#include "lp/known.hpp"

namespace pivotry::test {

/// A result that a test may discard, since it has been judged already.
struct Judged : lp::Result {};

/// Whatever the status, expects the lists that it calls for, a basis that suits the bounds, and a
/// proof that passes a second check.
Judged solve_on(const Engine& engine, const Program& program, const lp::Options& options = {},
                Storage storage = Storage::dense_rows);

class Solving : public testing::TestWithParam<Engine> {
 protected:
  void SetUp() override;
  static Context& context() { return shared_context(GetParam().target); }

  /// solve_on() the test's engine, whose basis form and presolve replace those of the options.
  static Judged solve(const Program& program, const lp::Options& options = {},
                      Storage storage = Storage::dense_rows);
  static Judged expect_optimum(const Program& program, double objective,
                               const lp::Options& options = {},
                               Storage storage = Storage::dense_rows);
  static Judged expect_answer(const Known& known, const lp::Options& options = {},
                              Storage storage = Storage::dense_rows);
};

std::string figures_of(const lp::Check& check);

/// Within tolerance·(1 + |expected|), entry by entry.
void expect_near(const Numbers& actual, const Numbers& expected, double tolerance = 1e-8);
void expect_objective(double actual, double expected);
bool same_bits(const Numbers& first, const Numbers& second);
void expect_same_bits(const lp::Result& first, const lp::Result& second);

}  // namespace pivotry::test
