// The dense jobs on the CPU, against LAPACK on the same BLAS and the same threads.
#include <fmt/format.h>

#include "dense/lapack.hpp"
#include "dense/matrices.hpp"
#include "duel.hpp"

namespace pivotry::bench {
namespace {

void time_inverse(benchmark::State& state, int n) {
  Context context(Device::cpu());
  const auto a = test::regular_matrix<double>(n, Layout::column_major);
  auto x = a;
  fight(state, {.reset = [&] { x = a; },
                .ours = [&] { require_ok(invert(context, x.view())); },
                .peer =
                    [&] {
                      double* const data = x.entries.data();
                      if (!test::lapack::getri(n, data, test::lapack::getrf(n, data))) {
                        throw std::runtime_error("LAPACK met a zero pivot");
                      }
                    }});
}

}  // namespace

void add_dense_cpu_cases() {
  for (const int n : {1000, 4000}) {
    add_case(fmt::format("cpu/inv/f64/{}", n), 5, [n](auto& state) { time_inverse(state, n); });
  }
}

}  // namespace pivotry::bench
