// Linear programs and their solutions, as dictionaries of the fields of pivotry.lp's classes.
#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <variant>
#include <vector>

#include "arrays.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::python {

using Numbers = HostVector<double>;
using Places = HostVector<std::uint8_t>;

using SparseArrays = std::tuple<PatternArrays, Numbers>;
using MatrixArrays = std::variant<SparseArrays, Input>;

std::variant<lp::SparseView, MatrixView<const double>> view_of(const MatrixArrays& matrix);

/// It holds the arrays that it borrows.
class BorrowedModel {
 public:
  explicit BorrowedModel(const nb::dict& fields);

  [[nodiscard]] const lp::Model& get() const { return model_; }

 private:
  MatrixArrays matrix_;
  std::vector<Numbers> vectors_;
  lp::Model model_;
};

template <class T, class Array>
std::vector<T> vector_of(nb::handle array) {
  const auto entries = nb::cast<Array>(array);
  std::vector<T> values(entries.size());
  std::ranges::transform(span_of(entries), values.begin(),
                         [](auto entry) { return static_cast<T>(entry); });
  return values;
}

lp::Sense sense_of(const nb::dict& model);
lp::Epsilons epsilons_of(nb::handle numbers);
lp::Basis basis_of(const nb::tuple& places);
lp::Solution solution_of(const nb::dict& fields);

nb::tuple tuple_of(lp::Basis basis);
nb::tuple tuple_of(const lp::Check& check);
/// These take the solution's lists.
nb::dict fields_of(lp::Solution& solution);
void fill(nb::dict found, lp::Result result);

}  // namespace pivotry::python
