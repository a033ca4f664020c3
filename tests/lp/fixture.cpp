#include "lp/fixture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pivotry::test {
namespace {

using lp::Place;

void expect_lists(const Program& program, const lp::Result& result) {
  const auto expect_size = [](const Numbers& list, bool is_due, Index count, const char* name) {
    EXPECT_EQ(std::ssize(list), is_due ? count : 0) << name;
  };
  const Status status = result.status;
  expect_size(result.duals, status == Status::optimal, program.rows(), "duals");
  expect_size(result.reduced_costs, status == Status::optimal, program.columns(), "reduced_costs");
  expect_size(result.farkas, status == Status::infeasible, program.rows(), "farkas");
  expect_size(result.ray, status == Status::unbounded, program.columns(), "ray");
  const bool has_point = status != Status::infeasible || !result.x.empty();
  expect_size(result.x, has_point, program.columns(), "x");
  expect_size(result.activities, has_point, program.rows(), "activities");
  EXPECT_EQ(std::isfinite(result.objective), has_point) << result.objective;
}

// Each nonbasic variable has the bound that its place names, and is there if `values` are given.
void expect_places(const std::vector<Place>& places, const Numbers& lower, const Numbers& upper,
                   const Numbers& values) {
  ASSERT_EQ(places.size(), lower.size());
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (places[at] == Place::basic) continue;
    double value = places[at] == Place::at_lower ? lower[at] : upper[at];
    if (places[at] == Place::at_zero) {
      EXPECT_TRUE(lower[at] <= -1e5 && upper[at] >= 1e5) << at << " has a near bound";
      value = 0;
    }
    EXPECT_TRUE(std::isfinite(value)) << at << " is at a bound that it lacks";
    if (values.empty()) continue;
    EXPECT_NEAR(values[at], value, 1e-7 * (1 + std::abs(value))) << at << " is not in its place";
  }
}

void expect_basis(const Program& program, const lp::Result& result) {
  const lp::Basis& basis = result.basis;
  EXPECT_EQ(std::ranges::count(basis.columns, Place::basic) +
                std::ranges::count(basis.rows, Place::basic),
            program.rows());
  const bool is_optimal = result.status == Status::optimal;
  expect_places(basis.columns, program.column_lower, program.column_upper,
                is_optimal ? result.x : Numbers{});
  expect_places(basis.rows, program.row_lower, program.row_upper,
                is_optimal ? result.activities : Numbers{});
}

}  // namespace

Judged solve_on(const Engine& engine, const Program& program, const lp::Options& options,
                Storage storage) {
  Context& context = shared_context(engine.target);
  Judged result{lp::solve(context, Stored(program, storage).model(), engine.options(options))};
  EXPECT_EQ(result.basis_form, engine.form);
  if (result.status == Status::check_failed) {
    ADD_FAILURE() << "nothing was proved in " << result.iterations
                  << " iterations: " << figures_of(result.check);
    return result;
  }
  expect_lists(program, result);
  expect_basis(program, result);
  const bool claims = result.status != Status::limit;
  EXPECT_EQ(result.check.passed, claims);
  EXPECT_EQ(lp::check_solution(context, program.model(), result).passed, claims);
  return result;
}

void Solving::SetUp() {
  if (GetParam().target != Target::cpu) require_gpu();
}

Judged Solving::solve(const Program& program, const lp::Options& options, Storage storage) {
  return solve_on(GetParam(), program, options, storage);
}

Judged Solving::expect_optimum(const Program& program, double objective, const lp::Options& options,
                               Storage storage) {
  Judged result = solve(program, options, storage);
  EXPECT_EQ(to_string(result.status), "optimal");
  if (result.status == Status::optimal) expect_objective(result.objective, objective);
  return result;
}

Judged Solving::expect_answer(const Known& known, const lp::Options& options, Storage storage) {
  if (known.answer.status == Status::optimal) {
    return expect_optimum(known.program, known.answer.objective, options, storage);
  }
  Judged result = solve(known.program, options, storage);
  EXPECT_EQ(to_string(result.status), to_string(known.answer.status));
  return result;
}

std::string figures_of(const lp::Check& check) {
  return fmt::format("primal {:.2g}, dual {:.2g}, gap {:.2g}, margin {:.2g}, residual {:.2g}",
                     check.primal_violation, check.dual_violation, check.gap, check.margin,
                     check.residual);
}

void expect_near(const Numbers& actual, const Numbers& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t at = 0; at < actual.size(); ++at) {
    ASSERT_NEAR(actual[at], expected[at], tolerance * (1 + std::abs(expected[at]))) << "at " << at;
  }
}

void expect_objective(double actual, double expected) {
  EXPECT_NEAR(actual, expected, 1e-8 * std::max(1.0, std::abs(expected)));
}

bool same_bits(const Numbers& first, const Numbers& second) {
  return std::ranges::equal(std::as_bytes(std::span(first)), std::as_bytes(std::span(second)));
}

void expect_same_bits(const lp::Result& first, const lp::Result& second) {
  using lp::Solution;
  EXPECT_EQ(first.status, second.status);
  EXPECT_EQ(first.iterations, second.iterations);
  EXPECT_TRUE(same_bits({first.objective}, {second.objective}));
  for (const auto list : {&Solution::x, &Solution::activities, &Solution::duals,
                          &Solution::reduced_costs, &Solution::farkas, &Solution::ray}) {
    EXPECT_TRUE(same_bits(first.*list, second.*list));
  }
  EXPECT_EQ(first.basis.columns, second.basis.columns);
  EXPECT_EQ(first.basis.rows, second.basis.rows);
}

}  // namespace pivotry::test
