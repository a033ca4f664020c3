// From the caller's matrix to checked null vectors.
#include "core/pattern.hpp"
#include "gf2/check_nullspace.hpp"
#include "gf2/job.hpp"
#include "gf2/prepared.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

void require_valid(const NullspaceOptions& options) {
  if (options.block_bits != 0) require_block_width(options.block_bits);
  const bool splits =
      options.sequences != 0 || options.only_sequence != -1 || !options.gathered.empty();
  if (splits && options.method != Method::wiedemann) {
    throw UsageError("only the method wiedemann has sequences");
  }
  if (options.sequences < 0 || options.only_sequence < -1) {
    throw UsageError("a sequence's number, and the number of sequences, cannot be negative");
  }
}

// With no columns there is nothing to iterate on, and the other search ends at once.
NullspaceResult search(const Job& job) {
  const bool by_wiedemann = job.options.method == Method::wiedemann && job.pattern.columns > 0;
  return by_wiedemann ? search_by_wiedemann(job) : search_by_lanczos(job);
}

// Every process needs the leader's vectors, to multiply them by its own entries.
void check(const Job& job, NullspaceResult& result) {
  Team& team = job.team;
  if (!team.leader_says(result.status == Status::ok)) return;
  if (!team.is_leader()) result.vectors.assign(job.pattern.columns, 0);
  team.sum(result.vectors);
  result.check = check_blocks(team, job.pattern, {result.vectors.data(), job.pattern.columns, 1});
  if (!result.check.passed || result.check.rank != result.count) {
    result.status = Status::check_failed;
  }
}

}  // namespace

NullspaceResult nullspace(Context& context, Team& team, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning) {
  require_valid(options);
  if (options.only_sequence >= 0 && team.is_leader() && !options.save) {
    throw UsageError("a single sequence needs somewhere to save its checkpoint");
  }
  core::Backend& backend = core::Backend::of(context);
  NullspaceResult result;
  backend.run([&] {
    core::require_valid(pattern);
    const Job job{backend, team, pattern, options, tuning};
    result = search(job);
    check(job, result);
  });
  return result;
}

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options, const Tuning& tuning) {
  Solo team;
  return nullspace(context, team, pattern, options, tuning);
}

NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                          const NullspaceOptions& options) {
  return nullspace(context, pattern, options, {});
}

}  // namespace pivotry::gf2
