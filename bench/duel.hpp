// Times Pivotry and its peer in turns, so that both meet the same clocks and temperature.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "pivotry/pivotry.hpp"

namespace pivotry::bench {

struct Duel {
  /// Restores the input before each run, and is not timed.
  std::function<void()> reset;
  /// Both return only when their work is done. Without a peer, ours is timed alone.
  std::function<void()> ours;
  std::function<void()> peer = {};
  /// A peer that takes seconds needs no warm-up and no median.
  bool peer_once = false;
};

/// A wrong answer has no speed.
void require_ok(const auto& result) {
  if (result.status == Status::ok && result.check.passed) return;
  throw std::runtime_error("the answer's status is " + std::string(to_string(result.status)));
}

inline double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Reports the medians, by the host's clock, of the benchmark's iterations after one warm-up.
inline void fight(benchmark::State& state, const Duel& duel) {
  const auto time = [&](const std::function<void()>& side) {
    duel.reset();
    return milliseconds(side);
  };
  const auto median = [](std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
  };

  time(duel.ours);
  std::vector<double> ours;
  std::vector<double> peer;
  if (duel.peer) {
    const double first = time(duel.peer);
    if (duel.peer_once) peer.push_back(first);
  }
  while (state.KeepRunning()) {
    ours.push_back(time(duel.ours));
    if (duel.peer && !duel.peer_once) peer.push_back(time(duel.peer));
    state.SetIterationTime(ours.back() / 1000);
  }
  state.counters["ours_ms"] = median(ours);
  if (!duel.peer) return;
  state.counters["peer_ms"] = median(peer);
  state.counters["speedup"] = median(peer) / median(ours);
}

/// Registers body(state) for `runs` iterations. An exception fails that case alone.
inline void add_case(const std::string& name, int runs,
                     std::function<void(benchmark::State&)> body) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [body = std::move(body)](benchmark::State& state) {
                                 try {
                                   body(state);
                                 } catch (const std::exception& error) {
                                   state.SkipWithError(error.what());
                                 }
                               })
      ->Iterations(runs)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void add_dense_cpu_cases();
void add_dense_gpu_cases();
void add_batched_cpu_cases();
void add_paths_cpu_cases();
void add_paths_gpu_cases();
void add_tiny_gpu_cases();
void add_tiny_error_cases();
void add_batched_gpu_cases();
void add_gf2_cpu_cases();
void add_gf2_dense_cases(Device device);
void add_gf2_generator_cases();
void add_gf2_ranks_cases(const std::string& device);
void add_gf2_gpu_cases();
void add_sparse_gpu_cases();
void add_lp_cpu_cases();
void add_lp_gpu_cases();
void add_lp_netlib_cases();
void add_lp_form_cases();

}  // namespace pivotry::bench
