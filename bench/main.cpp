// Times Pivotry beside its peers. Takes Google Benchmark's flags, such as --benchmark_filter=gpu.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "core/dispatch.hpp"
#include "duel.hpp"
#include "pivotry/system.hpp"

int main(int argc, char** argv) {
  pivotry::restart_if_blas_is_slow(argv);  // A peer must not lose through a slow BLAS.
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  const pivotry::SystemInfo info = pivotry::system_info();
  benchmark::AddCustomContext(
      "BLAS", fmt::format("{}, {} kernel, {} {} threads", info.blas.name, info.blas.kernel,
                          info.threads, info.blas.threading));
  benchmark::AddCustomContext("GPU", info.gpus.empty()
                                         ? info.why_no_gpu
                                         : info.gpus[0].name + ", CUDA " + info.cuda_version);
  if constexpr (pivotry::core::kCudaBuilt) {
    if (!info.gpus.empty()) {
      pivotry::bench::add_dense_gpu_cases();
      pivotry::bench::add_paths_gpu_cases();
      pivotry::bench::add_tiny_gpu_cases();
      pivotry::bench::add_batched_gpu_cases();
      pivotry::bench::add_gf2_gpu_cases();
      pivotry::bench::add_gf2_dense_cases(pivotry::Device::cuda());
      pivotry::bench::add_gf2_ranks_cases("cuda");
      pivotry::bench::add_sparse_gpu_cases();
      pivotry::bench::add_lp_gpu_cases();
    }
  }
  pivotry::bench::add_dense_cpu_cases();
  pivotry::bench::add_batched_cpu_cases();
  pivotry::bench::add_paths_cpu_cases();
  pivotry::bench::add_gf2_cpu_cases();
  pivotry::bench::add_gf2_dense_cases(pivotry::Device::cpu());
  pivotry::bench::add_gf2_generator_cases();
  pivotry::bench::add_gf2_ranks_cases("cpu");
  pivotry::bench::add_lp_cpu_cases();
  pivotry::bench::add_lp_netlib_cases();
  pivotry::bench::add_lp_form_cases();
  pivotry::bench::add_tiny_error_cases();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
