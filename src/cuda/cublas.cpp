#include "cuda/cublas.hpp"

#include <cublas_v2.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <bit>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/scalar_types.hpp"
#include "cuda/load_cublas.hpp"
#include "pivotry/error.hpp"

namespace pivotry::cuda {
namespace {

using core::blas_size;
using core::Block;
using core::for_type;

void* open_library() {
  const std::string name = fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR);
  for (const std::string& path : {name, PIVOTRY_CUDA_LIBRARY_DIR "/" + name}) {
    if (void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  }
  const std::string package = CUBLAS_VER_MAJOR == 12
                                  ? "nvidia-cublas-cu12"
                                  : fmt::format("nvidia-cublas~={}.0", CUBLAS_VER_MAJOR);
  throw DeviceError(
      fmt::format("could not load {}; install cuBLAS, which for Python is `pip install {}`, or add "
                  "its folder to LD_LIBRARY_PATH ({})",
                  name, package, dlerror()));
}

void* find_function(void* library, const char* name) {
  void* const function = dlsym(library, name);
  if (function == nullptr) throw DeviceError(fmt::format("cuBLAS has no function {}", name));
  return function;
}

// A member with the name and the type of a cuBLAS function, which points to it.
#define PIVOTRY_IMPORT(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find_function(library, #name))

// The header overloads cublasGemmEx for C++. The cast proves that this is one of its types.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*,
                              cudaDataType, int, const void*, void*, cudaDataType, int,
                              cublasComputeType_t, cublasGemmAlgo_t);
static_assert(sizeof(static_cast<GemmEx*>(&::cublasGemmEx)) != 0);

// NOLINTBEGIN(readability-identifier-naming)
struct Functions {
  void* library = open_library();  // Stays open for the life of the process.
  PIVOTRY_IMPORT(cublasCreate_v2);
  PIVOTRY_IMPORT(cublasDestroy_v2);
  PIVOTRY_IMPORT(cublasSetStream_v2);
  PIVOTRY_IMPORT(cublasSetMathMode);
  PIVOTRY_IMPORT(cublasSetPointerMode_v2);
  PIVOTRY_IMPORT(cublasGetStatusString);
  GemmEx* cublasGemmEx = reinterpret_cast<GemmEx*>(find_function(library, "cublasGemmEx"));
  PIVOTRY_IMPORT(cublasSgemm_v2);
  PIVOTRY_IMPORT(cublasDgemm_v2);
  PIVOTRY_IMPORT(cublasCgemm_v2);
  PIVOTRY_IMPORT(cublasZgemm_v2);
  PIVOTRY_IMPORT(cublasDgemv_v2);
  PIVOTRY_IMPORT(cublasDsyrk_v2);
  PIVOTRY_IMPORT(cublasStrsv_v2);
  PIVOTRY_IMPORT(cublasDtrsv_v2);
  PIVOTRY_IMPORT(cublasCtrsv_v2);
  PIVOTRY_IMPORT(cublasZtrsv_v2);
  PIVOTRY_IMPORT(cublasStrsm_v2);
  PIVOTRY_IMPORT(cublasDtrsm_v2);
  PIVOTRY_IMPORT(cublasCtrsm_v2);
  PIVOTRY_IMPORT(cublasZtrsm_v2);
};
// NOLINTEND(readability-identifier-naming)

const Functions& api() {
  static const Functions functions;
  return functions;
}

void check(cublasStatus_t status, std::string_view action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const std::string message =
      fmt::format("{} failed in cuBLAS: {}", action, api().cublasGetStatusString(status));
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw MemoryError(message);
  throw DeviceError(message);
}

bool is_switched_on(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && std::string_view(value) != "0";
}

// These variables make cuBLAS's default mode round floats to TF32's 11 bits, or emulate either
// precision in narrower types, or take bits or NaNs from the emulation that we ask for.
template <class T>
bool is_at_risk() {
  static const bool floats =
      is_switched_on("NVIDIA_TF32_OVERRIDE") || is_switched_on("CUBLAS_EMULATE_SINGLE_PRECISION");
  static const bool doubles =
      is_switched_on("CUBLAS_EMULATE_DOUBLE_PRECISION") ||
      std::getenv("CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT") != nullptr ||
      std::getenv("CUBLAS_EMULATION_SPECIAL_VALUES_SUPPORT_MASK") != nullptr;
  return for_type<T>(floats, doubles, floats, doubles);
}

void set_mode(cublasHandle_t handle, cublasMath_t mode) {
  check(api().cublasSetMathMode(handle, mode), "choosing the precision");
}

// The pedantic mode keeps to the type's own arithmetic, but may forgo the fastest kernels, so each
// precision takes it only when it must.
template <class T>
void keep_precision(cublasHandle_t handle) {
  set_mode(handle, is_at_risk<T>() ? CUBLAS_PEDANTIC_MATH : CUBLAS_DEFAULT_MATH);
}

// The emulation of double came with cuBLAS 13.1, in CUDA 13.0 Update 2.
#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR >= 1301
constexpr cublasMath_t kEmulatedMath = CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH;

// False if the loaded library lacks the setter, or refuses the value.
template <class Value>
bool try_setting(cublasHandle_t handle, const char* setter, Value value) {
  const auto set =
      reinterpret_cast<cublasStatus_t (*)(cublasHandle_t, Value)>(dlsym(api().library, setter));
  return set != nullptr && set(handle, value) == CUBLAS_STATUS_SUCCESS;
}

bool prepare_emulation(cublasHandle_t handle, DoubleEmulation emulation) {
  return try_setting(handle, "cublasSetFixedPointEmulationMantissaControl",
                     CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC) &&
         try_setting(handle, "cublasSetEmulationStrategy",
                     emulation == DoubleEmulation::wherever_possible
                         ? CUBLAS_EMULATION_STRATEGY_EAGER
                         : CUBLAS_EMULATION_STRATEGY_PERFORMANT) &&
         try_setting(handle, "cublasSetMathMode", kEmulatedMath);
}
#else
constexpr cublasMath_t kEmulatedMath = CUBLAS_DEFAULT_MATH;

bool prepare_emulation(cublasHandle_t /*handle*/, DoubleEmulation /*emulation*/) {
  return false;
}
#endif

// cuBLAS's name for T.
template <class T>
using Native = decltype(for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

template <class T>
Native<T> native_real(int value) {
  return std::bit_cast<Native<T>>(T(static_cast<decltype(std::real(T{}))>(value)));
}

template <class T>
const Native<T>* native(const T* pointer) {
  return reinterpret_cast<const Native<T>*>(pointer);
}

template <class T>
Native<T>* native(T* pointer) {
  return reinterpret_cast<Native<T>*>(pointer);
}

// Seen transposed, the triangles trade places.
cublasFillMode_t half_of(core::Triangle triangle) {
  return core::is_upper(triangle) ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

cublasDiagType_t diagonal_of(core::Triangle triangle) {
  return core::is_unit(triangle) ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

}  // namespace

void load_cublas() {
  api();
}

Cublas::Cublas(cudaStream_t stream, DoubleEmulation emulation) {
  check(api().cublasCreate_v2(&handle_), "creating a handle");
  if (const cublasStatus_t status = api().cublasSetStream_v2(handle_, stream)) {
    api().cublasDestroy_v2(handle_);
    check(status, "choosing a stream");
  }
  emulates_doubles_ = emulation != DoubleEmulation::never && !is_at_risk<double>() &&
                      prepare_emulation(handle_, emulation);
}

// NOLINTNEXTLINE(bugprone-exception-escape): api() can throw only before there is a handle.
Cublas::~Cublas() {
  api().cublasDestroy_v2(handle_);
}

// cuBLAS is column-major, so it sees each block transposed: Cᵀ += sign · Bᵀ·Aᵀ.
template <class T>
void Cublas::multiply_add(int sign, Block<const T> a, Block<const T> b, Block<T> c) {
  if (c.empty() || a.empty()) return;
  const Native<T> alpha = native_real<T>(sign);
  const Native<T> beta = native_real<T>(1);
  const auto gemm = for_type<T>(api().cublasSgemm_v2, api().cublasDgemm_v2, api().cublasCgemm_v2,
                                api().cublasZgemm_v2);
  const auto multiply = [&] {
    return gemm(handle_, CUBLAS_OP_N, CUBLAS_OP_N, blas_size(c.columns), blas_size(c.rows),
                blas_size(a.columns), &alpha, native(b.data), blas_size(b.stride), native(a.data),
                blas_size(a.stride), &beta, native(c.data), blas_size(c.stride));
  };
  if (for_type<T>(false, emulates_doubles_, false, emulates_doubles_)) {
    set_mode(handle_, kEmulatedMath);
    const cublasStatus_t status = multiply();
    // The plain product needs no workspace, and takes every shape.
    if (status != CUBLAS_STATUS_ALLOC_FAILED && status != CUBLAS_STATUS_NOT_SUPPORTED) {
      check(status, "a matrix product");
      return;
    }
  }
  keep_precision<T>(handle_);
  check(multiply(), "a matrix product");
}

void Cublas::multiply_vector(core::Operation operation, Block<const double> a, const double* x,
                             double* y) {
  const double one = 1;
  const double zero = 0;
  keep_precision<double>(handle_);
  check(
      api().cublasDgemv_v2(handle_, operation == core::Operation::none ? CUBLAS_OP_T : CUBLAS_OP_N,
                           blas_size(a.columns), blas_size(a.rows), &one, a.data,
                           blas_size(a.stride), x, 1, &zero, y, 1),
      "a matrix product");
}

void Cublas::add_gram(Block<const double> a, Block<double> c) {
  const double one = 1;
  keep_precision<double>(handle_);
  check(api().cublasDsyrk_v2(handle_, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, blas_size(a.columns),
                             blas_size(a.rows), &one, a.data, blas_size(a.stride), &one, c.data,
                             blas_size(c.stride)),
        "a matrix product");
}

// The pedantic mode would forgo the tensor cores, and no variable narrows halves. keep_precision()
// sets the mode again before any product that needs it.
void Cublas::multiply_halves(const float* alpha, Block<const Half> a, Block<const Half> b,
                             const float* beta, Block<float> c) {
  constexpr std::string_view kAction = "a matrix product";
  const int rows = blas_size(c.rows);
  const int depth = blas_size(a.columns);
  const int columns = blas_size(c.columns);
  const int a_stride = blas_size(a.stride);
  const int b_stride = blas_size(b.stride);
  const int c_stride = blas_size(c.stride);
  set_mode(handle_, CUBLAS_DEFAULT_MATH);
  // Nothing may throw before the pointer mode is restored.
  check(api().cublasSetPointerMode_v2(handle_, CUBLAS_POINTER_MODE_DEVICE), kAction);
  const cublasStatus_t status =
      api().cublasGemmEx(handle_, CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, depth, alpha, b.data,
                         CUDA_R_16F, b_stride, a.data, CUDA_R_16F, a_stride, beta, c.data,
                         CUDA_R_32F, c_stride, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  check(api().cublasSetPointerMode_v2(handle_, CUBLAS_POINTER_MODE_HOST), kAction);
  check(status, kAction);
}

// Bᵀ ← Bᵀ·operation(Aᵀ)⁻¹.
template <class T>
void Cublas::solve_triangular(core::Triangle triangle, core::Operation operation, Block<const T> a,
                              Block<T> b) {
  if (b.empty()) return;
  keep_precision<T>(handle_);
  const Native<T> alpha = native_real<T>(1);
  const auto trsm = for_type<T>(api().cublasStrsm_v2, api().cublasDtrsm_v2, api().cublasCtrsm_v2,
                                api().cublasZtrsm_v2);
  check(trsm(handle_, CUBLAS_SIDE_RIGHT, half_of(triangle),
             operation == core::Operation::none ? CUBLAS_OP_N : CUBLAS_OP_T, diagonal_of(triangle),
             blas_size(b.columns), blas_size(b.rows), &alpha, native(a.data), blas_size(a.stride),
             native(b.data), blas_size(b.stride)),
        "a triangular solve");
}

// A vector is not seen transposed, so the operations trade places.
template <class T>
void Cublas::solve_vector(core::Triangle triangle, core::Operation operation, Block<const T> a,
                          T* x) {
  keep_precision<T>(handle_);
  const auto trsv = for_type<T>(api().cublasStrsv_v2, api().cublasDtrsv_v2, api().cublasCtrsv_v2,
                                api().cublasZtrsv_v2);
  check(trsv(handle_, half_of(triangle),
             operation == core::Operation::none ? CUBLAS_OP_T : CUBLAS_OP_N, diagonal_of(triangle),
             blas_size(a.rows), native(a.data), blas_size(a.stride), native(x), 1),
        "a triangular solve");
}

#define PIVOTRY_INSTANTIATE(T)                                                            \
  template void Cublas::multiply_add(int, Block<const T>, Block<const T>, Block<T>);      \
  template void Cublas::solve_triangular(core::Triangle, core::Operation, Block<const T>, \
                                         Block<T>);                                       \
  template void Cublas::solve_vector(core::Triangle, core::Operation, Block<const T>, T*);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::cuda
