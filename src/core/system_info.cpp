#include "pivotry/system.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <omp.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include <cstdint>

#include "core/blas_runtime.hpp"
#include "core/dispatch.hpp"
#include "core/host_memory.hpp"

namespace pivotry {

std::string_view version() {
  return PIVOTRY_VERSION;
}

std::string BlasInfo::warning() const {
  if (better_kernel.empty()) return {};
  return fmt::format(
      "OpenBLAS runs its {} kernel, which is several times slower than this processor allows; set "
      "OPENBLAS_CORETYPE={}",
      kernel, better_kernel);
}

SystemInfo system_info() {
  SystemInfo info;
  info.threads = omp_get_max_threads();
  info.available_memory = core::available_host_memory();
  const std::int64_t targets = hwy::SupportedTargets();
  const std::int64_t best = targets & -targets;  // Highway gives the best target the lowest bit.
  info.vector_instructions = best <= HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
  info.blas = core::blas_info();
  info.why_no_gpu = core::why_no_gpu();
#ifdef PIVOTRY_WHY_NO_CUDA
  info.why_no_gpu += ", because when it was built " PIVOTRY_WHY_NO_CUDA;
#endif
  if constexpr (core::kCudaBuilt) {
    info.cuda_version = cuda::runtime_version();
    for (int index = 0; index < cuda::device_count(); ++index) {
      info.gpus.push_back(cuda::describe_device(index));
    }
  }
  return info;
}

void restart_if_blas_is_slow(char** argv) {
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr) return;
  const std::string kernel = core::blas_info().better_kernel;
  if (kernel.empty() || setenv("OPENBLAS_CORETYPE", kernel.c_str(), 0) != 0) return;
  execv("/proc/self/exe", argv);  // If this fails the program goes on, slowly but correctly.
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 2, kUnits[unit]);
}

}  // namespace pivotry
