#include "pivotry/io/paged_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "core/host_memory.hpp"

namespace pivotry::io {

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void Pages::grow(std::size_t bytes) {
  using core::kHugePage;
  const std::size_t wanted = (std::max(bytes, 2 * bytes_) + kHugePage - 1) / kHugePage * kHugePage;
  void* const grown = data_ != nullptr ? mremap(data_, bytes_, wanted, MREMAP_MAYMOVE)
                                       : mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (grown == MAP_FAILED) throw std::bad_alloc();
  data_ = grown;
  bytes_ = wanted;
  // Faults on small pages take longer than reading the file does.
  if (bytes_ > kHugePage) madvise(data_, bytes_, MADV_HUGEPAGE);
}

}  // namespace pivotry::io
