// Dense linear programs with a known optimum: the whole call from host memory, with its check.
#include <fmt/format.h>

#include <optional>
#include <sstream>

#include "duel.hpp"
#include "lp/known.hpp"
#include "lp_timing.hpp"
#include "python_peer.hpp"

namespace pivotry::bench {
namespace {

using test::Known;

Known family_member(Index rows) {
  return test::known_dense(rows, 2 * rows);
}

const lp::Options kByPivots{.method = lp::Method::simplex};

// Returns our milliseconds.
double report_ours(benchmark::State& state, Context context, const Known& known) {
  return report_lp(state, context, known.program.model(), known.answer.objective, kByPivots)
      .milliseconds;
}

void report_peer(benchmark::State& state, double ours, double peer, const std::string& label) {
  state.counters["peer_ms"] = peer;
  state.counters["speedup"] = peer / ours;
  state.SetLabel(label);
}

// The milliseconds of one run, or nothing if it reached the limit.
std::optional<double> time_highs(const Known& known, const std::string& method,
                                 double limit_milliseconds) {
  const test::Program& program = known.program;
  test::Numbers data = program.entries;
  data.insert(data.end(), program.row_upper.begin(), program.row_upper.end());
  data.insert(data.end(), program.costs.begin(), program.costs.end());
  std::istringstream output(
      run_python("highs_peer.py",
                 {method, std::to_string(program.rows()), std::to_string(program.columns()),
                  std::to_string(limit_milliseconds / 1000)},
                 std::as_bytes(std::span(data))));
  double seconds = 0;
  std::string status;
  double objective = 0;
  if (output >> seconds >> status && status == "limit") return std::nullopt;
  if (!(output >> objective)) throw std::runtime_error("highs_peer.py gave no answer");
  require_optimum(objective, known.answer.objective, method);
  return 1000 * seconds;
}

double time_highs(const Known& known, const std::string& method) {
  if (const auto time = time_highs(known, method, lp::kInfinity)) return *time;
  throw std::runtime_error(method + " did not finish");
}

void gpu_against_highs(benchmark::State& state) {
  const Known known = family_member(1000);
  const double ours = report_ours(state, Context(Device::cuda()), known);
  const double interior = time_highs(known, "highs-ipm");
  const std::optional<double> simplex = time_highs(known, "highs-ds", interior);
  report_peer(state, ours, std::min(interior, simplex.value_or(interior)),
              fmt::format("highs-ipm took {:.0f} ms; highs-ds, limited to that time, {}", interior,
                          simplex ? fmt::format("took {:.0f} ms", *simplex) : "did not finish"));
}

void one_thread_against_highs(benchmark::State& state) {
  const Known known = family_member(500);
  const double ours = report_ours(state, Context(Device::cpu(), {.threads = 1}), known);
  report_peer(state, ours, time_highs(known, "highs-ds"), "the peer is highs-ds");
}

void gpu_against_cpu(benchmark::State& state) {
  const Known known = family_member(2000);
  const double ours = report_ours(state, Context(Device::cuda()), known);
  Context cpu(Device::cpu());
  const LpTiming peer = time_lp(cpu, known.program.model(), known.answer.objective, kByPivots);
  state.counters["peer_pivots"] = static_cast<double>(peer.iterations);
  report_peer(state, ours, peer.milliseconds,
              fmt::format("the peer is our CPU engine on {} threads", cpu.threads()));
}

void add_sizes(Device device, Index most_rows) {
  for (Index rows = 125; rows <= most_rows; rows *= 2) {
    add_case(fmt::format("lp/sizes/{}/{}x{}", device.is_cuda() ? "gpu" : "cpu", rows, 2 * rows), 1,
             [=](auto& state) { report_ours(state, Context(device), family_member(rows)); });
  }
}

}  // namespace

void add_lp_cpu_cases() {
  add_case("cpu/lp/500x1000", 1, one_thread_against_highs);
  add_sizes(Device::cpu(), 1000);
}

void add_lp_gpu_cases() {
  add_case("gpu/lp/1000x2000", 1, gpu_against_highs);
  add_case("gpu/lp/2000x4000", 1, gpu_against_cpu);
  add_sizes(Device::cuda(), 4000);
}

}  // namespace pivotry::bench
