// The ways to solve a linear program, for tests to run on each.
#pragma once

#include <ostream>
#include <string>

#include "pivotry/lp.hpp"
#include "support/environment.hpp"

namespace pivotry::test {

struct Engine {
  Target target;
  lp::BasisForm form;
  bool presolve;
  lp::Method method = lp::Method::automatic;

  /// `others`, with this engine's choices.
  [[nodiscard]] lp::Options options(lp::Options others = {}) const {
    others.basis_form = form;
    others.presolve = presolve;
    others.method = method;
    return others;
  }
};

inline constexpr Engine kSparseCpu{Target::cpu, lp::BasisForm::sparse, false};
inline constexpr Engine kDenseCpu{Target::cpu, lp::BasisForm::dense, false};
inline constexpr Engine kDenseCuda{Target::cuda, lp::BasisForm::dense, false};

constexpr Engine presolved(Engine engine) {
  engine.presolve = true;
  return engine;
}

constexpr Engine by_pdhg(Engine engine) {
  engine.method = lp::Method::pdhg;
  return engine;
}

constexpr Engine by_barrier(Engine engine) {
  engine.method = lp::Method::barrier;
  return engine;
}

/// Such as "cuda" or "presolved_sparse_cpu". Filters expect a test's name to end in its target.
inline std::string to_string(const Engine& engine) {
  return std::string(engine.method == lp::Method::pdhg ? "pdhg_" : "") +
         (engine.method == lp::Method::barrier ? "barrier_" : "") +
         (engine.presolve ? "presolved_" : "") +
         (engine.form == lp::BasisForm::dense ? "" : "sparse_") + to_string(engine.target);
}

inline void PrintTo(const Engine& engine, std::ostream* stream) {
  *stream << to_string(engine);
}

#define PIVOTRY_TEST_ON_EVERY_ENGINE(fixture)                                        \
  PIVOTRY_TEST_ON(fixture, kSparseCpu, kDenseCpu, kDenseCuda, presolved(kSparseCpu), \
                  presolved(kDenseCpu), presolved(kDenseCuda))

#define PIVOTRY_TEST_ON_EVERY_METHOD(fixture)                                                 \
  PIVOTRY_TEST_ON(fixture, kSparseCpu, kDenseCpu, kDenseCuda, presolved(kSparseCpu),          \
                  presolved(kDenseCpu), presolved(kDenseCuda), by_pdhg(kSparseCpu),           \
                  by_pdhg(presolved(kDenseCpu)), by_pdhg(kDenseCuda), by_barrier(kSparseCpu), \
                  by_barrier(kDenseCuda))

}  // namespace pivotry::test
