// Each text reader on one core, and how its time and memory grow with a file ten times as large.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "duel.hpp"
#include "io/graph/weight_list.hpp"
#include "io/stream/input_stream.hpp"
#include "io/text/text_decoder.hpp"
#include "pivotry/io/graph.hpp"
#include "pivotry/io/lp.hpp"
#include "pivotry/io/matrix.hpp"
#include "pivotry/io/sparse.hpp"
#include "support/data.hpp"

namespace pivotry::bench {
namespace {

constexpr int kRuns = 5;
// In entries. Netlib's largest model has fewer than the small file.
constexpr Index kSmall = 250'000;
constexpr Index kLarge = 10 * kSmall;
constexpr Index kEntriesPerColumn = 10;
constexpr Index kVertices = 5000;

Index side_of(Index entries) {
  return static_cast<Index>(std::sqrt(entries));
}

// The text of a file of random numbers.
class Draft {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }
  Index below(Index bound) { return std::uniform_int_distribution<Index>(0, bound - 1)(random_); }
  // With every digit, as a program saves its results.
  double real() { return std::uniform_real_distribution(-1.0, 1.0)(random_); }
  // With a few, as people type them.
  double decimal() { return static_cast<double>(1 + below(9999)) / 100; }
  // The k-th of a line's indices. They differ, and are spread over all of `extent`.
  Index spread(Index k, Index extent) {
    const Index band = extent / kEntriesPerColumn;
    return k * band + below(band);
  }
  void add_rows(Index rows, Index columns, char separator) {
    for (Index at = 1; at <= rows * columns; ++at) {
      add("{}{}", decimal(), at % columns == 0 ? '\n' : separator);
    }
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::mt19937_64 random_{1};
  std::string text_;
};

template <bool kHasValues>
void coordinate(Draft& file, Index entries) {
  const Index n = entries / kEntriesPerColumn;
  file.add("%%MatrixMarket matrix coordinate {0} general\n{1} {1} {2}\n",
           kHasValues ? "real" : "pattern", n, entries);
  for (Index at = 0; at < entries; ++at) {
    file.add("{} {}", 1 + file.spread(at % kEntriesPerColumn, n), 1 + at / kEntriesPerColumn);
    kHasValues ? file.add(" {}\n", file.real()) : file.add("\n");
  }
}

void array(Draft& file, Index entries) {
  const Index n = side_of(entries);
  file.add("%%MatrixMarket matrix array real general\n{0} {0}\n", n);
  for (Index at = 0; at < n * n; ++at) file.add("{}\n", file.real());
}

template <bool kIsFixed>
void mps(Draft& file, Index entries) {
  const Index columns = entries / kEntriesPerColumn;
  const Index rows = columns / 2;
  file.add("NAME\nROWS\n N  COST\n");
  for (Index row = 0; row < rows; ++row) file.add(kIsFixed ? " L  R{}\n" : " L R{}\n", row);
  file.add("COLUMNS\n");
  for (Index at = 0; at < entries; at += 2) {
    const Index k = at % kEntriesPerColumn;
    file.add(kIsFixed ? "    C{:<7}  R{:<7}  {:>12}   R{:<7}  {:>12}\n" : " C{} R{} {} R{} {}\n",
             at / kEntriesPerColumn, file.spread(k, rows), file.decimal(), file.spread(k + 1, rows),
             file.decimal());
  }
  file.add("ENDATA\n");
}

void cplex_lp(Draft& file, Index entries) {
  const Index rows = entries / kEntriesPerColumn;
  file.add("Minimize\n x0\nSubject To\n");
  for (Index row = 0; row < rows; ++row) {
    file.add(" r{}:", row);
    for (Index k = 0; k < kEntriesPerColumn; ++k) {
      file.add(" + {} x{}", file.decimal(), file.spread(k, rows / 2));
    }
    file.add(" <= {}\n", file.decimal());
  }
  file.add("End\n");
}

void dense_lp(Draft& file, Index entries) {
  const Index n = side_of(entries);
  file.add("{0} {0}\n", n);
  file.add_rows(n + 2, n, ' ');
}

void table(Draft& file, Index entries) {
  file.add_rows(side_of(entries), side_of(entries), ',');
}

void edge_list(Draft& file, Index entries) {
  for (Index at = 0; at < entries; ++at) {
    file.add("v{},v{},{}\n", file.below(kVertices), file.below(kVertices), file.decimal());
  }
}

void dimacs(Draft& file, Index entries) {
  file.add("p sp {} {}\n", kVertices, entries);
  for (Index at = 0; at < entries; ++at) {
    file.add("a {} {} {}\n", 1 + file.below(kVertices), 1 + file.below(kVertices),
             file.below(9999));
  }
}

void tsplib(Draft& file, Index entries) {
  const Index n = side_of(entries);
  file.add("DIMENSION: {}\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n", n);
  file.add_rows(n, n, ' ');
}

// Each gives the number of entries that it read.
Index read_dense(const std::string& path, Index /*entries*/) {
  return std::ssize(std::get<io::Matrix<double>>(io::read_matrix(path)).entries);
}

Index read_sparse(const std::string& path, Index /*entries*/) {
  return std::ssize(io::read_sparse(path, io::Dtype::f64).indices);
}

Index read_program(const std::string& path, Index /*entries*/) {
  return std::ssize(io::read_linear_program(path).values);
}

Index read_graph(const std::string& path, Index /*entries*/) {
  return static_cast<Index>(io::read_graph(path).weights.size());
}

Index read_pairs(const std::string& path, Index entries) {
  const std::vector<std::string> labels =
      io::numbered_labels(io::InputStream(path), side_of(entries), 0);
  return static_cast<Index>(io::read_pairs(path, labels, {}).weights.size());
}

struct Format {
  const char* name;
  void (*write)(Draft&, Index entries);
  Index (*read)(const std::string& path, Index entries);
};

constexpr auto kFormats = std::to_array<Format>({
    {"matrix_market/coordinate", coordinate<true>, read_sparse},
    {"matrix_market/pattern", coordinate<false>, read_sparse},
    {"matrix_market/array", array, read_dense},
    {"mps/fixed", mps<true>, read_program},
    {"mps/free", mps<false>, read_program},
    {"cplex_lp", cplex_lp, read_program},
    {"dense_lp", dense_lp, read_program},
    {"table", table, read_dense},
    {"pair_table", table, read_pairs},
    {"edge_list", edge_list, read_graph},
    {"dimacs", dimacs, read_graph},
    {"tsplib", tsplib, read_graph},
});

// A figure of /proc/self/status, which counts in KiB.
double status_megabytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

struct Cost {
  double file_megabytes = 0;
  double seconds = 0;
  double peak_megabytes = 0;
};

std::string scratch_path() {
  return std::filesystem::temp_directory_path() / fmt::format("pivotry-io-bench-{}", getpid());
}

// In CPU time, which other work on the machine disturbs the least.
double median_seconds(const auto& prepare, const auto& read) {
  std::array<double, kRuns> seconds{};
  for (double& run : seconds) {
    prepare();
    const std::clock_t start = std::clock();
    read();
    run = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(seconds);
  return seconds[kRuns / 2];
}

Cost measure(const Format& format, Index entries) {
  const std::string path = scratch_path();
  Cost cost;
  {
    Draft draft;
    format.write(draft, entries);
    std::ofstream(path) << draft.text();
    cost.file_megabytes = static_cast<double>(draft.text().size()) / 1e6;
  }
  double held = 0;
  const auto reset_peak = [&held] {
    malloc_trim(0);  // Otherwise a run reuses what the last one freed, and seems to need nothing.
    std::ofstream("/proc/self/clear_refs") << 5;
    held = status_megabytes("VmRSS:");
  };
  Index read = 0;
  cost.seconds = median_seconds(reset_peak, [&] { read = format.read(path, entries); });
  cost.peak_megabytes = status_megabytes("VmHWM:") - held;
  std::filesystem::remove(path);
  if (read < side_of(entries) * side_of(entries)) throw std::runtime_error("entries were lost");
  return cost;
}

// All of Netlib's models, unpacked beforehand.
void time_netlib(benchmark::State& state) {
  const std::string path = scratch_path();
  while (state.KeepRunning()) {
    Cost all;
    for (const auto& file :
         std::filesystem::directory_iterator(test::existing_data_path("lp/netlib"))) {
      if (file.path().extension() != ".gz") continue;
      io::InputStream stream(file.path());
      std::string text;
      for (io::TextDecoder decoder(stream); decoder.append_to(text);) {
      }
      std::ofstream(path) << text;
      all.file_megabytes += static_cast<double>(text.size()) / 1e6;
      all.seconds += median_seconds([] {}, [&] { read_program(path, 0); });
    }
    std::filesystem::remove(path);
    state.SetIterationTime(all.seconds);
    state.counters = {{"ours_ms", 1000 * all.seconds},
                      {"file_MB", all.file_megabytes},
                      {"MB_per_s", all.file_megabytes / all.seconds}};
  }
}

void time_reader(benchmark::State& state, const Format& format) {
  while (state.KeepRunning()) {
    const Cost small = measure(format, kSmall);
    const Cost large = measure(format, kLarge);
    state.SetIterationTime(large.seconds);
    state.counters = {{"ours_ms", 1000 * large.seconds},
                      {"file_MB", large.file_megabytes},
                      {"MB_per_s", large.file_megabytes / large.seconds},
                      {"peak_MB", large.peak_megabytes},
                      {"time_growth", large.seconds / small.seconds},
                      {"memory_growth", large.peak_megabytes / small.peak_megabytes}};
  }
}

bool add_io_cases() {
  for (const Format& format : kFormats) {
    add_case(fmt::format("cpu/io/{}", format.name), 1,
             [&format](auto& state) { time_reader(state, format); });
  }
  add_case("cpu/io/mps/netlib", 1, time_netlib);
  return true;
}

// Before main(), as Google Benchmark's own macros do it.
[[maybe_unused]] const bool kAreCasesAdded = add_io_cases();

}  // namespace
}  // namespace pivotry::bench
