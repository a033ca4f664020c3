// The iteration of a null space of a million sets on several processes of one host, beside one.
// Each is bound to its share of the cores. A CPU rank has one thread, and GPU ranks share one card.
#include <map>
#include <sstream>
#include <thread>

#include "duel.hpp"
#include "gf2/matrices.hpp"
#include "python_peer.hpp"

namespace pivotry::bench {
namespace {

struct Costs {
  double seconds = 0;
  double received_bytes = 0;
  double peak_bytes = 0;
};

// CADO-NFS's format: each set's weight, and then its ideals.
const std::vector<std::uint32_t>& matrix_file() {
  static const std::vector<std::uint32_t> words = [] {
    const test::BitMatrix a = test::sieve_matrix(1'000'000, 90, 1);
    std::vector<std::uint32_t> records;
    for (Index set = 0; set < a.columns; ++set) {
      records.push_back(static_cast<std::uint32_t>(a.offsets[set + 1] - a.offsets[set]));
      records.insert(records.end(), a.indices.begin() + a.offsets[set],
                     a.indices.begin() + a.offsets[set + 1]);
    }
    return records;
  }();
  return words;
}

// Each run is made once, since that of one rank is the peer of all the others.
Costs costs_of(int ranks, const std::string& device, const std::string& method) {
  static std::map<std::vector<std::string>, Costs> known;
  std::vector<std::string> arguments = {
      std::to_string(ranks), built_command(), "--device", device, "--method", method};
  if (device == "cpu") arguments.insert(arguments.end(), {"--threads", "1"});
  if (const auto found = known.find(arguments); found != known.end()) return found->second;
  std::istringstream output(
      run_python("gf2_ranks.py", arguments, std::as_bytes(std::span(matrix_file()))));
  Costs costs;
  if (!(output >> costs.seconds >> costs.received_bytes >> costs.peak_bytes)) {
    throw std::runtime_error("gf2_ranks.py gave no answer");
  }
  return known[arguments] = costs;
}

void time_ranks(benchmark::State& state, int ranks, const std::string& device,
                const std::string& method) {
  if (ranks > static_cast<int>(std::thread::hardware_concurrency())) {
    throw std::runtime_error("skipped: there are fewer cores than ranks");
  }
  const Costs alone = costs_of(1, device, method);
  const Costs costs = costs_of(ranks, device, method);
  while (state.KeepRunning()) state.SetIterationTime(costs.seconds);
  state.counters["speedup"] = alone.seconds / costs.seconds;
  state.counters["received_MB"] = costs.received_bytes / 1e6;
  state.counters["peak_MB"] = costs.peak_bytes / 1e6;
  state.counters["peak_share"] = costs.peak_bytes / alone.peak_bytes;
}

}  // namespace

void add_gf2_ranks_cases(const std::string& device) {
  const std::string prefix = device == "cpu" ? "cpu/gf2/ranks/" : "gpu/gf2/ranks/";
  for (const std::string method : {"lanczos", "wiedemann"}) {
    for (int ranks = 1; ranks <= (device == "cpu" ? 16 : 4); ranks *= 2) {
      add_case(prefix + method + "/" + std::to_string(ranks), 1,
               [=](auto& state) { time_ranks(state, ranks, device, method); });
    }
  }
}

}  // namespace pivotry::bench
