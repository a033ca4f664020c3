// Ruiz's equilibration, and then Pock and Chambolle's, which bounds the norm.
//
// Pock and Chambolle, "Diagonal preconditioning for first order primal-dual algorithms in convex
// optimization", 2011.
#include "lp/pdhg/problem.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/pattern.hpp"
#include "lp/model/program.hpp"

namespace pivotry::lp::pdhg {
namespace {

using Factors = std::array<std::vector<double>, 2>;

core::Lines pattern_of(const Lines& lines, Index bound) {
  return {lines.count(), bound, lines.offsets.data(), lines.indices.get()};
}

template <class Body>
void for_each_line(const Lines& lines, Body body) {
  constexpr Index kParts = 64;
  const core::Lines pattern = pattern_of(lines, 0);
  core::for_each_part(kParts, 1, pattern.entries() / 8, [&](core::Range part) {
    const core::Range share = pattern.share(part.first, kParts);
    for (Index line = share.first; line < share.last; ++line) body(line);
  });
}

// A counting sort. Returns the new number of each line.
std::vector<std::uint32_t> sort_by_length(const std::vector<int>& lengths, int first_variable,
                                          Lines& lines) {
  const int longest = lengths.empty() ? 0 : std::ranges::max(lengths);
  std::vector<std::uint32_t> next(longest + 2);
  for (const int length : lengths) ++next[longest - length + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<std::uint32_t> numbers(lengths.size());
  lines.variables.resize(lengths.size());
  lines.offsets.resize(lengths.size() + 1);
  for (int line = 0; line < std::ssize(lengths); ++line) {
    const std::uint32_t number = numbers[line] = next[longest - lengths[line]]++;
    lines.variables[number] = first_variable + line;
    lines.offsets[number + 1] = lengths[line];
  }
  std::partial_sum(lines.offsets.begin(), lines.offsets.end(), lines.offsets.begin());
  lines.indices = std::make_unique_for_overwrite<std::uint32_t[]>(lines.offsets.back());
  lines.values = std::make_unique_for_overwrite<double[]>(lines.offsets.back());
  return numbers;
}

void copy_matrix(const ColumnsView& a, Lines& columns, Lines& rows) {
  std::vector<int> column_lengths(a.columns);
  std::vector<int> row_lengths(a.rows);
  for (int j = 0; j < a.columns; ++j) {
    a.for_each(j, [&](int i, double value) {
      column_lengths[j] += int{value != 0};
      row_lengths[i] += int{value != 0};
    });
  }
  sort_by_length(column_lengths, 0, columns);
  const std::vector<std::uint32_t> row_numbers = sort_by_length(row_lengths, a.columns, rows);
  for_each_line(columns, [&](Index line) {
    Index at = columns.offsets[line];
    a.for_each(columns.variables[line], [&](int i, double value) {
      if (value == 0) return;
      columns.indices[at] = row_numbers[i];
      columns.values[at++] = value;
    });
  });
  const core::Transposition by_rows(pattern_of(columns, a.rows), [&](Index from, Index to) {
    rows.values[to] = columns.values[from];
  });
  std::copy_n(by_rows.lines().indices, rows.offsets.back(), rows.indices.get());
}

// Divides each line by the root of its norm. Returns whether any norm was far from 1.
template <class Merge>
bool equilibrate(const std::array<Lines, 2>& sides, Factors& factors, Factors& scratch,
                 Merge merge) {
  constexpr double kNear = 0.02;
  std::atomic<bool> has_changed = false;
  for (const Side side : {kColumns, kRows}) {
    const Lines& lines = sides[side];
    const double* const crossing = factors[1 - side].data();
    for_each_line(lines, [&](Index line) {
      double norm = 0;
      for (Index at = lines.offsets[line]; at < lines.offsets[line + 1]; ++at)
        norm = merge(norm, std::abs(lines.values[at]) * crossing[lines.indices[at]]);
      norm = norm == 0 ? 1 : norm * factors[side][line];
      scratch[side][line] = factors[side][line] / std::sqrt(norm);
      if (std::abs(norm - 1) > kNear && !has_changed.load(std::memory_order_relaxed))
        has_changed = true;
    });
  }
  std::swap(factors, scratch);
  return has_changed;
}

Factors scale_matrix(std::array<Lines, 2>& sides) {
  constexpr int kMostRuizSweeps = 10;
  Factors factors{std::vector(sides[kColumns].count(), 1.0),
                  std::vector(sides[kRows].count(), 1.0)};
  Factors scratch = factors;
  for (int sweep = 0; sweep < kMostRuizSweeps; ++sweep) {
    if (!equilibrate(sides, factors, scratch, [](double a, double b) { return std::max(a, b); }))
      break;
  }
  equilibrate(sides, factors, scratch, std::plus{});
  for (const Side side : {kColumns, kRows}) {
    Lines& lines = sides[side];
    for_each_line(lines, [&](Index line) {
      for (Index at = lines.offsets[line]; at < lines.offsets[line + 1]; ++at)
        lines.values[at] *= factors[side][line] * factors[1 - side][lines.indices[at]];
    });
  }
  return factors;
}

// Of size(line) over the lines.
template <class Size>
double norm_of(const Lines& lines, Size size) {
  double sum = 0;
  for (int line = 0; line < lines.count(); ++line) sum += std::pow(size(line), 2);
  return std::sqrt(sum);
}

// A line's value times its scale is the program's.
void fill_vectors(const Program& program, Side side, const std::vector<double>& value_scales,
                  double objective_scale, Lines& lines) {
  lines.scales.resize(lines.count());
  lines.block.resize(Vectors::kArrays * lines.scales.size());
  const Vectors v = Vectors::in(lines.block.data(), lines.count());
  for_each_line(lines, [&](Index line) {
    const int j = lines.variables[line];
    const double value_scale = value_scales[line];
    const double rate_scale = objective_scale / value_scale;
    lines.scales[line] = side == kColumns ? value_scale : rate_scale;
    v.lower[line] = program.lower[j] / value_scale;
    v.upper[line] = program.upper[j] / value_scale;
    v.cost[line] = program.cost[j] / rate_scale;
    v.unit[line] = side == kColumns ? rate_scale * program.objective_unit / program.units[j]
                                    : value_scale * program.units[j];
  });
}

// Returns the norm of the unknowns.
double start_at(const std::vector<double>& given, int first_variable, Side side, Lines& lines) {
  const Vectors v = Vectors::in(lines.block.data(), lines.count());
  for_each_line(lines, [&](Index line) {
    double unknown = given[lines.variables[line] - first_variable] / lines.scales[line];
    if (side == kColumns) unknown = std::clamp(unknown, v.lower[line], v.upper[line]);
    v.best[line] = v.trial[line] = unknown;
  });
  return norm_of(lines, [&](int line) { return v.trial[line]; });
}

}  // namespace

Problem::Problem(const Program& program, const Point& start) {
  auto& [columns, rows] = sides;
  copy_matrix(program.matrix.view(), columns, rows);
  Factors factors = scale_matrix(sides);

  // The other of two may be only a loose cap.
  const auto bound_of = [&](int j) {
    const auto or_far = [](double bound) { return bound == 0 ? kFarBound : std::abs(bound); };
    const double size = std::min(or_far(program.lower[j]), or_far(program.upper[j]));
    return size < kFarBound ? size : 0;
  };
  const double bound_norm =
      1 + norm_of(rows, [&](int i) { return bound_of(rows.variables[i]) * factors[kRows][i]; });
  const double cost_norm = 1 + norm_of(columns, [&](int j) {
                             return program.cost[columns.variables[j]] * factors[kColumns][j];
                           });
  objective_scale = bound_norm * cost_norm;

  for (double& factor : factors[kColumns]) factor = bound_norm * factor;
  for (double& factor : factors[kRows]) factor = bound_norm / factor;
  fill_vectors(program, kColumns, factors[kColumns], objective_scale, columns);
  fill_vectors(program, kRows, factors[kRows], objective_scale, rows);

  const double x_norm = start_at(start.x, 0, kColumns, columns);
  const double y_norm = start_at(start.duals, columns.count(), kRows, rows);
  if (std::isnormal(y_norm / x_norm)) first_weight = y_norm / x_norm;
}

// The matrix twice, and a third time while it is transposed or laid out for a GPU.
double Problem::bytes(const cost::Shape& shape) {
  return 38 * static_cast<double>(shape.nonzeros) +
         150 * static_cast<double>(shape.rows + shape.columns);
}

}  // namespace pivotry::lp::pdhg
