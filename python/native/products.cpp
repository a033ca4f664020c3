// Sparse products, real and over GF(2).
#include <nanobind/stl/unique_ptr.h>

#include <functional>
#include <memory>
#include <utility>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/gf2.hpp"
#include "pivotry/sparse.hpp"

namespace pivotry::python {
namespace {

// A prepared matrix of any kind. Its products may be waiting in any of the caller's streams, so it
// goes only when the device is idle.
class Product {
 public:
  template <class T, class Matrix>
  Product(Context& context, Matrix matrix, T /*type*/)
      : device_(context.device()),
        multiply_(
            [a = std::move(matrix)](Context& in, const Input& x, const Output& y, bool transposed) {
              if (transposed) {
                multiply_transposed(in, a, matrix_of<const T>(x), matrix_of<T>(y));
              } else {
                multiply(in, a, matrix_of<const T>(x), matrix_of<T>(y));
              }
            }) {}
  Product(const Product&) = delete;
  Product& operator=(const Product&) = delete;
  ~Product() {
    const Unlocked unlocked;
    synchronize(device_);
    multiply_ = {};
  }

  void apply(const Settings& settings, const Input& x, const Output& y, bool transposed) const {
    Call(settings).run([&](Context& context) {
      multiply_(context, x, y, transposed);
      return true;
    });
  }

 private:
  Device device_;
  std::function<void(Context&, const Input&, const Output&, bool)> multiply_;
};

std::unique_ptr<Product> prepare_gf2(const Settings& settings, const PatternArrays& pattern,
                                     int block_bits) {
  return Call(settings).run([&](Context& context) {
    return std::make_unique<Product>(
        context, gf2::Matrix(context, pattern_of(pattern), {block_bits}), gf2::Word());
  });
}

std::unique_ptr<Product> prepare_real(const Settings& settings, const PatternArrays& pattern,
                                      const Input& values) {
  return with_type<double, float>(values, [&]<class T>(T type) {
    const std::span entries(static_cast<const T*>(values.data()), values.size());
    return Call(settings).run([&](Context& context) {
      return std::make_unique<Product>(
          context, sparse::Matrix<T>(context, pattern_of(pattern), entries), type);
    });
  });
}

}  // namespace

void bind_products(nb::module_& module) {
  nb::class_<Product>(module, "Product").def("apply", &Product::apply);
  module.def("prepare_gf2", prepare_gf2);
  module.def("prepare_real", prepare_real);
}

}  // namespace pivotry::python
