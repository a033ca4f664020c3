// Netlib's feasible and infeasible models, against the answers that their expected.csv state.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "io/lp_file.hpp"
#include "lp/fixture.hpp"

namespace pivotry::test {
namespace {

constexpr Index kMostRowsOnCpu = 1500;
constexpr Index kMostRowsOnGpu = 3000;

// A line of expected.csv, by its headings.
using Record = std::map<std::string, std::string>;

std::vector<Record> read_table(const std::filesystem::path& path) {
  const auto cells_of = [](const std::string& line) {
    std::istringstream stream(line.substr(0, line.find('\r')));
    std::vector<std::string> cells;
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    return cells;
  };
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> headings = cells_of(line);
  std::vector<Record> records;
  while (std::getline(file, line)) {
    Record& record = records.emplace_back();
    const std::vector<std::string> cells = cells_of(line);
    for (std::size_t at = 0; at < cells.size(); ++at) record[headings.at(at)] = cells[at];
  }
  return records;
}

struct Case {
  Target target = Target::cpu;
  std::string folder;
  std::string name;  // Empty for the one case that stands for a missing folder.
  std::string status = {};
  double objective = 0;
};

void PrintTo(const Case& model, std::ostream* stream) {
  *stream << model.folder << '/' << model.name;
}

std::vector<Case> cases_in(const std::string& folder) {
  std::vector<Case> cases;
  for (Record& record : read_table(data_path(folder + "/expected.csv"))) {
    const std::string& exact = record["exact_objective"];
    const std::string& stated = exact.empty() ? record["objective"] : exact;
    for (const Target target : {Target::cpu, Target::cuda}) {
      const Index most_rows = target == Target::cpu ? kMostRowsOnCpu : kMostRowsOnGpu;
      if (std::stoll(record["rows"]) > most_rows) continue;
      cases.push_back({target, folder, record["name"], record["status"],
                       stated.empty() ? 0 : std::stod(stated)});
    }
  }
  if (cases.empty()) cases.push_back({Target::cpu, folder, ""});
  return cases;
}

// Such as "gfrd_pnc_cuda".
std::string name_of(const testing::TestParamInfo<Case>& test) {
  std::string name = test.param.name.empty() ? "all" : test.param.name;
  std::ranges::replace(name, '-', '_');
  return name + "_" + to_string(test.param.target);
}

class RealData : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA(GetParam().folder + "/expected.csv");
    if (GetParam().target != Target::cpu) require_gpu();
  }
};
INSTANTIATE_TEST_SUITE_P(Netlib, RealData, testing::ValuesIn(cases_in("lp/netlib")), name_of);
INSTANTIATE_TEST_SUITE_P(Infeasible, RealData, testing::ValuesIn(cases_in("lp/infeasible")),
                         name_of);

TEST_P(RealData, GetsTheStatedAnswer) {
  const Case& expected = GetParam();
  const io::LinearProgram program =
      io::read_linear_program(data_path(expected.folder + "/" + expected.name + ".mps.gz"));
  Context context = make_context(expected.target);

  const auto start = std::chrono::steady_clock::now();
  const lp::Result result = lp::solve(context, program.model());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print("{} on {}: {} by {}, {}, {} iterations, {:.3f} s\n", expected.name,
             to_string(expected.target), program.rows(), program.columns(),
             to_string(result.status), result.iterations, elapsed.count());

  const lp::Check check = lp::check_solution(context, program.model(), result);
  ASSERT_EQ(to_string(result.status), expected.status) << figures_of(result.check);
  EXPECT_TRUE(check.passed) << figures_of(check);
  if (result.status != Status::optimal) return;
  EXPECT_NEAR(result.objective, expected.objective, 1e-8 * std::abs(expected.objective));
}

}  // namespace
}  // namespace pivotry::test
