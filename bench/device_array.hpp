// Device memory as a user of the library holds it, from cudaMalloc.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

#include "cuda/check.hpp"
#include "pivotry/view.hpp"

namespace pivotry::bench {

inline void wait() {
  cuda::check(cudaDeviceSynchronize(), "the benchmark");
}

/// In bytes, by the driver's count, so with libraries' workspaces and loaded code.
inline double used_device_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&free, &total), "reading the free memory");
  return static_cast<double>(total - free);
}

template <class T>
class DeviceArray {
 public:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): cuBLAS takes arrays of pointers.
  explicit DeviceArray(std::size_t size) : bytes_(size * sizeof(T)) {
    void* data = nullptr;
    cuda::check(cudaMalloc(&data, bytes_), "allocating");
    data_.reset(static_cast<T*>(data));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    assign(values.data());
  }

  void assign(const T* values) const {
    cuda::check(cudaMemcpy(static_cast<void*>(data()), static_cast<const void*>(values), bytes_,
                           cudaMemcpyDefault),
                "copying");
    wait();
  }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(bytes_ / sizeof(T));
    cuda::check(cudaMemcpy(values.data(), data(), bytes_, cudaMemcpyDefault), "copying");
    return values;
  }
  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] MatrixView<T> view(Index rows, Index columns,
                                   Layout layout = Layout::column_major) const {
    return {data(), rows, columns, layout, Memory::device};
  }

 private:
  std::size_t bytes_;
  std::unique_ptr<T, decltype(&cudaFree)> data_{nullptr, cudaFree};
};

}  // namespace pivotry::bench
