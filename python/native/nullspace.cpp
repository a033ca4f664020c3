// Null spaces over GF(2).
#include <nanobind/stl/string_view.h>

#include <string>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/io/checkpoint.hpp"

namespace pivotry::python {
namespace {

// Returns the status, a word for each column and the number of vectors.
nb::tuple find_nullspace(const Settings& settings, const PatternArrays& pattern, std::uint64_t seed,
                         bool by_wiedemann, const nb::bytes& checkpoint_path) {
  Call call(settings);
  gf2::NullspaceOptions options{.seed = seed, .progress = call.progress()};
  options.method = by_wiedemann ? gf2::Method::wiedemann : gf2::Method::lanczos;
  const std::string path = string_of(checkpoint_path);
  gf2::NullspaceResult result = call.run([&](Context& context) {
    io::Checkpoints checkpoints({path});
    gf2::NullspaceResult found = checkpoints.nullspace(context, pattern_of(pattern), options);
    if (found.status != Status::check_failed) call.add_warnings(checkpoints.remove());
    return found;
  });
  return nb::make_tuple(to_string(result.status), to_numpy(std::move(result.vectors)),
                        result.count);
}

}  // namespace

void bind_nullspace(nb::module_& module) {
  module.def("nullspace", find_nullspace);
}

}  // namespace pivotry::python
