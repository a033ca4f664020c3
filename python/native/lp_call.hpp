// One solve of a linear program from Python.
#pragma once

#include <array>
#include <optional>

#include "call.hpp"
#include "lp_fields.hpp"

namespace pivotry::python {

/// Fills `found` with the fields of solve(context, options), even if a signal's handler ends the
/// run by raising.
template <class Solve>
void call_solver(const Settings& settings, const nb::dict& asked, const nb::dict& found,
                 Solve solve) {
  Call call(settings);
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
  const auto job = [&](Context& context) {
    try {
      return solve(context, options);
    } catch (const lp::Interrupted& stop) {
      last = stop.result();
      throw;
    }
  };
  try {
    fill(found, call.run(job));
  } catch (const nb::python_error&) {
    if (last) fill(found, std::move(*last));
    throw;
  }
}

}  // namespace pivotry::python
