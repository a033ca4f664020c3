// Whether the caller's arrays share memory, which would let a job overwrite what it still needs.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "pivotry/view.hpp"

namespace pivotry::core {

/// The bytes of an array: `lines` runs of `line_bytes` each, which start `pitch` apart.
struct Footprint {
  std::string_view name = {};
  const void* data = nullptr;
  Index line_bytes = 0;
  Index lines = 1;
  Index pitch = line_bytes;

  template <class T>
  [[nodiscard]] static Footprint of(std::string_view name, const T* data, Index entries) {
    return {name, data, entries * Index{sizeof(T)}};
  }

  template <class T>
  [[nodiscard]] static Footprint of(std::string_view name, MatrixView<const T> view) {
    const bool by_rows = view.layout() == Layout::row_major;
    return {name, view.data(), (by_rows ? view.columns() : view.rows()) * Index{sizeof(T)},
            by_rows ? view.rows() : view.columns(), view.stride() * Index{sizeof(T)}};
  }

  [[nodiscard]] bool empty() const { return line_bytes <= 0 || lines <= 0; }
};

/// Throws UsageError if two of them overlap, or if one that is not empty is a null pointer. Arrays
/// of one pitch may interleave, as two columns of a row-major matrix do. Others are taken to
/// overlap as soon as one starts before the other ends.
void require_disjoint(std::initializer_list<Footprint> arrays);

}  // namespace pivotry::core
