#include "lp/model/validated_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "core/pattern.hpp"
#include "core/staging.hpp"
#include "pivotry/error.hpp"

namespace pivotry::lp {
namespace {

// Σ |value|: it is finite only if every value is, and every sum of some of them.
double total_size(std::span<const double> values) {
  const double* const data = values.data();
  const Index count = std::ssize(values);
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (Index at = 0; at < count; ++at) total += std::abs(data[at]);
  return total;
}

// The lines, in order, whose total size is not finite.
template <class ValuesOf>
std::vector<Index> suspect_lines(Index lines, Index entries, ValuesOf values_of) {
  std::vector<double> totals(lines);
  core::for_each_part(lines, std::max<Index>(lines / 256, 1), entries, [&](core::Range part) {
    for (Index line = part.first; line < part.last; ++line) {
      totals[line] = total_size(values_of(line));
    }
  });
  std::vector<Index> suspects;
  for (Index line = 0; line < lines; ++line) {
    if (!std::isfinite(totals[line])) suspects.push_back(line);
  }
  return suspects;
}

void require_finite_entry(double entry, Layout layout, Index line, Index index) {
  if (layout == Layout::column_major) std::swap(line, index);
  require_coefficient(entry, line, index);
}

void require_finite(MatrixView<const double> matrix) {
  const core::Block<const double> stored = core::operand_of(matrix).stored;
  if (stored.empty()) return;
  const auto values_of = [&](Index line) {
    return std::span<const double>(&stored(line, 0), stored.columns);
  };
  for (const Index line : suspect_lines(stored.rows, stored.rows * stored.columns, values_of)) {
    for (Index index = 0; index < stored.columns; ++index) {
      require_finite_entry(stored(line, index), matrix.layout(), line, index);
    }
  }
}

void require_finite(const SparseView& matrix) {
  const core::Lines lines = core::Lines::of(matrix.pattern);
  const auto values_of = [&](Index line) {
    return matrix.values.subspan(lines.offsets[line], lines.size(line));
  };
  for (const Index line : suspect_lines(lines.count, lines.entries(), values_of)) {
    std::unordered_map<Index, double> sums;  // Finite repeats may add up to infinity.
    for (Index at = lines.offsets[line]; at < lines.offsets[line + 1]; ++at) {
      const Index index = lines.indices[at];
      require_finite_entry(sums[index] += matrix.values[at], matrix.pattern.layout, line, index);
    }
  }
}

// One of the model's lists, which has a number for each of `count` rows or columns.
struct List {
  std::string_view entry;  // Such as "lower bound".
  std::string_view owner;  // "row" or "column".
  Index count;
};

void require_valid(std::span<const double> values, const List& list, double allowed) {
  if (std::ssize(values) != list.count) {
    throw UsageError(fmt::format("the matrix has {} {}s, but there are {} {}s for them", list.count,
                                 list.owner, values.size(), list.entry));
  }
  for (Index at = 0; at < list.count; ++at) {
    require_number(values[at], allowed, list.entry, list.owner, at);
  }
}

void fill_if_empty(std::span<const double>& bounds, std::vector<double>& storage, Index count,
                   double value) {
  if (!bounds.empty()) return;
  storage.assign(count, value);
  bounds = storage;
}

}  // namespace

ValidatedModel::ValidatedModel(core::Backend& backend, const Model& model) : model_(model) {
  if (auto* sparse = std::get_if<SparseView>(&model_.matrix)) {
    validate(*sparse);
  } else {
    validate(backend, std::get<MatrixView<const double>>(model_.matrix));
  }
  require_valid(model_.costs, {"cost", "column", columns_}, 0);
  require_valid_scalars(model_);

  fill_if_empty(model_.row_lower, row_lower_, rows_, -kInfinity);
  fill_if_empty(model_.row_upper, row_upper_, rows_, kInfinity);
  fill_if_empty(model_.column_lower, column_lower_, columns_, 0);
  fill_if_empty(model_.column_upper, column_upper_, columns_, kInfinity);
  require_valid(model_.row_lower, {"lower bound", "row", rows_}, -kInfinity);
  require_valid(model_.row_upper, {"upper bound", "row", rows_}, kInfinity);
  require_valid(model_.column_lower, {"lower bound", "column", columns_}, -kInfinity);
  require_valid(model_.column_upper, {"upper bound", "column", columns_}, kInfinity);
}

void ValidatedModel::require_fits(const Basis& basis, std::string_view name) const {
  if (std::ssize(basis.columns) == columns_ && std::ssize(basis.rows) == rows_) return;
  throw UsageError(fmt::format("{} has {} rows and {} columns, but the model has {} and {}", name,
                               basis.rows.size(), basis.columns.size(), rows_, columns_));
}

void ValidatedModel::set_scalars(const Model& valid) {
  model_.sense = valid.sense;
  model_.constant = valid.constant;
  model_.epsilons = valid.epsilons;
}

void require_solvable_size(Index rows, Index columns) {
  if (rows + columns > std::numeric_limits<int>::max() / 2)
    throw UsageError("a linear program may have up to 2^30 rows and columns together");
}

void require_coefficient(double value, Index row, Index column) {
  if (std::isfinite(value)) return;
  throw InputError(fmt::format("the coefficient at row {}, column {} is {}", row, column, value));
}

void require_number(double value, double allowed, std::string_view entry, std::string_view owner,
                    Index index) {
  if (std::isfinite(value) || value == allowed) return;
  throw InputError(fmt::format("the {} of {} {} is {}", entry, owner, index, value));
}

void require_valid_scalars(const Model& model) {
  if (!std::isfinite(model.constant)) {
    throw InputError(fmt::format("the objective's constant is {}", model.constant));
  }
  const auto [matrix, costs, row_bounds, column_bounds] = model.epsilons;
  for (const double epsilon : {matrix, costs, row_bounds, column_bounds}) {
    if (epsilon >= std::numeric_limits<double>::epsilon() && epsilon <= 0x1p-7) continue;
    throw UsageError(fmt::format("an epsilon must be from 2^-52 to 2^-7, but one is {}", epsilon));
  }
}

void require_valid(const Tolerances& tolerances) {
  for (const double tolerance : {tolerances.primal, tolerances.dual}) {
    if (tolerance >= 0 && std::isfinite(tolerance)) continue;
    throw UsageError(
        fmt::format("a feasibility tolerance must be finite and 0 or more, not {}", tolerance));
  }
}

void ValidatedModel::validate(core::Backend& backend, MatrixView<const double>& matrix) {
  core::require_valid(backend, matrix, "the matrix");
  rows_ = matrix.rows();
  columns_ = matrix.columns();
  if (matrix.memory() == Memory::device) {
    const core::Block<const double> stored = core::operand_of(matrix).stored;
    if (!stored.empty()) {
      core::require_memory("copying the matrix to the host",
                           core::matrix_bytes<double>(rows_, columns_),
                           core::available_host_memory());
      entries_from_device_ = std::make_unique_for_overwrite<double[]>(rows_ * columns_);
      const std::size_t line_bytes = stored.columns * sizeof(double);
      backend.copy({entries_from_device_.get(), line_bytes, stored.data,
                    stored.stride * sizeof(double), line_bytes,
                    static_cast<std::size_t>(stored.rows)});
    }
    matrix = {entries_from_device_.get(), rows_, columns_, matrix.layout()};
  }
  require_finite(matrix);
}

void ValidatedModel::validate(SparseView& matrix) {
  static constexpr Index kNoLines[] = {0};
  SparsePattern& pattern = matrix.pattern;
  if (pattern.offsets.empty() && core::Lines::of(pattern).count == 0) pattern.offsets = kNoLines;
  core::require_valid(pattern);
  if (matrix.values.size() != pattern.indices.size()) {
    throw UsageError(fmt::format("the pattern has {} indices, but there are {} values",
                                 pattern.indices.size(), matrix.values.size()));
  }
  rows_ = pattern.rows;
  columns_ = pattern.columns;
  require_finite(matrix);
}

}  // namespace pivotry::lp
