#include "io/lp/written_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/host_memory.hpp"
#include "core/pattern.hpp"
#include "io/lp/model_builder.hpp"
#include "io/lp/written_names.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

using lp::kInfinity;

struct Element {
  std::uint32_t line;
  std::uint32_t index;
  double value;
};

// Calls visit(row, column, value) for each stored entry.
void for_each_entry(const lp::Model& model, const auto& visit) {
  if (const auto* sparse = std::get_if<lp::SparseView>(&model.matrix)) {
    const SparsePattern& a = sparse->pattern;
    const bool by_rows = a.layout == Layout::row_major;
    for (Index line = 0; line + 1 < std::ssize(a.offsets); ++line) {
      for (Index at = a.offsets[line]; at < a.offsets[line + 1]; ++at)
        visit(by_rows ? line : a.indices[at], by_rows ? a.indices[at] : line, sparse->values[at]);
    }
    return;
  }
  const auto& a = std::get<MatrixView<const double>>(model.matrix);
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < a.columns(); ++j) visit(i, j, a(i, j));
  }
}

// The rows and the columns.
std::pair<Index, Index> checked_shape(const lp::Model& model) {
  if (const auto* sparse = std::get_if<lp::SparseView>(&model.matrix)) {
    const SparsePattern& a = sparse->pattern;
    if (!a.offsets.empty() || core::Lines::of(a).count != 0) core::require_valid(a);
    if (sparse->values.size() != a.indices.size()) {
      throw UsageError(fmt::format("the pattern has {} indices, but there are {} values",
                                   a.indices.size(), sparse->values.size()));
    }
    return {a.rows, a.columns};
  }
  const auto& a = std::get<MatrixView<const double>>(model.matrix);
  if (a.memory() != Memory::host) throw UsageError("a model must be in host memory to be written");
  if (a.rows() < 0 || a.columns() < 0) throw UsageError("the matrix has a negative dimension");
  return {a.rows(), a.columns()};
}

void require_size(std::size_t size, Index count, std::string_view list) {
  if (static_cast<Index>(size) != count)
    throw UsageError(
        fmt::format("the model needs {} entries in {}, but has {}", count, list, size));
}

std::vector<std::string> names_or_defaults(std::span<const std::string> names, Index count,
                                           const Axis& axis) {
  std::vector<std::string> all(names.begin(), names.end());
  for (Index at = 0; names.empty() && at < count; ++at) all.push_back(default_name(axis, at));
  require_size(all.size(), count, fmt::format("{}_names", axis.one));
  return all;
}

// `none` is the infinity that means no bound.
std::vector<double> checked_bounds(std::span<const double> bounds, double usual, double none,
                                   const std::vector<std::string>& names, const Axis& axis) {
  if (bounds.empty()) return std::vector<double>(names.size(), usual);
  const std::string_view side = none < 0 ? "lower" : "upper";
  require_size(bounds.size(), std::ssize(names), fmt::format("{}_{}", axis.one, side));
  for (std::size_t at = 0; at < bounds.size(); ++at) {
    if (bounds[at] == none || std::isfinite(as_bound(bounds[at]))) continue;
    throw InputError(fmt::format(
        "the {} bound of the {} {} is {}{}", side, axis.one, excerpt(names[at]), bounds[at],
        std::isfinite(bounds[at])
            ? ", but in a file 1e20 or more means no bound: make it infinite, or rescale the model"
            : ""));
  }
  return {bounds.begin(), bounds.end()};
}

void copy_matrix(const lp::Model& model, LinearProgram& program) {
  const bool by_rows = program.layout == Layout::row_major;
  std::size_t nonzeros = 0;
  for_each_entry(model, [&](Index, Index, double value) { nonzeros += value == 0 ? 0 : 1; });
  core::require_host_memory("writing a model", 44 * static_cast<double>(nonzeros));
  std::vector<Element> elements;
  elements.reserve(nonzeros);
  for_each_entry(model, [&](Index i, Index j, double value) {
    if (value == 0) return;
    elements.push_back({static_cast<std::uint32_t>(by_rows ? i : j),
                        static_cast<std::uint32_t>(by_rows ? j : i), value});
  });
  const auto place = [](const Element& element) { return std::pair(element.line, element.index); };
  if (!std::ranges::is_sorted(elements, {}, place)) std::ranges::stable_sort(elements, {}, place);

  program.offsets.assign((by_rows ? program.rows() : program.columns()) + 1, 0);
  for (auto next = elements.begin(); next != elements.end();) {
    const auto [line, index] = place(*next);
    double sum = 0;
    for (; next != elements.end() && next->line == line && next->index == index; ++next)
      sum += next->value;
    if (!std::isfinite(sum)) {
      throw InputError(fmt::format("the coefficient of {} in the row {} is {}",
                                   excerpt(program.column_names[by_rows ? index : line]),
                                   excerpt(program.row_names[by_rows ? line : index]), sum));
    }
    if (sum == 0) continue;
    program.indices.push_back(index);
    program.values.push_back(sum);
    ++program.offsets[line + 1];
  }
  std::partial_sum(program.offsets.begin(), program.offsets.end(), program.offsets.begin());
}

