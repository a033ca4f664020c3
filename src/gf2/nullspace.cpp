// From the caller's matrix to checked null vectors.
#include "core/pattern.hpp"
#include "gf2/job.hpp"
#include "gf2/prepared.hpp"

namespace pivotry::gf2 {

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning) {
  if (options.block_bits != 0) require_block_width(options.block_bits);
  core::Backend& backend = core::Backend::of(context);
  NullspaceResult result;
  backend.run([&] {
    core::require_valid(pattern);
    Solo team;
    result = search_by_lanczos({backend, team, pattern, options, tuning});
  });
  if (result.status == Status::ok) {
    result.check = check_nullspace(context, pattern, {result.vectors.data(), pattern.columns, 1});
    if (!result.check.passed || result.check.rank != result.count) {
      result.status = Status::check_failed;
    }
  }
  return result;
}

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options) {
  return nullspace(context, pattern, options, {});
}

}  // namespace pivotry::gf2
