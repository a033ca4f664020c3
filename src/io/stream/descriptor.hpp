// An open file descriptor that closes itself.
#pragma once

#include <unistd.h>

#include <utility>

namespace pivotry::io {

class Descriptor {
 public:
  /// Takes over what open() returned, which is negative if it failed.
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  /// False on failure, which is how some network file systems first report a failed write.
  bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

}  // namespace pivotry::io
