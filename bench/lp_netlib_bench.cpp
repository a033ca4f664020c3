// Real sparse linear programs on one thread with the default options: time against HiGHS's dual
// simplex, and memory.
#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <sstream>

#include "duel.hpp"
#include "lp/real_models.hpp"
#include "lp_timing.hpp"
#include "python_peer.hpp"

namespace pivotry::bench {
namespace {

using test::RealModel;

// The shift keeps the many tiny models from ruling the mean.
constexpr double kShiftMilliseconds = 10;
// A model that takes the peer less cannot be the worst.
constexpr double kNotableMilliseconds = 100;
// The peer works to tolerances of 1e-7, and is not held to ours.
constexpr double kPeerTolerance = 1e-6;

struct Race {
  std::string name;
  LpTiming ours;
  LpTiming peer;

  [[nodiscard]] double speedup() const { return peer.milliseconds / ours.milliseconds; }
};

LpTiming time_highs(const RealModel& model) {
  std::istringstream output(
      run_python("highs_file_peer.py",
                 {model.path(), std::to_string(kLpRuns), std::to_string(kLongLpMilliseconds)}));
  LpTiming timing;
  double objective = 0;
  if (!(output >> timing.milliseconds >> timing.iterations >> objective)) {
    throw std::runtime_error("highs_file_peer.py gave no answer");
  }
  require_optimum(objective, model.objective, "HiGHS", kPeerTolerance);
  return timing;
}

Race run_race(Context& context, const RealModel& model) {
  try {
    const LpTiming peer = time_highs(model);
    return {model.name, time_lp(context, model.read().model(), model.objective), peer};
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} (at {})", error.what(), model.name));
  }
}

// The table goes to standard error, so that standard output can be JSON.
std::vector<Race> run_races() {
  Context context(Device::cpu(), {.threads = 1});
  std::vector<Race> races;
  for (const RealModel& model : test::real_models("lp/netlib")) {
    const Race& race = races.emplace_back(run_race(context, model));
    fmt::print(stderr,
               "{:<10} ours {:9.2f} ms {:6} pivots   HiGHS {:9.2f} ms {:6} pivots {:7.2f}x\n",
               race.name, race.ours.milliseconds, race.ours.iterations, race.peer.milliseconds,
               race.peer.iterations, race.speedup());
  }
  return races;
}

double shifted_geometric_mean(const std::vector<Race>& races, LpTiming Race::* side) {
  double logs = 0;
  for (const Race& race : races) logs += std::log((race.*side).milliseconds + kShiftMilliseconds);
  return std::exp(logs / static_cast<double>(races.size())) - kShiftMilliseconds;
}

void netlib_against_highs(benchmark::State& state) {
  std::vector<Race> races;
  double ours = 0;
  while (state.KeepRunning()) {
    races = run_races();
    ours = shifted_geometric_mean(races, &Race::ours);
    state.SetIterationTime(ours / 1000);
  }
  const double peer = shifted_geometric_mean(races, &Race::peer);
  state.counters["models"] = static_cast<double>(races.size());
  state.counters["ours_ms"] = ours;
  state.counters["peer_ms"] = peer;
  state.counters["speedup"] = peer / ours;

  std::erase_if(races,
                [](const Race& race) { return race.peer.milliseconds <= kNotableMilliseconds; });
  if (races.empty()) return;
  const Race& worst = *std::ranges::min_element(races, {}, &Race::speedup);
  state.counters["worst_speedup"] = worst.speedup();
  state.SetLabel(fmt::format("the worst of the {} that take HiGHS over {} ms is {}", races.size(),
                             kNotableMilliseconds, worst.name));
}

void model_against_highs(benchmark::State& state, const RealModel& model) {
  Context context(Device::cpu(), {.threads = 1});
  const double peer = time_highs(model).milliseconds;
  const double ours = report_lp(state, context, model.read().model(), model.objective).milliseconds;
  state.counters["peer_ms"] = peer;
  state.counters["speedup"] = peer / ours;
}

void memory_of_command(benchmark::State& state, const RealModel& model) {
  while (state.KeepRunning()) {
    std::istringstream output(run_python("lp_peak_memory.py", {built_command(), model.path()}));
    double bytes = 0;
    double seconds = 0;
    double objective = 0;
    if (!(output >> bytes >> seconds >> objective)) {
      throw std::runtime_error("lp_peak_memory.py gave no answer");
    }
    require_optimum(objective, model.objective, "Pivotry");
    state.SetIterationTime(seconds);
    state.counters["peak_MB"] = bytes / 1e6;
  }
}

}  // namespace

void add_lp_netlib_cases() {
  add_case("cpu/lp/netlib", 1, netlib_against_highs);
  for (const std::string name : {"pilot87", "pds-10"}) {
    add_case("cpu/lp/" + name, 1,
             [=](auto& state) { model_against_highs(state, test::netlib_model(name)); });
  }
  add_case("cpu/lp/pds-10/memory", 1,
           [](auto& state) { memory_of_command(state, test::netlib_model("pds-10")); });
}

}  // namespace pivotry::bench
