// Stand-ins for the host's memory and disk. The linker's --wrap sends our calls of f to __wrap_f.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <new>

#include "faults/fault.hpp"

namespace pivotry::test {
namespace {

std::atomic<Index> allocations = 0;

bool fails(Fault fault, int error_number) {
  if (strikes(Fault::interrupt)) std::raise(SIGINT);
  if (!strikes(fault)) return false;
  errno = error_number;
  return true;
}

bool lacks_memory() {
  return fails(Fault::host_memory, ENOMEM);
}

bool lacks_disk() {
  return fails(Fault::full_disk, ENOSPC);
}

void* try_allocate(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  const std::size_t multiple = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  void* data = nullptr;
  if (lacks_memory() || posix_memalign(&data, multiple, bytes) != 0) return nullptr;
  ++allocations;
  return data;
}

void* allocate(std::size_t bytes, std::align_val_t alignment = {}) {
  void* const data = try_allocate(bytes, alignment);
  if (data == nullptr) throw std::bad_alloc();
  return data;
}

void release(void* data) noexcept {
  if (data != nullptr) --allocations;
  std::free(data);
}

}  // namespace

Index live_allocations() {
  return allocations;
}

}  // namespace pivotry::test

using pivotry::test::allocate;
using pivotry::test::lacks_disk;
using pivotry::test::lacks_memory;
using pivotry::test::release;
using pivotry::test::try_allocate;
using Size = std::size_t;
using Alignment = std::align_val_t;
using NoThrow = const std::nothrow_t&;

// Every form is replaced, since AddressSanitizer's own do not call each other.
// NOLINTBEGIN(*-named-parameter, *-reserved-identifier, *-identifier-naming, *-parameter-name)
// clang-format off
void* operator new(Size n) { return allocate(n); }
void* operator new[](Size n) { return allocate(n); }
void* operator new(Size n, Alignment a) { return allocate(n, a); }
void* operator new[](Size n, Alignment a) { return allocate(n, a); }
void* operator new(Size n, NoThrow) noexcept { return try_allocate(n); }
void* operator new[](Size n, NoThrow) noexcept { return try_allocate(n); }
void* operator new(Size n, Alignment a, NoThrow) noexcept { return try_allocate(n, a); }
void* operator new[](Size n, Alignment a, NoThrow) noexcept { return try_allocate(n, a); }
void operator delete(void* data) noexcept { release(data); }
void operator delete[](void* data) noexcept { release(data); }
void operator delete(void* data, Size) noexcept { release(data); }
void operator delete[](void* data, Size) noexcept { release(data); }
void operator delete(void* data, Alignment) noexcept { release(data); }
void operator delete[](void* data, Alignment) noexcept { release(data); }
void operator delete(void* data, Size, Alignment) noexcept { release(data); }
void operator delete[](void* data, Size, Alignment) noexcept { release(data); }
// clang-format on

extern "C" {

decltype(mmap) __real_mmap;
void* __wrap_mmap(void* at, Size bytes, int protection, int flags, int file, off_t offset) {
  return lacks_memory() ? MAP_FAILED : __real_mmap(at, bytes, protection, flags, file, offset);
}

decltype(write) __real_write;
ssize_t __wrap_write(int file, const void* data, Size bytes) {
  return file > STDERR_FILENO && lacks_disk() ? -1 : __real_write(file, data, bytes);
}

int __real_fsync(int file);
int __wrap_fsync(int file) {
  return lacks_disk() ? -1 : __real_fsync(file);
}

int __real_rename(const char* from, const char* to);
int __wrap_rename(const char* from, const char* to) {
  return lacks_disk() ? -1 : __real_rename(from, to);
}
}
// NOLINTEND(*-named-parameter, *-reserved-identifier, *-identifier-naming, *-parameter-name)
