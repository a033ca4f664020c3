#include "tiny/fixture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/dispatch.hpp"

namespace pivotry::test {
namespace {

Exact exact(Parts x) {
  return {x.re, x.im};
}

template <int kColumns>
void write(const ExactMatrix& from, Parts (&to)[kLargestTinyOrder][kColumns]) {
  for (Index i = 0; i < from.rows; ++i) {
    for (Index j = 0; j < from.columns; ++j) {
      to[i][j] = {static_cast<double>(from.view()(i, j).real()),
                  static_cast<double>(from.view()(i, j).imag())};
    }
  }
}

template <int kColumns>
ExactMatrix read(const Parts (&from)[kLargestTinyOrder][kColumns], Index rows, Index columns) {
  return generate<Exact>(rows, columns, Layout::row_major,
                         [&](Index i, Index j) { return exact(from[i][j]); });
}

std::vector<TinyAnswer> run_on([[maybe_unused]] Target target, const TinyCall& call,
                               const std::vector<TinyProblem>& problems) {
  if constexpr (core::kCudaBuilt) {
    if (target != Target::cpu) return run_on_device(call, problems);
  }
  return run_on_host(call, problems);
}

}  // namespace

std::vector<Solved> Setting::run(Routine routine, const std::vector<ExactMatrix>& matrices,
                                 const std::vector<ExactMatrix>& sides) {
  std::vector<ExactMatrix> b = sides;
  while (b.size() < matrices.size()) b.push_back(families.random(n, kTinySides));
  std::vector<TinyProblem> problems(matrices.size());
  for (std::size_t i = 0; i < problems.size(); ++i) {
    write(matrices[i], problems[i].a);
    write(b[i], problems[i].b);
  }

  std::vector<Solved> solved;
  for (const TinyAnswer& answer :
       run_on(target, {type.is_complex, type.is_single, n, routine}, problems)) {
    const std::size_t i = solved.size();
    solved.push_back({.a = matrices[i],
                      .b = b[i],
                      .status = answer.status,
                      .solve_status = answer.solve_status,
                      .determinant = exact(answer.determinant),
                      .phase = exact(answer.phase),
                      .log_abs = answer.log_abs,
                      .x = read(answer.x, n, kTinySides),
                      .lower = read(answer.lower, n, n),
                      .upper = read(answer.upper, n, n),
                      .original_rows = {answer.original_rows, answer.original_rows + n}});
  }
  return solved;
}

std::vector<ExactMatrix> draws(const std::function<ExactMatrix()>& draw) {
  std::vector<ExactMatrix> matrices(40);
  std::ranges::generate(matrices, draw);
  return matrices;
}

ExactMatrix bordered(const Setting& s, const std::vector<std::vector<long double>>& corner) {
  const Index order = std::ssize(corner);
  return generate<Exact>(s.n, s.n, Layout::row_major, [&](Index i, Index j) {
    return i < order && j < order ? s.type.round(corner[i][j]) : Exact(i == j);
  });
}

ExactMatrix with_zeros(Setting& s, ExactMatrix a) {
  const ExactMatrix coins = s.families.random(a.rows, a.columns);
  return generate<Exact>(a.rows, a.columns, Layout::row_major, [&](Index i, Index j) {
    return i == j || coins.view()(i, j).real() < 0 ? a.view()(i, j) : Exact(0);
  });
}

void InThread::for_each_setting(const std::function<void(Setting&)>& body, int least_order,
                                int greatest_order) {
  for (const NumberType& type : kNumberTypes) {
    for (const int n : kTinyOrders) {
      if (n < least_order || n > greatest_order || HasFailure()) continue;
      SCOPED_TRACE(fmt::format("{}, n = {}", type.name, n));
      Setting setting{GetParam(), type, n, Families(type, n)};
      body(setting);
    }
  }
}

}  // namespace pivotry::test
