// Solving and checking a linear program, and the files of its solutions.
#include <array>
#include <optional>

#include "bindings.hpp"
#include "call.hpp"
#include "lp_fields.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::python {
namespace {

// Fills `found` with the result's fields, even if a signal's handler ends the run by raising.
void solve_model(const Settings& settings, const nb::dict& fields, const nb::dict& asked,
                 const nb::dict& found) {
  Call call(settings);
  const BorrowedModel model(fields);
  const auto [primal, dual] = nb::cast<std::array<double, 2>>(asked["tolerances"]);
  const lp::Options options{
      .time_limit_seconds = nb::cast<double>(asked["time_limit"]),
      .iteration_limit = nb::cast<Index>(asked["iteration_limit"]),
      .start = basis_of(asked["basis"]),
      .progress =
          [&](const lp::Iterate& at) { return call.report(at.iterations, at.infeasibility); },
      .basis_form = static_cast<lp::BasisForm>(nb::cast<int>(asked["basis_form"])),
      .presolve = nb::cast<bool>(asked["presolve"]),
      .tolerances = {primal, dual},
      .method = static_cast<lp::Method>(nb::cast<int>(asked["method"])),
      .tolerance = nb::cast<double>(asked["tolerance"]),
      .start_point = {vector_of<double, Numbers>(asked["x"]),
                      vector_of<double, Numbers>(asked["duals"])}};
  std::optional<lp::Result> last;
  const auto solve = [&](Context& context) {
    try {
      return lp::solve(context, model.get(), options);
    } catch (const lp::Interrupted& stop) {
      last = stop.result();
      throw;
    }
  };
  try {
    fill(found, call.run(solve));
  } catch (const nb::python_error&) {
    if (last) fill(found, std::move(*last));
    throw;
  }
}

nb::tuple check_claim(const Settings& settings, const nb::dict& fields, const nb::dict& claim,
                      std::array<double, 2> tolerances) {
  const BorrowedModel model(fields);
  const lp::Solution solution = solution_of(claim);
  return tuple_of(Call(settings).run([&](Context& context) {
    return lp::check_solution(context, model.get(), solution, {tolerances[0], tolerances[1]});
  }));
}

// All that a solution's file needs of a model.
io::LinearProgram names_of(const nb::dict& fields) {
  io::LinearProgram program;
  for (const nb::handle name : fields["row_names"])
    program.row_names.push_back(string_of(nb::cast<nb::bytes>(name)));
  for (const nb::handle name : fields["column_names"])
    program.column_names.push_back(string_of(nb::cast<nb::bytes>(name)));
  program.column_lower = vector_of<double, Numbers>(fields["column_lower"]);
  program.column_upper = vector_of<double, Numbers>(fields["column_upper"]);
  return program;
}

}  // namespace

void bind_lp(nb::module_& module) {
  module.def("solve_lp", solve_model).def("check_lp", check_claim);
  module.def(
      "write_solution", [](const nb::bytes& path, const nb::dict& names, const nb::dict& solution) {
        return nb::bytes(
            io::write_solution(string_of(path), names_of(names), solution_of(solution)).c_str());
      });
  module.def("read_solution", [](const nb::bytes& path, const nb::dict& names) {
    lp::Solution solution = io::SolutionFile(string_of(path)).solution_of(names_of(names));
    return fields_of(solution);
  });
  module.def("read_basis", [](const nb::bytes& path, const nb::dict& names) {
    return tuple_of(io::SolutionFile(string_of(path)).start_for(names_of(names)).basis);
  });
}

}  // namespace pivotry::python
