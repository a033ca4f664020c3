// The errors of the in-thread determinants of 5 × 5 double complex matrices, for choosing a method.
#include <fmt/format.h>

#include <algorithm>
#include <complex>

#include "batched/families.hpp"
#include "duel.hpp"
#include "pivotry/tiny.hpp"

namespace pivotry::bench {
namespace {

using Complex = std::complex<double>;
using Draw = std::function<test::ExactMatrix(test::Families&)>;

constexpr int kOrder = 5;
constexpr int kDraws = 10'000;

template <class Method>
void measure(benchmark::State& state, const Draw& draw) {
  test::Families families(test::number_type<Complex>());
  std::vector<double> errors;
  while (state.KeepRunning()) {
    for (int i = 0; i < kDraws; ++i) {
      const test::ExactMatrix a = draw(families);
      const auto entry = [&](int row, int column) { return Complex(a.view()(row, column)); };
      const test::Exact found = tiny::determinant<kOrder>(entry, Method{});
      errors.push_back(
          static_cast<double>(std::abs(found / test::truth_of(a).determinant() - 1.0L)));
    }
  }
  std::ranges::sort(errors);
  state.SetLabel(fmt::format("relative error: median {:.0e}, worst {:.0e}",
                             errors[errors.size() / 2], errors.back()));
}

void add_family(const std::string& family, const Draw& draw) {
  const std::string name = "cpu/tiny/error/" + family;
  add_case(name + "/pivoted", 1, [=](auto& state) { measure<tiny::Pivoted>(state, draw); });
  add_case(name + "/unpivoted", 1, [=](auto& state) { measure<tiny::Unpivoted>(state, draw); });
  add_case(name + "/expansion", 1, [=](auto& state) { measure<tiny::Expansion>(state, draw); });
}

}  // namespace

void add_tiny_error_cases() {
  add_family("random", [](auto& families) { return families.random(kOrder); });
  add_family("small_corner", [](auto& families) {
    return test::scaled(families.random(kOrder),
                        [](Index i, Index j) { return i + j == 0 ? -30 : 0; });
  });
  add_family("condition_1e4", [](auto& families) { return families.ill_conditioned(kOrder, 1e4); });
  add_family("condition_1e8", [](auto& families) { return families.ill_conditioned(kOrder, 1e8); });
  add_family("definite_1e8",
             [](auto& families) { return families.positive_definite(kOrder, 1e8); });
}

}  // namespace pivotry::bench
