// Netlib's feasible and infeasible models, against the answers that their expected.csv state.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>

#include "lp/fixture.hpp"
#include "lp/real_models.hpp"

namespace pivotry::test {
namespace {

struct Reach {
  Engine engine;
  Index most_rows = std::numeric_limits<Index>::max();
};

// A dense inverse takes minutes over the larger models.
constexpr std::array<Reach, 10> kReaches = {{{kSparseCpu},
                                             {presolved(kSparseCpu)},
                                             {kDenseCpu, 1000},
                                             {presolved(kDenseCpu), 300},
                                             {kDenseCuda, 3000},
                                             {presolved(kDenseCuda), 300},
                                             {by_pdhg(presolved(kSparseCpu)), 300},
                                             {by_pdhg(kDenseCuda), 1000},
                                             {by_barrier(presolved(kSparseCpu))},
                                             {by_barrier(kDenseCuda), 3000}}};

struct Case {
  Engine engine;
  RealModel model;  // It has no name in the one case that stands for a missing folder.
};

void PrintTo(const Case& test, std::ostream* stream) {
  *stream << test.model.folder << '/' << test.model.name;
}

std::vector<Case> cases_in(const std::string& folder) {
  if (!std::filesystem::exists(data_path(folder + "/expected.csv"))) {
    return {{kSparseCpu, {.folder = folder}}};
  }
  std::vector<Case> cases;
  for (const RealModel& model : real_models(folder)) {
    for (const auto& [engine, most_rows] : kReaches) {
      if (model.rows <= most_rows) cases.push_back({engine, model});
    }
  }
  return cases;
}

// Such as "gfrd_pnc_cuda".
std::string name_of(const testing::TestParamInfo<Case>& test) {
  std::string name = test.param.model.name.empty() ? "all" : test.param.model.name;
  std::ranges::replace(name, '-', '_');
  return name + "_" + to_string(test.param.engine);
}

class RealData : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA(GetParam().model.folder + "/expected.csv");
    if (GetParam().engine.target != Target::cpu) require_gpu();
  }
};
INSTANTIATE_TEST_SUITE_P(Netlib, RealData, testing::ValuesIn(cases_in("lp/netlib")), name_of);
INSTANTIATE_TEST_SUITE_P(Infeasible, RealData, testing::ValuesIn(cases_in("lp/infeasible")),
                         name_of);

TEST_P(RealData, GetsTheStatedAnswer) {
  const auto& [engine, expected] = GetParam();
  const io::LinearProgram program = expected.read();
  Context& context = shared_context(engine.target);

  const auto start = std::chrono::steady_clock::now();
  const lp::Result result = lp::solve(context, program.model(), engine.options());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print("{} on {}: {} by {}, {}, {} iterations, {:.3f} s\n", expected.name, to_string(engine),
             program.rows(), program.columns(), to_string(result.status), result.iterations,
             elapsed.count());

  const lp::Check check = lp::check_solution(context, program.model(), result);
  ASSERT_EQ(to_string(result.status), expected.status) << figures_of(result.check);
  EXPECT_TRUE(check.passed) << figures_of(check);
  EXPECT_EQ(result.basis_form, engine.form);
  if (result.status != Status::optimal) return;
  EXPECT_NEAR(result.objective, expected.objective, 1e-8 * std::abs(expected.objective));
}

}  // namespace
}  // namespace pivotry::test
