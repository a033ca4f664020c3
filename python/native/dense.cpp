// inv, solve, det and slogdet.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <map>
#include <optional>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "stack_job.hpp"

namespace pivotry::python {
namespace {

// The indices of the matrices, under the name of each status other than ok.
nb::dict troubles_of(const std::vector<Status>& statuses) {
  std::map<Status, std::vector<Index>> items;
  for (Index item = 0; item < std::ssize(statuses); ++item) {
    if (statuses[item] != Status::ok) items[statuses[item]].push_back(item);
  }
  nb::dict troubles;
  for (auto& [status, list] : items)
    troubles[nb::cast(to_string(status))] = to_numpy(std::move(list));
  return troubles;
}

template <Operation kOperation>
nb::object eliminate(const Settings& settings, const Input& a, const Output& answers,
                     const std::optional<Output>& log_abs, bool check, bool wants_rcond) {
  Call call(settings);
  const auto run_as = [&]<class T>(T /*type*/) {
    StackJob<T> job{.operation = kOperation,
                    .a = batch_of<const T>(a),
                    .log_abs = log_abs ? static_cast<double*>(log_abs->data()) : nullptr,
                    .check = check,
                    .wants_rcond = wants_rcond,
                    .progress = call.progress(),
                    .reports_always = call.shows_progress()};
    if constexpr (kOperation == Operation::inv || kOperation == Operation::solve) {
      job.x = batch_of<T>(answers);
    } else {
      job.values = static_cast<T*>(answers.data());
    }
    return call.run([&](Context& context) { return run(context, job); });
  };
  StackFindings found =
      with_type<double, float, std::complex<double>, std::complex<float>>(a, run_as);
  if (found.status.empty() && !wants_rcond) return nb::none();
  return nb::make_tuple(troubles_of(found.status), to_numpy(std::move(found.rcond)));
}

template <Operation kOperation>
void bind(nb::module_& module, const char* name) {
  module.def(name, eliminate<kOperation>, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg(), nb::arg());
}

}  // namespace

void bind_dense(nb::module_& module) {
  bind<Operation::inv>(module, "inv");
  bind<Operation::solve>(module, "solve");
  bind<Operation::det>(module, "det");
  bind<Operation::slogdet>(module, "slogdet");
}

}  // namespace pivotry::python
