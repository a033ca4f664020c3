// The driver: from the caller's matrix to checked null vectors.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "core/pattern.hpp"
#include "core/placement.hpp"
#include "gf2/check/check_nullspace.hpp"
#include "gf2/grid/grid_team.hpp"
#include "gf2/job.hpp"
#include "gf2/matrix/prepared.hpp"
#include "gf2/matrix/row_hashes.hpp"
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
  if ((options.group == nullptr) != (options.grid == nullptr)) {
    throw UsageError("a group and its grid go together");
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

Index count_nonzero_rows(Team& team, const SparsePattern& pattern) {
  return pattern.rows - std::ranges::count(row_hashes(team, pattern), Word{0});
}

// The search stops at the first samples beyond its 64. Where the shape does not show a larger
// kernel either, empty rows and columns may. Of a corrupt run, only the shape is believed.
void bound_kernel(const Job& job, NullspaceResult& result) {
  const Index columns = job.pattern.columns;
  const bool is_open = result.status == Status::ok && !result.is_dimension_exact;
  if (job.team.leader_says(is_open && job.excess() <= kWordBits)) {
    for (const SparsePattern& lines : {job.pattern, transposed(job.pattern)}) {
      const Index most_rank = count_nonzero_rows(job.team, lines);
      result.kernel_at_least = std::max(result.kernel_at_least, columns - most_rank);
    }
  }
  if (result.kernel_at_least == columns) result.is_dimension_exact = true;
  if (result.status != Status::check_failed) return;
  result.kernel_at_least = job.excess();
  result.whole_kernel = result.is_dimension_exact = false;
}

class Driver {
 public:
  Driver(Context& context, const SparsePattern& pattern, const NullspaceOptions& options)
      : placement_(context), pattern_(pattern), asked_(options), options_(options) {
    require_valid(options);
    if (options.group != nullptr) grid_team_.emplace(*options.group, *options.grid);
  }

  NullspaceResult run() {
    NullspaceResult result;
    const auto job = [&](Context& context) { result = search_on(context); };
    const cost::Shape shape{pattern_.rows, pattern_.columns, std::ssize(pattern_.indices)};
    if (grid_team_) {
      placement_.run_at_home(job);  // No process may start again alone.
    } else {
      placement_.run([&](const cost::Processor& on) { return cost::nullspace_seconds(shape, on); },
                     job);
    }
    const bool has_ended = result.status == Status::ok || result.status == Status::no_dependency;
    if (has_ended && !result.complete && team().is_leader()) {
      placement_.warn(Warning::Kind::incomplete,
                      fmt::format("the retries ran out at {} of 64 vectors, and the kernel may "
                                  "hold more; try another seed",
                                  result.count));
    }
    result.notes = placement_.finish();
    return result;
  }

 private:
  Team& team() { return grid_team_ ? static_cast<Team&>(*grid_team_) : solo_; }

  // A GPU that the driver chose may run out of memory, and the CPU then goes on from its latest
  // checkpoint.
  NullspaceResult search_on(Context& context) {
    const bool may_move = placement_.is_automatic() && context.device().is_cuda();
    if (!latest_.empty()) options_.resume = latest_;
    options_.save = asked_.save;
    if (may_move && asked_.save) {
      options_.save = [this](std::span<const std::byte> checkpoint) {
        asked_.save(checkpoint);
        latest_.assign(checkpoint.begin(), checkpoint.end());
      };
    }
    costs_.reset();
    Tuning tuning{.may_move = may_move};
    tuning.warn = [this](const std::string& text) { placement_.warn(Warning::Kind::speed, text); };
    if (asked_.costs)
      tuning.time_batch = [this](Index count, double time) { count_batch(count, time); };
    return nullspace(context, team(), pattern_, options_, tuning);
  }

  // The first batch is left out, since it touches new memory and follows the products of the start.
  void count_batch(Index iterations, double seconds) {
    const Index bytes = grid_team_ ? grid_team_->received_bytes() : 0;
    if (!costs_) {
      costs_.emplace();
      bytes_before_ = bytes;
      return;
    }
    *costs_ = {costs_->iterations + iterations, costs_->seconds + seconds, bytes - bytes_before_};
    asked_.costs(*costs_);
  }

  core::Placement placement_;
  const SparsePattern& pattern_;
  const NullspaceOptions& asked_;
  NullspaceOptions options_;
  Solo solo_;
  std::optional<GridTeam> grid_team_;
  std::vector<std::byte> latest_;
  std::optional<IterationCosts> costs_;
  Index bytes_before_ = 0;
};

}  // namespace

std::string share_of_kernel(const NullspaceResult& result) {
  if (result.whole_kernel) return std::to_string(result.count);
  return fmt::format("{} of {}{}", result.count, result.is_dimension_exact ? "" : "at least ",
                     fmt::group_digits(result.kernel_at_least));
}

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
    bound_kernel(job, result);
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
  return Driver(context, pattern, options).run();
}

}  // namespace pivotry::gf2
