// Which of Gauss-Jordan's updates take the split product, and the room for their halves.
#pragma once

#include <memory>

#include "core/scalar.hpp"
#include "cuda/architecture.hpp"
#include "dense/cuda/split_product.hpp"
#include "pivotry/error.hpp"

namespace pivotry::dense::gpu {

/// It does nothing in double precision.
template <class T>
class SplitUpdates {
 public:
  explicit SplitUpdates(cuda::Backend& backend) : backend_(backend) {}

  /// Steps::reserve_for_updates, for panels of `width` columns.
  [[nodiscard]] std::shared_ptr<void> reserve(Index n, Index width) {
    if constexpr (kIsSingle) {
      const ProductShape panel{n, width, width};
      const ProductShape rest{n, width, n - width};
      if (!repays_splitting(rest) || cuda::architecture_of(backend_).card < 80) return {};
      try {
        // As much again is left for cuBLAS, which may not have its handles yet.
        backend_.require_memory("splitting", 2 * static_cast<double>(SplitProduct<T>::bytes(rest)));
        const auto rooms = std::make_shared<Rooms>(backend_, panel, rest);
        rooms_ = rooms;
        return rooms;
      } catch (const MemoryError&) {
        return {};
      }
    } else {
      return {};
    }
  }

  /// C += A·B, unless it returns false to ask for the plain product.
  [[nodiscard]] bool try_update(core::Block<const T> a, core::Block<const T> b, core::Block<T> c) {
    if constexpr (kIsSingle) {
      const ProductShape shape{a.rows, a.columns, b.columns};
      const std::shared_ptr<Rooms> rooms = rooms_.lock();
      if (!rooms || !repays_splitting(shape)) return false;
      SplitProduct<T>& product = backend_.is_in_background() ? rooms->background : rooms->main;
      if (!product.has_room_for(shape)) return false;
      product.multiply_add(a, b, c);
      return true;
    } else {
      return false;
    }
  }

 private:
  static constexpr bool kIsSingle = sizeof(core::Real<T>) == sizeof(float);

  // Both streams multiply at once. Memory is freed in the main stream's order, so these are made
  // and destroyed outside Backend::overlap().
  struct Rooms {
    Rooms(cuda::Backend& backend, ProductShape panel, ProductShape rest)
        : main(backend, panel), background(backend, rest) {}

    SplitProduct<T> main;
    SplitProduct<T> background;
  };

  cuda::Backend& backend_;
  std::weak_ptr<Rooms> rooms_;
};

}  // namespace pivotry::dense::gpu
