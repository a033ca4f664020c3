// Null spaces of real sieve matrices on one CPU thread, from the file to the checked vectors.
//
// The peers are not run. Their times are quoted. msieve's are of version 1.54 with 64-bit blocks,
// file reading included, on one thread of an AMD EPYC with AVX2, and compare only with runs on such
// a machine. CADO-NFS's is of the block Wiedemann in version 2.3.
#include <fmt/format.h>

#include "duel.hpp"
#include "pivotry/io/sparse.hpp"
#include "support/data.hpp"

namespace pivotry::bench {
namespace {

constexpr int kRuns = 3;

struct Sieve {
  const char* name;
  const char* suffix;
  gf2::Method method;
  const char* peer;
  double quoted_peer_ms;
};

void time_nullspace(benchmark::State& state, const Sieve& sieve) {
  const std::string path = test::unpacked(fmt::format("gf2/{}{}", sieve.name, sieve.suffix));
  const auto solve = [&] {
    Context context(Device::cpu(), {.threads = 1});
    const io::SparseMatrix a = io::read_sparse(path, {}, 1);
    const bool wants_left_kernel = a.format == io::SparseFormat::cado;
    const gf2::NullspaceResult result =
        gf2::nullspace(context, wants_left_kernel ? transposed(a.pattern()) : a.pattern(),
                       {.method = sieve.method});
    require_ok(result);
    if (result.count != 64) throw std::runtime_error(fmt::format("only {} vectors", result.count));
  };
  fight(state, {.reset = [] {}, .ours = solve});
  state.counters["quoted_peer_ms"] = sieve.quoted_peer_ms;
  state.counters["speedup"] = sieve.quoted_peer_ms / state.counters["ours_ms"];
  state.SetLabel(fmt::format("{}'s time is quoted, not measured", sieve.peer));
}

}  // namespace

void add_gf2_cpu_cases() {
  for (const Sieve& sieve :
       {Sieve{"msieve_c82", ".mat", gf2::Method::lanczos, "msieve", 5200},
        {"cado_c82", ".sparse.bin", gf2::Method::lanczos, "msieve", 6500},
        {"cado_c82", ".sparse.bin", gf2::Method::wiedemann, "CADO-NFS", 16400}}) {
    add_case(fmt::format("cpu/nullspace/{}/{}", sieve.name, to_string(sieve.method)), kRuns,
             [=](auto& state) { time_nullspace(state, sieve); });
  }
}

}  // namespace pivotry::bench