// Row rows[k] is copied to row first + k.
void copy_rows(LinearProgram& program, const std::vector<Index>& rows, Index first) {
  const std::vector<Index> offsets = program.offsets;
  const std::vector<std::uint32_t> indices = program.indices;
  const std::vector<double> values = program.values;
  const auto append = [&](Index index, Index at) {
    program.indices.push_back(static_cast<std::uint32_t>(index));
    program.values.push_back(values[at]);
  };
  if (program.layout == Layout::row_major) {
    for (const Index i : rows) {
      for (Index at = offsets[i]; at < offsets[i + 1]; ++at) append(indices[at], at);
      program.offsets.push_back(std::ssize(program.values));
    }
    return;
  }
  program.indices.clear();
  program.values.clear();
  for (Index j = 0; j < program.columns(); ++j) {
    for (Index at = offsets[j]; at < offsets[j + 1]; ++at) append(indices[at], at);
    for (Index at = offsets[j]; at < offsets[j + 1]; ++at) {
      const auto found = std::ranges::equal_range(rows, Index{indices[at]});
      if (!found.empty()) append(first + (found.begin() - rows.begin()), at);
    }
    program.offsets[j + 1] = std::ssize(program.values);
  }
}

}  // namespace

LinearProgram writable_copy(const lp::Model& model, const ModelNames& names, Layout layout) {
  const auto [rows, columns] = checked_shape(model);
  require_size(model.costs.size(), columns, "costs");
  LinearProgram copy;
  copy.name = written_title(names.model);
  copy.row_names = names_or_defaults(names.rows, rows, kRows);
  copy.column_names = names_or_defaults(names.columns, columns, kColumns);
  copy.sense = model.sense;
  copy.constant = model.constant;
  if (!std::isfinite(copy.constant))
    throw InputError(fmt::format("the objective's constant is {}", copy.constant));
  copy.costs.assign(model.costs.begin(), model.costs.end());
  for (Index j = 0; j < columns; ++j) {
    if (std::isfinite(copy.costs[j])) continue;
    throw InputError(
        fmt::format("the cost of {} is {}", excerpt(copy.column_names[j]), copy.costs[j]));
  }
  copy.row_lower = checked_bounds(model.row_lower, -kInfinity, -kInfinity, copy.row_names, kRows);
  copy.row_upper = checked_bounds(model.row_upper, kInfinity, kInfinity, copy.row_names, kRows);
  copy.column_lower =
      checked_bounds(model.column_lower, 0, -kInfinity, copy.column_names, kColumns);
  copy.column_upper =
      checked_bounds(model.column_upper, kInfinity, kInfinity, copy.column_names, kColumns);
  copy.layout = layout;
  copy_matrix(model, copy);
  return copy;
}

void split_rows(LinearProgram& program, const std::vector<Index>& rows, std::string_view reason,
                std::vector<std::string>& warnings) {
  if (rows.empty()) return;
  const Index first = program.rows();
  copy_rows(program, rows, first);
  NameTable taken(program.row_names);
  for (const Index i : rows) {
    program.row_names.push_back(unused_name(program.row_names[i] + "_upper", taken));
    taken.add(program.row_names.back());
    program.row_lower.push_back(-kInfinity);
    program.row_upper.push_back(std::exchange(program.row_upper[i], kInfinity));
  }
  warnings.push_back(fmt::format(
      "{}, so {} split in two, with the upper bound in a new row at the end, such as {} for {}",
      reason, count_of(std::ssize(rows), "row is", "rows are"), excerpt(program.row_names[first]),
      excerpt(program.row_names[rows.front()])));
}

}  // namespace pivotry::io
