#include "core/blas_runtime.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <hwy/targets.h>
#include <omp.h>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <string_view>

#include "config/blas.hpp"

namespace pivotry::core {
namespace {

template <class Function>
Function* find_symbol(const char* name) {
  return reinterpret_cast<Function*>(
      dlsym(RTLD_DEFAULT, fmt::format("{}{}", PIVOTRY_BLAS_PREFIX, name).c_str()));
}

// A configuration ends with such words as "Haswell MAX_THREADS=64".
int most_threads_in(std::string_view config) {
  constexpr std::string_view kKey = "MAX_THREADS=";
  int most = std::numeric_limits<int>::max();
  if (const std::size_t at = config.find(kKey); at != std::string_view::npos) {
    std::from_chars(config.data() + at + kKey.size(), config.data() + config.size(), most);
  }
  return most;
}

// OpenBLAS's own entry points, which are null under any other BLAS.
struct OpenBlas {
  enum Threading : std::uint8_t { kSerial = 0, kPthreads = 1, kOpenMp = 2 };

  char* (*config)() = find_symbol<char*()>("openblas_get_config");
  char* (*core_name)() = find_symbol<char*()>("openblas_get_corename");
  int (*threading)() = find_symbol<int()>("openblas_get_parallel");
  int (*threads)() = find_symbol<int()>("openblas_get_num_threads");
  void (*set_threads)(int) = find_symbol<void(int)>("openblas_set_num_threads");
  // Its table of buffers has room for its pool and for this many callers.
  int most_callers = most_threads_in(loaded() ? config() : "");

  [[nodiscard]] bool loaded() const { return config != nullptr; }
  [[nodiscard]] bool has_pool() const { return loaded() && threading() == kPthreads; }
};

const OpenBlas& openblas() {
  static const OpenBlas library;
  return library;
}

// The pool belongs to the process, so the first job to start holds it and the last gives it back.
struct PoolHold {
  std::mutex mutex;
  int jobs = 0;
  int outer_threads = 0;
} pool_hold;

std::string_view kernel_for_this_processor() {
  const std::int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return "SkylakeX";
  if ((targets & HWY_AVX2) != 0) return "Haswell";
  return {};
}

bool is_known_single_threaded() {
#if __has_include(<sys/single_threaded.h>)
  return __libc_single_threaded != 0;
#else
  return false;
#endif
}

// The cure for programs whose main() is not ours: as the library loads, OpenBLAS chooses its kernel
// again. That would corrupt a product under way, so it is done only while there is no other thread.
[[gnu::constructor]] void choose_again_if_blas_is_slow() {
  if (!is_known_single_threaded() || std::getenv("OPENBLAS_CORETYPE") != nullptr) return;
  auto* const forget_kernel = find_symbol<void()>("gotoblas_dynamic_quit");
  auto* const choose_kernel = find_symbol<void()>("gotoblas_dynamic_init");
  if (forget_kernel == nullptr || choose_kernel == nullptr) return;
  const std::string kernel = blas_info().better_kernel;
  if (kernel.empty() || setenv("OPENBLAS_CORETYPE", kernel.c_str(), 0) != 0) return;
  forget_kernel();
  choose_kernel();
  unsetenv("OPENBLAS_CORETYPE");
}

}  // namespace

BlasInfo blas_info() {
  if (!openblas().loaded()) return {"unknown", "unknown", "unknown", ""};
  const std::string config = openblas().config();  // "OpenBLAS 0.3.21 DYNAMIC_ARCH ..."
  BlasInfo info{config.substr(0, config.find(' ', config.find(' ') + 1)), openblas().core_name(),
                "serial", ""};
  if (openblas().threading() == OpenBlas::kOpenMp) info.threading = "openmp";
  if (openblas().threading() == OpenBlas::kPthreads) info.threading = "pthreads";
  if (info.kernel == "Prescott") info.better_kernel = kernel_for_this_processor();
  return info;
}

int blas_callers() {
  if (!openblas().has_pool() || omp_in_parallel() != 0) return 1;
  return std::min(omp_get_max_threads(), openblas().most_callers);
}

// The OpenMP build has one set of buffers for its team. A caller with fewer threads frees some of
// them even while another's product is using them. The serial build need have no locks at all.
std::unique_lock<std::mutex> take_blas_turn() {
  static std::mutex turn;
  if (!openblas().loaded() || openblas().has_pool()) return {};
  const bool works_alone = omp_in_parallel() != 0 || omp_get_max_threads() == 1;
  if (openblas().threading() == OpenBlas::kOpenMp && works_alone) return {};
  return std::unique_lock(turn);
}

// OpenBLAS waits for ever for a thread that it asked OpenMP for and did not get.
ThreadScope::ThreadScope(int threads)
    : outer_openmp_threads_(omp_get_max_threads()), outer_is_dynamic_(omp_get_dynamic()) {
  omp_set_num_threads(std::min(threads, omp_get_thread_limit()));
  omp_set_dynamic(0);
  if (!openblas().has_pool()) return;
  const std::scoped_lock lock(pool_hold.mutex);
  if (pool_hold.jobs++ > 0) return;
  pool_hold.outer_threads = openblas().threads();
  openblas().set_threads(1);
}

ThreadScope::~ThreadScope() {
  omp_set_num_threads(outer_openmp_threads_);
  omp_set_dynamic(outer_is_dynamic_);
  if (!openblas().has_pool()) return;
  const std::scoped_lock lock(pool_hold.mutex);
  if (--pool_hold.jobs == 0) openblas().set_threads(pool_hold.outer_threads);
}

}  // namespace pivotry::core
