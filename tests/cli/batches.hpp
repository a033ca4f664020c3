// Batches for the command's tests: the files that it reads, and what it should write and report.
#pragma once

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "cli/workspace.hpp"

namespace pivotry::test {

using Items = std::vector<Rows>;

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// `diagonal` times the identity.
[[nodiscard]] Rows scaled_identity(Index n, std::complex<double> diagonal);
/// What an item without an answer is written as.
[[nodiscard]] Rows all_nan(Index rows, Index columns);

/// There must be at least one item.
void write_batch(const std::string& path, const Items& items, io::Dtype dtype = io::Dtype::f64);

/// A .npy of f64 in any shape, with the entries in the file's order.
[[nodiscard]] std::string npy_of(const std::vector<Index>& shape,
                                 const std::vector<double>& entries,
                                 Layout layout = Layout::row_major);

/// Compares as Workspace::expect_matrix does, and expects NaN where `expected` has it.
void expect_batch(const std::string& path, const Items& expected, double tolerance = 1e-14);
/// Likewise for the 1-D array that det writes.
void expect_values(const std::string& path, const Rows::value_type& expected,
                   double tolerance = 1e-14);

/// Expects these lists, such as {"singular", {1}}, and that the report's other lists are empty.
void expect_flagged(const ParsedJson& json,
                    const std::map<std::string, std::vector<double>>& lists);

}  // namespace pivotry::test
