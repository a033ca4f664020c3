// Whole kernels over GF(2), from packed bits on the host to the checked basis, beside M4RI's
// mzd_kernel_left_pluq on one thread. M4RI overwrites its matrix, whose copy is not timed.
#include <fmt/format.h>

#include "duel.hpp"
#include "gf2/m4ri.hpp"

namespace pivotry::bench {
namespace {

void time_kernel(benchmark::State& state, Context context, const gf2::BitMatrix& a) {
  constexpr Index kSlowForPeer = 10'000;
  const test::M4riMatrix original = test::to_m4ri(a);
  const test::M4riMatrix copy = test::to_m4ri(a);
  Index ours = 0;
  Index peers = 0;
  fight(state, {.reset = [&] { mzd_copy(copy.get(), original.get()); },
                .ours =
                    [&] {
                      const gf2::KernelResult result = gf2::kernel(context, a);
                      ours = result.status == Status::ok ? result.basis.columns() : -1;
                    },
                .peer =
                    [&] {
                      const test::M4riMatrix basis(mzd_kernel_left_pluq(copy.get(), 0), mzd_free);
                      peers = basis ? basis->ncols : 0;
                    },
                .peer_once = a.rows() > kSlowForPeer});
  if (ours != peers) throw std::runtime_error(fmt::format("{} vectors, not {}", ours, peers));
}

}  // namespace

void add_gf2_dense_cases(Device device) {
  if (device.is_cuda()) {
    add_case("gpu/gf2/kernel/dense/32768x32768", 5, [=](auto& state) {
      time_kernel(state, Context(device), test::random_bits(32'768, 32'768, 1));
    });
    return;
  }
  const auto one_thread = [=] { return Context(device, {.threads = 1}); };
  add_case("cpu/gf2/kernel/dense/20000x20000", 3, [=](auto& state) {
    time_kernel(state, one_thread(), test::random_bits(20'000, 20'000, 1));
  });
  add_case("cpu/gf2/kernel/dense/2000x4000", 21, [=](auto& state) {
    time_kernel(state, one_thread(), test::random_bits(2000, 4000, 1));
  });
  add_case("cpu/gf2/kernel/ldpc/2000x4000", 21, [=](auto& state) {
    time_kernel(state, one_thread(), test::parity_checks(2000, 4000, 3, 1));
  });
}

}  // namespace pivotry::bench
