// Products and block Lanczos over GF(2) on the GPU, on matrices like the number field sieve's.
#include <fmt/format.h>

#include <array>
#include <map>

#include "device_array.hpp"
#include "duel.hpp"
#include "gf2/lanczos/lanczos.hpp"
#include "gf2/matrices.hpp"
#include "gf2/matrix/prepared.hpp"

namespace pivotry::bench {
namespace {

using gf2::Word;

struct Size {
  Index sets;
  double weight;
};

const test::BitMatrix& matrix_of(Size size) {
  static std::map<Index, test::BitMatrix> made;
  if (!made.contains(size.sets)) made[size.sets] = test::sieve_matrix(size.sets, size.weight, 1);
  return made[size.sets];
}

void plain_gather(const core::Lines& lines, const std::vector<Word>& x, std::vector<Word>& y) {
  for (Index line = 0; line < lines.count; ++line) {
    Word sum = 0;
    for (const std::uint32_t index : lines[line]) sum ^= x[index];
    y[line] = sum;
  }
}

// The peer has compressed rows of both A and Aᵀ. Each side makes 100 pairs of products, and ours
// then waits for the device.
void small_products(benchmark::State& state) {
  constexpr int kPairs = 100;
  const SparsePattern pattern = matrix_of({38'000, 27}).pattern();
  const core::Lines columns = core::Lines::of(pattern);
  const core::Transposition rows(columns);
  const std::vector<Word> x = test::random_words(pattern.columns, 2);
  std::vector<Word> y(pattern.rows);
  std::vector<Word> z(pattern.columns);

  Context context(Device::cuda());
  const gf2::Matrix a(context, pattern, {.block_bits = 64});
  const DeviceArray<Word> device_x(x);
  const DeviceArray<Word> device_y(y.size());
  const DeviceArray<Word> device_z(z.size());
  const auto ours = [&] {
    for (int pair = 0; pair < kPairs; ++pair) {
      gf2::multiply(context, a, device_x.view(a.columns(), 1), device_y.view(a.rows(), 1));
      gf2::multiply_transposed(context, a, device_y.view(a.rows(), 1),
                               device_z.view(a.columns(), 1));
    }
    wait();
  };
  const auto peer = [&] {
    for (int pair = 0; pair < kPairs; ++pair) {
      plain_gather(rows.lines(), x, y);
      plain_gather(columns, y, z);
      benchmark::ClobberMemory();
    }
  };
  fight(state, {[] {}, ours, peer});
  if (device_z.to_host() != z) throw std::runtime_error("the products differ");
  state.counters["entries"] = static_cast<double>(columns.entries());
}

// Ten iterations, and the memory of a run against 4 bytes an entry for each of A and Aᵀ.
void iterations(benchmark::State& state, Size size, int bits) {
  constexpr int kIterations = 10;
  const SparsePattern pattern = matrix_of(size).pattern();
  Context context(Device::cuda());
  core::Backend& backend = core::Backend::of(context);
  backend.run([&] {
    const Index words = bits / gf2::kWordBits;
    const gf2::Prepared a(backend, pattern, {words}, {});
    gf2::Solo team;
    gf2::Lanczos lanczos(backend, team, std::array<const gf2::Operator*, 1>{&a}, words,
                         gf2::RandomWords(1));
    fight(state, {[] {},
                  [&] {
                    for (int at = 0; at < kIterations; ++at) lanczos.iterate();
                    backend.wait();
                  }});
    if (!lanczos.is_intact()) throw std::runtime_error("the iteration failed its check");
  });
  state.counters["iteration_ms"] = state.counters["ours_ms"] / kIterations;
  state.counters["memory_ratio"] =
      static_cast<double>(backend.peak_bytes()) / (8 * static_cast<double>(pattern.indices.size()));
}

void whole_call(benchmark::State& state, Size size, gf2::Method method) {
  const SparsePattern pattern = matrix_of(size).pattern();
  Context context(Device::cuda());
  while (state.KeepRunning()) {
    state.SetIterationTime(
        milliseconds([&] { require_ok(gf2::nullspace(context, pattern, {.method = method})); }) /
        1000);
  }
}

}  // namespace

void add_gf2_gpu_cases() {
  add_case("gpu/gf2/products/38000", 5, small_products);
  for (const Size size : {Size{1'000'000, 90}, Size{4'000'000, 110}}) {
    for (const int bits : {64, 128, 256, 512}) {
      add_case(fmt::format("gpu/gf2/iterations/{}/{}", size.sets, bits), 3,
               [=](benchmark::State& state) { iterations(state, size, bits); });
    }
    for (const gf2::Method method : {gf2::Method::lanczos, gf2::Method::wiedemann}) {
      add_case(fmt::format("gpu/gf2/nullspace/{}/{}", size.sets, to_string(method)), 1,
               [=](benchmark::State& state) { whole_call(state, size, method); });
    }
  }
}

}  // namespace pivotry::bench
