// The launchers of the batched kernels. Each takes V, the kernels' form of a scalar type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "batched/determinant.hpp"
#include "batched/equilibrated_copy.hpp"
#include "batched/task.hpp"
#include "cuda/backend.hpp"

namespace pivotry::batched::gpu {

#define PIVOTRY_FOR_EACH_NUMBER(macro) \
  macro(float) macro(double) macro(arithmetic::Complex<float>) macro(arithmetic::Complex<double>)

/// The largest order that one thread's registers hold, with room to work.
template <class V>
inline constexpr int kThreadOrder = sizeof(V) == 16 ? 6 : 8;
/// The same for a determinant, which needs only L there.
inline constexpr int kThreadDeterminantOrder = 8;
/// The largest order with a lane for each row.
inline constexpr int kWarpOrder = 32;

/// Two warps, or one where two might need more shared memory than the oldest GPUs' 64 KiB.
constexpr int threads_for(std::size_t shared_bytes_per_warp) {
  return shared_bytes_per_warp <= (32 << 10) ? 64 : 32;
}
inline constexpr int kMostLaneThreads = threads_for(0);

template <Operation kOperation>
using Known = std::integral_constant<Operation, kOperation>;

/// Returns choose(Known<operation>()), such as the kernel that was compiled for it.
template <class Choose>
auto for_operation(Operation operation, Choose choose) {
  return operation == Operation::determinant ? choose(Known<Operation::determinant>())
         : operation == Operation::inverse   ? choose(Known<Operation::inverse>())
         : operation == Operation::solve     ? choose(Known<Operation::solve>())
                                             : choose(Known<Operation::cholesky>());
}

template <class V>
constexpr int thread_order(Operation operation) {
  return operation == Operation::determinant ? kThreadDeterminantOrder : kThreadOrder<V>;
}

/// For orders from 1 to thread_order().
template <class V>
void eliminate_by_threads(cuda::Backend& backend, const Task<V>& task);

/// For orders above thread_order(), up to kWarpOrder.
template <class V>
void eliminate_by_lanes(cuda::Backend& backend, const Task<V>& task);

/// For any order.
template <class V>
void eliminate_by_blocks(cuda::Backend& backend, const Task<V>& task);
/// The device memory that eliminate_by_blocks takes for a matrix: none if shared memory holds it.
template <class V>
std::size_t block_workspace_bytes(const cuda::Backend& backend, int order);

/// The largest order at which a thread's registers hold both a matrix and its inverse.
inline constexpr int kCheckedThreadOrder = 5;

/// A checked determinant or inverse in one pass, for orders from 1 to kCheckedThreadOrder. T is the
/// host's type.
template <class T>
void eliminate_and_check_by_threads(cuda::Backend& backend, const Task<T>& task);

enum class Pass : std::uint8_t { equilibrate, verify };

/// Equilibrator or Verifier, for every matrix. T is the host's type.
template <class T>
void check(cuda::Backend& backend, Pass pass, const Task<T>& task,
           const EquilibratedCopy<T>& equilibrated);

/// As the Steps of the same names. T is the host's type.
template <class T>
Workers careful_workers(const cuda::Backend& backend, int order);
template <class T>
void decide(cuda::Backend& backend, const Task<T>& task, std::byte* workspaces);

}  // namespace pivotry::batched::gpu
