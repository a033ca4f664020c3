// Linear programs.
#include "pivotry/lp.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <variant>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"

namespace pivotry::python {
namespace {

using Numbers = HostVector<double>;
using Places = HostVector<std::uint8_t>;
using SparseArrays = std::tuple<PatternArrays, Numbers>;

// The matrix, the costs, the rows' and the columns' bounds, whether to maximise, and the constant.
using ModelArrays = std::tuple<std::variant<SparseArrays, Input>, Numbers, Numbers, Numbers,
                               Numbers, Numbers, bool, double>;

lp::Model model_of(const ModelArrays& arrays) {
  const auto& [matrix, costs, row_lower, row_upper, lower, upper, maximize, constant] = arrays;
  lp::Model model{.costs = span_of(costs),
                  .row_lower = span_of(row_lower),
                  .row_upper = span_of(row_upper),
                  .column_lower = span_of(lower),
                  .column_upper = span_of(upper),
                  .sense = maximize ? lp::Sense::maximize : lp::Sense::minimize,
                  .constant = constant};
  if (const auto* sparse = std::get_if<SparseArrays>(&matrix)) {
    model.matrix = lp::SparseView{pattern_of(std::get<0>(*sparse)), span_of(std::get<1>(*sparse))};
  } else {
    model.matrix = matrix_of<const double>(std::get<Input>(matrix));
  }
  return model;
}

std::vector<lp::Place> places_of(const Places& numbers) {
  std::vector<lp::Place> places(numbers.size());
  std::ranges::transform(span_of(numbers), places.begin(),
                         [](std::uint8_t number) { return static_cast<lp::Place>(number); });
  return places;
}

std::vector<double> vector_of(const Numbers& numbers) {
  return {numbers.data(), numbers.data() + numbers.size()};
}

nb::tuple tuple_of(const lp::Check& check) {
  return nb::make_tuple(check.passed, check.primal_violation, check.dual_violation, check.gap,
                        check.margin, check.residual);
}

nb::dict solve_model(const Settings& settings, const ModelArrays& arrays, double seconds,
                     Index iterations, const Places& start_columns, const Places& start_rows,
                     std::uint8_t basis_form, bool presolve) {
  Call call(settings);
  const lp::Model model = model_of(arrays);
  const lp::Options options{
      .time_limit_seconds = seconds,
      .iteration_limit = iterations,
      .start = {places_of(start_columns), places_of(start_rows)},
      .progress =
          [&](const lp::Iterate& at) { return call.report(at.iterations, at.infeasibility); },
      .basis_form = static_cast<lp::BasisForm>(basis_form),
      .presolve = presolve};
  lp::Result result =
      call.run([&](Context& context) { return lp::solve(context, model, options); });

  nb::dict fields;
  fields["status"] = to_string(result.status);
  fields["objective"] = result.objective;
  fields["iterations"] = result.iterations;
  fields["basis_form"] = static_cast<int>(result.basis_form);
  fields["check"] = tuple_of(result.check);
  fields["basis"] = nb::make_tuple(to_numpy(std::move(result.basis.columns)),
                                   to_numpy(std::move(result.basis.rows)));
  fields["x"] = to_numpy(std::move(result.x));
  fields["activities"] = to_numpy(std::move(result.activities));
  fields["duals"] = to_numpy(std::move(result.duals));
  fields["reduced_costs"] = to_numpy(std::move(result.reduced_costs));
  fields["farkas"] = to_numpy(std::move(result.farkas));
  fields["ray"] = to_numpy(std::move(result.ray));
  return fields;
}

Status claim_named(std::string_view name) {
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    if (to_string(status) == name) return status;
  }
  throw UsageError("only the statuses optimal, infeasible and unbounded claim anything to check");
}

// The vectors are x, the activities, the duals, the reduced costs, the Farkas vector and the ray.
nb::tuple check_claim(const Settings& settings, const ModelArrays& arrays, std::string_view status,
                      double objective, const std::array<Numbers, 6>& vectors) {
  const lp::Model model = model_of(arrays);
  const lp::Solution solution{claim_named(status),   objective,
                              vector_of(vectors[0]), vector_of(vectors[1]),
                              vector_of(vectors[2]), vector_of(vectors[3]),
                              vector_of(vectors[4]), vector_of(vectors[5])};
  return tuple_of(Call(settings).run(
      [&](Context& context) { return lp::check_solution(context, model, solution); }));
}

}  // namespace

void bind_lp(nb::module_& module) {
  module.def("solve_lp", solve_model);
  module.def("check_lp", check_claim);
}

}  // namespace pivotry::python
