// Arrays that arrive through DLPack, as the library's views, and vectors that leave as NumPy
// arrays. The package has already converted and packed its arguments, so a misfit here is a fault
// of ours.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/tuple.h>

#include <complex>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "pivotry/batched.hpp"
#include "pivotry/error.hpp"
#include "pivotry/pattern.hpp"

namespace pivotry::python {

namespace nb = nanobind;

/// Of any type and shape, on any device.
using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;

template <class T>
using HostVector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const HostVector<T>& vector) {
  return {vector.data(), vector.size()};
}

template <class Array>
Memory memory_of(const Array& array) {
  const int type = array.device_type();
  const bool on_gpu = type == nb::device::cuda::value || type == nb::device::cuda_managed::value;
  return on_gpu ? Memory::device : Memory::host;
}

/// The last two axes are the matrices, which lie back to back in either layout.
template <class T, class Array>
BatchView<T> batch_of(const Array& array) {
  const std::size_t axes = array.ndim();
  if (axes < 2 || array.itemsize() != sizeof(T)) throw UsageError("an array has the wrong form");
  const auto extent = [&](std::size_t axis) { return static_cast<Index>(array.shape(axis)); };
  const auto has_step = [&](std::size_t axis, Index step) {
    return array.size() == 0 || extent(axis) == 1 || array.stride(axis) == step;
  };
  const Index rows = extent(axes - 2);
  const Index columns = extent(axes - 1);
  const bool by_rows = has_step(axes - 1, 1) && has_step(axes - 2, columns);
  bool is_packed = by_rows || (has_step(axes - 2, 1) && has_step(axes - 1, rows));
  Index count = 1;
  for (std::size_t axis = axes - 2; axis-- > 0; count *= extent(axis)) {
    is_packed = is_packed && has_step(axis, count * rows * columns);
  }
  if (!is_packed) throw UsageError("an array is not packed");
  return {static_cast<T*>(array.data()),
          count,
          rows,
          columns,
          by_rows ? Layout::row_major : Layout::column_major,
          memory_of(array)};
}

template <class T, class Array>
MatrixView<T> matrix_of(const Array& array) {
  return batch_of<T>(array)[0];
}

/// Returns body(T()) for the T of Types that is the array's.
template <class T, class... Types, class Array, class Body>
auto with_type(const Array& array, Body body) {
  if (array.dtype() == nb::dtype<T>()) return body(T());
  if constexpr (sizeof...(Types) > 0) {
    return with_type<Types...>(array, body);
  } else {
    throw UsageError("an array has the wrong type");
  }
}

/// Rows, columns, offsets, indices, and whether the lines are columns.
using PatternArrays = std::tuple<Index, Index, HostVector<Index>, HostVector<std::uint32_t>, bool>;

inline SparsePattern pattern_of(const PatternArrays& arrays) {
  const auto& [rows, columns, offsets, indices, by_columns] = arrays;
  return {rows, columns, span_of(offsets), span_of(indices),
          by_columns ? Layout::column_major : Layout::row_major};
}

inline std::string string_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// A NumPy vector that takes over the container's memory. An enumeration gives its numbers.
template <class Container>
nb::object to_numpy(Container container) {
  using Element = std::remove_pointer_t<decltype(container.data())>;
  using T = std::conditional_t<std::is_enum_v<Element>, std::uint8_t, Element>;
  static_assert(sizeof(T) == sizeof(Element));
  auto owned = std::make_unique<Container>(std::move(container));
  const nb::capsule owner(owned.get(), [](void* p) noexcept { delete static_cast<Container*>(p); });
  Container& kept = *owned.release();
  return nb::ndarray<nb::numpy, T>(kept.data(), {kept.size()}, owner).cast();
}

}  // namespace pivotry::python
