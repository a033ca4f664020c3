// An array for gigabytes of plain numbers whose count is known only at the end of a file.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace pivotry::io {

/// Memory straight from the kernel, which grows by moving pages instead of copying them. A page
/// costs nothing until it is touched, so the threads that fill it share that work too.
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] void* data() const { return data_; }

  /// Keeps the contents, but not their address. Throws std::bad_alloc.
  void reserve(std::size_t bytes) {
    if (bytes > bytes_) grow(bytes);
  }

 private:
  void grow(std::size_t bytes);

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

template <class T>
class PagedArray {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] T* data() { return static_cast<T*>(pages_.data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(pages_.data()); }
  [[nodiscard]] std::span<T> span() { return {data(), size_}; }
  [[nodiscard]] std::span<const T> span() const { return {data(), size_}; }
  T& operator[](std::size_t at) { return data()[at]; }
  const T& operator[](std::size_t at) const { return data()[at]; }

  /// Entries that the array never had before are zero.
  void resize(std::size_t size) {
    pages_.reserve(size * sizeof(T));
    size_ = size;
  }

  void push_back(T value) {
    resize(size_ + 1);
    data()[size_ - 1] = value;
  }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace pivotry::io
