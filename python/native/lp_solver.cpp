// A linear program that is kept between solves.
#include <nanobind/stl/optional.h>

#include <optional>

#include "bindings.hpp"
#include "lp_call.hpp"
#include "pivotry/lp/solver.hpp"

namespace pivotry::python {
namespace {

using Indices = HostVector<Index>;
using Chosen = std::optional<Indices>;

lp::Selection selection_of(const Chosen& chosen) {
  return chosen ? lp::Selection(span_of(*chosen)) : std::nullopt;
}

template <class T>
nb::object copy_of(std::span<const T> list) {
  return to_numpy(std::vector<T>(list.begin(), list.end()));
}

nb::dict fields_of_model(const lp::Solver& solver) {
  const lp::Model& model = solver.model();
  const auto& [pattern, values] = std::get<lp::SparseView>(model.matrix);
  nb::dict fields;
  fields["matrix"] =
      nb::make_tuple(nb::make_tuple(pattern.rows, pattern.columns, copy_of(pattern.offsets),
                                    copy_of(pattern.indices), true),
                     copy_of(values));
  fields["costs"] = copy_of(model.costs);
  fields["row_lower"] = copy_of(model.row_lower);
  fields["row_upper"] = copy_of(model.row_upper);
  fields["column_lower"] = copy_of(model.column_lower);
  fields["column_upper"] = copy_of(model.column_upper);
  return fields;
}

void bind_changes(nb::class_<lp::Solver>& type) {
  using lp::Solver;
  const nb::arg any;
  const auto optional = nb::arg().none();
  type.def("set_objective", [](Solver& solver, bool maximize, double constant) {
    solver.set_constant(constant);
    solver.set_sense(maximize ? lp::Sense::maximize : lp::Sense::minimize);
  });
  type.def("set_epsilons", [](Solver& solver, const nb::tuple& numbers) {
    solver.set_epsilons(epsilons_of(numbers));
  });
  type.def(
      "set_costs",
      [](Solver& solver, const Numbers& costs, const Chosen& columns) {
        solver.set_costs(span_of(costs), selection_of(columns));
      },
      any, optional);
  for (const auto& [name, set] : {std::pair("set_column_bounds", &Solver::set_column_bounds),
                                  std::pair("set_row_bounds", &Solver::set_row_bounds)}) {
    type.def(
        name,
        [member = set](Solver& solver, const Numbers& lower, const Numbers& upper,
                       const Chosen& chosen) {
          (solver.*member)(span_of(lower), span_of(upper), selection_of(chosen));
        },
        any, any, optional);
  }
  type.def("set_coefficients",
           [](Solver& solver, const Indices& rows, const Indices& columns, const Numbers& values) {
             solver.set_coefficients(span_of(rows), span_of(columns), span_of(values));
           });
  type.def("add_columns", [](Solver& solver, const MatrixArrays& matrix, const Numbers& costs,
                             const Numbers& lower, const Numbers& upper) {
    solver.add_columns({view_of(matrix), span_of(costs), span_of(lower), span_of(upper)});
  });
  type.def("add_rows", [](Solver& solver, const MatrixArrays& matrix, const Numbers& lower,
                          const Numbers& upper) {
    solver.add_rows({view_of(matrix), span_of(lower), span_of(upper)});
  });
  type.def("remove_columns",
           [](Solver& solver, const Indices& columns) { solver.remove_columns(span_of(columns)); });
  type.def("remove_rows",
           [](Solver& solver, const Indices& rows) { solver.remove_rows(span_of(rows)); });
}

}  // namespace

void bind_lp_solver(nb::module_& module) {
  nb::class_<lp::Solver> type(module, "LpSolver");
  type.def("__init__", [](lp::Solver* solver, const Settings& settings, const nb::dict& fields) {
    const BorrowedModel model(fields);
    new (solver) lp::Solver(
        Call(settings).run([&](Context& context) { return lp::Solver(context, model.get()); }));
  });
  type.def("rows", &lp::Solver::rows)
      .def("columns", &lp::Solver::columns)
      .def("model", fields_of_model);
  type.def("solve", [](lp::Solver& solver, const Settings& settings, const nb::dict& asked,
                       const nb::dict& found) {
    call_solver(settings, asked, found, [&](Context& context, const lp::Options& options) {
      return solver.solve(context, options);
    });
  });
  bind_changes(type);
}

}  // namespace pivotry::python
