#include "lp_fields.hpp"

#include <array>
#include <string_view>

namespace pivotry::python {
namespace {

constexpr std::array kVectors = {std::pair{"x", &lp::Solution::x},
                                 std::pair{"activities", &lp::Solution::activities},
                                 std::pair{"duals", &lp::Solution::duals},
                                 std::pair{"reduced_costs", &lp::Solution::reduced_costs},
                                 std::pair{"farkas", &lp::Solution::farkas},
                                 std::pair{"ray", &lp::Solution::ray}};

}  // namespace

BorrowedModel::BorrowedModel(const nb::dict& fields)
    : matrix_(nb::cast<MatrixArrays>(fields["matrix"])) {
  const auto vector = [&](const char* name) {
    return span_of(vectors_.emplace_back(nb::cast<Numbers>(fields[name])));
  };
  model_ = {.costs = vector("costs"),
            .row_lower = vector("row_lower"),
            .row_upper = vector("row_upper"),
            .column_lower = vector("column_lower"),
            .column_upper = vector("column_upper"),
            .sense = sense_of(fields),
            .constant = nb::cast<double>(fields["constant"])};
  model_.epsilons = epsilons_of(fields["epsilons"]);
  model_.matrix = view_of(matrix_);
}

std::variant<lp::SparseView, MatrixView<const double>> view_of(const MatrixArrays& matrix) {
  if (const auto* sparse = std::get_if<SparseArrays>(&matrix))
    return lp::SparseView{pattern_of(std::get<0>(*sparse)), span_of(std::get<1>(*sparse))};
  return matrix_of<const double>(std::get<Input>(matrix));
}

lp::Sense sense_of(const nb::dict& model) {
  return nb::cast<bool>(model["maximize"]) ? lp::Sense::maximize : lp::Sense::minimize;
}

lp::Epsilons epsilons_of(nb::handle numbers) {
  const auto [matrix, costs, rows, columns] = nb::cast<std::array<double, 4>>(numbers);
  return {matrix, costs, rows, columns};
}

lp::Basis basis_of(const nb::tuple& places) {
  return {vector_of<lp::Place, Places>(places[0]), vector_of<lp::Place, Places>(places[1])};
}

nb::tuple tuple_of(lp::Basis basis) {
  return nb::make_tuple(to_numpy(std::move(basis.columns)), to_numpy(std::move(basis.rows)));
}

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

}  // namespace pivotry::python
