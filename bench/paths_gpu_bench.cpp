// Floyd-Warshall on the GPU, against a launch for each pivot and against the registers' own rate.
// Data starts and ends on the device, and Pivotry's time has its check in it.
#include <fmt/format.h>

#include <cmath>

#include "device_array.hpp"
#include "duel.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/oracle.hpp"
#include "paths_gpu_peers.hpp"

namespace pivotry::bench {
namespace {

using paths::Record;

constexpr paths::Tuning kNoShortcuts{.narrow = false, .skip = false};

struct Case {
  int n = 9000;
  Record record = Record::nothing;
  paths::Tuning tuning = kNoShortcuts;
  /// The graph is this many complete components.
  int components = 1;
  /// Whether to run the textbook's kernel, which takes seconds, and to require its bits.
  bool textbook = false;
};

template <class T>
struct Tables {
  Tables(int order, Record kind)
      : n(order), record(kind), distances(size()), vertices(kind == Record::nothing ? 1 : size()) {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(n) * n; }

  void solve(Context& context, const paths::Tuning& tuning) const {
    paths::Recording recording;
    if (record != Record::nothing) recording = {record, vertices.view(n, n, Layout::row_major)};
    require_ok(paths::floyd_warshall(context, distances.view(n, n, Layout::row_major), recording,
                                     {}, tuning));
  }

  [[nodiscard]] bool equals(const Tables& other) const {
    return same_words(distances.data(), other.distances.data(), size() * sizeof(T)) &&
           (record == Record::nothing ||
            same_words(vertices.data(), other.vertices.data(), size() * sizeof(Vertex)));
  }

  int n;
  Record record;
  DeviceArray<T> distances;
  DeviceArray<Vertex> vertices;
};

template <class T>
std::vector<T> weights_for(const Case& job) {
  test::Square<T> weights = test::random_graph<T>(job.n, {});
  const Index size = core::divide_up(job.n, job.components);
  for (Index i = 0; i < job.n && job.components > 1; ++i) {
    for (Index j = 0; j < job.n; ++j) {
      if (i / size != j / size) weights(i, j) = kNoPath<T>;
    }
  }
  return std::move(weights.entries);
}

template <class T>
void time_paths(benchmark::State& state, const Case& job) {
  Context context(Device::cuda());
  const DeviceArray<T> weights(weights_for<T>(job));
  const Tables<T> ours(job.n, job.record);
  const Tables<T> theirs(job.textbook ? job.n : 1, job.record);
  if (job.textbook) theirs.distances.assign(weights.data());
  Duel duel{.reset = [&] { ours.distances.assign(weights.data()); },
            .ours = [&] { ours.solve(context, job.tuning); }};
  if (job.textbook) {
    duel.peer_once = true;
    duel.peer = [&] {
      launch_per_pivot(job.n, theirs.distances.data(), job.record, theirs.vertices.data());
    };
  }
  fight(state, duel);
  if (job.textbook && !ours.equals(theirs)) throw std::runtime_error("the textbook's bits differ");

  const double rate = std::pow(job.n, 3) / (state.counters["ours_ms"] / 1000);
  state.counters["1e12_a_second"] = rate / 1e12;
  if constexpr (std::same_as<T, std::int32_t> || std::same_as<T, double>) {
    if (job.record == Record::nothing && !job.tuning.narrow && !job.tuning.skip) {
      state.counters["registers_only"] = register_only_rate<T>() / 1e12;
    }
  }
}

// The pool keeps its scratch after the call, so the figure then is the peak.
void measure_memory(benchmark::State& state, const Case& job) {
  const Tables<std::int32_t> tables(job.n, job.record);
  tables.distances.assign(weights_for<std::int32_t>(job).data());
  const double before = used_device_memory();
  Context context(Device::cuda());
  while (state.KeepRunning()) tables.solve(context, {});
  const double matrices = (job.record == Record::nothing ? 4.0 : 8.0) * job.n * job.n;
  state.counters["percent_beyond"] = 100 * (used_device_memory() - before) / matrices;
}

std::string name_of(const Case& job) {
  return fmt::format("{}/{}{}{}{}", job.n, to_string(job.record),
                     job.components > 1 ? fmt::format("/{}_components", job.components) : "",
                     job.tuning.narrow ? "/narrow" : "", job.tuning.skip ? "/skip" : "");
}

template <class T>
void add(const Case& job) {
  add_case(fmt::format("gpu/paths/{}{}/{}", std::is_integral_v<T> ? 'i' : 'f', 8 * sizeof(T),
                       name_of(job)),
           5, [job](auto& state) { time_paths<T>(state, job); });
}

}  // namespace

void add_paths_gpu_cases() {
  for (const Record record : {Record::nothing, Record::predecessors}) {
    const Case large{.n = 16384, .record = record, .tuning = {}};
    add_case("gpu/paths/memory/i32/" + name_of(large), 1,
             [large](auto& state) { measure_memory(state, large); });
    add<std::int32_t>({.record = record, .textbook = true});
    add<float>({.record = record, .textbook = true});
    add<double>({.record = record, .textbook = record == Record::nothing});
    add<std::int32_t>({.record = record, .tuning = {.skip = false}});
  }
  add<std::int64_t>({});
  add<std::int64_t>({.tuning = {.skip = false}});
  add<std::int32_t>({.n = 16384});
  add<float>({.components = 4});
  add<float>({.tuning = {.narrow = false}, .components = 4});
  for (const int n : {1000, 5000, 9000})
    add<float>({.n = n, .record = Record::via, .textbook = true});
}

}  // namespace pivotry::bench
