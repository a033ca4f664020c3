#include "ranks.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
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

// Ranks with different seeds or sequences would each draw their part of a different start.
void require_same(gf2::Group& all, std::span<char* const> arguments) {
  gf2::Word own = 0;
  for (const std::string_view word : arguments) {
    for (const unsigned char letter : word) own = gf2::scramble(own ^ letter) + 1;
    own = gf2::scramble(own);
  }
  gf2::Word leaders = own;
  all.broadcast(std::as_writable_bytes(std::span(&leaders, 1)));
  if (!all.any(own != leaders)) return;
  throw UsageError(
      "the processes share one job, so all need the same arguments; start separate jobs, such as "
      "a job array, for separate sequences");
}

// A launcher may bind each rank to a core, a socket or nothing. Ranks whose cores start at the same
// one share them.
int share_of_cores(gf2::Group& host) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  const bool is_known = sched_getaffinity(0, sizeof(cores), &cores) == 0;
  int first = 0;
  while (is_known && CPU_ISSET(first, &cores) == 0) ++first;
  return std::max(1, Context(Device::cpu()).threads() / host.split(first)->size());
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

Options share_host(gf2::Group& all, Options options) {
  const std::unique_ptr<gf2::Group> host = all.neighbours();
  const int threads = share_of_cores(*host);
  if (options.threads == 0 && std::getenv("OMP_NUM_THREADS") == nullptr) options.threads = threads;

  if (options.device == Device::cpu()) return options;
  const int gpus = cuda_device_count();
  if (!options.device) {
    options.device = all.any(gpus == 0) ? Device::cpu() : Device::cuda();
  }
  // A GPU that does not exist is left for its context to refuse.
  if (gpus > 0 && options.device->is_cuda() && options.device->index() < gpus) {
    options.device = Device::cuda((options.device->index() + host->rank()) % gpus);
  }
  return options;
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
