// The readers of linear programs and their solutions. Whatever they accept goes on to the solver.
#include <tuple>

#include "fuzz/parser.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::fuzz {
namespace {

constexpr const char* kFreeMps = R"(NAME free
OBJSENSE
 MAX
ROWS
 N gain
 L cap
 G floor
 E fixed
COLUMNS
 M 'MARKER' 'INTORG'
 p gain 2 cap 1
 M 'MARKER' 'INTEND'
 q gain -1 floor 1
 q fixed 1D0 $ A comment
 r cap 3
RHS
 rhs cap 12 gain 5
RANGES
 range floor 4
BOUNDS
 UP bound p 9
 MI bound q
 FX bound r 1
ENDATA
)";

constexpr const char* kFixedMps = R"(* A comment
NAME          FIXED
ROWS
 N  COST
 G  ROW 1
COLUMNS
    X 1       COST               1.0   ROW 1              2.0
RHS
              ROW 1              4.0
BOUNDS
 BV           X 1
ENDATA
)";

constexpr const char* kCplex = R"(\ A comment
Maximize
  gain: 2 p - q + 5
Subject To
  cap: p + 3 r + p <= 12
  band: -10 <= q - p <= 4
  q + r = 1e0
Bounds
  q free
  1 <= r <= inf
General
  p
End
)";

constexpr const char* kSolution = R"({"version": 1, "status": "optimal", "objective": 3,
"x": {"p": 3, "q": 0}, "activities": {"cap": 3}, "duals": {"c\u0061p": 1.0e0},
"reduced_costs": {"p": 0, "q": 1}, "farkas": {"cap": -1}, "ray": {"p": 1, "q": 0},
"basis": {"columns": {"p": "basic", "q": "at_lower"}, "rows": {"cap": "at_upper"}}, "a": [true, null]})";

Context& cpu() {
  static Context context(Device::cpu(), {.threads = 1});
  return context;
}

void read_program(const std::string& path, std::size_t size) {
  // The size varies with the mutations, and so picks among the options.
  io::LpOptions options = {.relax = true};
  for (const io::Convention& convention : io::kConventions) {
    if (size % 3 < 2) options.*convention.choice = convention.choices.at(size % 3);
    size /= 3;
  }
  const io::LinearProgram program = io::read_linear_program(path, options);
  const lp::Result result = lp::solve(cpu(), program.model(), {.iteration_limit = 100});
  const bool claims = result.status != Status::limit && result.status != Status::check_failed;
  require(result.check.passed || !claims, "a claim has its proof");
}

void read_solution(const std::string& path, std::size_t /*size*/) {
  io::LinearProgram program;
  program.column_names = {"p", "q"};
  program.row_names = {"cap"};
  program.costs = {1, 2};
  program.column_lower = {0, 0};
  program.column_upper = {lp::kInfinity, 1};
  program.row_lower = program.row_upper = {3};
  program.offsets = {0, 1, 2};
  program.indices = {0, 0};
  program.values = {1, 1};

  const io::SolutionFile file(path);
  const lp::Options warm = {.start = file.start_for(program).basis};
  require(lp::solve(cpu(), program.model(), warm).status == Status::optimal, "any start will do");
  std::ignore = lp::check_solution(cpu(), program.model(), file.solution_of(program));
}

}  // namespace

void add_program_parsers(Parsers& parsers) {
  parsers.push_back({"mps", from_file(".mps", read_program), {kFreeMps, kFixedMps}});
  parsers.push_back({"cplex_lp", from_file(".lp", read_program), {kCplex}});
  parsers.push_back(
      {"dense_lp", from_file(".txt", read_program), {"2 3\n1 2 0\n4 1\n1 1 1\n0 1 -1\n"}});
  parsers.push_back({"solution", from_file(".json", read_solution), {kSolution}});
}

}  // namespace pivotry::fuzz
