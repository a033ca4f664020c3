// inv, solve, det and slogdet.
#include <nanobind/stl/string_view.h>

#include <map>
#include <vector>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/stack.hpp"

namespace pivotry::python {
namespace {

// Returns driver(context, a, options) as the fields of Findings, or None if it has nothing to say.
template <class Driver>
nb::object run_stack(const Settings& settings, bool check, bool figures, bool in_double,
                     const Input& a, Driver driver) {
  Call call(settings);
  const stack::Options options{.check = check,
                               .keep_singular = true,
                               .figures = figures,
                               .progress = call.progress(),
                               .side = InverseSide::right,
                               .in_double = in_double};
  stack::Result result =
      with_type<double, float, std::complex<double>, std::complex<float>>(a, [&]<class T>(T) {
        return call.run(
            [&](Context& context) { return driver(context, batch_of<const T>(a), options); });
      });
  if (result.flagged.empty() && !figures) return nb::none();
  std::map<Status, std::vector<Index>> items;
  std::vector<double> singular_rcond;
  for (const auto& [item, status, rcond] : result.flagged) {
    items[status].push_back(item);
    if (status == Status::singular) singular_rcond.push_back(rcond);
  }
  nb::dict troubles;
  for (auto& [status, list] : items)
    troubles[nb::cast(to_string(status))] = to_numpy(std::move(list));
  return nb::make_tuple(troubles, to_numpy(std::move(singular_rcond)),
                        to_numpy(std::move(result.rcond)));
}

template <class T>
std::span<T> entries_of(const Output& array) {
  return {static_cast<T*>(array.data()), array.size()};
}

nb::object inv(const Settings& settings, bool check, bool figures, bool in_double, const Input& a,
               const Output& x) {
  return run_stack(settings, check, figures, in_double, a,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::inv(in, m, batch_of<T>(x), options);
                   });
}

nb::object solve(const Settings& settings, bool check, bool figures, bool in_double, const Input& a,
                 const Input& b, const Output& x) {
  return run_stack(settings, check, figures, in_double, a,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::solve(in, m, batch_of<const T>(b), batch_of<T>(x), options);
                   });
}

nb::object det(const Settings& settings, bool check, bool figures, bool in_double, const Input& a,
               const Output& values) {
  return run_stack(settings, check, figures, in_double, a,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::det(in, m, entries_of<T>(values), options);
                   });
}

nb::object slogdet(const Settings& settings, bool check, bool figures, bool in_double,
                   const Input& a, const Output& phases, const Output& log_abs) {
  return run_stack(settings, check, figures, in_double, a,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::slogdet(in, m, entries_of<T>(phases),
                                           entries_of<double>(log_abs), options);
                   });
}

}  // namespace

void bind_dense(nb::module_& module) {
  module.def("inv", inv).def("solve", solve).def("det", det).def("slogdet", slogdet);
}

}  // namespace pivotry::python
