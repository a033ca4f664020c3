// Null spaces over GF(2).
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <memory>
#include <string>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/io/checkpoint.hpp"

namespace pivotry::python {
namespace {

// Returns what `convert` makes of the result's fields. The checkpoint outlives that call, which may
// raise.
nb::object find_nullspace(const Settings& settings, const PatternArrays& pattern,
                          std::uint64_t seed, bool by_wiedemann, const nb::bytes& checkpoint_path,
                          const nb::callable& convert) {
  Call call(settings);
  gf2::NullspaceOptions options{.seed = seed, .progress = call.progress()};
  options.method = by_wiedemann ? gf2::Method::wiedemann : gf2::Method::lanczos;
  const std::string path = string_of(checkpoint_path);
  std::unique_ptr<io::Checkpoints> checkpoints;
  gf2::NullspaceResult result = call.run([&](Context& context) {
    checkpoints = std::make_unique<io::Checkpoints>(io::CheckpointOptions{path});
    return checkpoints->nullspace(context, pattern_of(pattern), options);
  });
  nb::dict fields;
  fields["status"] = to_string(result.status);
  fields["share"] = gf2::share_of_kernel(result);
  fields["size"] = nb::make_tuple(result.count, result.whole_kernel, result.kernel_at_least,
                                  result.is_dimension_exact);
  fields["words"] = to_numpy(std::move(result.vectors));
  nb::object answer = convert(fields);
  for (const Warning& warning : checkpoints->remove()) {
    nb::module_::import_("pivotry._trouble").attr("pass_on")(nb::bytes(warning.message.c_str()));
  }
  return answer;
}

}  // namespace

void bind_nullspace(nb::module_& module) {
  module.def("nullspace", find_nullspace);
}

}  // namespace pivotry::python
