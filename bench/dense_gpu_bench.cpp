// The dense jobs on the GPU, against cuSOLVER. Data starts and ends on the device. Pivotry's time
// has its scaling, condition number and check in it; cuSOLVER's has no allocation and no set-up.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <fmt/format.h>

#include "core/blas_types.hpp"
#include "dense/matrices.hpp"
#include "device_array.hpp"
#include "duel.hpp"

namespace pivotry::bench {
namespace {

using test::Matrix;

template <class T>
class Cusolver {
 public:
  Cusolver(int n, T* a) : n_(n), a_(a), pivots_(n), info_(1), workspace_(start()) {}
  Cusolver(const Cusolver&) = delete;
  Cusolver& operator=(const Cusolver&) = delete;
  ~Cusolver() { cusolverDnDestroy(handle_); }

  void getrf() const {
    check(core::for_type<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf)(
        handle_, n_, n_, native(a_), n_, native(workspace_.data()), pivots_.data(), info_.data()));
  }
  void getrs(int count, T* b) const {
    check(core::for_type<T>(cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs)(
        handle_, CUBLAS_OP_N, n_, count, native(a_), n_, pivots_.data(), native(b), n_,
        info_.data()));
  }

 private:
  static void check(cusolverStatus_t status) {
    if (status != CUSOLVER_STATUS_SUCCESS) throw std::runtime_error("cuSOLVER failed");
  }
  static auto* native(T* data) {
    using Native = decltype(core::for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
    return reinterpret_cast<Native*>(data);
  }
  // Creates the handle, and returns the size of the workspace.
  int start() {
    check(cusolverDnCreate(&handle_));
    int size = 0;
    check(core::for_type<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                            cusolverDnCgetrf_bufferSize,
                            cusolverDnZgetrf_bufferSize)(handle_, n_, n_, native(a_), n_, &size));
    return size;
  }

  cusolverDnHandle_t handle_ = nullptr;
  int n_;
  T* a_;
  DeviceArray<int> pivots_;
  DeviceArray<int> info_;
  DeviceArray<T> workspace_;
};

// A matrix and right-hand sides on the device, with copies for both sides to overwrite.
template <class T>
struct System {
  System(const Matrix<T>& matrix, const Matrix<T>& sides)
      : original_a(matrix.entries),
        original_b(sides.entries),
        a(matrix.entries.size()),
        b(sides.entries.size()),
        peer(static_cast<int>(matrix.rows), a.data()),
        count(static_cast<int>(sides.columns)) {}

  void fight_with(benchmark::State& state, const std::function<DenseResult()>& ours) const {
    fight(state, {.reset =
                      [&] {
                        a.assign(original_a.data());
                        b.assign(original_b.data());
                      },
                  .ours = [&] { require_ok(ours()); },
                  .peer =
                      [&] {
                        peer.getrf();
                        if (count > 0) peer.getrs(count, b.data());
                        wait();
                      }});
  }

  DeviceArray<T> original_a, original_b, a, b;
  Cusolver<T> peer;
  int count;
};

// Row-major, Pivotry inverts the transpose of the peer's matrix, which is as hard.
template <class T>
void add_inverse(const char* type, int n, int runs, Layout layout = Layout::column_major) {
  const char* const suffix = layout == Layout::row_major ? "/row_major" : "";
  add_case(fmt::format("gpu/inv/{}/{}{}", type, n, suffix), runs, [=](benchmark::State& state) {
    Context context(Device::cuda());
    const System<T> system(
        test::regular_matrix<T>(n, Layout::column_major),
        test::generate<T>(n, n, Layout::column_major, [](Index i, Index j) { return T(i == j); }));
    system.fight_with(state, [&] { return invert(context, system.a.view(n, n, layout)); });
  });
}

// With no right-hand side it times slogdet, against getrf alone.
void add_solve(int n, int count, int runs) {
  const std::string name = count == 0 ? fmt::format("gpu/slogdet/f64/{}", n)
                                      : fmt::format("gpu/solve/f64/{}x{}", n, count);
  add_case(name, runs, [=](benchmark::State& state) {
    Context context(Device::cuda());
    const System<double> system(test::regular_matrix<double>(n, Layout::column_major),
                                test::random_matrix<double>(n, count, Layout::column_major));
    system.fight_with(state, [&]() -> DenseResult {
      if (count == 0) return slogdet(context, system.a.view(n, n));
      return solve(context, system.a.view(n, n), system.b.view(n, count));
    });
  });
}

// By the driver's count, so it takes in cuBLAS's workspaces and loaded code. The pool keeps its
// scratch after the call, so the figure then is the peak.
void measure_memory(benchmark::State& state, int n) {
  const double before = used_device_memory();
  const DeviceArray<double> a(test::regular_matrix<double>(n, Layout::column_major).entries);
  Context context(Device::cuda());
  while (state.KeepRunning()) require_ok(invert(context, a.view(n, n)));
  state.counters["times_the_matrix"] = (used_device_memory() - before) / (8.0 * n * n);
}

}  // namespace

void add_dense_gpu_cases() {
  add_case("gpu/memory/f64/16384", 1, [](auto& state) { measure_memory(state, 16384); });
  for (const auto& [n, runs] :
       {std::pair{256, 31}, {1023, 31}, {2000, 31}, {4096, 11}, {8192, 7}, {16384, 3}}) {
    add_inverse<double>("f64", n, runs);
    if (n >= 2000 && n != 4096) add_inverse<double>("f64", n, runs, Layout::row_major);
  }
  add_inverse<float>("f32", 8192, 7);
  add_inverse<std::complex<float>>("c64", 8192, 5);
  add_inverse<std::complex<double>>("c128", 8192, 5);
  for (const auto& [n, runs] : {std::pair{2000, 31}, {8192, 7}}) {
    for (const int count : {0, 1, 64, n}) add_solve(n, count, runs);
  }
}

}  // namespace pivotry::bench
