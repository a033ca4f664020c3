#include "lp/owned_program.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace pivotry::test {

Program Program::minimizing(Numbers costs) {
  Program program;
  program.column_lower.assign(costs.size(), 0);
  program.column_upper.assign(costs.size(), kInfinity);
  program.costs = std::move(costs);
  return program;
}

Program Program::maximizing(Numbers costs) {
  Program program = minimizing(std::move(costs));
  program.sense = lp::Sense::maximize;
  return program;
}

Program& Program::add_row(const Numbers& coefficients, Bounds bounds) {
  if (coefficients.size() != costs.size()) throw std::logic_error("a row of the wrong length");
  entries.insert(entries.end(), coefficients.begin(), coefficients.end());
  row_lower.push_back(bounds.lower);
  row_upper.push_back(bounds.upper);
  return *this;
}

Program& Program::bound_row(Index row, Bounds bounds) {
  row_lower[row] = bounds.lower;
  row_upper[row] = bounds.upper;
  return *this;
}

Program& Program::bound_column(Index column, Bounds bounds) {
  column_lower[column] = bounds.lower;
  column_upper[column] = bounds.upper;
  return *this;
}

Numbers Program::activities(const Numbers& x) const {
  Numbers sums(rows());
  for (Index i = 0; i < rows(); ++i) {
    long double sum = 0;
    for (Index j = 0; j < columns(); ++j) sum += static_cast<long double>((*this)(i, j)) * x[j];
    sums[i] = static_cast<double>(sum);
  }
  return sums;
}

Numbers Program::prices(const Numbers& y) const {
  std::vector<long double> sums(columns());
  for (Index i = 0; i < rows(); ++i) {
    for (Index j = 0; j < columns(); ++j) sums[j] += static_cast<long double>((*this)(i, j)) * y[i];
  }
  return {sums.begin(), sums.end()};
}

double Program::objective(const Numbers& x) const {
  long double sum = constant;
  for (Index j = 0; j < columns(); ++j) sum += static_cast<long double>(costs[j]) * x[j];
  return static_cast<double>(sum);
}

lp::Model Program::model() const {
  return {.matrix = MatrixView<const double>(entries.data(), rows(), columns()),
          .costs = costs,
          .row_lower = row_lower,
          .row_upper = row_upper,
          .column_lower = column_lower,
          .column_upper = column_upper,
          .sense = sense,
          .constant = constant};
}

std::string_view to_string(Storage storage) {
  constexpr std::array kNames = {"dense rows",      "dense columns", "strided rows",
                                 "strided columns", "sparse rows",   "sparse columns"};
  return kNames[static_cast<std::size_t>(storage)];
}

Stored::Stored(const Program& program, Storage storage) : model_(program.model()) {
  const bool by_rows = storage == Storage::dense_rows || storage == Storage::strided_rows ||
                       storage == Storage::sparse_rows;
  const Layout layout = by_rows ? Layout::row_major : Layout::column_major;
  if (storage == Storage::sparse_rows || storage == Storage::sparse_columns) {
    store_sparse(program, layout);
  } else {
    const bool is_strided = storage == Storage::strided_rows || storage == Storage::strided_columns;
    store_dense(program, layout, is_strided ? 3 : 0);
  }
}

void Stored::store_dense(const Program& program, Layout layout, Index gap) {
  const bool by_rows = layout == Layout::row_major;
  const Index stride = (by_rows ? program.columns() : program.rows()) + gap;
  values_.assign(stride * (by_rows ? program.rows() : program.columns()), std::nan(""));
  const MatrixView<double> view(values_.data(), program.rows(), program.columns(), layout,
                                Memory::host, stride);
  for (Index i = 0; i < program.rows(); ++i) {
    for (Index j = 0; j < program.columns(); ++j) view(i, j) = program(i, j);
  }
  model_.matrix = view;
}

// Some entries a are given as 2a and −a, and some zeros as 1 and −1: both add up exactly.
void Stored::store_sparse(const Program& program, Layout layout) {
  const bool by_rows = layout == Layout::row_major;
  const Index length = by_rows ? program.columns() : program.rows();
  const auto append = [&](Index index, double value) {
    indices_.push_back(static_cast<std::uint32_t>(index));
    values_.push_back(value);
  };
  for (Index line = 0; line < (by_rows ? program.rows() : program.columns()); ++line) {
    std::vector<std::pair<Index, double>> repeats;
    for (Index index = length - 1; index >= 0; --index) {
      const double entry = by_rows ? program(line, index) : program(index, line);
      if ((3 * line + index) % 7 == 0) {
        repeats.emplace_back(index, entry == 0 ? -1 : -entry);
        append(index, entry == 0 ? 1 : 2 * entry);
      } else if (entry != 0) {
        append(index, entry);
      }
    }
    for (const auto& [index, value] : repeats) append(index, value);
    offsets_.push_back(std::ssize(indices_));
  }
  model_.matrix =
      lp::SparseView{{program.rows(), program.columns(), offsets_, indices_, layout}, values_};
}

}  // namespace pivotry::test
