// Solving and checking a linear program, and the files of its solutions.
#include <array>

#include "bindings.hpp"
#include "lp_call.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::python {
namespace {

void solve_model(const Settings& settings, const nb::dict& fields, const nb::dict& asked,
                 const nb::dict& found) {
  const BorrowedModel model(fields);
  call_solver(settings, asked, found, [&](Context& context, const lp::Options& options) {
    return lp::solve(context, model.get(), options);
  });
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
