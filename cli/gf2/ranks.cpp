#include "ranks.hpp"

#include <fmt/format.h>

#include <chrono>
#include <memory>
#include <string_view>
#include <thread>

#include "mpi.hpp"
#include "pivotry/error.hpp"

namespace pivotry::cli {
namespace {

// Most errors strike every rank. The leader has this long to report one and to end the job.
constexpr std::chrono::seconds kLeadersTurn{3};

std::unique_ptr<gf2::Group> world;

void require_same(gf2::Group& all, std::span<char* const> arguments) {
  std::string line;
  for (const char* const word : arguments) line.append(word).push_back('\0');
  if (gf2::all_agree(all, line)) return;
  throw UsageError(
      "the processes share one job, so all need the same arguments; start separate jobs, such as "
      "a job array, for separate sequences");
}

}  // namespace

void join_ranks(const Launcher& launcher, std::span<char* const> arguments) {
  world = mpi::start();
  if (!world) {
    if (!launcher.count && launcher.rank == 0) return;
    throw UsageError(
        "this build has no MPI, so it cannot run as several processes; start one, or build "
        "Pivotry with -DPIVOTRY_MPI=ON");
  }
  const int size = world->size();
  if (launcher.count.value_or(size) == size && launcher.rank < size) {
    require_same(*world, arguments);
    return;
  }
  world.reset();
  mpi::finish();
  throw UsageError(fmt::format(
      "several processes were started, but MPI sees {}; use the mpirun of the MPI that Pivotry "
      "was built with, or srun --mpi=pmix, or unset {} to run alone",
      size, launcher.variable));
}

gf2::Group* ranks() {
  return world.get();
}

ExitCode leave_ranks(const Launcher& launcher, const Report& report, const Options& options) {
  const bool has_failed = report.status == "error";
  ExitCode code = ExitCode::answered;
  if (launcher.rank == 0) {
    code = print(report, options);
  } else if (has_failed) {
    std::this_thread::sleep_for(kLeadersTurn);
    Report own;
    own.fail(report.exit_code, fmt::format("rank {}: {}", launcher.rank, report.message));
    code = print(own, {});
  }
  if (!world) return code;
  if (has_failed) mpi::abort(static_cast<int>(code));
  world.reset();
  mpi::finish();
  return code;
}

}  // namespace pivotry::cli
