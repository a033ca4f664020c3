// An owned array in a back end's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/backend.hpp"

namespace pivotry::core {

/// Move-only, and uninitialised unless made from values. It keeps its back end alive.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  Buffer(Backend& backend, Index size)
      : data_(static_cast<T*>(backend.allocate(size * sizeof(T))),
              Release{backend.shared_from_this(), size * sizeof(T)}) {}

  Buffer(Backend& backend, std::span<const T> values)
      : Buffer(backend, static_cast<Index>(values.size())) {
    backend.copy({data(), bytes(), values.data(), bytes(), bytes(), 1});
  }

  [[nodiscard]] T* data() const { return data_.get(); }

  /// The values, once the work given so far is done.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(bytes() / sizeof(T));
    data_.get_deleter().backend->copy({values.data(), bytes(), data(), bytes(), bytes(), 1});
    return values;
  }

 private:
  struct Release {
    std::shared_ptr<Backend> backend;
    std::size_t bytes;
    void operator()(T* data) const noexcept { backend->release(data, bytes); }
  };

  [[nodiscard]] std::size_t bytes() const { return data_.get_deleter().bytes; }

  std::unique_ptr<T, Release> data_;
};

}  // namespace pivotry::core
