// The ranges of a linear program's optimum, and the conflicts of an infeasible one.
#include <array>
#include <optional>
#include <vector>

#include "bindings.hpp"
#include "call.hpp"
#include "lp_fields.hpp"
#include "pivotry/lp/explain.hpp"

namespace pivotry::python {
namespace {

// Returns the value and both ends of each range, the costs' first, or None if there are none.
nb::object range_lp(const Settings& settings, const nb::dict& fields, const nb::dict& claim) {
  Call call(settings);
  const BorrowedModel model(fields);
  const lp::Solution solution = solution_of(claim);
  const lp::Ranging found = call.run([&](Context& context) {
    return lp::ranging(context, model.get(), solution, call.progress());
  });
  if (found.status != Status::ok) return nb::none();
  std::vector<double> numbers;
  for (const auto* ranges : {&found.costs, &found.right_sides}) {
    for (const auto& [value, lower, upper] : *ranges)
      numbers.insert(numbers.end(), {value, lower, upper});
  }
  return to_numpy(std::move(numbers));
}

void fill_conflict(const nb::dict& found, const lp::Conflict& conflict) {
  nb::list members;
  for (const auto& [kind, index, side, bound, weight] : conflict.members)
    members.append(nb::make_tuple(to_string(kind), index, to_string(side), bound, weight));
  found["status"] = to_string(conflict.finding);
  found["members"] = members;
  found["cause"] = static_cast<int>(conflict.cause);
  found["accuracy"] = to_string(conflict.accuracy);
  found["solves"] = conflict.solves;
  found["iterations"] = conflict.iterations;
}

// Fills `found` with the conflict's fields, even if a signal's handler ends the search by raising.
void find_conflict(const Settings& settings, const nb::dict& fields, const nb::dict& asked,
                   const nb::dict& found) {
  Call call(settings);
  const BorrowedModel model(fields);
  const auto [primal, dual] = nb::cast<std::array<double, 2>>(asked["tolerances"]);
  const lp::ConflictOptions options{.time_limit_seconds = nb::cast<double>(asked["time_limit"]),
                                    .iteration_limit = nb::cast<Index>(asked["iteration_limit"]),
                                    .tolerances = {primal, dual},
                                    .start = solution_of(nb::cast<nb::dict>(asked["start"])),
                                    .progress = call.progress()};
  std::optional<lp::Conflict> last;
  const auto search = [&](Context& context) {
    try {
      return lp::conflict(context, model.get(), options);
    } catch (const lp::ConflictInterrupted& stop) {
      last = stop.result();
      throw;
    }
  };
  try {
    fill_conflict(found, call.run(search));
  } catch (const nb::python_error&) {
    if (last) fill_conflict(found, *last);
    throw;
  }
}

}  // namespace

void bind_lp_explain(nb::module_& module) {
  module.def("range_lp", range_lp).def("find_conflict", find_conflict);
}

}  // namespace pivotry::python
