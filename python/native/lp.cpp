// Linear programs, and the files of their solutions.
#include "pivotry/lp.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <variant>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::python {
namespace {

using Numbers = HostVector<double>;
using Places = HostVector<std::uint8_t>;

// A model as a dictionary of pivotry.lp.Model's fields. It holds the arrays that it borrows.
class BorrowedModel {
 public:
  explicit BorrowedModel(const nb::dict& fields)
      : matrix_(nb::cast<std::variant<SparseArrays, Input>>(fields["matrix"])) {
    const auto vector = [&](const char* name) {
      return span_of(vectors_.emplace_back(nb::cast<Numbers>(fields[name])));
    };
    model_ = {
        .costs = vector("costs"),
        .row_lower = vector("row_lower"),
        .row_upper = vector("row_upper"),
        .column_lower = vector("column_lower"),
        .column_upper = vector("column_upper"),
        .sense = nb::cast<bool>(fields["maximize"]) ? lp::Sense::maximize : lp::Sense::minimize,
        .constant = nb::cast<double>(fields["constant"])};
    const auto [matrix, costs, rows, columns] = nb::cast<std::array<double, 4>>(fields["epsilons"]);
    model_.epsilons = {matrix, costs, rows, columns};
    if (const auto* sparse = std::get_if<SparseArrays>(&matrix_)) {
      model_.matrix =
          lp::SparseView{pattern_of(std::get<0>(*sparse)), span_of(std::get<1>(*sparse))};
    } else {
      model_.matrix = matrix_of<const double>(std::get<Input>(matrix_));
    }
  }

  [[nodiscard]] const lp::Model& get() const { return model_; }

 private:
  using SparseArrays = std::tuple<PatternArrays, Numbers>;

  std::variant<SparseArrays, Input> matrix_;
  std::vector<Numbers> vectors_;
  lp::Model model_;
};

constexpr std::array kVectors = {std::pair{"x", &lp::Solution::x},
                                 std::pair{"activities", &lp::Solution::activities},
                                 std::pair{"duals", &lp::Solution::duals},
                                 std::pair{"reduced_costs", &lp::Solution::reduced_costs},
                                 std::pair{"farkas", &lp::Solution::farkas},
                                 std::pair{"ray", &lp::Solution::ray}};

template <class T, class Array>
std::vector<T> vector_of(nb::handle array) {
  const auto entries = nb::cast<Array>(array);
  std::vector<T> values(entries.size());
  std::ranges::transform(span_of(entries), values.begin(),
                         [](auto entry) { return static_cast<T>(entry); });
  return values;
}

lp::Basis basis_of(const nb::tuple& places) {
  return {vector_of<lp::Place, Places>(places[0]), vector_of<lp::Place, Places>(places[1])};
}

nb::tuple tuple_of(lp::Basis basis) {
  return nb::make_tuple(to_numpy(std::move(basis.columns)), to_numpy(std::move(basis.rows)));
}

// Solutions cross as dictionaries of pivotry.lp.Solution's fields.
lp::Solution solution_of(const nb::dict& fields) {
  lp::Solution solution{.status = Status::check_failed,
                        .objective = nb::cast<double>(fields["objective"]),
                        .basis = basis_of(fields["basis"]),
                        .tolerance = nb::cast<double>(fields["tolerance"])};
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded, Status::limit,
                              Status::approximate}) {
    if (to_string(status) == nb::cast<std::string_view>(fields["status"])) solution.status = status;
  }
  for (const auto& [name, vector] : kVectors)
    solution.*vector = vector_of<double, Numbers>(fields[name]);
  return solution;
}

nb::dict fields_of(lp::Solution& solution) {
  nb::dict fields;
  fields["status"] = to_string(solution.status);
  fields["objective"] = solution.objective;
  fields["tolerance"] = solution.tolerance;
  fields["basis"] = tuple_of(std::move(solution.basis));
  for (const auto& [name, vector] : kVectors) fields[name] = to_numpy(std::move(solution.*vector));
  return fields;
}

nb::tuple tuple_of(const lp::Check& check) {
  return nb::make_tuple(check.passed, check.primal_violation, check.dual_violation, check.gap,
                        check.margin, check.residual, to_string(check.accuracy),
                        check.largest_violation);
}

void fill(nb::dict found, lp::Result result) {
  found.update(fields_of(result));
  found["iterations"] = result.iterations;
  found["basis_form"] = static_cast<int>(result.basis_form);
  found["method"] = static_cast<int>(result.method);
  found["pdhg_iterations"] = result.pdhg_iterations;
  found["barrier_iterations"] = result.barrier_iterations;
  found["check"] = tuple_of(result.check);
}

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
