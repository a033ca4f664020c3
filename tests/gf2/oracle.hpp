// Answers over GF(2) by plain loops, and by M4RI's dense elimination.
#pragma once

#include <span>
#include <vector>

#include "pivotry/gf2.hpp"

namespace pivotry::test {

std::vector<gf2::Word> plain_product(const SparsePattern& a, std::span<const gf2::Word> x,
                                     Index words);

Index kernel_dimension(const SparsePattern& a);

/// Expects a complete answer of `count` independent null vectors, in the lowest bits.
void expect_null_vectors(const SparsePattern& a, const gf2::NullspaceResult& result, Index count);

/// Expects all that the result says of the kernel's size to be true, and whether the vectors span
/// it to be decided.
void expect_kernel_size(const gf2::NullspaceResult& result, Index dimension);

}  // namespace pivotry::test
