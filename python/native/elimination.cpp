// Elimination over GF(2).
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>

#include <memory>
#include <utility>
#include <variant>

#include "arrays.hpp"
#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/gf2/dense.hpp"

namespace pivotry::python {
namespace {

// Rows of words, and how many of a row's bits are columns.
using BitArrays =
    std::tuple<nb::ndarray<const gf2::Word, nb::ndim<2>, nb::c_contig, nb::device::cpu>, Index>;
using OperandArrays = std::variant<BitArrays, PatternArrays>;

gf2::BitView view_of(const BitArrays& arrays) {
  const auto& [words, columns] = arrays;
  return {words.data(), static_cast<Index>(words.shape(0)), columns,
          static_cast<Index>(words.shape(1))};
}

gf2::Operand operand_of(const OperandArrays& arrays) {
  if (const auto* const bits = std::get_if<BitArrays>(&arrays)) return view_of(*bits);
  return pattern_of(std::get<PatternArrays>(arrays));
}

nb::tuple to_arrays(gf2::BitMatrix bits) {
  auto owned = std::make_unique<gf2::BitMatrix>(std::move(bits));
  const nb::capsule owner(owned.get(),
                          [](void* p) noexcept { delete static_cast<gf2::BitMatrix*>(p); });
  gf2::BitMatrix& kept = *owned.release();
  const nb::ndarray<nb::numpy, gf2::Word> words(
      kept.row(0), {static_cast<std::size_t>(kept.rows()), static_cast<std::size_t>(kept.width())},
      owner);
  return nb::make_tuple(words, kept.columns());
}

// Returns driver(context, a, options), and fills in the fields that every result has.
template <class Driver>
auto run(const Settings& settings, const OperandArrays& a, bool check, nb::dict& fields,
         Driver driver) {
  Call call(settings);
  const gf2::EliminationOptions options{.check = check, .progress = call.progress()};
  auto result = call.run([&](Context& context) { return driver(context, operand_of(a), options); });
  fields["status"] = to_string(result.status);
  fields["rank"] = result.rank;
  return result;
}

nb::dict rank(const Settings& settings, const OperandArrays& a, bool check) {
  nb::dict fields;
  std::ignore = run(settings, a, check, fields, gf2::rank);
  return fields;
}

nb::dict kernel(const Settings& settings, const OperandArrays& a, bool check) {
  nb::dict fields;
  gf2::KernelResult result = run(settings, a, check, fields, gf2::kernel);
  fields["bits"] = to_arrays(std::move(result.basis));
  return fields;
}

nb::dict row_reduce(const Settings& settings, const OperandArrays& a, bool check) {
  nb::dict fields;
  gf2::RowReduceResult result = run(settings, a, check, fields, gf2::row_reduce);
  fields["bits"] = to_arrays(std::move(result.reduced));
  fields["pivots"] = to_numpy(std::move(result.pivots));
  return fields;
}

nb::dict solve(const Settings& settings, const OperandArrays& a, bool check, const BitArrays& b) {
  nb::dict fields;
  gf2::SolveResult result = run(settings, a, check, fields,
                                [&](Context& context, const auto& matrix, const auto& options) {
                                  return gf2::solve(context, matrix, view_of(b), options);
                                });
  fields["bits"] = to_arrays(std::move(result.x));
  fields["unsolvable"] = result.unsolvable;
  fields["proof"] = to_numpy(std::move(result.proof));
  return fields;
}

}  // namespace

void bind_elimination(nb::module_& module) {
  module.def("gf2_rank", rank);
  module.def("gf2_kernel", kernel);
  module.def("gf2_row_reduce", row_reduce);
  module.def("gf2_solve", solve);
}

}  // namespace pivotry::python
