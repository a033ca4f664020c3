// The check of a batch's certificates passes the true ones, and none that is off in the 17th digit.
#include "lp/check/by_team.hpp"

#include <gtest/gtest.h>

#include "lp/known.hpp"

namespace pivotry::test {
namespace {

using lp::batch::Precise;

struct PlainTeam {
  static void for_each(int count, auto body) {
    for (int at = 0; at < count; ++at) body(at);
  }
  static auto merged(auto value) { return value; }
  static std::uint64_t largest(std::uint64_t value) { return value; }
  template <class Sum>
  static void sum_lines(int lines, int length, auto counts, auto add, auto finish) {
    for_each(lines, [&](int line) {
      Sum sum{};
      for (int k = 0; k < length; ++k) {
        if (counts(k)) add(sum, line, k);
      }
      finish(line, sum);
    });
  }
};

class Checked {
 public:
  explicit Checked(const Program& p) {
    task_.rows = static_cast<int>(p.rows());
    task_.columns = static_cast<int>(p.columns());
    task_.sense = p.sense;
    task_.matrix.data = p.entries.data();
    task_.costs.data = p.costs.data();
    task_.row_lower.data = p.row_lower.data();
    task_.row_upper.data = p.row_upper.data();
    task_.column_lower.data = p.column_lower.data();
    task_.column_upper.data = p.column_upper.data();
  }

  [[nodiscard]] lp::checking::TeamCheck<PlainTeam> check() { return {team_, item_}; }

 private:
  PlainTeam team_;
  lp::batch::Task task_;
  lp::batch::Item item_{task_, 0};
};

std::vector<Precise> precise(const Numbers& v, double sign = 1) {
  std::vector<Precise> result;
  for (const double entry : v) result.push_back({sign * entry});
  return result;
}

TEST(TeamCheck, AnOptimumFailsWithAnyEntrySlightlyOff) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const auto [program, answer] = known_optimum({.seed = seed, .rows = 6, .columns = 9});
    Checked model(program);
    std::vector<Precise> x = precise(answer.x);
    std::vector<Precise> y = precise(answer.duals, program.sense == lp::Sense::minimize ? 1 : -1);
    const auto passes = [&] {
      return model.check().is_optimal(x.data(), y.data(), [](int, double) {});
    };
    EXPECT_TRUE(passes()) << seed;
    for (std::vector<Precise>* const list : {&x, &y}) {
      for (Precise& entry : *list) {
        const Precise right = entry;
        for (const double error : {1e-16, -1e-16, std::nan("")}) {
          entry = right + Precise{error};
          EXPECT_FALSE(passes()) << seed << ' ' << error;
        }
        entry = right;
      }
    }
  }
}

TEST(TeamCheck, AFarkasVectorAndARayProveOnlyTheirOwnModels) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Recipe recipe{.seed = seed, .rows = 6, .columns = 9};
    const Known infeasible = known_infeasible(recipe);
    const Known unbounded = known_unbounded(recipe);
    const Known optimal = known_optimum(recipe);
    const std::vector<Precise> farkas = precise(infeasible.answer.farkas);
    const std::vector<Precise> ray = precise(unbounded.answer.ray);
    const auto no_slack = [](int /*j*/) { return 0.0; };
    EXPECT_TRUE(Checked(infeasible.program).check().is_farkas(farkas.data(), no_slack)) << seed;
    EXPECT_TRUE(Checked(unbounded.program).check().is_ray(ray.data())) << seed;
    EXPECT_FALSE(Checked(optimal.program).check().is_farkas(farkas.data(), no_slack)) << seed;
    EXPECT_FALSE(Checked(optimal.program).check().is_ray(ray.data())) << seed;
    const std::vector<Precise> zeros(9);
    EXPECT_FALSE(Checked(infeasible.program).check().is_farkas(zeros.data(), no_slack)) << seed;
    EXPECT_FALSE(Checked(infeasible.program).check().is_feasible(zeros.data())) << seed;
    EXPECT_FALSE(Checked(unbounded.program).check().is_ray(zeros.data())) << seed;
  }
}

}  // namespace
}  // namespace pivotry::test
