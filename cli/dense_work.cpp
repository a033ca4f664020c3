#include "dense_work.hpp"

namespace pivotry::cli {
namespace {

// Counts on matrices of n rows.
struct Costs {
  explicit Costs(const InputMatrix& a)
      : n(static_cast<double>(a.rows())),
        column_bytes(n * static_cast<double>(entry_bytes(a.dtype()))),
        column_flops(2 * n * n * (is_complex(a.dtype()) ? 4 : 1) / (is_double(a.dtype()) ? 1 : 2)) {
  }

  double n;
  double column_bytes;
  // Of solving for one column, or of multiplying one by the matrix.
  double column_flops;
};

}  // namespace

DenseWork factoring(const InputMatrix& a) {
  const auto [n, bytes, flops] = Costs(a);
  return {"factoring", flops * n / 3, flops * 2 * n, bytes * n};
}

DenseWork inverting(const InputMatrix& a) {
  const auto [n, bytes, flops] = Costs(a);
  return {"inverting", flops * n, flops * n, bytes * 2 * n};
}

DenseWork solving(const InputMatrix& a, const InputMatrix& b) {
  const auto [n, bytes, flops] = Costs(a);
  const auto k = static_cast<double>(b.columns());
  return {"solving", flops * (n / 3 + k), flops * (n + k), bytes * (n + 2 * k)};
}

Workload workload_of_one(const DenseWork& work, std::size_t input_bytes) {
  return {work.activity, input_bytes, repays_gpu_by_cost(work.flops)};
}

}  // namespace pivotry::cli
