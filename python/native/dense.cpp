// The calls of pivotry/stack.hpp.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <map>
#include <optional>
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

// A byte for each matrix, which takes the place of the findings.
using Statuses = std::optional<nb::ndarray<nb::c_contig>>;

template <class T, class Array>
std::span<T> entries_of(const Array& array) {
  return {static_cast<T*>(array.data()), array.size()};
}

// Returns driver(context, a, options) as the fields of Findings, or None if it has nothing to say.
template <class Driver>
nb::object run_stack(const Request& request, const Input& a, const Statuses& statuses,
                     Driver driver) {
  const auto& [settings, check, figures, in_double, form] = request;
  const auto& [structure, is_lower, transposition, unit_diagonal] = form;
  Call call(settings);
  const stack::Options options{
      .check = check,
      .keep_singular = !statuses,
      .figures = figures,
      .progress = call.progress(),
      .side = InverseSide::right,
      .in_double = in_double,
      .structure = static_cast<MatrixStructure>(structure),
      .triangle = is_lower ? MatrixTriangle::lower : MatrixTriangle::upper,
      .transposition = static_cast<stack::Transposition>(transposition),
      .unit_diagonal = unit_diagonal,
      .statuses = statuses ? entries_of<Status>(*statuses) : std::span<Status>()};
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

nb::object inv(const Statuses& statuses, const Request& request, const Input& a, const Output& x) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::inv(in, m, batch_of<T>(x), options);
                   });
}

nb::object solve(const Statuses& statuses, const Request& request, const Input& a, const Input& b,
                 const Output& x) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::solve(in, m, batch_of<const T>(b), batch_of<T>(x), options);
                   });
}

nb::object det(const Statuses& statuses, const Request& request, const Input& a,
               const Output& values) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::det(in, m, entries_of<T>(values), options);
                   });
}

nb::object slogdet(const Statuses& statuses, const Request& request, const Input& a,
                   const Output& phases, const Output& log_abs) {
  return run_stack(
      request, a, statuses, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
        return stack::slogdet(in, m, entries_of<T>(phases), entries_of<double>(log_abs), options);
      });
}

nb::object inv_slogdet(const Statuses& statuses, const Request& request, const Input& a,
                       const Output& x, const Output& phases, const Output& log_abs) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::inv_slogdet(in, m, batch_of<T>(x), entries_of<T>(phases),
                                               entries_of<double>(log_abs), options);
                   });
}

nb::object cholesky(const Statuses& statuses, const Request& request, const Input& a,
                    const Output& factors) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::cholesky(in, m, batch_of<T>(factors), options);
                   });
}

nb::object lu(const Statuses& statuses, const Request& request, const Input& a,
              const Output& factors, const Output& pivots) {
  return run_stack(
      request, a, statuses, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
        return stack::lu(in, m, batch_of<T>(factors), entries_of<int>(pivots), options);
      });
}

nb::object solve_cholesky(const Statuses& statuses, const Request& request, const Input& a,
                          const Input& b, const Output& x) {
  return run_stack(
      request, a, statuses, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
        return stack::solve_cholesky(in, m, batch_of<const T>(b), batch_of<T>(x), options);
      });
}

nb::object solve_lu(const Statuses& statuses, const Request& request, const Input& a,
                    const Input& b, const Output& x, const Input& pivots) {
  return run_stack(request, a, statuses,
                   [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
                     return stack::solve_lu(in, m, entries_of<const int>(pivots),
                                            batch_of<const T>(b), batch_of<T>(x), options);
                   });
}

nb::object solve_triangular(const Statuses& statuses, const Request& request, const Input& a,
                            const Input& b, const Output& x) {
  return run_stack(
      request, a, statuses, [&]<class T>(Context& in, BatchView<const T> m, auto& options) {
        return stack::solve_triangular(in, m, batch_of<const T>(b), batch_of<T>(x), options);
      });
}

// Also with the statuses left out. Two overloads keep nanobind's fast path for plain arguments.
template <auto kFunction>
struct Binding;

template <class... Arrays, nb::object (*kFunction)(const Statuses&, const Request&, Arrays...)>
struct Binding<kFunction> {
  static void add(nb::module_& module, const char* name) {
    module.def(name, [](const Request& request, Arrays... arrays) {
      return kFunction({}, request, arrays...);
    });
    module.def(name, [](const Request& request, Arrays... arrays, const Statuses& statuses) {
      return kFunction(statuses, request, arrays...);
    });
  }
};

}  // namespace

void bind_dense(nb::module_& module) {
  Binding<inv>::add(module, "inv");
  Binding<solve>::add(module, "solve");
  Binding<det>::add(module, "det");
  Binding<slogdet>::add(module, "slogdet");
  Binding<inv_slogdet>::add(module, "inv_slogdet");
  Binding<cholesky>::add(module, "cholesky");
  Binding<lu>::add(module, "lu");
  Binding<solve_cholesky>::add(module, "solve_cholesky");
  Binding<solve_lu>::add(module, "solve_lu");
  Binding<solve_triangular>::add(module, "solve_triangular");
}

}  // namespace pivotry::python
