// How the members of a group agree on their job, and share their hosts.
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "gf2/words.hpp"
#include "pivotry/grid.hpp"

namespace pivotry::gf2 {
namespace {

// A launcher may bind each rank to a core, a socket or nothing. Ranks whose cores start at the same
// one share them.
int share_of_cores(Group& host) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  const bool is_known = sched_getaffinity(0, sizeof(cores), &cores) == 0;
  int first = 0;
  while (is_known && CPU_ISSET(first, &cores) == 0) ++first;
  return std::max(1, omp_get_max_threads() / host.split(first)->size());
}

}  // namespace

HostShare share_host(Group& all, std::optional<Device> device, int threads) {
  const std::unique_ptr<Group> host = all.neighbours();
  const int cores = share_of_cores(*host);
  if (threads == 0 && std::getenv("OMP_NUM_THREADS") == nullptr) threads = cores;
  if (device == Device::cpu()) return {Device::cpu(), threads};

  const int gpus = cuda_device_count();
  if (!device) device = all.any(gpus == 0) ? Device::cpu() : Device::cuda();
  // A GPU that does not exist is left for its context to refuse.
  if (gpus == 0 || !device->is_cuda() || device->index() >= gpus) return {*device, threads};
  return {Device::cuda((device->index() + host->rank()) % gpus), threads};
}

bool all_agree(Group& all, std::string_view text) {
  Word own = 0;
  for (const unsigned char letter : text) own = scramble(own ^ letter) + 1;
  Word leaders = own;
  all.broadcast(std::as_writable_bytes(std::span(&leaders, 1)));
  return !all.any(own != leaders);
}

}  // namespace pivotry::gf2
