// The calls of pivotry/stack.hpp.
#include <nanobind/stl/string_view.h>

#include <map>
#include <tuple>
#include <vector>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/stack.hpp"

namespace pivotry::python {
namespace {

// The structure, whether the triangle is the lower, the transposition, and a unit diagonal.
using Form = std::tuple<int, bool, int, bool>;
// Where to run, whether to check, to find figures and to compute in double, and the form.
using Request = std::tuple<Settings, bool, bool, bool, Form>;

// Returns driver(context, a, options) as the fields of Findings, or None if it has nothing to say.
template <class Driver>
nb::object run_stack(const Request& request, const Input& a, Driver driver) {
  const auto& [settings, check, figures, in_double, form] = request;
  const auto& [structure, is_lower, transposition, unit_diagonal] = form;
  Call call(settings);
  const stack::Options options{.check = check,
                               .keep_singular = true,
                               .figures = figures,
                               .progress = call.progress(),
                               .side = InverseSide::right,
                               .in_double = in_double,
                               .structure = static_cast<MatrixStructure>(structure),
                               .triangle = is_lower ? MatrixTriangle::lower : MatrixTriangle::upper,
                               .transposition = static_cast<stack::Transposition>(transposition),
                               .unit_diagonal = unit_diagonal};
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

template <class T, class Array>
std::span<T> entries_of(const Array& array) {
  return {static_cast<T*>(array.data()), array.size()};
}

nb::object inv(const Request& request, const Input& a, const Output& x) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::inv(in, m, batch_of<T>(x), options);
  });
}

nb::object solve(const Request& request, const Input& a, const Input& b, const Output& x) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::solve(in, m, batch_of<const T>(b), batch_of<T>(x), options);
  });
}

nb::object det(const Request& request, const Input& a, const Output& values) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::det(in, m, entries_of<T>(values), options);
  });
}

nb::object slogdet(const Request& request, const Input& a, const Output& phases,
                   const Output& log_abs) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::slogdet(in, m, entries_of<T>(phases), entries_of<double>(log_abs), options);
  });
}

nb::object cholesky(const Request& request, const Input& a, const Output& factors) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::cholesky(in, m, batch_of<T>(factors), options);
  });
}

nb::object lu(const Request& request, const Input& a, const Output& factors, const Output& pivots) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::lu(in, m, batch_of<T>(factors), entries_of<int>(pivots), options);
  });
}

nb::object solve_cholesky(const Request& request, const Input& a, const Input& b, const Output& x) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::solve_cholesky(in, m, batch_of<const T>(b), batch_of<T>(x), options);
  });
}

nb::object solve_lu(const Request& request, const Input& a, const Input& b, const Output& x,
                    const Input& pivots) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::solve_lu(in, m, entries_of<const int>(pivots), batch_of<const T>(b),
                           batch_of<T>(x), options);
  });
}

nb::object solve_triangular(const Request& request, const Input& a, const Input& b,
                            const Output& x) {
  return run_stack(request, a, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
    return stack::solve_triangular(in, m, batch_of<const T>(b), batch_of<T>(x), options);
  });
}

}  // namespace

void bind_dense(nb::module_& module) {
  module.def("inv", inv).def("solve", solve).def("det", det).def("slogdet", slogdet);
  module.def("cholesky", cholesky).def("lu", lu).def("solve_cholesky", solve_cholesky);
  module.def("solve_lu", solve_lu).def("solve_triangular", solve_triangular);
}

}  // namespace pivotry::python
