// Batches of small matrices on the CPU, against NumPy, which takes one thread and checks nothing.
#include <fmt/format.h>

#include <cstring>
#include <string_view>

#include "batched/oracle.hpp"
#include "duel.hpp"
#include "pivotry/batched.hpp"
#include "python_peer.hpp"

namespace pivotry::bench {
namespace {

struct Case {
  std::string_view function = {};  // "det" or "inv".
  Index order;
  Index count;
  bool check = false;
  bool all_threads = false;
};

// Dominant, so that both sides' answers must agree closely, with the rows in a random order.
template <class T>
std::vector<T> shuffled_dominant_batch(Index n, Index count) {
  std::vector<T> entries = test::random_matrix<T>(count * n, n).entries;
  std::vector<Index> peaks(n);
  std::iota(peaks.begin(), peaks.end(), 0);
  std::mt19937_64 engine(n);
  for (Index row = 0; row < count * n; ++row) {
    if (row % n == 0) std::ranges::shuffle(peaks, engine);
    entries[row * n + peaks[row % n]] += static_cast<test::RealOf<T>>(2 * n);
  }
  return entries;
}

// Returns NumPy's milliseconds, and fills `answers`.
template <class T>
double run_numpy(const Case& job, const std::vector<T>& a, std::vector<T>& answers) {
  const std::string output = run_python(
      "numpy_peer.py",
      {std::string(job.function), test::number_type<T>().name, std::to_string(job.order)},
      std::as_bytes(std::span(a)));
  double seconds = 0;
  const std::span bytes = std::as_writable_bytes(std::span(answers));
  if (output.size() != sizeof seconds + bytes.size()) {
    throw std::runtime_error("numpy_peer.py gave answers of the wrong size");
  }
  std::memcpy(&seconds, output.data(), sizeof seconds);
  std::memcpy(bytes.data(), &output[sizeof seconds], bytes.size());
  return 1000 * seconds;
}

template <class T>
void require_agreement(const std::vector<T>& ours, const std::vector<T>& numpys,
                       const std::vector<Status>& status) {
  const std::size_t size = ours.size() / status.size();
  for (std::size_t item = 0; item < status.size(); ++item) {
    double difference = 0;
    double norm = 0;
    for (std::size_t at = item * size; at < (item + 1) * size; ++at) {
      difference += std::abs(ours[at] - numpys[at]);
      norm += std::abs(numpys[at]);
    }
    // NumPy's determinant goes through its logarithm, which costs a few digits.
    const double tolerance = 1000 * test::number_type<T>().roundoff;
    if (status[item] == Status::ok && difference <= tolerance * norm) continue;
    throw std::runtime_error(fmt::format("matrix {} is {}, and differs from NumPy's by {:.1e}",
                                         item, to_string(status[item]), difference / norm));
  }
}

template <class T>
void time_batch(benchmark::State& state, const Case& job) {
  Context context(Device::cpu(), {.threads = job.all_threads ? 0 : 1});
  const Index n = job.order;
  const std::vector<T> entries = shuffled_dominant_batch<T>(n, job.count);
  const BatchView a(entries.data(), job.count, n, n);
  std::vector<T> ours(job.function == "det" ? job.count : job.count * n * n);
  std::vector<T> numpys = ours;
  std::vector<Status> status(job.count);
  const auto call = [&] {
    if (job.function == "det") {
      batched::det(context, a, ours, {status}, {job.check});
    } else {
      batched::inv(context, a, BatchView(ours.data(), job.count, n, n), {status}, {job.check});
    }
  };

  // The sides take turns, and each is timed on the second of two calls.
  std::vector<double> peer;
  const auto prepare = [&] {
    peer.push_back(run_numpy(job, entries, numpys));
    call();
  };
  fight(state, {.reset = prepare, .ours = call});
  require_agreement(ours, numpys, status);
  std::ranges::sort(peer);
  state.counters["peer_ms"] = peer[peer.size() / 2];
  state.counters["speedup"] = state.counters["peer_ms"] / state.counters["ours_ms"];
}

template <class T>
void add_det_and_inv(Case job) {
  for (const char* const function : {"det", "inv"}) {
    job.function = function;
    add_case(
        fmt::format("cpu/batched/{}/{}/{}/{}{}{}", function, test::number_type<T>().name, job.order,
                    job.count, job.check ? "/checked" : "", job.all_threads ? "/all_threads" : ""),
        7, [job](auto& state) { time_batch<T>(state, job); });
  }
}

}  // namespace

void add_batched_cpu_cases() {
  using C128 = std::complex<double>;
  // 4 MB stay in the last cache, and 80 MB do not.
  add_det_and_inv<C128>({.order = 5, .count = 10'000});
  add_det_and_inv<C128>({.order = 5, .count = 200'000});
  add_det_and_inv<C128>({.order = 5, .count = 200'000, .check = true});
  add_det_and_inv<C128>({.order = 5, .count = 200'000, .all_threads = true});
  add_det_and_inv<float>({.order = 3, .count = 200'000});
  add_det_and_inv<double>({.order = 16, .count = 10'000});
}

}  // namespace pivotry::bench
